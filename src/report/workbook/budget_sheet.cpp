#include "report/workbook/budget_sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "report/names.hpp"
#include "report/yearly_report.hpp"

namespace gputco {
namespace {

constexpr std::size_t periods_row = 3;

class BudgetWriter {
 public:
  BudgetWriter(const Calendar& calendar, WorkbookNames& names, Worksheet& sheet)
      : years_(empty_years(calendar.horizon_months)), names_(&names), sheet_(&sheet) {
    sheet.widths = {38};
    sheet.cells.push_back(
        {.place = {periods_row, 0}, .value = "Option", .look = Worksheet::Look::column_title});
    for (std::size_t i = 0; i <= years_.size(); ++i) {
      const std::string title = i < years_.size() ? title_of(years_[i], calendar) : "In all";
      sheet.widths.push_back(std::max(14.0, static_cast<double>(title.size()) + 2));
      sheet.cells.push_back(
          {.place = {periods_row, i + 1}, .value = title, .look = Worksheet::Look::number_title});
    }
  }

  void add_option(const Option& option, const OptionSheet& figures, bool is_feasible) {
    row_ += 2;
    sheet_->cells.push_back(
        {.place = {row_, 0}, .value = title_of(option), .look = Worksheet::Look::heading});
    constexpr std::string_view unable = "cannot do the work";
    sheet_->cells.push_back(
        {{row_, 1},
         std::string(is_feasible ? "" : unable),
         fmt::format(R"(IF({}=1,"","{}"))",
                     cell_reference(figures.sheet.name, figures.results.at("feasible")), unable)});
    const std::size_t first_row = row_ + 1;
    std::vector<double> totals(years_.size());
    for (const OptionSheet::CashRow& cash : figures.cash_rows) {
      add_row(cash.label, Worksheet::Look::plain, [&](std::size_t i) {
        const auto first = static_cast<std::size_t>(years_[i].first_month);
        const auto last = static_cast<std::size_t>(years_[i].last_month);
        const double amount = total(std::span(cash.amounts).first(last + 1).subspan(first));
        totals[i] += amount;
        return std::pair(
            amount,
            fmt::format("SUM({}:{})",
                        cell_reference(figures.sheet.name, {cash.month_0.row, cash.month_0.column + first}),
                        cell_address({cash.month_0.row, cash.month_0.column + last}, true, true)));
      });
    }
    add_row("Total", Worksheet::Look::total, [&](std::size_t i) {
      names_->define(fmt::format("{}year_{}", option.prefix(), i), sheet_->name, {row_, i + 1});
      return std::pair(totals[i],
                       row_ > first_row ? sum_of_cells({first_row, i + 1}, {row_ - 1, i + 1}) : "0");
    });
  }

 private:
  static std::string sum_of_cells(GridPlace first, GridPlace last) {
    return fmt::format("SUM({}:{})", cell_address(first), cell_address(last));
  }

  /// `cell_of` gives a period's amount and its formula.
  template <typename CellOf>
  void add_row(const std::string& label, Worksheet::Look look, CellOf cell_of) {
    sheet_->cells.push_back({.place = {++row_, 0}, .value = label, .look = look});
    double in_all = 0;
    for (std::size_t i = 0; i < years_.size(); ++i) {
      auto [amount, formula] = cell_of(i);
      in_all += amount;
      sheet_->cells.push_back({{row_, i + 1}, amount, std::move(formula), Worksheet::Numbers::amount, look});
    }
    sheet_->cells.push_back({{row_, years_.size() + 1},
                             in_all,
                             sum_of_cells({row_, 1}, {row_, years_.size()}),
                             Worksheet::Numbers::amount,
                             look});
  }

  std::vector<Year> years_;
  WorkbookNames* names_;
  Worksheet* sheet_;
  std::size_t row_ = periods_row - 1;
};

}  // namespace

void fill_budget(LiveModel& model, const std::vector<OptionSheet>& options, WorkbookNames& names,
                 Worksheet& sheet) {
  sheet.frozen = {periods_row + 1, 0};
  sheet.cells.push_back({.place = {0, 0}, .value = "The budget by year", .look = Worksheet::Look::title});
  sheet.cells.push_back(
      {.place = {1, 0},
       .value = fmt::format(
           "Cash in {}, not discounted. Money going out is positive. It follows the sheet Inputs. {}",
           model.resolved.currency().code(),
           std::ranges::any_of(model.resolved.options(), &Option::is_existing) ? forgone_sale_note : ""),
       .look = Worksheet::Look::note});
  BudgetWriter writer(model.resolved.calendar(), names, sheet);
  for (std::size_t i = 0; i < options.size(); ++i)
    writer.add_option(model.pricers[i].option(), options[i], model.pricers[i].is_feasible());
}

}  // namespace gputco
