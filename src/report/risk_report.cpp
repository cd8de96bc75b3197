#include "report/risk_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "report/phrases.hpp"
#include "report/workload_phrases.hpp"
#include "scenario/values.hpp"

namespace gputco {
namespace {

constexpr std::array<std::string_view, 3> shape_names{"uniform", "triangular", "log-normal"};
constexpr std::array<std::string_view, 4> effect_names{"replaces", "multiplies", "adds", "compounds"};

Json spread_figure(const OptionOdds& odds, double NpvSpread::* figure) {
  return odds.spread ? Json(*odds.spread.*figure) : Json();
}

Table odds_rows(const Risk& risk) {
  Table table = Table::with_columns(
      "name nodes base_npv mean p10 p50 p90 probability_cheapest probability_cheapest_error "
      "probability_cannot_deliver probability_payback payback_against expected_regret");
  for (const OptionOdds& odds : risk.options) {
    const Option* rival = odds.contender.pays_back_against;
    table.rows.push_back({odds.contender.option->name, odds.nodes, odds.base_npv,
                          spread_figure(odds, &NpvSpread::mean), spread_figure(odds, &NpvSpread::p10),
                          spread_figure(odds, &NpvSpread::p50), spread_figure(odds, &NpvSpread::p90),
                          odds.cheapest, odds.cheapest_error, odds.cannot_deliver, odds.pays_back,
                          name_data(rival), spread_figure(odds, &NpvSpread::regret)});
  }
  return table;
}

std::string describe_rent_range(const UncertainRange& range, RentKind kind) {
  return fmt::format("Rents {}, all together: {:+.0f}% to {:+.0f}% {} in four draws of five; {}",
                     describe_market(kind), 100 * (range.distribution.low - 1),
                     100 * (range.distribution.high - 1),
                     range.effect == UncertainRange::Effect::compounds ? "a year" : "over the whole horizon",
                     range.origin->text());
}

std::string title_of_range(const UncertainRange& range, const Scenario& scenario) {
  const VariedInput& first = range.inputs.front();
  if (range.name == "rents") return "All rents";
  if (range.inputs.size() == 1) return capitalised(title_of(first, scenario));
  const bool is_of_one =
      std::ranges::all_of(range.inputs, [&](const VariedInput& one) { return one.option == first.option; });
  const VariedInput whole{is_of_one ? first.option : "", {first.slot.key, first.slot.index}};
  return capitalised(title_of(whole, scenario)) + (is_of_one ? ", throughout" : ", for every option");
}

std::string describe_range(const UncertainRange& range, const Scenario& scenario) {
  const Currency currency = scenario.currency();
  if (range.rent_kind) return describe_rent_range(range, *range.rent_kind);
  const VariedInput& first = range.inputs.front();
  const bool as_values = range.effect == UncertainRange::Effect::replaces ||
                         (range.inputs.size() == 1 && range.effect == UncertainRange::Effect::multiplies);
  const auto show = [&](double drawn) {
    const double value = range.value_of(first, drawn);
    if (as_values)
      return show_date(first.field(), value, first.calendar)
          .value_or(show_quantity(value, first.field().type.unit, currency));
    return range.effect == UncertainRange::Effect::adds ? fmt::format("{:+.0f} points", 100 * drawn)
                                                        : show_number(drawn, 3) + "x";
  };
  const Distribution& shape = range.distribution;
  std::string text = title_of_range(range, scenario);
  text += fmt::format(": {} to {}", show(shape.low), show(shape.high));
  if (shape.shape == Distribution::Shape::uniform) text += ", evenly";
  if (shape.shape == Distribution::Shape::triangular) text += ", most likely " + show(shape.likely);
  if (shape.shape == Distribution::Shape::log_normal) text += " in four draws of five";
  return range.origin->is_written() ? text : text + "; " + range.origin->text();
}

bool is_speed_by_default(const UncertainRange& range) {
  return !range.origin->is_written() && range.inputs.front().slot.key == Key("speed");
}

/// Names the ranges of the options in the table, and counts those of rentals that only take their overflow.
std::string describe_speed_ranges(const Risk& risk, const std::vector<UncertainRange>& speeds) {
  const auto is_in_table = [&](const VariedInput& input) {
    return std::ranges::any_of(
        risk.options, [&](const OptionOdds& odds) { return odds.contender.option->name == input.option; });
  };
  std::vector<std::string> clauses;
  for (const UncertainRange& range : speeds) {
    if (std::ranges::none_of(range.inputs, is_in_table)) continue;
    const auto show = [&](double drawn) {
      return show_number(range.value_of(range.inputs.front(), drawn), 3);
    };
    clauses.push_back(
        fmt::format("{}: {} to {}", range.name, show(range.distribution.low), show(range.distribution.high)));
  }
  if (clauses.size() < speeds.size())
    clauses.push_back("speeds of " + show_count(speeds.size() - clauses.size(), "GPU") +
                      " outside the table");
  return join(clauses, "; ") +
         ". These hold four draws of five (`gputco catalog list speeds`). A fleet that a slower GPU leaves "
         "too small cannot do the work.";
}

Json ranges_data(const Uncertainty& uncertainty) {
  Json ranges = Json::list();
  for (const UncertainRange& range : uncertainty.ranges) {
    const Distribution& shape = range.distribution;
    ranges.push(Json::object(
        {{"name", range.name},
         {"inputs", mapped(range.inputs, &VariedInput::path)},
         {"distribution", shape_names.at(static_cast<std::size_t>(shape.shape))},
         {"effect", effect_names.at(static_cast<std::size_t>(range.effect))},
         {"low", shape.low},
         {"likely", shape.shape == Distribution::Shape::triangular ? Json(shape.likely) : Json()},
         {"high", shape.high},
         {"origin", origin_data(*range.origin)}}));
  }
  return ranges;
}

Json risk_json(const Risk& risk) {
  const Json rows = odds_rows(risk).objects();
  Json options = Json::list();
  for (std::size_t i = 0; i < risk.options.size(); ++i) {
    Json option = rows.items()[i];
    const std::optional<NpvSpread>& spread = risk.options[i].spread;
    option.set("histogram", spread ? Json(spread->histogram) : Json::list());
    options.push(std::move(option));
  }
  return Json::object({{"currency", risk.resolved.currency().code()},
                       {"horizon_months", risk.resolved.calendar().horizon_months},
                       {"draws", risk.draws},
                       {"seed", risk.seed},
                       {"verdict", risk_verdict(risk)},
                       {"options", options},
                       {"probability_none_delivers", risk.none_delivers},
                       {"histogram_from", risk.histogram_from},
                       {"histogram_to", risk.histogram_to},
                       {"default_ranges", risk.uncertainty.by_default},
                       {"ranges", ranges_data(risk.uncertainty)}});
}

/// The option that is cheapest second most often, if it ever is.
const OptionOdds* runner_up(const Risk& risk) {
  return risk.options.size() > 1 && risk.options[1].cheapest > 0 ? &risk.options[1] : nullptr;
}

Blocks risk_blocks(const Risk& risk) {
  Blocks blocks{Verdict{risk_verdict(risk)}};
  const Histograms histograms = histograms_of(risk);
  if (histograms.rows.empty()) return blocks;
  add_section(blocks, "NPV for " + describe_workload(risk.resolved), odds_table(risk));
  add_paragraph(blocks, std::string(regret_note));
  add_section(blocks, "How the NPVs spread", histograms);
  add_section(blocks,
              risk.uncertainty.by_default ? "Default ranges (write your own under `uncertainty`)" : "Ranges",
              range_notes(risk));
  return blocks;
}

}  // namespace

std::string risk_verdict(const Risk& risk) {
  if (risk.options.empty() || !risk.options.front().spread)
    return "No option can do this work. `gputco compare` says why.";
  const Currency currency = risk.resolved.currency();
  const OptionOdds& first = risk.options.front();
  const std::string name = called(*first.contender.option);
  std::string text = fmt::format("{} is cheapest in {} of {} draws", name, show_chance(first.cheapest),
                                 show_fixed(static_cast<double>(risk.draws)));
  if (first.cheapest_error > 0)
    text += fmt::format(" (sampling error {} points)", show_number(100 * first.cheapest_error, 1));
  if (const OptionOdds* second = runner_up(risk))
    text += fmt::format(", and {} in {}", called(*second->contender.option), show_chance(second->cheapest));
  const std::string low = currency.rounded(first.spread->p10);
  const std::string high = currency.rounded(first.spread->p90);
  text += fmt::format(". The NPV of {} {} in four draws of five.", name,
                      low == high ? "is " + low : "lies between " + low + " and " + high);
  if (first.cannot_deliver > 0)
    text += fmt::format(" But in {} of all draws it cannot do the work.", show_chance(first.cannot_deliver));
  if (const OptionOdds* second = runner_up(risk); second != nullptr && second->cannot_deliver > 0)
    text += fmt::format(" {} cannot do the work in {} of all draws.", called(*second->contender.option),
                        show_chance(second->cannot_deliver));
  const auto sure_mean = [](const OptionOdds& odds) {
    return odds.cannot_deliver > 0 ? std::numeric_limits<double>::infinity() : odds.spread.value().mean;
  };
  if (const OptionOdds& best = *std::ranges::min_element(risk.options, {}, sure_mean);
      sure_mean(best) < first.spread->mean)
    text += fmt::format(" On average {} costs less.", called(*best.contender.option));
  const auto investor = std::ranges::find_if(
      risk.options, [](const OptionOdds& odds) { return odds.pays_back && odds.spread; });
  if (investor == risk.options.end()) return text;
  return text + fmt::format(" {} pays back against {} within {} in {} of draws.",
                            called(*investor->contender.option),
                            called(*investor->contender.pays_back_against),
                            show_span(risk.resolved.calendar().horizon_months),
                            show_chance(investor->pays_back.value()));
}

Table odds_table(const Risk& risk) {
  const Currency currency = risk.resolved.currency();
  Table table = Table::with_titles("Option", Shown::number,
                                   {"Cheapest", "Mean", "P10", "P50", "P90", "Regret", "Pays back"});
  for (const OptionOdds& odds : risk.options) {
    Cells& row = table.rows.emplace_back();
    row = {title_of(*odds.contender.option), show_chance(odds.cheapest)};
    for (const auto figure :
         {&NpvSpread::mean, &NpvSpread::p10, &NpvSpread::p50, &NpvSpread::p90, &NpvSpread::regret})
      row.push_back(odds.spread ? Json(currency.rounded(*odds.spread.*figure)) : Json());
    row.push_back(odds.pays_back ? Json(show_chance(*odds.pays_back)) : Json());
  }
  return table;
}

Histograms histograms_of(const Risk& risk) {
  Histograms histograms{risk.histogram_from, risk.histogram_to};
  for (const OptionOdds& odds : risk.options) {
    if (!odds.spread) continue;
    const std::string low = risk.resolved.currency().rounded(odds.spread->p10);
    const std::string high = risk.resolved.currency().rounded(odds.spread->p90);
    histograms.rows.push_back(
        {title_of(*odds.contender.option), odds.spread->histogram,
         fmt::format("{} in four draws of five", low == high ? low : fmt::format("{} to {}", low, high))});
  }
  return histograms;
}

Bullets range_notes(const Risk& risk) {
  Bullets ranges;
  for (const UncertainRange& range : risk.uncertainty.ranges) {
    if (!is_speed_by_default(range)) ranges.items.push_back(describe_range(range, risk.resolved.settings()));
  }
  if (const std::vector<UncertainRange> speeds = filtered(risk.uncertainty.ranges, is_speed_by_default);
      !speeds.empty())
    ranges.items.push_back(describe_speed_ranges(risk, speeds));
  if (!risk.uncertainty.correlations.empty())
    ranges.items.emplace_back("They are correlated as the scenario says.");
  return ranges;
}

Report risk_report(const Risk& risk) {
  return report_of("gputco.risk/1", risk, risk.resolved.currency(), risk.warnings, risk_json, odds_rows,
                   risk_blocks);
}

}  // namespace gputco
