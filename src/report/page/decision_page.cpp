#include "report/page/decision_page.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "report/chain_report.hpp"
#include "report/compare_notes.hpp"
#include "report/compare_tables.hpp"
#include "report/flip_phrases.hpp"
#include "report/page/paper.hpp"
#include "report/page/sections.hpp"
#include "report/page/what_if_panel.hpp"
#include "report/phrases.hpp"
#include "report/verdict.hpp"
#include "report/workload_phrases.hpp"
#include "scenario/values.hpp"

namespace gputco {
namespace {

Blocks as_blocks(const Bullets& bullets) {
  return bullets.items.empty() ? Blocks() : Blocks{bullets};
}

Blocks ranking_section(const Comparison& comparison) {
  if (comparison.ranking.cheapest() == nullptr) return ranking_notes(comparison);
  Blocks blocks{
      ranking_table(comparison.resolved, feasible_outcomes(comparison)),
      Paragraph{
          "Ranked by NPV: all the payments, discounted to what they are worth today. The last column is "
          "the cost of the work that one such GPU does in an hour."}};
  append(blocks, ranking_notes(comparison));
  return blocks;
}

/// Another fleet of the chain shows by its own lines, so that no purchase hides in one bar.
std::vector<CostBars::Bar> bars_of(const Outcome& outcome) {
  std::vector<CostBars::Bar> bars;
  const auto add = [&](const std::string& label, double amount) {
    CostBars::Bar* known = first_with(bars, &CostBars::Bar::label, label);
    (known != nullptr ? *known : bars.emplace_back(CostBars::Bar{label})).amount += amount;
  };
  for (const ChainPart& part : outcome.chain.parts) {
    const Option& link = *part.option;
    for (const PartLine& line : part.lines) {
      const std::string name = title_of_line(line.id);
      if (&link == outcome.option || line.id == "tax") {
        add(name, line.total);
      } else if (link.is_committed) {
        add(title_as_part(link), line.total);
      } else {
        add(part.nodes ? title_of(link) + ": " + name : "overflow to " + called(link), line.total);
      }
    }
  }
  return bars;
}

Blocks months_section(const Comparison& comparison) {
  const Outcome* winner = comparison.ranking.cheapest();
  if (winner == nullptr || !comparison.resolved.settings().has_dated_inputs()) return {};
  const MonthChart chart = month_chart(winner->chain, comparison.resolved.calendar());
  return {Paragraph{"With " + called(*winner->option) + "."}, chart,
          FoldedTable{"The figures", figures_of(chart), false}};
}

Blocks lines_section(const Comparison& comparison) {
  const std::vector<Outcome> few = featured_outcomes(comparison);
  if (few.empty()) return {};
  CostBars chart;
  for (const Outcome& outcome : few) {
    CostBars::Panel& panel =
        chart.panels.emplace_back(CostBars::Panel{title_of(*outcome.option), outcome.price.value().total});
    panel.bars = bars_of(outcome);
    std::ranges::stable_sort(panel.bars, std::greater{}, &CostBars::Bar::amount);
  }
  Blocks blocks{Paragraph{"Totals over the horizon, not discounted, all on one scale. A hollow bar is money "
                          "that comes back."},
                chart, FoldedTable{"The figures", lines_side_by_side(few)}};
  add_paragraph(blocks, energy_note(few));
  add_section(blocks, "The parts of each option, as they take work", parts_table(few));
  return blocks;
}

Blocks sources_section(const Comparison& comparison) {
  const Scenario& scenario = comparison.resolved.settings();
  Table table{{{"Input"}, {"Value"}, {"From"}}};
  for (const PlacedSetting& placed : scenario.settings_of(comparison.ranking.options()))
    table.rows.push_back(
        {placed.path(), show_setting(*placed.setting, scenario.currency()), placed.setting->origin->text()});
  Blocks blocks = as_blocks(price_notes(comparison));
  blocks.emplace_back(FoldedTable{"Every input, and where it comes from", table, false});
  return blocks;
}

/// An analysis that does not suit this scenario says why, and leaves the rest of the page standing.
template <typename Result>
Blocks section_of(const Attempt<Result>& attempt, Blocks (*section)(const Result&), std::string note = {}) {
  if (!attempt.result)
    return attempt.refusal.empty() ? Blocks()
                                   : Blocks{Paragraph{"This is left out: " + attempt.refusal + "."}};
  Blocks blocks = section(*attempt.result);
  add_paragraph(blocks, std::move(note));
  return blocks;
}

std::string merged_levels_note(const Case& resolved) {
  if (!resolved.has_more_levels_than(most_decision_levels)) return {};
  return fmt::format(
      "Here the {} levels of demand are joined into at most {}, which keeps the total work and the peak. So "
      "these figures can differ a little from the ranking's.",
      resolved.demand().levels(), most_decision_levels);
}

}  // namespace

Page decision_page(const Decision& decision) {
  const Comparison& comparison = decision.comparison;
  const Case& resolved = comparison.resolved;
  Blocks verdict = verdict_blocks(comparison);
  append(verdict, as_blocks(flip_notes(comparison)));
  return {
      title_of(resolved),
      fmt::format("{}. In {}, as of {}.", describe_workload(resolved), resolved.currency().code(),
                  comparison.as_of.text()),
      std::string(resolved.top().text("summary")),
      resolved.currency(),
      paper_sections(decision),
      what_if_panel(decision),
      {{"verdict", "The options as they are written",
        comparison.ranking.cheapest() != nullptr ? verdict : Blocks()},
       {"barred", "Beyond the limits", as_blocks(barred_notes(decision))},
       {"ranking", "The ranking", ranking_section(comparison)},
       {"months", "Who serves the demand", months_section(comparison)},
       {"payback", "Cumulative cost", payback_section(comparison)},
       {"lines", "Where the money goes", lines_section(comparison)},
       {"use", "Cost against utilization",
        section_of(decision.use, use_section, merged_levels_note(resolved))},
       {"tornado", "Sensitivity to each input",
        section_of(decision.sensitivity, tornado_section, merged_levels_note(resolved))},
       {"risk", "How far the cost could spread", section_of(decision.risk, risk_section)},
       {"plan", months_between_steps(resolved) > 0 ? "The cheapest plan, step by step" : "The cheapest mix",
        decision.shows_plan() ? section_of(decision.plan, plan_section) : Blocks()},
       {"assumptions", "Assumptions that matter", as_blocks(assumption_notes(comparison))},
       {"exclusions", "Left out", as_blocks(left_out_notes(comparison))},
       {"sources", "Sources", sources_section(comparison)},
       {"warnings", "Warnings", as_blocks({mapped(decision.warnings, &Warning::message)})}}};
}

}  // namespace gputco
