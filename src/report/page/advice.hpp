#pragma once

#include "analysis/decision/decision.hpp"
#include "report/blocks.hpp"

// The sentences that give the recommendation. Each needs a decision that has a recommendation.
namespace gputco {

inline constexpr std::string_view recommended_plan = "the recommended plan";

/// What to do, how much money that asks for, how sure it is, and why the analyses differ, if they do.
[[nodiscard]] Blocks recommendation_blocks(const Decision& decision);
/// For a workbook, where the recommendation is not the winner of `compare`, and otherwise empty. It alone
/// needs no recommendation.
[[nodiscard]] std::string describe_departure_from_ranking(const Decision& decision);
/// Why the recommendation beats an alternative whose total is lower. Empty where there is none.
[[nodiscard]] std::string explain_higher_total(const Recommendation& choice,
                                               const std::vector<const Outcome*>& others);

}  // namespace gputco
