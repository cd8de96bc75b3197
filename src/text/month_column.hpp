#pragma once

#include "text/csv.hpp"

// The months of a table that has one row for each.
namespace gputco {

/// Also "Jan-27", as a spreadsheet shows January 2027 and saves it. Throws BadValue.
[[nodiscard]] WrittenMonth month_in_cell(std::string_view cell, DayOrder order);
/// Of 2/1/2027 and 3/1/2027, only one reading gives each row a month of its own. Call it before the first
/// row.
[[nodiscard]] DayOrder day_order_of_months(CsvReader& rows, ColumnIndex column);

}  // namespace gputco
