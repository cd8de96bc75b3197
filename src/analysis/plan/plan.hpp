#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/compare/parts.hpp"
#include "analysis/plan/draft.hpp"
#include "analysis/shared_cluster/spending.hpp"
#include "cost/pricer.hpp"

namespace gputco {

struct PlanPart {
  const Option* option = nullptr;
  std::optional<double> nodes;  ///< Nothing for what is rented by the hour.
  double share_of_work = 0;
  std::optional<double> capacity;  ///< In reference GPUs.
  std::optional<double> utilization;
  double total = 0;
  /// Changes in the plan's NPV; nothing where that mix is not possible.
  std::optional<double> one_more;
  std::optional<double> one_less;
  bool lacks_fabric = false;
  bool shares_cluster = false;
};

struct SingleOption {
  std::string name;
  double npv = 0;
};

struct Plan {
  Case resolved;
  std::optional<Case> chosen;  ///< Its first option is the whole plan. Nothing where no mix can do the work.
  /// In the order in which they take work, then the written fleets that are not used. They point into
  /// `resolved`.
  std::vector<PlanPart> parts;
  Chain chain;                  ///< It points into `chosen`.
  std::vector<PlanStep> steps;  ///< See `steps_in`. They point into `resolved`.
  int every_months = 0;         ///< 0 where each fleet has one size, at the dates that are written.
  /// Of the cheapest plan that signs nothing until one period after this one's first step. Infinite where
  /// none exists.
  std::optional<double> npv_if_waiting;
  std::vector<int> jumps;  ///< See `months_demand_jumps`.
  bool tries_jumps =
      false;  ///< Whether steps may also begin in those months, as they may where no period is asked for.
  std::vector<Obstacle> obstacles;
  std::optional<CostSummary> price;
  std::optional<Waits> waits;        ///< Of a log's jobs, where they queue.
  std::optional<Spending> spending;  ///< With `plan.spend`. The plan is then its first fleet.
  bool has_suspect_price = false;
  std::vector<DemandLevel> first_month;
  double site_kw = 0;
  std::optional<SingleOption> best_single;  ///< The cheapest option as written, within the limits.
  /// An option that would be cheaper than the plan by itself, if so many of its GPUs could be had.
  std::optional<SingleOption> beyond_supply;
  bool every_mix_tried = false;
  Warnings warnings;

  /// Those that are signed in the month of the first. Keeping nodes is no step to take.
  [[nodiscard]] std::vector<PlanStep> first_steps() const;
};

/// As `plan.every_months` says. Without it, a scenario with dated inputs is planned in steps, and any other
/// is not.
[[nodiscard]] int months_between_steps(const Case& resolved);

[[nodiscard]] Plan plan_capacity(const Case& resolved, Date today);

}  // namespace gputco
