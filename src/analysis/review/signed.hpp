#pragma once

#include "analysis/review/plan_in_use.hpp"

// What a plan has signed or bought by the end of a month. An order of that very month, and a term that begins
// after it, are still open.
namespace gputco {

struct SignedFleets {
  std::vector<Option> fleets;        ///< As committed ones, which end with their terms.
  std::optional<int> last_month;     ///< Of the contracts among them.
  std::optional<double> sale_value;  ///< Of the owned ones, after tax and loans, where they can all be sold.

  [[nodiscard]] std::vector<Option> contracts() const {
    return filtered(fleets, [](const Option& fleet) { return fleet.is(procured::reserved); });
  }
};

[[nodiscard]] SignedFleets signed_fleets(const PlanInUse& plan, int month);
/// What these fleets alone cost in a month without work, after tax.
[[nodiscard]] double idle_cash_in(const Case& resolved, std::vector<Option> fleets, int month,
                                  int horizon_months);

}  // namespace gputco
