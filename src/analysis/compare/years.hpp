#pragma once

#include <vector>

#include "cost/pricer.hpp"

namespace gputco {

/// One period of an option, with its chain of overflows. Costs are positive.
struct Year {
  int number = 0;  ///< 0 is month 0 alone.
  int first_month = 0;
  int last_month = 0;

  // Cash.
  double capex = 0;
  double opex_paid = 0;
  double loan = 0;  ///< Payments less what is borrowed.
  double sales = 0;
  double forgone_sale = 0;
  double tax = 0;
  double cash = 0;  ///< The sum of the six.

  // The books.
  double opex = 0;  ///< With what is prepaid spread over its term.
  double depreciation = 0;
  double interest = 0;
  double loss_on_sales = 0;  ///< A gain is negative.
  double forgone_gain = 0;
  double expense = 0;  ///< The sum of the five, and tax.

  // At the end of the last month, after any sale in it.
  double book_value = 0;
  double prepaid = 0;
  double loan_balance = 0;

  [[nodiscard]] bool is_part() const { return number > 0 && last_month - first_month < 11; }
};

/// Month 0, then each year, with no figures.
[[nodiscard]] std::vector<Year> empty_years(int horizon_months);
/// The monthly formula behind each of a year's cash figures.
[[nodiscard]] std::vector<std::pair<double Year::*, Formula>> cash_by_kind(const Pricer& pricer);

/// Month 0, then each year. Over all of them, `cash` and `expense` each sum to the option's total. The option
/// must be able to do the work.
[[nodiscard]] std::vector<Year> years_of(Pricer pricer);

}  // namespace gputco
