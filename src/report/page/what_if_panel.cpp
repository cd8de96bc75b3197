#include "report/page/what_if_panel.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "analysis/plan/mix.hpp"
#include "base/strings.hpp"
#include "report/page/advice.hpp"
#include "report/phrases.hpp"
#include "scenario/reader.hpp"
#include "text/unicode.hpp"

namespace gputco {
namespace {

/// In the order of `Op`. data/page_formulas.js knows them by these names.
constexpr auto operation_names = std::to_array<std::string_view>(
    {"constant",        "input",        "month",    "table",           "named",           "line",
     "by_level",        "add",          "subtract", "multiply",        "divide",          "power",
     "minimum",         "maximum",      "less",     "at_most",         "equal",           "exp",
     "floor",           "ceil",         "choice",   "sum_over_levels", "max_over_levels", "sum_over_months",
     "max_over_months", "running_total"});
static_assert(operation_names.size() == static_cast<std::size_t>(Op::running_total) + 1);

/// JSON has no infinity, so that is text, which the script's `Number` reads.
Json number_data(double value) {
  if (std::isfinite(value)) return value;
  if (std::isnan(value)) return "NaN";
  return value > 0 ? "Infinity" : "-Infinity";
}

Json step_data(const FormulaListing::Step& step) {
  return std::vector<Json>{
      operation_names.at(static_cast<std::size_t>(step.op)), step.monthly ? 1 : 0, step.per_level ? 1 : 0,
      step.values.empty() ? Json(step.operands) : Json(mapped(step.values, number_data))};
}

bool is_of_plan(const VariedInput& input, const Recommendation& choice) {
  return choice.is_plan &&
         (input.option.empty() || choice.resolved.settings().find_any(input.option) != nullptr);
}

Json slider_data(const Slider& slider, const Scenario& scenario, const Recommendation& choice) {
  const ValueStyle style = style_of(slider.input, scenario);
  return Json::object({{"path", printable(slider.input.path)},
                       {"value", slider.input.current.value_or(0)},
                       {"step", slider.step},
                       {"factor", style.factor},
                       {"is_money", style.is_money},
                       {"suffix", style.suffix},
                       {"is_of_plan", is_of_plan(slider.input, choice)}});
}

Json choice_data(const LiveChoice& choice) {
  const auto line_data = [](const LiveChoice::Line& line) {
    return Json::object({{"title", printable(title_of_line(line.id))}, {"total", line.total}});
  };
  const Option* option = choice.option;
  return Json::object(
      {{"name", option != nullptr ? printable(option->name) : ""},
       {"title", printable(option != nullptr ? title_of(*option) : capitalised(recommended_plan))},
       {"called", printable(option != nullptr ? quoted_title(*option) : std::string(recommended_plan))},
       {"npv", choice.npv},
       {"total", choice.total},
       {"faults", choice.faults},
       {"waiting", choice.waiting},
       {"spent", choice.spent},
       {"lines", mapped(choice.lines, line_data)}});
}

Json model_data(const Sliders& sliders, const Recommendation& choice) {
  const Case& resolved = sliders.held.resolved;
  const auto tick_data = [](const LineChart::Step& tick) {
    return Json::object({{"month", tick.at}, {"label", tick.label}});
  };
  return Json::object(
      {{"months", resolved.calendar().horizon_months + 1},
       {"levels", resolved.demand().levels()},
       {"steps", mapped(sliders.listing.steps(), step_data)},
       {"sliders", mapped(sliders.sliders,
                          [&](const Slider& one) { return slider_data(one, resolved.settings(), choice); })},
       {"choices", mapped(sliders.choices, choice_data)},
       {"holds", mapped(sliders.held.holds,
                        [](const Override& hold) { return printable(hold.path + "=" + hold.value); })},
       {"currency_sign", resolved.currency().sign()},
       {"ticks", mapped(chart_of_spending(resolved.calendar()).ticks, tick_data)}});
}

Bullets fixed_notes(const Sliders& sliders) {
  const HeldOptions& held = sliders.held;
  Bullets notes{
      {"Every fleet keeps the size, the dates and the overflow that it has in this paper, because those are "
       "chosen before the inputs are known. Every input without a slider stays as it is."}};
  if (!held.resized.empty()) {
    notes.items.push_back(fmt::format(
        "The size of {} follows the demand, as it does in `gputco compare`, since no one size describes it.",
        listed(mapped(held.resized, [](const Option* option) { return quoted_title(*option); }))));
  }
  if (held.left_out > 0)
    notes.items.push_back(fmt::format("The sliders leave out {}, of which one might win at other values.",
                                      show_count(held.left_out, "dearer option")));
  if (held.resolved.settings().limits_waits())
    notes.items.emplace_back("The log's jobs are not replayed, so the limit on waits is not judged again.");
  if (has_plan_limits(held.resolved.top()))
    notes.items.emplace_back("The limits on capital and power are not judged again.");
  notes.items.emplace_back("The first page and the appendix stay at the inputs as they are written.");
  return notes;
}

}  // namespace

WhatIfPanel what_if_panel(const Decision& decision) {
  if (!decision.sliders.result) return {.refusal = decision.sliders.refusal};
  const Sliders& sliders = *decision.sliders.result;
  const Scenario& scenario = sliders.held.resolved.settings();
  const auto control_of = [&](const Slider& slider) {
    return WhatIfPanel::Control{capitalised(title_of(slider.input, scenario)),
                                show_in_words(slider.input, slider.input.current.value_or(0), scenario),
                                slider.steps_down, slider.steps_up};
  };
  return {mapped(sliders.sliders, control_of), fixed_notes(sliders),
          model_data(sliders, decision.recommendation.value())};
}

}  // namespace gputco
