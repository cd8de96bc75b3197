#include "report/compare_report.hpp"

#include "base/lists.hpp"
#include "report/chain_report.hpp"
#include "report/compare_brief.hpp"
#include "report/compare_notes.hpp"
#include "report/compare_tables.hpp"
#include "report/flip_phrases.hpp"
#include "report/irr_phrases.hpp"
#include "report/phrases.hpp"
#include "report/verdict.hpp"
#include "report/wait_phrases.hpp"
#include "report/workload_phrases.hpp"
#include "report/yearly_report.hpp"
#include "resolve/jobs.hpp"

namespace gputco {
namespace {

template <typename Member>
Json figure(const Outcome& outcome, Member member) {
  return outcome.price ? Json(*outcome.price.*member) : Json();
}

Table summary_table(const Scenario& scenario, const Comparison& comparison) {
  Table table = Table::with_columns(
      "name type pricing gpu catalog_entry region feasible reason nodes utilization upfront monthly total "
      "npv cost_per_gpu_hour energy_kwh co2_kg energy_is_partial");
  for (const Outcome& outcome : comparison.ranking.outcomes) {
    const Option& option = *outcome.option;
    const Json pricing = option.is(procured::cloud) ? Json(name_of(option.procurement())) : Json();
    table.rows.push_back(
        {option.name, option.terms.text("type"), pricing,
         option.terms.has("gpu") ? option.terms.text("gpu") : scenario.top.text("workload.gpu"),
         Json::text_or_null(option.catalog_entry()), Json::text_or_null(option.terms.text("region")),
         outcome.price.has_value(), Json::text_or_null(outcome.reason), figure(outcome, &CostSummary::nodes),
         figure(outcome, &CostSummary::utilization), figure(outcome, &CostSummary::upfront),
         figure(outcome, &CostSummary::monthly), figure(outcome, &CostSummary::total),
         figure(outcome, &CostSummary::npv), figure(outcome, &CostSummary::cost_per_gpu_hour),
         figure(outcome, &CostSummary::energy_kwh), figure(outcome, &CostSummary::co2_kg),
         figure(outcome, &CostSummary::energy_is_partial)});
  }
  return table;
}

Json options_data(const Comparison& comparison) {
  const Scenario& scenario = comparison.resolved.settings();
  const Json summaries = summary_table(scenario, comparison).objects();
  Json options = Json::list();
  for (std::size_t i = 0; i < comparison.ranking.outcomes.size(); ++i) {
    const Outcome& outcome = comparison.ranking.outcomes[i];
    Json option = summaries.items()[i];
    Json lines = Json::list();
    for (const LedgerLine& line : outcome.price ? outcome.price->ledger.lines : std::vector<LedgerLine>()) {
      Json entry = Json::object({{"id", line.id}, {"total", total(line.amounts)}});
      if (comparison.breakdown == Breakdown::monthly) entry.set("by_month", line.amounts);
      lines.push(std::move(entry));
    }
    Json runs = Json::list();
    for (std::size_t job = 0; outcome.price && job < outcome.price->cost_per_run.size(); ++job)
      runs.push(
          Json::object({{"job", job_name(scenario.top, job)}, {"cost", outcome.price->cost_per_run[job]}}));
    option.set("label", Json::text_or_null(outcome.option->terms.text("label")));
    option.set("capital", figure(outcome, &CostSummary::capital));
    option.set("owed_after_horizon", figure(outcome, &CostSummary::owed_after_horizon));
    option.set("npv_if_supplied", outcome.npv_if_supplied);
    option.set("waits", waits_data(outcome.waits));
    option.set("cost_per_run", runs);
    option.set("lines", std::move(lines));
    option.set("parts", parts_data(outcome.chain));
    option.set("left_out", mapped(outcome.left_out, &UnpricedLine::id));
    option.set("cash_by_month", outcome.price ? Json(outcome.price->ledger.cash) : Json());
    if (comparison.breakdown == Breakdown::yearly)
      option.set("by_year", outcome.price ? years_data(outcome.years) : Json());
    options.push(std::move(option));
  }
  return options;
}

Table total_rows(const Scenario& scenario, const Comparison& comparison) {
  Table table = summary_table(scenario, comparison);
  const std::vector<std::string> ids = line_ids(feasible_outcomes(comparison));
  table.columns.push_back({"currency"});
  for (const std::string& id : ids) table.columns.push_back({"line_" + id});
  table.columns.insert(table.columns.end(), {{"label"}, {"capital"}, {"owed_after_horizon"}});
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    const Outcome& outcome = comparison.ranking.outcomes[i];
    const std::optional<CostSummary>& price = outcome.price;
    table.rows[i].emplace_back(scenario.currency().code());
    for (const std::string& id : ids) table.rows[i].push_back(price ? line_total(*price, id) : Json());
    table.rows[i].insert(table.rows[i].end(), {Json::text_or_null(outcome.option->terms.text("label")),
                                               figure(outcome, &CostSummary::capital),
                                               figure(outcome, &CostSummary::owed_after_horizon)});
  }
  return table;
}

Table month_rows(const Scenario& scenario, Outcomes ranked) {
  Table table = Table::with_columns("option month line amount currency");
  const std::string currency = scenario.currency().code();
  const Calendar calendar = scenario.calendar();
  if (calendar.start) table.columns.push_back({"calendar_month"});
  for (const Outcome& one : ranked) {
    for (std::size_t month = 0; month < one.price.value().ledger.cash.size(); ++month) {
      for (const LedgerLine& line : one.price.value().ledger.lines) {
        table.rows.push_back({one.option->name, month, line.id, line.amounts[month], currency});
        if (calendar.start) table.rows.back().emplace_back(calendar.written(static_cast<int>(month)).text());
      }
    }
  }
  return table;
}

/// An option that cannot do the work has one row, without an amount.
Table long_rows(const Comparison& comparison) {
  Table table = Table::with_columns("option label feasible line year month amount present_value currency");
  const std::string currency = comparison.resolved.currency().code();
  for (const Outcome& one : comparison.ranking.outcomes) {
    const Json label = Json::text_or_null(one.option->terms.text("label"));
    if (!one.price) {
      table.rows.push_back({one.option->name, label, false, {}, {}, {}, {}, {}, currency});
      continue;
    }
    for (const LedgerLine& line : one.price->ledger.lines) {
      for (std::size_t month = 0; month < line.amounts.size(); ++month) {
        const double amount = line.amounts[month];
        table.rows.push_back({one.option->name, label, true, line.id, (month + 11) / 12, month, amount,
                              amount * comparison.discount_factors.at(month), currency});
      }
    }
  }
  return table;
}

/// Every setting of the listed options, by path and with its origin. `diff` prices a saved result from these.
Json inputs_data(const Comparison& comparison) {
  const Scenario scenario =
      comparison.ranking.with_sizes_for_wait(comparison.resolved.with_levels_as_settings());
  std::vector<const Option*> options = comparison.ranking.options();
  for (const Option*& option : options) option = scenario.find(option->name);
  Json inputs = Json::list();
  for (const PlacedSetting& placed : scenario.settings_of(options)) {
    const Setting& setting = *placed.setting;
    inputs.push(
        Json::object({{"path", placed.path()},
                      {"option", name_data(placed.option)},
                      {"value", value_data(setting)},
                      {"unit", unit_data(setting.field().is_numeric() ? setting.field().type.unit : "",
                                         scenario.currency_of(setting))},
                      {"origin", origin_data(*setting.origin)}}));
  }
  return inputs;
}

Json against_data(const Comparison& comparison) {
  if (!comparison.payback) return {};
  const Outcome& rival = *comparison.ranking.rival();
  Json against = Json::object(
      {{"option", rival.option->name},
       {"npv_saving", rival.price.value().npv - comparison.ranking.cheapest()->price.value().npv},
       {"payback_of", comparison.payback->pair[0]->name},
       {"payback_months", comparison.payback->plain.months},
       {"discounted_payback_months", comparison.payback->discounted.months}});
  add_irr_data(*comparison.payback, against);
  return against;
}

Json compare_json(const Comparison& comparison) {
  const Scenario& scenario = comparison.resolved.settings();
  const Outcome* winner = comparison.ranking.cheapest();
  Json data = Json::object({{"name", Json::text_or_null(scenario.top.text("name"))},
                            {"currency", scenario.currency().code()},
                            {"horizon_months", scenario.horizon_months()},
                            {"start", start_data(comparison.resolved.calendar())},
                            {"as_of", comparison.as_of.text()},
                            {"lock", Json::text_or_null(scenario.pinned_by)},
                            {"cheapest", winner != nullptr ? Json(winner->option->name) : Json()},
                            {"verdict", verdict_text(comparison)},
                            {"against", against_data(comparison)}});
  data.set("flips", flips_data(comparison));
  data.set("options", options_data(comparison));
  data.set("unlisted_options", comparison.ranking.unlisted);
  data.set("inputs", inputs_data(comparison));
  return data;
}

Table compare_rows(const Comparison& comparison) {
  const Scenario& scenario = comparison.resolved.settings();
  if (comparison.breakdown == Breakdown::monthly) return month_rows(scenario, feasible_outcomes(comparison));
  if (comparison.breakdown == Breakdown::yearly)
    return year_rows(scenario.currency(), feasible_outcomes(comparison));
  return total_rows(scenario, comparison);
}

Blocks compare_blocks(const Comparison& comparison) {
  Blocks blocks = verdict_blocks(comparison);
  add_section(blocks, "What would change it", flip_notes(comparison));
  add_section(blocks, describe_workload(comparison.resolved),
              ranking_table(comparison.resolved, feasible_outcomes(comparison)));
  append(blocks, ranking_notes(comparison));
  const std::vector<Outcome> few = featured_outcomes(comparison);
  if (few.empty()) return blocks;
  add_section(blocks, "Cost lines", lines_side_by_side(few));
  add_paragraph(blocks, energy_note(few));
  add_section(blocks, "The parts of each option, as they take work", parts_table(few));
  const Calendar& calendar = comparison.resolved.calendar();
  if (comparison.resolved.settings().has_dated_inputs())
    add_section(blocks, "Who serves the demand with " + called(*few.front().option),
                month_chart(few.front().chain, calendar));
  if (comparison.breakdown == Breakdown::yearly) add_yearly_tables(few, calendar, blocks);
  if (comparison.breakdown == Breakdown::monthly)
    add_section(blocks, "Cash by month", months_side_by_side(few, calendar));
  add_section(blocks, "Assumptions that matter", assumption_notes(comparison));
  add_section(blocks, "Prices", price_notes(comparison));
  add_section(blocks, "Left out", left_out_notes(comparison));
  return blocks;
}

}  // namespace

Report compare_report(const Comparison& comparison, Listing listing, Detail detail,
                      const Warnings& other_warnings) {
  Report report = report_of("gputco.compare/1", comparison, comparison.resolved.currency(),
                            comparison.warnings, compare_json, compare_rows, compare_blocks);
  if (comparison.breakdown == Breakdown::monthly) report.long_rows = [&] { return long_rows(comparison); };
  if (detail == Detail::full) return report;
  Warnings warnings = listing == Listing::all ? comparison.warnings : comparison.main_warnings();
  report.warnings_for_people = warnings;
  warn(warnings, other_warnings);
  report.blocks = [&comparison, listing, warnings] { return compare_brief(comparison, listing, warnings); };
  return report;
}

}  // namespace gputco
