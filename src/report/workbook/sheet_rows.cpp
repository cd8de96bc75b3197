#include "report/workbook/sheet_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "report/names.hpp"
#include "report/yearly_report.hpp"
#include "resolve/jobs.hpp"

namespace gputco {
namespace {

/// A longer formula has a part moved to a row of its own.
constexpr int most_operations = 7;

bool runs_over_cells(Op op) {
  return op >= Op::sum_over_levels;
}

class RowPlan : public SheetRows {
 public:
  void heading(std::string label) {
    rows.push_back({.label = std::move(label), .look = Worksheet::Look::heading});
  }

  void add(SheetRow row) {
    rows_of_nodes.try_emplace(&**row.formula, rows.size());
    rows.push_back(std::move(row));
  }

  /// Adds the steps that a row needs, each before the first that uses it.
  void add_steps_of(const Formula& formula, const std::string& label) {
    if (const Op op = formula->op; op == Op::named || op == Op::line) {
      static_cast<void>(operations_in(formula->operands.front(), label));
    } else {
      static_cast<void>(opened_operations(formula, label));
    }
  }

 private:
  void add_step(const Formula& formula, std::string label, std::string_view unit) {
    const int use = ++uses_[label];
    add({use > 1 ? fmt::format("{} ({})", label, use) : std::move(label), formula, unit});
  }

  int opened_operations(const Formula& formula, const std::string& label) {
    if (formula->operands.empty()) return 0;
    std::vector<int> counts =
        mapped(formula->operands, [&](const Formula& operand) { return operations_in(operand, label); });
    if (runs_over_cells(formula->op)) {
      const Formula& operand = formula->operands.front();
      if (!rows_of_nodes.contains(&*operand)) add_step(operand, label + ": term", "");
      return 1;
    }
    const auto total = [&] {
      return formula->op == Op::by_level ? std::ranges::max(counts)
                                         : std::accumulate(counts.begin(), counts.end(), 1);
    };
    while (total() > most_operations) {
      const auto longest = static_cast<std::size_t>(std::ranges::max_element(counts) - counts.begin());
      if (!rows_of_nodes.contains(&*formula->operands[longest])) {
        add_step(formula->operands[longest], label + ": part", "");
        rows.back().is_part = true;
      }
      counts[longest] = 0;
    }
    return total();
  }

  int operations_in(const Formula& formula, const std::string& label) {
    if (rows_of_nodes.contains(&*formula)) return 0;
    if (formula->op == Op::line) return operations_in(formula->operands.front(), label);
    if (formula->op != Op::named) return opened_operations(formula, label);
    const std::string name = replaced(formula->name, "_", " ");
    add_steps_of(formula, name);
    add_step(formula, name, formula->unit);
    return 0;
  }

  std::map<std::string, int> uses_;
};

void add_results(const Pricer& pricer, RowPlan& plan) {
  const Totals& totals = pricer.totals();
  const Costing& costing = pricer.costing();
  const auto result = [&](std::string label, const Formula& formula, std::string_view unit,
                          std::string name) {
    plan.add({.label = std::move(label), .formula = formula, .unit = unit, .result = std::move(name)});
  };

  plan.heading("Results");
  result("Can do the work (1 is yes)", equals(totals.faults, 0), "", "feasible");
  result("Upfront", totals.upfront, "$", "upfront");
  if (!totals.capital.is_literal(0)) result("Capital to approve", totals.capital, "$", "capital");
  if (!totals.owed_after_horizon.is_literal(0))
    result("Owed after the horizon", totals.owed_after_horizon, "$", "owed_after_horizon");
  result("Total", totals.total, "$", "total");
  result("NPV", totals.npv, "$", "npv");
  result("Cost of a GPU-hour of work", totals.cost_per_gpu_hour, "$/GPU-hour", "cost_per_gpu_hour");
  if (costing.nodes) result("Nodes", *costing.nodes, "nodes", "nodes");
  for (std::size_t i = 0; i < totals.cost_per_run.size(); ++i)
    result("Cost of a run of " + job_name(pricer.shared().resolved.top(), i), totals.cost_per_run[i], "$",
           fmt::format("cost_per_run_{}", i));
}

/// The rows that the sheet Budget adds up by year.
void add_kinds_of_cash(const Pricer& pricer, RowPlan& plan) {
  plan.heading("Cash by kind");
  for (const auto& [figure, cash] : cash_by_kind(pricer)) {
    if (cash.is_literal(0) || figure == &Year::cash) continue;
    plan.add({.label = std::string(first_with(cash_figures, &YearFigure::value, figure)->label),
              .formula = cash,
              .unit = "$",
              .summed = true,
              .is_in_budget = true});
  }
}

}  // namespace

SheetRows sheet_rows(const Pricer& pricer) {
  const Totals& totals = pricer.totals();
  RowPlan plan;
  plan.heading("Cash flow");
  for (const CostLine& line : totals.lines)
    plan.add({.label = capitalised(title_of_line(line.id)),
              .formula = line.flow.cash,
              .unit = "$",
              .summed = true,
              .result = "lines." + line.id});
  plan.add({"Cash", totals.cash, "$", Worksheet::Look::total, true});
  plan.add({.label = "Cumulative cash",
            .formula = running_total(totals.cash),
            .unit = "$",
            .result = "cumulative"});
  plan.add({"Discount factor", pricer.shared().discount_factor, ""});
  plan.add({.label = "Present value", .formula = totals.present_value, .unit = "$", .summed = true});
  add_results(pricer, plan);
  add_kinds_of_cash(pricer, plan);
  for (const Costing* link : pricer.costing().links()) {
    if (link == &pricer.costing()) continue;
    plan.heading((link->option->is_committed ? "Committed: " : "Overflow to ") + title_of(*link->option));
    for (const CostLine& line : link->lines)
      plan.add({.label = capitalised(title_of_line(line.id)),
                .formula = line.flow.cash,
                .unit = "$",
                .summed = true});
  }
  const std::vector<SheetRow> shown = plan.rows;
  plan.heading("Workings");
  for (const SheetRow& row : shown) {
    // The cash is written as the sum of the lines above it.
    if (row.formula && &**row.formula != &*totals.cash)
      plan.add_steps_of(*row.formula, lower_case(row.label));
  }
  return {std::move(plan.rows), std::move(plan.rows_of_nodes)};
}

}  // namespace gputco
