#pragma once

#include "analysis/review/switching.hpp"
#include "report/blocks.hpp"

namespace gputco {

/// The gap so far, the forecast, and whether to stay.
[[nodiscard]] std::string review_verdict(const Review& review, const std::vector<Switching>& by_shape);
/// "sell the hardware, which nets $90k; 3 new nodes from July 2027".
[[nodiscard]] std::string describe_switch(const Review& review, const Switching& switching,
                                          const Switch& change);
[[nodiscard]] Bullets review_notes(const Review& review, const std::vector<Switching>& by_shape);

}  // namespace gputco
