#pragma once

#include "analysis/review/review.hpp"

namespace gputco {

/// To a review that has its months and its ratio: the plan's cash, with the gaps so far and those to come.
void add_forecast(Review& review);

}  // namespace gputco
