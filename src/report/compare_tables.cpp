#include "report/compare_tables.hpp"

#include <fmt/format.h>

#include <ranges>

#include "base/lists.hpp"
#include "base/units.hpp"
#include "report/chain_report.hpp"
#include "report/compare_notes.hpp"
#include "report/phrases.hpp"
#include "resolve/jobs.hpp"

namespace gputco {
namespace {

constexpr std::size_t catalog_options_side_by_side = 4;

Table runs_table(const Scenario& scenario, Outcomes ranked) {
  Table table{{{"Option"}, {"GPUs a job"}, {"Speed"}, {"Goodput", Shown::share}}};
  for (std::size_t job = 0; job < count_jobs(scenario.top); ++job)
    table.columns.push_back({job_name(scenario.top, job), Shown::amount});
  for (const Outcome& one : ranked) {
    const Option& option = *one.option;
    const CostSummary& price = one.price.value();
    if (price.cost_per_run.empty()) continue;
    const Section& terms = option.terms;
    Cells& row = table.rows.emplace_back();
    row = {title_of(option), fmt::format("{} x {}", show_number(terms.number("job_gpus")), terms.text("gpu")),
           show_number(terms.number("speed"), 2), terms.number("goodput")};
    row.insert(row.end(), price.cost_per_run.begin(), price.cost_per_run.end());
  }
  return table;
}

Bullets label_notes(Outcomes ranked) {
  Bullets notes;
  for (const Outcome& one : ranked) {
    if (one.option->terms.has("label"))
      notes.items.push_back(fmt::format("{} is the option {}.", called(*one.option), one.option->name));
  }
  return notes;
}

Table with_option_columns(std::string first, Outcomes ranked) {
  return Table::with_titles(std::move(first), Shown::amount,
                            mapped(ranked, [](const Outcome& one) { return title_of(*one.option); }));
}

template <typename Cell>
void add_row(Table& table, std::string label, Outcomes ranked, Cell cell) {
  Cells& row = table.rows.emplace_back();
  row.emplace_back(std::move(label));
  for (const Outcome& one : ranked) row.push_back(cell(one.price.value()));
}

void add_energy_row(Table& table, std::string label, Outcomes ranked,
                    std::optional<double> CostSummary::* quantity) {
  if (std::ranges::none_of(ranked,
                           [&](const Outcome& one) { return (one.price.value().*quantity).has_value(); }))
    return;
  add_row(table, std::move(label), ranked, [&](const CostSummary& price) {
    const std::optional<double>& value = price.*quantity;
    return value ? show_fixed(*value) + (price.energy_is_partial == true ? "+" : "") : "unknown";
  });
}

}  // namespace

Outcomes feasible_outcomes(const Comparison& comparison) {
  const std::vector<Outcome>& all = comparison.ranking.outcomes;
  return {all.begin(), std::ranges::find_if(all, [](const Outcome& outcome) { return !outcome.price; })};
}

std::vector<Outcome> featured_outcomes(const Comparison& comparison) {
  std::vector<Outcome> few;
  bool rival_shown = false;
  for (const Outcome& one : feasible_outcomes(comparison)) {
    rival_shown = rival_shown || &one == comparison.ranking.rival();
    const bool room = few.size() + (rival_shown ? 0 : 1) < catalog_options_side_by_side;
    if (room || !comparison.resolved.settings().drawn_from_catalog) few.push_back(one);
  }
  return few;
}

std::vector<std::string> line_ids(Outcomes ranked) {
  std::vector<std::string> ids;
  for (const Outcome& one : ranked) {
    auto before = ids.end();
    for (const LedgerLine& line : std::views::reverse(one.price.value().ledger.lines)) {
      const auto known = std::ranges::find(ids, line.id);
      before = known != ids.end() ? known : ids.insert(before, line.id);
    }
  }
  return ids;
}

Json line_total(const CostSummary& price, std::string_view id) {
  const LedgerLine* line = price.ledger.find(id);
  return line != nullptr ? Json(total(line->amounts)) : Json();
}

Table ranking_table(const Case& resolved, Outcomes ranked) {
  const auto any = [&](auto test) {
    return std::ranges::any_of(ranked, [&](const Outcome& one) { return test(one.price.value()); });
  };
  const bool shows_capital = any(has_later_capital);
  std::vector<std::pair<std::string, double CostSummary::*>> figures;
  if (!shows_capital || any([](const CostSummary& price) { return is_money(price.upfront); }))
    figures.emplace_back("Upfront", &CostSummary::upfront);
  if (shows_capital) figures.emplace_back("Capital", &CostSummary::capital);
  figures.insert(figures.end(), {{std::string(monthly_title), &CostSummary::monthly},
                                 {"Total", &CostSummary::total},
                                 {"NPV", &CostSummary::npv}});
  if (any([](const CostSummary& price) { return is_money(price.owed_after_horizon); }))
    figures.emplace_back("Owed after", &CostSummary::owed_after_horizon);

  Table table = Table::with_titles("Option", Shown::amount,
                                   mapped(figures, [](const auto& figure) { return figure.first; }));
  table.columns.push_back({short_gpu_name(resolved.top().text("workload.gpu")) + "-hour", Shown::price});
  for (const Outcome& one : ranked) {
    Cells& row = table.rows.emplace_back(1, Json(title_of(*one.option)));
    for (const auto& [title, figure] : figures) row.emplace_back(one.price.value().*figure);
    row.emplace_back(one.price.value().cost_per_gpu_hour);
  }
  return table;
}

Blocks ranking_notes(const Comparison& comparison) {
  const Ranking& ranking = comparison.ranking;
  Blocks blocks;
  if (const Bullets labels = label_notes(ranking.outcomes); !labels.items.empty())
    blocks.emplace_back(labels);
  if (ranking.unlisted > 0) {
    const std::string ruled = ranking.unlisted_ruled_out > 0
                                  ? fmt::format(", {} of them ruled out", ranking.unlisted_ruled_out)
                                  : "";
    add_paragraph(blocks, fmt::format("These are the cheapest of each kind. --all lists {} more{}.",
                                      ranking.unlisted, ruled));
  }
  add_section(blocks, "Cost of one finished run",
              runs_table(comparison.resolved.settings(), feasible_outcomes(comparison)));
  add_section(blocks, "Ruled out", ruled_out_notes(comparison));
  return blocks;
}

Table lines_side_by_side(Outcomes ranked) {
  Table table = with_option_columns("Line", ranked);
  for (const std::string& id : line_ids(ranked))
    add_row(table, id, ranked, [&](const CostSummary& price) { return line_total(price, id); });
  add_row(table, "Total", ranked, [](const CostSummary& price) { return Json(price.total); });
  if (std::ranges::any_of(ranked, [](const Outcome& one) { return one.price.value().nodes.has_value(); })) {
    add_row(table, "Nodes", ranked,
            [](const CostSummary& price) { return price.nodes ? Json(show_number(*price.nodes)) : Json(); });
    add_row(table, "Busy", ranked, [](const CostSummary& price) {
      return price.utilization ? Json(show_share(*price.utilization, 2)) : Json();
    });
  }
  add_energy_row(table, "Energy, kWh", ranked, &CostSummary::energy_kwh);
  add_energy_row(table, "CO2, kg", ranked, &CostSummary::co2_kg);
  return table;
}

std::string energy_note(Outcomes ranked) {
  if (std::ranges::none_of(ranked,
                           [](const Outcome& one) { return one.price.value().energy_is_partial == true; }))
    return {};
  return "A + marks energy without that of the nodes whose draw is unknown, such as rented ones.";
}

Table months_side_by_side(Outcomes ranked, const Calendar& calendar) {
  Table table = with_option_columns("Month", ranked);
  for (std::size_t month = 0; month < ranked.front().price.value().ledger.cash.size(); ++month) {
    add_row(table, calendar.written(static_cast<int>(month)).text(), ranked,
            [&](const CostSummary& price) { return Json(price.ledger.cash[month]); });
  }
  add_row(table, "Total", ranked, [](const CostSummary& price) { return Json(price.total); });
  return table;
}

}  // namespace gputco
