#pragma once

#include "cost/pricer.hpp"
#include "report/json.hpp"

// How long the jobs of a log wait, in words and as data.
namespace gputco {

/// "the median job waits 34 days, and one in ten 60 days or more".
[[nodiscard]] std::string describe_waits(const Waits& waits);
/// For a verdict: the sentences on the work that waits, each after a space. Empty where none does.
[[nodiscard]] std::string waiting_caveat(const Case& resolved, const CostSummary& price,
                                         const std::optional<Waits>& waits);
/// Null where there are none.
[[nodiscard]] Json waits_data(const std::optional<Waits>& waits);

}  // namespace gputco
