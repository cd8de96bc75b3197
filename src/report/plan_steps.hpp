#pragma once

#include <string>

#include "analysis/plan/plan.hpp"
#include "report/blocks.hpp"

// A plan as things to do, and why there is none.
namespace gputco {

/// Whether nodes are told by the option that they are of, or by their GPUs.
enum class StepWords : std::uint8_t { by_option, by_hardware };

struct Action {
  std::optional<int> month;  ///< Nothing for renting by the hour.
  std::string what;
  double commits = 0;

  /// "Now", "February 2027" or "As needed".
  [[nodiscard]] std::string when(const Calendar& calendar) const;
};

/// All that a chain orders, signs and rents, in the order of time. `scenario` has its options as they were
/// written.
[[nodiscard]] std::vector<Action> actions_of(const Chain& chain, const Scenario& scenario, StepWords words);
/// "February 2027: order 8 servers of buy, ...", in the order of time.
[[nodiscard]] Bullets step_list(const Plan& plan);
/// Sentences on what to do first, what that alone commits, and what waiting one period costs.
[[nodiscard]] std::string describe_first_step(const Plan& plan);
/// A sentence, where it orders a system that has no lead time and usually takes one.
[[nodiscard]] std::string describe_instant_delivery(const Plan& plan);
[[nodiscard]] std::string describe_obstacles(const Plan& plan);

[[nodiscard]] Json steps_data(const Plan& plan);
[[nodiscard]] Json first_step_data(const Plan& plan);
[[nodiscard]] Json obstacles_data(const Plan& plan);

}  // namespace gputco
