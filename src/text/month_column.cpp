#include "text/month_column.hpp"

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "text/columns.hpp"

namespace gputco {

WrittenMonth month_in_cell(std::string_view cell, DayOrder order) {
  const std::vector<std::string> parts = split(cell, '-');
  const bool has_short_year = parts.size() == 2 && month_number(parts[0]) > 0 && parts[1].size() == 2;
  return parse_month(has_short_year ? parts[0] + " 20" + parts[1] : std::string(cell), order);
}

DayOrder day_order_of_months(CsvReader& rows, ColumnIndex column) {
  const auto gives_each_a_month = [&](DayOrder order) {
    std::vector<WrittenMonth> months;
    bool is_distinct = true;
    rows.for_each_row_ahead([&](const CsvReader& row) {
      try {
        const WrittenMonth month = month_in_cell(row[column], order);
        is_distinct = !includes(months, month);
        months.push_back(month);
      } catch (const BadValue&) {
        is_distinct = is_row_of_totals(row);
      }
      return is_distinct;
    });
    return is_distinct;
  };
  const bool day_first = gives_each_a_month(DayOrder::day_first);
  if (day_first == gives_each_a_month(DayOrder::month_first)) return rows.day_order();
  return day_first ? DayOrder::day_first : DayOrder::month_first;
}

}  // namespace gputco
