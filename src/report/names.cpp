#include "report/names.hpp"

#include <fmt/format.h>

#include "base/strings.hpp"
#include "resolve/jobs.hpp"
#include "scenario/paths.hpp"

namespace gputco {
namespace {

/// An item of a list goes by its name, or else by its place.
std::string title_of_item(const Slot& slot, const Section& section) {
  const std::string_view path = slot.field().path;
  if (path.starts_with("workload.jobs")) return job_name(section, slot.index);
  const std::string list(path.substr(0, path.find("[]")));
  const Field* name = find_field(list + "[].name", slot.field().of_option());
  const Setting* given =
      name != nullptr ? section.find_slot({Key(*name), slot.index, slot.purchase}) : nullptr;
  return given != nullptr ? given->text : std::to_string(slot.index + 1);
}

const Section& section_of(const VariedInput& input, const Scenario& scenario) {
  const Option* option = scenario.find_any(input.option);
  return option != nullptr ? option->terms : scenario.top;
}

}  // namespace

std::string title_of(const Option& option) {
  return option.terms.has("label") ? std::string(option.terms.text("label")) : option.name;
}

std::string quoted_title(const Option& option) {
  return "“" + title_of(option) + "”";
}

std::string called(const Option& option) {
  return option.terms.has("label") ? quoted_title(option) : option.name;
}

std::string title_as_part(const Option& option) {
  return title_of(option) + (option.is_committed ? " (committed)" : "");
}

std::string title_of(const Slot& slot, const Section& section, const Calendar& calendar) {
  const Field& field = slot.field();
  std::string title(field.title);
  if (title.empty()) {
    title = title_of_line(split(field.path, '.').back());
    if (contains(field.path, "[]")) title += " of {}";
  }
  if (contains(field.path, "[]")) title = replaced(title, "{}", title_of_item(slot, section));
  if (slot.point)
    title += " in " + calendar.name_of(calendar.number_of(*slot.point).value_or(slot.point->count));
  return slot.purchase ? fmt::format("{} in purchase {}", title, *slot.purchase + 1) : title;
}

std::string title_of(const VariedInput& input, const Scenario& scenario) {
  const Option* option = scenario.find_any(input.option);
  return title_of(input.slot, section_of(input, scenario), scenario.calendar()) +
         (option != nullptr ? " for " + quoted_title(*option) : "");
}

std::string title_of_line(std::string_view id) {
  return replaced(id, "_", " ");
}

ValueStyle style_of(const VariedInput& input, const Scenario& scenario) {
  const std::string_view unit = input.field().type.unit;
  if (unit == "share") return {100, false, "%"};
  if (input.slot.key == Key("price_per_node_hour") ||
      input.slot.key == Key("on_demand_price_per_node_hour")) {
    const Section& terms = section_of(input, scenario);
    const double gpus =
        (input.slot.purchase ? terms.of_purchase(*input.slot.purchase) : terms).number("gpus_per_node");
    return {1 / gpus, true, " a GPU-hour"};
  }
  if (input.slot.key == Key("workload.scale")) return {1, false, " times the forecast"};
  if (input.slot.key == Key("workload.hours_per_week")) return {1, false, " hours a week"};
  if (unit.starts_with('$'))
    return {1, true, replaced(replaced(unit.substr(1), "/", " a "), "FTE-year", "year")};
  return {1, false,
          unit.empty() || input.field().title.starts_with("number of") ? "" : " " + std::string(unit)};
}

std::string show_in_words(const VariedInput& input, double value, const Scenario& scenario, bool with_unit) {
  if (input.field().type.takes_date) return scenario.calendar().name_of(static_cast<int>(value));
  ValueStyle style = style_of(input, scenario);
  if (!with_unit && style.suffix != "%") style.suffix.clear();
  const double shown = value * style.factor;
  if (!style.is_money) return (shown >= 1e6 ? show_short(shown) : show_number(shown, 3)) + style.suffix;
  return (shown >= 1e5 ? scenario.currency().rounded(shown) : scenario.currency().price(shown)) +
         style.suffix;
}

}  // namespace gputco
