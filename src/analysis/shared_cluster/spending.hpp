#pragma once

#include "analysis/shared_cluster/queued_fleet.hpp"
#include "base/units.hpp"

// The hardware that gives a log's jobs the shortest waits for a sum of capital.
namespace gputco {

struct AffordableFleet {
  const Option* option = nullptr;
  double nodes = 0;
  double gpus = 0;
  double capital = 0;
  double yearly_running_cost = 0;  ///< Of its own, before tax: the mean over its months in service.
  double work_over_capacity = 0;   ///< See `QueuedFleet`.
  Waits waits;
  bool is_held_by_limit =
      false;  ///< The sum would buy more, but a limit of the plan or of supply forbids it.
  std::optional<double> capital_to_keep_up;  ///< Where this fleet does not.

  [[nodiscard]] bool keeps_up() const { return work_over_capacity <= 1 + rounding_slack; }
};

/// An option that could not be bought for the sum.
struct UnaffordableFleet {
  const Option* option = nullptr;
  std::optional<double> least_capital;  ///< Where it is the price of one node that stands in the way.
  std::string reason;
};

struct Spending {
  double amount = 0;
  /// Those that keep up with the work first, by their P90 wait and then their mean wait. Each has as many
  /// nodes as the sum buys, or as few as let no job wait.
  std::vector<AffordableFleet> fleets;
  std::vector<UnaffordableFleet> passed_over;
};

/// For `plan.spend`. Throws InputError where no option buys hardware.
[[nodiscard]] Spending spend_on_hardware(const Case& resolved);

}  // namespace gputco
