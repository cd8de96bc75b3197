#pragma once

#include "analysis/decision/decision.hpp"
#include "analysis/decision/live_model.hpp"
#include "report/workbook/workbook.hpp"

namespace gputco {

/// A summary, the inputs, and a sheet for each option, all joined by formulas. Throws InputError where that
/// would take too many cells.
[[nodiscard]] Workbook decision_workbook(LiveModel& model, const Decision& decision);

}  // namespace gputco
