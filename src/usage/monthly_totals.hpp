#pragma once

#include "base/figures.hpp"
#include "usage/history.hpp"

// A table of each month's GPU-hours and cost, as a finance team keeps it.
namespace gputco {

struct MonthlyTotal {
  Position where;
  WrittenMonth month;
  double gpu_hours = 0;
  std::optional<double> cost;
  std::optional<double> days;  ///< That the row covers, where it says.
};

struct MonthlyTotals {
  std::vector<MonthlyTotal> rows;
  Warnings warnings;
};

/// Adds the rows if the source is such a table, and otherwise consumes nothing. Throws InputError, also for
/// amounts in another currency.
[[nodiscard]] bool read_monthly_totals(Source& source, const UsageOptions& options, const Currency& currency,
                                       MonthlyTotals& totals);

}  // namespace gputco
