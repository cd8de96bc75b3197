#pragma once

#include "analysis/review/plan_in_use.hpp"
#include "usage/history.hpp"

// What was really used and paid, by the months of a plan.
namespace gputco {

/// The plan's lines that real costs are held against: the providers' charges for nodes, all running costs, or
/// those and the capital too. None has any tax on profit.
enum class Coverage : std::uint8_t { rent, running, all };
[[nodiscard]] std::string_view name_of(Coverage coverage);
/// Throws BadValue.
[[nodiscard]] Coverage parse_coverage(std::string_view text);

/// The codes of the warnings that some cost of GPUs is left out.
inline constexpr std::string_view cost_without_month = "cost_without_month";
inline constexpr std::array codes_of_costs_left_out{cost_without_month, uncounted_gpu_rows};

struct ActualMonth {
  int number = 1;
  double calendar_hours = 0;
  double share = 1;      ///< Of those hours, which the actuals cover.
  double gpu_hours = 0;  ///< In reference GPUs.
  std::optional<double> cost;
  std::vector<DemandLevel>
      levels;  ///< In the covered hours. Empty where only the month's GPU-hours are known.
};

struct Actuals {
  std::vector<ActualMonth> months;  ///< Rising.
  Coverage coverage = Coverage::running;
  bool are_monthly_totals = false;
  /// Of bills alone. Their hours are those of whole rented nodes, and leave out what owned ones did.
  bool counts_billed_hours = false;
  bool shows_levels = false;  ///< Of the whole demand, in every month.
  double other_charges = 0;   ///< What the bills have besides GPU instances.
  Warnings warnings;
};

struct ActualsRequest {
  std::vector<std::string> files;
  UsageOptions options;
  std::optional<Coverage> coverage;  ///< Of monthly totals.
  Date today;
};

/// Throws InputError, also for another currency than the plan's, and for months outside it.
[[nodiscard]] Actuals read_actuals(const ActualsRequest& request, const PlanInUse& plan, Files& files,
                                   const Catalog& catalog);

}  // namespace gputco
