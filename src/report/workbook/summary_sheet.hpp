#pragma once

#include "report/workbook/option_sheet.hpp"

namespace gputco {

/// `other_advice` stands under the winner, unless it is empty.
void fill_summary(LiveModel& model, const std::string& other_advice, const std::vector<OptionSheet>& options,
                  WorkbookNames& names, Worksheet& summary);

}  // namespace gputco
