#pragma once

#include "base/date.hpp"
#include "cost/pricer.hpp"

// What to charge for a busy hour of one of a fleet's own GPUs. Everything is before tax, and without the
// fleet's overflow.
namespace gputco {

struct RechargeRates {
  double operating = 0;
  double net_of_grant = 0;
  double full = 0;
};

/// What there is to recover in some months, and the hours to recover it from.
struct Recovery {
  double gpu_hours = 0;  ///< In service, busy or not.
  double busy_gpu_hours = 0;
  double operating = 0;
  double capital = 0;  ///< With the interest of any loan, less resale, and before the grant.
  double grant = 0;

  [[nodiscard]] double utilization() const { return gpu_hours > 0 ? busy_gpu_hours / gpu_hours : 0; }
  /// Nothing without a busy hour.
  [[nodiscard]] std::optional<RechargeRates> rates() const;
};

struct RechargeYear {
  int number = 1;
  int first_month = 1;
  int last_month = 12;
  Recovery recovery;  ///< Capital and grant are spread evenly over the GPU-hours in service.
};

struct RechargeAtUse {
  double use_factor = 1;  ///< Of the planned busy hours. A fleet is never busier than all of its hours.
  Recovery recovery;
};

/// The rent of the fleet's own GPU on demand, in the scenario's currency.
struct CloudRate {
  std::string name;  ///< An option of the scenario, or a catalog offer.
  std::string gpu;
  std::string provider_kind;  ///< Empty for an option of the scenario.
  double price_per_gpu_hour = 0;
  SharedOrigin origin;
};

struct Recharge {
  Case resolved;
  const Option* option = nullptr;
  std::vector<std::string> gpu_kinds;
  double nodes = 0;
  double gpus = 0;  ///< The most that are in service at once.
  Recovery whole;
  double resale = 0;  ///< What `whole.capital` is net of.
  std::vector<RechargeYear> years;
  std::vector<RechargeAtUse> uses;
  std::vector<CloudRate> cloud;
  std::vector<std::string_view> unpriced_lines;
  Warnings warnings;
};

/// Throws InputError.
[[nodiscard]] Recharge work_out_recharge(const Case& resolved, const Option& option, Date today);

}  // namespace gputco
