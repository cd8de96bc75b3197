#include "usage/monthly_totals.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "text/month_column.hpp"

namespace gputco {
namespace {

constexpr std::size_t most_months = 1000;
constexpr auto words_for_cost =
    std::to_array<std::string_view>({"totalcost", "actualcost", "cost", "amount", "spend"});

/// What follows the word for a cost in a folded title: nothing, or a currency's code.
std::optional<std::string_view> currency_in_title(std::string_view title) {
  for (const std::string_view word : words_for_cost) {
    if (!title.starts_with(word)) continue;
    title.remove_prefix(word.size());
    while (!title.empty() && static_cast<unsigned char>(title.back()) > 0x7F)
      title.remove_suffix(1);  // A currency's sign.
    if (title == "s") return "";
    if (title.size() == 5 && title.starts_with("in")) title.remove_prefix(2);
    return title.empty() || title.size() == 3 ? std::optional(title) : std::nullopt;
  }
  return std::nullopt;
}

struct TotalsColumns {
  explicit TotalsColumns(const Header& header) : found(header) {}

  ColumnFinder found;
  ColumnIndex month = found.take("the month", {"month", "billing_month", "period", "date"});
  ColumnIndex gpu_hours = found.take("its GPU-hours", {"gpu_hours", "actual_gpu_hours", "gpu_hrs"});
  ColumnIndex cost = found.take_where(
      "its cost", [](std::string_view title) { return currency_in_title(title).has_value(); });
  ColumnIndex currency = found.take("the currency", {"currency"});
  ColumnIndex days = found.take("the days that it covers", {"days"});
};

void require_currency(std::string_view code, const Currency& currency) {
  if (code.empty() || upper_case(code) == currency.code()) return;
  throw BadValue(
      fmt::format("the costs are in {}, and the plan is in {}", in_quotes(upper_case(code)), currency.code()),
      "convert them at the rates that you paid");
}

/// A title such as "Cost (€)" or "Cost EUR" names the currency of the whole column.
void require_currency_of_title(const Header& header, std::size_t column, const Currency& currency) {
  require_currency(currency_in_title(header.folded_names()[column]).value(), currency);
  for (const std::string_view sign : {"$", "€", "£", "¥", "₹"}) {
    if (contains(header.titles()[column], sign))
      std::ignore = parse_amount(std::string(sign) + "0", currency.code());
  }
}

MonthlyTotal total_in(const CsvReader& row, const TotalsColumns& columns, DayOrder order,
                      const Currency& currency) {
  refuse_cell_after_header(row);
  MonthlyTotal total{row.position(), month_in_cell(row[columns.month], order)};
  if (row[columns.gpu_hours].empty())
    throw BadValue(total.month.text() + " has a cost and no GPU-hours", "fill them in, or write 0");
  total.gpu_hours = parse_number(row[columns.gpu_hours], row.decimal_mark());
  if (total.gpu_hours < 0) throw BadValue("GPU-hours cannot be negative", "correct the row");
  require_currency(row[columns.currency], currency);
  if (!row[columns.cost].empty())
    total.cost = parse_amount(row[columns.cost], currency.code(), row.decimal_mark());
  if (total.cost.value_or(0) < 0)
    throw BadValue("the cost is negative",
                   "write what was spent as a positive amount, and a month of net credit as 0");
  if (!row[columns.days].empty()) total.days = parse_number(row[columns.days], row.decimal_mark());
  if (total.days && (*total.days <= 0 || *total.days > 31))
    throw BadValue(in_quotes(row[columns.days]) + " is not a number of days in a month",
                   "write 1 to 31, or nothing for a whole month");
  return total;
}

}  // namespace

bool read_monthly_totals(Source& source, const UsageOptions& options, const Currency& currency,
                         MonthlyTotals& totals) {
  std::optional<CsvReader> table = CsvReader::open_named(source, options.columns, [](const Header& header) {
    const TotalsColumns columns(header);
    return columns.month && columns.gpu_hours;
  });
  if (!table) return false;
  const TotalsColumns columns(table->header());
  const Position header = table->position();
  warn_of_unknown_columns(columns.found.account(header, is_column_of_notes), header.file,
                          "Monthly totals have month, gpu_hours, cost and, for a part month, days.",
                          totals.warnings);
  if (columns.cost)
    read_at(header, [&] { require_currency_of_title(table->header(), *columns.cost, currency); });
  const DayOrder order = day_order_of_months(*table, columns.month);
  while (table->next()) {
    // A sheet often lists the months to come, with nothing beside them.
    if (is_row_of_totals(*table) || ((*table)[columns.gpu_hours].empty() && (*table)[columns.cost].empty()))
      continue;
    if (totals.rows.size() == most_months) {
      throw InputError(table->position(),
                       fmt::format("the table has more rows than the limit of {}", most_months),
                       "keep one row a month");
    }
    totals.rows.push_back(
        read_at(table->position(), [&] { return total_in(*table, columns, order, currency); }));
  }
  return true;
}

}  // namespace gputco
