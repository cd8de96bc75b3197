#pragma once

#include "analysis/decision/decision.hpp"
#include "report/blocks.hpp"

// The inputs on which a recommendation turns. Each function needs a decision that has one.
namespace gputco {

/// The wait at which the cheapest option loses, if that is within its usual lead time and the recommendation
/// buys it.
[[nodiscard]] const Flip* likely_delay(const Decision& decision);
/// An input that changes the answer within its usual range, and that the odds say nothing of because no draw
/// moves it.
[[nodiscard]] const Slider* fragile_input(const Decision& decision);
/// Up to three inputs: those at which the answer changes, and then those that move its cost most.
[[nodiscard]] Bullets things_that_would_change_it(const Decision& decision);

}  // namespace gputco
