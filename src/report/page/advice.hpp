#pragma once

#include "analysis/decision/decision.hpp"
#include "report/blocks.hpp"

// The sentences of the first page. Each needs a decision that has a recommendation.
namespace gputco {

inline constexpr std::string_view recommended_plan = "the recommended plan";

/// What to do, how much money that asks for, how sure it is, and why the analyses differ, if they do.
[[nodiscard]] Blocks recommendation_blocks(const Decision& decision);
/// What to check before signing. Empty where there is nothing.
[[nodiscard]] std::string describe_precautions(const Decision& decision);
/// Why the recommendation beats an alternative whose total is lower. Empty where there is none.
[[nodiscard]] std::string explain_higher_total(const Recommendation& choice,
                                               const std::vector<const Outcome*>& others);
/// Up to three inputs: those at which the answer changes, and then those that move its cost most.
[[nodiscard]] Bullets things_that_would_change_it(const Decision& decision);

}  // namespace gputco
