#pragma once

#include <map>
#include <string>

#include "report/workbook/inputs_sheet.hpp"
#include "report/workbook/sheet_rows.hpp"

namespace gputco {

/// One option's cash flow by month, with every step of its formulas.
struct OptionSheet {
  /// A row that the sheet Budget adds up by year.
  struct CashRow {
    std::string label;
    GridPlace month_0;
    CashFlow amounts;
  };

  Worksheet sheet;
  std::map<std::string, GridPlace, std::less<>> results;  ///< Such as "npv".
  Worksheet::Plot::Line cumulative;
  std::vector<CashRow> cash_rows;
};

[[nodiscard]] OptionSheet option_sheet(Pricer& pricer, SheetRows rows, const InputCells& inputs,
                                       WorkbookNames& names);

}  // namespace gputco
