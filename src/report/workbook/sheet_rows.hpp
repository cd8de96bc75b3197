#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "cost/pricer.hpp"
#include "report/workbook/workbook.hpp"

// Which terms of an option's formulas get a row of their own.
namespace gputco {

/// A row of the sheet, or one for each level of demand. Without a formula it is a heading.
struct SheetRow {
  std::string label;
  std::optional<Formula> formula;
  std::string_view unit;
  Worksheet::Look look = Worksheet::Look::plain;
  bool summed = false;
  std::string result;    ///< Its name among the option's results.
  bool is_part = false;  ///< Cut out of a longer formula, and so perhaps away from a test that guards it.
  bool is_in_budget = false;
  std::size_t first = 0;
};

struct SheetRows {
  std::vector<SheetRow> rows;
  std::unordered_map<const ExprNode*, std::size_t> rows_of_nodes;
};

[[nodiscard]] SheetRows sheet_rows(const Pricer& pricer);

}  // namespace gputco
