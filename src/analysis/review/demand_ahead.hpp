#pragma once

#include "analysis/review/review.hpp"

// The demand after the last month reviewed. The same GPU-hours cost a fleet more or less by their shape.
namespace gputco {

enum class DemandShape : std::uint8_t {
  other_gpus,   ///< The planned hours, with more or fewer GPUs at each level.
  other_hours,  ///< The planned GPUs, for more or fewer hours as far as a month has them.
  as_so_far,    ///< The levels of the months reviewed, which grow as the plan does.
};
[[nodiscard]] std::string_view name_of(DemandShape shape);

/// The likeliest first. Where the actuals show their levels, there is no other.
[[nodiscard]] std::vector<DemandShape> possible_shapes(const Review& review);
/// The actual demand in the months reviewed, and after them the planned demand times the review's ratio, in
/// that shape.
[[nodiscard]] RevisedDemand demand_in_shape(const Review& review, DemandShape shape);
/// The same demand, but with none of it up to the end of that month.
[[nodiscard]] RevisedDemand demand_after(int month, RevisedDemand demand);

}  // namespace gputco
