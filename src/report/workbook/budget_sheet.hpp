#pragma once

#include "analysis/decision/live_model.hpp"
#include "report/workbook/option_sheet.hpp"

namespace gputco {

/// Each option's cash by year and by kind, as sums over the months of its own sheet.
void fill_budget(LiveModel& model, const std::vector<OptionSheet>& options, WorkbookNames& names,
                 Worksheet& sheet);

}  // namespace gputco
