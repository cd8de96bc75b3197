#include "report/workbook/decision.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "report/page/advice.hpp"
#include "report/phrases.hpp"
#include "report/workbook/budget_sheet.hpp"
#include "report/workbook/summary_sheet.hpp"

namespace gputco {
namespace {

/// A cell takes about 600 bytes while the file is written.
constexpr std::size_t most_cells = 1'000'000;

void refuse_too_many_cells(const std::vector<SheetRows>& sheets, const Case& resolved) {
  const auto months = static_cast<std::size_t>(resolved.calendar().horizon_months) + 1;
  std::size_t cells = 0;
  for (const SheetRows& sheet : sheets) {
    for (const SheetRow& row : sheet.rows) {
      if (row.formula)
        cells += ((*row.formula)->per_level ? resolved.demand().levels() : 1) *
                 ((*row.formula)->monthly || row.summed ? months : 1);
    }
  }
  if (cells <= most_cells) return;
  throw InputError(
      resolved.settings().where,
      fmt::format("the workbook would have {} cells, which is more than the limit of {}",
                  show_number(static_cast<double>(cells)), show_number(most_cells)),
      "write fewer levels, options or overflows, shorten the horizon, or write a page with -o decision.html");
}

}  // namespace

Workbook decision_workbook(LiveModel& model, const Decision& decision) {
  std::vector<SheetRows> rows = mapped(model.pricers, sheet_rows);
  refuse_too_many_cells(rows, model.resolved);

  Workbook workbook{title_of(model.resolved),
                    std::int64_t{model.comparison.as_of.days_since({})} * 24 * 3600};
  WorkbookNames names(workbook);
  workbook.sheets.push_back({names.sheet_name("Summary")});
  workbook.sheets.push_back({names.sheet_name("Budget")});
  InputCells inputs;
  workbook.sheets.push_back(inputs_sheet(model, names, inputs));
  std::vector<OptionSheet> sheets(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i)
    sheets[i] = option_sheet(model.pricers[i], std::move(rows[i]), inputs, names);
  fill_summary(model, describe_departure_from_ranking(decision), sheets, names, workbook.sheets.front());
  fill_budget(model, sheets, names, workbook.sheets.at(1));
  for (OptionSheet& option : sheets) workbook.sheets.push_back(std::move(option.sheet));
  return workbook;
}

}  // namespace gputco
