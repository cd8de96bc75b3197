#pragma once

#include "report/report.hpp"
#include "scenario/scenario.hpp"

// --tidy: rows that can be stacked across scenarios and days, because their columns never depend on the
// inputs.
namespace gputco {

/// The report, with its rows traced to this scenario. A row that names no option is of `options`.
[[nodiscard]] Report traced_to(const Scenario& scenario, Report report,
                               const std::vector<const Option*>& options = {});

/// The report's long rows, after the columns scenario, run_date and prices_date. A table of months or years
/// also gains a date. Warns where the scenario has no calendar to give it.
[[nodiscard]] Table tidy_table(Report& report, Date today);

}  // namespace gputco
