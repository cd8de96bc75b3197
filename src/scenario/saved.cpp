#include "scenario/saved.hpp"

#include <algorithm>
#include <cmath>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "base/units.hpp"
#include "scenario/dates.hpp"
#include "scenario/paths.hpp"
#include "scenario/values.hpp"
#include "text/scalars.hpp"

namespace gputco {
namespace {

constexpr std::string_view save_again = "save it again with `gputco compare --format json`";

double number_in(const Document& document, const Node& parent, std::string_view key) {
  const std::optional<double> value = plain_number(parent[key].text);
  if (!value)
    throw InputError(document.position(parent), "the saved result has no number for " + std::string(key),
                     std::string(save_again));
  return *value;
}

SavedOption saved_option(const Document& document, const Node& node) {
  SavedOption option{node["name"].text};
  if (option.name.empty())
    throw InputError(document.position(node), "a saved option has no name", std::string(save_again));
  if (node["feasible"].text == "false") return option;
  option.total = number_in(document, node, "total");
  option.nodes = plain_number(node["nodes"].text);
  for (const Node& line : node["lines"].children)
    option.lines.emplace_back(line["id"].text, number_in(document, line, "total"));
  return option;
}

/// Throws BadValue for a key or a value that this version does not know.
Setting saved_setting(const Node& input, const std::string& path, bool of_option, const Currency& currency) {
  const std::optional<Slot> slot = slot_at(path, of_option);
  if (!slot) throw BadValue("unknown key", "");
  const Field* field = &slot->field();
  const double number = plain_number(input["value"].text).value_or(NAN);
  const double least = slot->point ? 0 : field->type.least;
  if (field->is_numeric() &&
      (std::isnan(number) || number < least - rounding_slack || number > field->type.most + rounding_slack))
    throw BadValue("out of range", "");
  Setting setting = field->is_numeric() ? Setting(*slot, number, nullptr)
                                        : parse_setting(slot->key, input["value"].text, currency);
  const Node& origin = input["origin"];
  const bool from_catalog = origin["kind"].text == "catalog";
  setting.index = slot->index;
  setting.purchase = slot->purchase;
  setting.in_dollars =
      from_catalog && field->type.kind == ValueKind::money && input["unit"].text.starts_with("USD");
  setting.origin = from_catalog ? cited(origin["source"].text, std::nullopt) : derived_by("a saved result");
  return setting;
}

std::optional<Scenario> saved_scenario(const Document& document, const Currency& currency) {
  Scenario scenario{.where = {document.file}};
  try {
    for (const Node& input : document.root["inputs"].children) {
      const std::string& name = input["option"].text;
      const std::string& path = input["path"].text;
      if (name.empty()) {
        scenario.top.add(saved_setting(input, path, false, currency));
        continue;
      }
      const bool is_committed = path.starts_with("committed.");
      std::vector<Option>& siblings = is_committed ? scenario.committed : scenario.options;
      if (siblings.empty() || siblings.back().name != name)
        siblings.push_back({.name = name, .where = scenario.where, .is_committed = is_committed});
      Option& option = siblings.back();
      option.terms.add(
          saved_setting(input, path.substr(std::min(option.prefix().size(), path.size())), true, currency));
    }
  } catch (const BadValue&) {
    return std::nullopt;
  }
  if (scenario.options.empty() || !scenario.top.has("horizon_months")) return std::nullopt;
  Problems problems;
  place_on_calendar(scenario.top, "", scenario.calendar(), problems);
  scenario.for_each_option(
      [&](Option& option) { place_on_calendar(option.terms, "", scenario.calendar(), problems); });
  return problems.empty() ? std::optional(scenario) : std::nullopt;
}

}  // namespace

const SavedOption* Snapshot::find(std::string_view name) const {
  return first_with(options, &SavedOption::name, name);
}

bool is_saved_result(const Document& document) {
  return document.root["schema"].text.starts_with("gputco.");
}

Snapshot read_saved_result(const Document& document) {
  const Node& root = document.root;
  if (root["schema"].text != "gputco.compare/1") {
    throw InputError(
        document.position(root["schema"]),
        "this is a result of the kind " + in_quotes(root["schema"].text) + ", not gputco.compare/1",
        root["schema"].text.starts_with("gputco.compare/") ? "upgrade gputco" : std::string(save_again));
  }
  if (root["options"].children.empty() || root["currency"].text.empty()) {
    throw InputError(document.position(root), "the saved result has no options or no currency",
                     std::string(save_again));
  }
  Snapshot snapshot{document.file, Currency(root["currency"].text),
                    static_cast<int>(std::clamp(number_in(document, root, "horizon_months"), 0.0, 1e6))};
  for (const Node& option : root["options"].children)
    snapshot.options.push_back(saved_option(document, option));
  snapshot.scenario = saved_scenario(document, snapshot.currency);
  return snapshot;
}

}  // namespace gputco
