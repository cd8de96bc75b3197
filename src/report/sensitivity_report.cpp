#include "report/sensitivity_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/whatif/gap_cache.hpp"
#include "base/lists.hpp"
#include "base/strings.hpp"
#include "report/phrases.hpp"
#include "report/workload_phrases.hpp"
#include "scenario/values.hpp"

namespace gputco {
namespace {

constexpr std::size_t most_flips_named = 3;

/// Without the unit, which the input's name implies.
std::string bare_value(const Influence& influence, double value, const Currency& currency) {
  if (const std::optional<std::string> date =
          show_date(influence.input.field(), value, influence.input.calendar))
    return *date;
  const std::string_view unit = influence.input.field().type.unit;
  if (unit == "share") return show_share(value);
  return unit.starts_with('$') ? currency.price(value) : show_number(value, 3);
}

std::string flip_note(const Sensitivity& sensitivity, const Influence& influence, InputNames names) {
  const Scenario& scenario = sensitivity.matchup.resolved.settings();
  if (sensitivity.gap == 0) return "tied";
  if (!influence.flip) return "never flips";
  const Influence::Flip& flip = *influence.flip;
  const Field& field = influence.input.field();
  const bool only_there =
      is_counted(field) || flip.value == field.type.least || flip.value == field.type.most;
  const std::string_view beyond = flip.value > influence.current ? "above" : "below";
  const std::string where =
      fmt::format("flips {} {}", only_there ? "at" : beyond,
                  names == InputNames::paths ? bare_value(influence, flip.value, scenario.currency())
                                             : show_in_words(influence.input, flip.value, scenario));
  return flip.by_failure ? where + ", where " + called(*sensitivity.cheaper()) + " cannot do the work"
                         : where;
}

bool flips_within_range(const Influence& influence) {
  return influence.flip && influence.flip->value >= influence.low.value &&
         influence.flip->value <= influence.high.value;
}

std::string ranges_note(const Sensitivity& sensitivity) {
  const bool any_own = std::ranges::any_of(sensitivity.influences, &Influence::own_range);
  std::string text = fmt::format(
      "{} {} either way, and yearly changes and shares at zero by {} points (--spread). Fleets with no "
      "stated size are sized afresh at each value.",
      any_own ? "Inputs marked * move over their range in `uncertainty`. The others move"
              : "Each input moves alone,",
      show_share(sensitivity.request.spread), show_number(100 * sensitivity.request.points()));
  if (const std::size_t more = sensitivity.inputs_that_matter - sensitivity.influences.size(); more > 0)
    text += fmt::format(" Not shown: {} with less effect (--top).", show_count(more, "input"));
  return text;
}

Json end_data(const Influence::End& end) {
  return Json::object(
      {{"value", end.value}, {"gap", end.gap}, {"cannot_deliver", mapped(end.unable, &Option::name)}});
}

std::string_view range_name(const Influence& one) {
  return one.own_range ? "uncertainty" : "default";
}

Json flip_value(const Influence& one) {
  return one.flip ? Json(one.flip->value) : Json();
}

Json flip_cause(const Influence& one) {
  if (!one.flip) return {};
  return one.flip->by_failure ? "cannot_deliver" : "cost";
}

Table sensitivity_rows(const Sensitivity& sensitivity) {
  return Table::of(
      "input unit current range low high gap_at_low gap_at_high swing flips_at flips_by",
      sensitivity.influences, [&](const Influence& one) {
        return Cells{
            one.input.path, unit_data(one.input.field().type.unit, sensitivity.matchup.resolved.currency()),
            one.current,    range_name(one),
            one.low.value,  one.high.value,
            one.low.gap,    one.high.gap,
            one.swing,      flip_value(one),
            flip_cause(one)};
      });
}

Json sensitivity_json(const Sensitivity& sensitivity) {
  const Case& resolved = sensitivity.matchup.resolved;
  const auto [a, b] = sensitivity.matchup.pair();
  const Json inputs = mapped(sensitivity.influences, [&](const Influence& one) {
    return Json::object({{"input", one.input.path},
                         {"unit", unit_data(one.input.field().type.unit, resolved.currency())},
                         {"current", one.current},
                         {"range", range_name(one)},
                         {"low", end_data(one.low)},
                         {"high", end_data(one.high)},
                         {"swing", one.swing},
                         {"flips_at", flip_value(one)},
                         {"flips_by", flip_cause(one)}});
  });
  return Json::object({{"currency", resolved.currency().code()},
                       {"horizon_months", resolved.calendar().horizon_months},
                       {"between", std::vector{a->name, b->name}},
                       {"cheaper", name_data(sensitivity.cheaper())},
                       {"gap", sensitivity.gap},
                       {"verdict", sensitivity_verdict(sensitivity)},
                       {"spread", sensitivity.request.spread},
                       {"inputs_that_matter", sensitivity.inputs_that_matter},
                       {"inputs", inputs}});
}

Blocks sensitivity_blocks(const Sensitivity& sensitivity) {
  Blocks blocks{Verdict{sensitivity_verdict(sensitivity)}};
  if (!sensitivity.influences.empty())
    add_section(blocks, describe_workload(sensitivity.matchup.resolved),
                tornado_of(sensitivity, InputNames::paths));
  add_paragraph(blocks, ranges_note(sensitivity));
  add_paragraph(blocks, two_of_many(sensitivity.matchup.resolved));
  return blocks;
}

}  // namespace

std::string sensitivity_verdict(const Sensitivity& sensitivity) {
  const Currency currency = sensitivity.matchup.resolved.currency();
  std::string text =
      sensitivity.gap == 0
          ? fmt::format("{} and {} cost the same in present value.", called(*sensitivity.matchup.pair()[0]),
                        called(*sensitivity.matchup.pair()[1]))
          : fmt::format("{} is cheaper than {} by {} in present value.", called(*sensitivity.cheaper()),
                        called(*sensitivity.dearer()), currency.rounded(std::abs(sensitivity.gap)));
  if (sensitivity.influences.empty()) return text + " No input moves that.";
  const Influence& first = sensitivity.influences.front();
  const Scenario& scenario = sensitivity.matchup.resolved.settings();
  text += " The " + title_of(first.input, scenario) + " moves that most";
  if (sensitivity.gap == 0) return text + ".";
  text += fmt::format(": the verdict {}.", flip_note(sensitivity, first, InputNames::titles));
  std::vector<std::string> deciding;
  for (const Influence& influence : sensitivity.influences) {
    if (flips_within_range(influence)) deciding.push_back("the " + title_of(influence.input, scenario));
  }
  if (deciding.empty()) return text + " No input below flips it alone within its range.";
  const std::string which = deciding.size() > most_flips_named
                                ? fmt::format("{} of the inputs below", deciding.size())
                                : listed(deciding);
  return text + fmt::format(" Within the ranges tried, {} can flip it alone.", which);
}

Tornado tornado_of(const Sensitivity& sensitivity, InputNames names) {
  const Scenario& scenario = sensitivity.matchup.resolved.settings();
  Tornado chart{called(*sensitivity.matchup.pair()[0]), called(*sensitivity.matchup.pair()[1]),
                sensitivity.gap};
  for (const Influence& one : sensitivity.influences) {
    const auto show = [&](double value, bool with_unit) {
      return names == InputNames::paths ? bare_value(one, value, scenario.currency())
                                        : show_in_words(one.input, value, scenario, with_unit);
    };
    const auto end = [&](const Influence::End& at) { return Tornado::End{show(at.value, false), at.gap}; };
    std::string note = flip_note(sensitivity, one, names);
    for (const Influence::End* at : {&one.low, &one.high}) {
      const bool said = one.flip && one.flip->by_failure && at->unable == std::vector{sensitivity.cheaper()};
      if (!at->gap && !said)
        note += fmt::format("; {} cannot do the work at {}",
                            listed(mapped(at->unable, [](const Option* option) { return called(*option); })),
                            end(*at).value);
    }
    const std::string name =
        names == InputNames::paths ? one.input.path : capitalised(title_of(one.input, scenario));
    chart.bars.push_back(
        {fmt::format("{}{} (now {})", name, one.own_range ? "*" : "", show(one.current, true)), end(one.low),
         end(one.high), note});
  }
  return chart;
}

Report sensitivity_report(const Sensitivity& sensitivity) {
  const Matchup& matchup = sensitivity.matchup;
  return report_of("gputco.sensitivity/1", sensitivity, matchup.resolved.currency(), matchup.warnings,
                   sensitivity_json, sensitivity_rows, sensitivity_blocks);
}

}  // namespace gputco
