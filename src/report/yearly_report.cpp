#include "report/yearly_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/strings.hpp"
#include "report/names.hpp"

namespace gputco {
namespace {

using YearFigures = std::span<const YearFigure>;

constexpr auto book_figures =
    std::to_array<YearFigure>({{"opex", "Opex", &Year::opex},
                               {"depreciation", "Depreciation", &Year::depreciation},
                               {"interest", "Interest", &Year::interest},
                               {"loss_on_sales", "Loss on sales", &Year::loss_on_sales},
                               {"forgone_gain", "Forgone gain", &Year::forgone_gain},
                               {"tax", "Tax", &Year::tax},
                               {"total", "Total", &Year::expense}});
constexpr auto closing_figures =
    std::to_array<YearFigure>({{"book_value", "Book value", &Year::book_value},
                               {"prepaid", "Prepaid", &Year::prepaid},
                               {"loan_balance", "Loan owed", &Year::loan_balance}});

constexpr std::array<std::pair<std::string_view, YearFigures>, 3> year_views{
    {{"cash", cash_figures}, {"book", book_figures}, {"closing", closing_figures}}};

Json period_data(const Year& year) {
  return Json::object({{"year", year.number},
                       {"first_month", year.first_month},
                       {"last_month", year.last_month},
                       {"part_year", year.is_part()}});
}

bool occurs(const std::vector<Year>& years, double Year::* figure) {
  return std::ranges::any_of(years, [&](const Year& year) { return is_money(year.*figure); });
}

/// Beyond three years, a column of sums would spill out of 80 columns into a panel of its own.
bool has_room_for_sums(const std::vector<Year>& years) {
  return years.back().number <= 3;
}

Table with_year_columns(std::string title, const std::vector<Year>& years) {
  Table table{{{std::move(title)}}};
  for (const Year& year : years) {
    table.columns.push_back(
        {year.number == 0 ? "Month 0" : fmt::format("Year {}{}", year.number, year.is_part() ? "*" : ""),
         Shown::amount});
  }
  if (has_room_for_sums(years)) table.columns.push_back({"All", Shown::amount});
  return table;
}

void add_year_rows(Table& table, const std::vector<Year>& years, YearFigures figures, bool summed) {
  for (const YearFigure& figure : figures) {
    if (figure.key != "total" && !occurs(years, figure.value)) continue;
    Cells& row = table.rows.emplace_back();
    row.emplace_back(figure.label);
    double all = 0;
    for (const Year& year : years) {
      row.emplace_back(year.*figure.value);
      all += year.*figure.value;
    }
    if (has_room_for_sums(years)) row.push_back(summed ? Json(all) : Json(""));
  }
}

/// What a reader needs to know of the rows that these periods have.
std::vector<std::string> year_notes(const std::vector<Year>& years) {
  std::vector<std::string> notes;
  if (years.back().is_part())
    notes.push_back(fmt::format("* Only {}.",
                                show_count(years.back().last_month - years.back().first_month + 1, "month")));
  if (occurs(years, &Year::forgone_sale)) notes.emplace_back(forgone_sale_note);
  if (years.back().loss_on_sales < 0 && is_money(years.back().loss_on_sales))
    notes.emplace_back("A negative loss is a gain.");
  return notes;
}

}  // namespace

std::string title_of(const Year& year, const Calendar& calendar) {
  if (year.number == 0) return "On signing";
  const int last_year = (year.last_month + 11) / 12;
  const bool is_whole = year.last_month % 12 == 0;
  if (!calendar.start) {
    if (!is_whole) return fmt::format("Months {} to {}", year.first_month, year.last_month);
    return last_year > year.number ? fmt::format("Years {} to {}", year.number, last_year)
                                   : fmt::format("Year {}", year.number);
  }
  if (is_whole && last_year == year.number && calendar.start->month() == 1)
    return std::to_string(calendar.start->year() + year.number - 1);
  const std::string first = calendar.name_of(year.first_month);
  return year.first_month == year.last_month ? first : first + " to " + calendar.name_of(year.last_month);
}

Json years_data(const std::vector<Year>& years) {
  Json list = Json::list();
  for (const Year& year : years) {
    Json entry = period_data(year);
    for (const auto& [view, figures] : year_views) {
      Json amounts = Json::object({});
      for (const YearFigure& figure : figures) amounts.set(std::string(figure.key), year.*figure.value);
      entry.set(std::string(view), std::move(amounts));
    }
    list.push(std::move(entry));
  }
  return list;
}

Table year_rows(const Currency& currency, std::span<const Outcome> outcomes) {
  Table table = Table::with_columns("option currency");
  const Json period = period_data({});
  for (const std::string& key : period.keys()) table.columns.push_back({key});
  for (const auto& [view, figures] : year_views) {
    for (const YearFigure& figure : figures)
      table.columns.push_back({fmt::format("{}_{}", view, figure.key)});
  }
  for (const Outcome& outcome : outcomes) {
    for (const Year& year : outcome.years) {
      Cells& row = table.rows.emplace_back(period_data(year).items());
      row.insert(row.begin(), {Json(outcome.option->name), Json(currency.code())});
      for (const auto& [view, figures] : year_views) {
        for (const YearFigure& figure : figures) row.emplace_back(year.*figure.value);
      }
    }
  }
  return table;
}

void add_yearly_tables(std::span<const Outcome> outcomes, const Calendar& calendar, Blocks& blocks) {
  for (const Outcome& outcome : outcomes) {
    const std::vector<Year>& years = outcome.years;
    Table cash = with_year_columns("Cash", years);
    add_year_rows(cash, years, cash_figures, true);
    Table books = with_year_columns("Books", years);
    add_year_rows(books, years, book_figures, true);
    add_year_rows(books, years, closing_figures, false);

    add_section(blocks, title_of(*outcome.option) + ", year by year", std::move(cash));
    std::vector<std::string> notes = year_notes(years);
    if (calendar.start) notes.insert(notes.begin(), fmt::format("Year 1 begins in {}.", calendar.name_of(1)));
    if (std::ranges::all_of(years, [](const Year& year) {
          return year.cash == year.expense && year.opex_paid == year.opex && year.book_value == 0;
        })) {
      notes.emplace_back("The books are the same as the cash.");
    } else {
      blocks.emplace_back(std::move(books));
    }
    add_paragraph(blocks, join(notes, " "));
  }
}

}  // namespace gputco
