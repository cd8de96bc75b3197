#include "report/page/sections.hpp"

#include <fmt/format.h>

#include "analysis/prepare.hpp"
#include "base/lists.hpp"
#include "report/chain_report.hpp"
#include "report/phrases.hpp"
#include "report/plan_report.hpp"
#include "report/plan_steps.hpp"
#include "report/risk_report.hpp"
#include "report/sensitivity_report.hpp"
#include "report/spending_report.hpp"

namespace gputco {
namespace {

constexpr int use_ticks = 4;

Table curve_table(const LineChart& chart) {
  Table table = Table::with_titles(chart.across, Shown::amount, mapped(chart.lines, &LineChart::Line::name));
  for (std::size_t i = 0; i < chart.steps.size(); ++i) {
    Cells& row = table.rows.emplace_back();
    row.emplace_back(chart.steps[i].label);
    for (const LineChart::Line& line : chart.lines) row.emplace_back(line.amounts[i]);
  }
  return table;
}

std::string cheapest_line_at(const UseCurves& curves, std::size_t step) {
  const std::optional<std::size_t> best =
      place_of_cheapest(mapped(curves.npvs, [&](const auto& npvs) { return npvs[step].value_or(NAN); }));
  return best ? called(*curves.options[*best]) : "none";
}

std::string use_verdict(const UseCurves& curves, const LineChart& chart) {
  std::vector<std::string> spans;
  for (std::size_t from = 0, to = 0; from < chart.steps.size(); from = ++to) {
    const std::string name = cheapest_line_at(curves, from);
    while (to + 1 < chart.steps.size() && cheapest_line_at(curves, to + 1) == name) ++to;
    spans.push_back(
        from == to ? fmt::format("{} at {}", name, chart.steps[from].label)
                   : fmt::format("{} from {} to {}", name, chart.steps[from].label, chart.steps[to].label));
  }
  return fmt::format("Of the options drawn, at the values tried, the cheapest is {}.", listed(spans));
}

Table tornado_table(const Tornado& chart) {
  Table table{{{"Input"},
               {"Low", Shown::number},
               {"Gap at low", Shown::amount},
               {"High", Shown::number},
               {"Gap at high", Shown::amount},
               {"Verdict"}}};
  for (const Tornado::Bar& bar : chart.bars)
    table.rows.push_back({bar.label, bar.low.value, bar.low.gap, bar.high.value, bar.high.gap, bar.note});
  return table;
}

std::string tornado_note(const Sensitivity& sensitivity) {
  const bool any_own = std::ranges::any_of(sensitivity.influences, &Influence::own_range);
  return fmt::format(
      "Each input moves alone, {} either way, and yearly changes and shares at zero by {} points.{} Fleets "
      "with no stated size are sized afresh at each value. These are {} of the {} that matter.",
      show_share(sensitivity.request.spread), show_number(100 * sensitivity.request.points()),
      any_own ? " Those marked * move over the scenario's own range." : "", sensitivity.influences.size(),
      show_count(sensitivity.inputs_that_matter, "input"));
}

Table demand_table(const LoadChart& chart) {
  Table table{{{"Share of hours", Shown::number}, {"GPUs that are enough", Shown::number}}};
  for (const double share : {0.1, 0.25, 0.5, 0.75, 0.9, 0.99, 1.0})
    table.rows.push_back({show_share(share), show_number(gpus_enough_for(chart.levels, share), 3)});
  return table;
}

LineChart use_chart(const UseCurves& curves) {
  const bool in_hours = curves.input.slot.key == Key("workload.hours_per_week");
  const auto step = [&](double value) {
    return LineChart::Step{value, in_hours ? show_number(value, 3) : show_share(value)};
  };
  LineChart chart{in_hours ? "Hours a week" : "Utilization", "NPV"};
  if (curves.input.slot.key == Key("workload.scale")) chart.across = "Scale of the demand";
  chart.steps = mapped(curves.values, step);
  for (int i = 0; i <= use_ticks; ++i) chart.ticks.push_back(step(curves.most * i / use_ticks));
  const double current = curves.input.current.value_or(1);
  chart.mark = {current, "now " + step(current).label};
  for (std::size_t i = 0; i < curves.options.size(); ++i) {
    if (std::ranges::any_of(curves.npvs[i], &std::optional<double>::has_value))
      chart.lines.push_back({title_of(*curves.options[i]), curves.npvs[i]});
  }
  return chart;
}

}  // namespace

Blocks payback_section(const Comparison& comparison) {
  if (!comparison.payback) return {};
  LineChart chart = payback_chart(*comparison.payback, comparison.resolved.calendar());
  if (comparison.payback->pair[0] != comparison.ranking.cheapest()->option) std::ranges::reverse(chart.lines);
  return {Verdict{describe_payback(comparison.resolved, *comparison.payback)}, chart,
          Paragraph{"Cash as it is paid, not discounted, without loans or the final resale. So a line can "
                    "end away from its option's total."},
          FoldedTable{"The figures", curve_table(chart), false}};
}

Blocks use_section(const UseCurves& curves) {
  const LineChart chart = use_chart(curves);
  Blocks blocks{
      chart,
      Paragraph{fmt::format("Only the {} changes. Fleets with no stated size are sized afresh at each "
                            "value. A line stops where its option cannot do the work.",
                            curves.input.field().title)},
      FoldedTable{"The figures", curve_table(chart), false}};
  if (chart.lines.size() > 1) blocks.insert(blocks.begin(), Verdict{use_verdict(curves, chart)});
  return blocks;
}

Blocks tornado_section(const Sensitivity& sensitivity) {
  const Verdict verdict{sensitivity_verdict(sensitivity)};
  if (sensitivity.influences.empty()) return {verdict};
  const Tornado chart = tornado_of(sensitivity, InputNames::titles);
  return {verdict, chart, Paragraph{tornado_note(sensitivity)},
          FoldedTable{
              fmt::format("The figures: the gap is the NPV of {} less that of {}", chart.first, chart.second),
              tornado_table(chart), false}};
}

Blocks risk_section(const Risk& risk) {
  Blocks blocks{Verdict{risk_verdict(risk)}};
  const Histograms histograms = histograms_of(risk);
  if (histograms.rows.empty()) return blocks;
  blocks.emplace_back(histograms);
  if (risk.levels_merged) add_paragraph(blocks, std::string(merged_for_draws));
  append(blocks, {FoldedTable{"The figures", odds_table(risk)}, Paragraph{std::string(regret_note)}});
  add_section(blocks, risk.uncertainty.by_default ? "Default ranges, as the scenario states none" : "Ranges",
              range_notes(risk));
  return blocks;
}

Blocks plan_section(const Plan& plan) {
  if (plan.spending) return spending_blocks(plan);
  if (!plan.price) return {Verdict{plan_verdict(plan)}};
  if (plan.every_months > 0) {
    const MonthChart months = month_chart(plan.chain, plan.resolved.calendar());
    return {Verdict{plan_verdict(plan)},
            step_list(plan),
            parts_table(plan),
            months,
            FoldedTable{"The figures", figures_of(months), false},
            plan_notes(plan)};
  }
  const LoadChart chart = mix_chart(plan);
  return {Verdict{plan_verdict(plan)},
          parts_table(plan),
          Heading{"Who serves the first month's demand"},
          chart,
          FoldedTable{"The figures", demand_table(chart), false},
          plan_notes(plan)};
}

}  // namespace gputco
