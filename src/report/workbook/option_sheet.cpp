#include "report/workbook/option_sheet.hpp"

#include <fmt/format.h>

#include <cmath>

#include "report/phrases.hpp"
#include "report/workbook/cell_formulas.hpp"
#include "scenario/values.hpp"

namespace gputco {
namespace {

constexpr std::size_t month_row = 2;
constexpr std::size_t single_column = 2;
constexpr std::size_t first_month_column = 3;

class OptionWriter {
 public:
  OptionWriter(Pricer& pricer, SheetRows rows, const InputCells& inputs, WorkbookNames& names)
      : pricer_(&pricer),
        values_(&pricer.values()),
        inputs_(&inputs),
        names_(&names),
        currency_(pricer.shared().resolved.currency()),
        plan_(std::move(rows)),
        last_column_(first_month_column + static_cast<std::size_t>(values_->horizon_months())) {
    result_.sheet = {
        names.sheet_name(title_of(pricer.option())), {34, 14, 15, 13}, {month_row + 1, first_month_column}};
    std::size_t next = month_row + 1;
    for (SheetRow& row : plan_.rows) {
      row.first = next + (!row.formula && next > month_row + 1 ? 1 : 0);
      next = row.first + (row.formula ? levels_of(*row.formula) : 1);
    }
  }

  OptionSheet write() && {
    std::vector<Worksheet::Cell>& cells = result_.sheet.cells;
    cells.push_back({.place = {0, 0}, .value = title_of(pricer_->option()), .look = Worksheet::Look::title});
    cells.push_back({.place = {1, 0},
                     .value = "Month 0 is the day of signing. Money going out is positive.",
                     .look = Worksheet::Look::note});
    cells.push_back({.place = {month_row, 0}, .value = "Month", .look = Worksheet::Look::column_title});
    cells.push_back({.place = {month_row, 1}, .value = "Unit", .look = Worksheet::Look::column_title});
    cells.push_back(
        {.place = {month_row, single_column}, .value = "In all", .look = Worksheet::Look::number_title});
    for (std::size_t column = first_month_column; column <= last_column_; ++column)
      cells.push_back({.place = {month_row, column},
                       .value = static_cast<double>(column - first_month_column),
                       .look = Worksheet::Look::number_title});
    const Calendar& calendar = pricer_->shared().resolved.calendar();
    for (int month = 0; calendar.start && month <= calendar.horizon_months; ++month)
      cells.push_back({.place = {month_row - 1, first_month_column + static_cast<std::size_t>(month)},
                       .value = calendar.written(month).text(),
                       .look = Worksheet::Look::number_title});
    for (const SheetRow& row : plan_.rows) {
      if (!row.formula) cells.push_back({.place = {row.first, 0}, .value = row.label, .look = row.look});
      for (std::size_t level = 0; row.formula && level < levels_of(*row.formula); ++level)
        write_row(row, level);
      if (!row.result.empty()) name_result(row);
      if (row.is_in_budget)
        result_.cash_rows.push_back(
            {row.label, {row.first, first_month_column}, values_->by_month(row.formula.value())});
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::size_t levels_of(const Formula& formula) const {
    return formula->per_level ? values_->levels() : 1;
  }

  [[nodiscard]] const SheetRow* row_of(const Formula& formula) const {
    const auto found = plan_.rows_of_nodes.find(&*formula);
    return found == plan_.rows_of_nodes.end() ? nullptr : &plan_.rows[found->second];
  }

  static std::string address_of(const SheetRow& row, std::size_t level, std::size_t column) {
    const Formula& formula = row.formula.value();
    const std::size_t at = row.first + (formula->per_level ? level : 0);
    return formula->monthly ? cell_address({at, column}) : cell_address({at, single_column}, true);
  }

  [[nodiscard]] std::string range_of(const Formula& formula, std::size_t level, std::size_t column) const {
    const SheetRow& row = *row_of(formula->operands.front());
    if (formula->op == Op::sum_over_levels || formula->op == Op::max_over_levels)
      return address_of(row, 0, column) + ":" + address_of(row, values_->levels() - 1, column);
    const std::size_t last = formula->op == Op::running_total ? column : last_column_;
    const std::string single = address_of(row, level, last);
    if (row.formula.value()->monthly) return "$" + address_of(row, level, first_month_column) + ":" + single;
    return formula->op == Op::max_over_months
               ? single
               : fmt::format("{}*({}+1)", single, cell_address({month_row, last}, false, true));
  }

  [[nodiscard]] std::string formula_at(const SheetRow& row, std::size_t level, std::size_t column) const {
    const Formula& formula = row.formula.value();
    if (&*formula == &*pricer_->totals().cash) {
      const std::size_t lines = pricer_->totals().lines.size();
      return lines == 0 ? "0"
                        : fmt::format("SUM({}:{})", cell_address({row.first - lines, column}),
                                      cell_address({row.first - 1, column}));
    }
    const CellFinder finder{
        [&](const Formula& node, std::size_t at_level) -> std::optional<std::string> {
          if (node->op == Op::input) return inputs_->at(node->path);
          if (node->op == Op::month) return cell_address({month_row, column}, false, true);
          const SheetRow* found = node->op == Op::constant ? nullptr : row_of(node);
          return found != nullptr ? std::optional(address_of(*found, at_level, column)) : std::nullopt;
        },
        [&](const Formula& node, std::size_t at_level) { return range_of(node, at_level, column); }};
    return cell_formula(formula, level, finder);
  }

  void write_row(const SheetRow& row, std::size_t level) {
    std::vector<Worksheet::Cell>& cells = result_.sheet.cells;
    const Formula& formula = row.formula.value();
    const std::size_t at = row.first + level;
    const Worksheet::Numbers numbers = numbers_for(row.unit);
    cells.push_back(
        {.place = {at, 0},
         .value = formula->per_level ? fmt::format("{}, level {}", row.label, level + 1) : row.label,
         .look = row.look});
    cells.push_back({.place = {at, 1},
                     .value = row.unit == "share" ? "" : unit_code(row.unit, currency_),
                     .look = row.look == Worksheet::Look::plain ? Worksheet::Look::note : row.look});
    const bool by_month = formula->monthly || row.summed || row.result == "cumulative";
    double sum = 0;
    for (std::size_t column = by_month ? first_month_column : single_column;
         column <= (by_month ? last_column_ : single_column); ++column) {
      const double value =
          values_->value(formula, by_month ? static_cast<int>(column - first_month_column) : 0, level);
      const std::string text = formula_at(row, level, column);
      // A step may have no value in the months that do not use it.
      const bool may_fail = !std::isfinite(value) || (row.is_part && formula->op == Op::divide);
      cells.push_back({{at, column},
                       std::isfinite(value) ? value : 0,
                       may_fail ? "IFERROR(" + text + ",0)" : text,
                       numbers,
                       row.look});
      sum += value;
    }
    if (!row.summed) return;
    const std::string range = cell_address({at, first_month_column}) + ":" + cell_address({at, last_column_});
    cells.push_back({{at, single_column}, sum, "SUM(" + range + ")", numbers, row.look});
  }

  void name_result(const SheetRow& row) {
    const std::string& sheet = result_.sheet.name;
    if (row.result == "cumulative") {
      const auto months = [&](std::size_t at) {
        return Worksheet::Range{sheet, {at, first_month_column}, {at, last_column_}};
      };
      result_.cumulative = {{sheet, {0, 0}, {0, 0}}, months(month_row), months(row.first)};
      return;
    }
    const std::string path = pricer_->option().prefix() + row.result;
    result_.results.emplace(row.result, GridPlace{row.first, single_column});
    if (!inputs_->contains(path)) names_->define(path, sheet, {row.first, single_column});
  }

  Pricer* pricer_;
  Evaluator* values_;
  const InputCells* inputs_;
  WorkbookNames* names_;
  Currency currency_;
  SheetRows plan_;
  std::size_t last_column_;
  OptionSheet result_;
};

}  // namespace

OptionSheet option_sheet(Pricer& pricer, SheetRows rows, const InputCells& inputs, WorkbookNames& names) {
  return OptionWriter(pricer, std::move(rows), inputs, names).write();
}

}  // namespace gputco
