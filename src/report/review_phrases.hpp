#pragma once

#include "analysis/review/switching.hpp"
#include "report/blocks.hpp"

namespace gputco {

/// The gap so far, the forecast, and whether to stay.
[[nodiscard]] std::string review_verdict(const Review& review, const std::optional<Switching>& switching);
/// The cheapest switch, if it saves enough to be advised, or if the plan cannot do the work.
[[nodiscard]] const Switch* advised_switch(const Switching& switching);
/// "sell the hardware; 3 nodes from July 2027".
[[nodiscard]] std::string describe_switch(const Review& review, const Switch& change);
[[nodiscard]] Bullets review_notes(const Review& review, const std::optional<Switching>& switching);

}  // namespace gputco
