#pragma once

#include <map>
#include <string>

#include "analysis/decision/live_model.hpp"
#include "report/workbook/names.hpp"

namespace gputco {

/// How formulas refer to each input, by its path.
using InputCells = std::map<std::string, std::string, std::less<>>;

/// Every setting of the scenario, and the fleet sizes that were chosen for it.
[[nodiscard]] Worksheet inputs_sheet(LiveModel& model, WorkbookNames& names, InputCells& cells);

}  // namespace gputco
