#include "scenario/paths.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "text/scalars.hpp"

namespace gputco {
namespace {

std::string within(std::string_view group, std::string_view key) {
  return group.empty() ? std::string(key) : fmt::format("{}.{}", group, key);
}

/// The whole path of a key that was named without its group.
std::string home_of(std::string_view key) {
  for (const Field& field : fields) {
    if (field.of_option() && field.path == key) return fmt::format("options.NAME.{}", key);
    if (!field.of_option() && (field.path == key || field.path.ends_with(fmt::format(".{}", key))))
      return std::string(field.path);
  }
  return {};
}

/// Nothing unless it is a whole number from 0 to `most`.
std::optional<std::size_t> index_in_step(const std::string& step, std::size_t most) {
  const std::optional<double> index = std::ranges::all_of(step, is_digit) ? plain_number(step) : std::nullopt;
  if (!index || *index > static_cast<double>(most)) return std::nullopt;
  return static_cast<std::size_t>(*index);
}

std::size_t item_index(const Section& section, const Address& list, const std::string& step,
                       const Position& asked_at) {
  const Field* name = find_field(list.pattern + ".name", !list.option.empty());
  std::size_t items = 0;
  for (const Setting& setting : section.settings()) {
    if (!lies_within(setting.field().path, list.pattern) || setting.purchase != list.purchase) continue;
    if (&setting.field() == name && setting.text == step) return setting.index;
    items = std::max(items, setting.index + 1);
  }
  if (const std::optional<std::size_t> index = index_in_step(step, items)) return *index;
  throw InputError(asked_at,
                   fmt::format("{} has no item {}", replaced(list.pattern, "[]", ""), in_quotes(step)),
                   fmt::format("it has {}, counted from 0", show_count(items, "item")));
}

std::vector<std::string> steps_of(std::string_view path) {
  return split(replaced(replaced(path, "[", "."), "]", ""), '.');
}

std::size_t purchase_index(const Section& section, const std::string& step, const Position& asked_at) {
  const std::size_t items = section.purchases().empty() ? 0 : *section.purchases().rbegin() + 1;
  if (const std::optional<std::size_t> index = index_in_step(step, std::min(items, most_purchases - 1)))
    return *index;
  throw InputError(asked_at, "purchases has no item " + in_quotes(step),
                   fmt::format("it has {}, counted from 0", show_count(items, "item")));
}

/// A month's number and its date are one point, which goes by the name that the schedule has for it.
WrittenMonth point_named(const Scenario& scenario, const Address& schedule, const std::string& step,
                         const Position& asked_at) {
  const WrittenMonth month = read_at(asked_at, [&] { return parse_month(step); });
  const ReadLog::Scope unrecorded(nullptr);
  const Calendar calendar = scenario.calendar();
  for (const Setting& setting : section_at(scenario, schedule).settings()) {
    if (setting.point && &setting.field() == schedule.field() && setting.purchase == schedule.purchase &&
        calendar.number_of(month) && calendar.number_of(*setting.point) == calendar.number_of(month))
      return *setting.point;
  }
  return month;
}

const Option& committed_at_start_of(const Scenario& scenario, std::string_view path,
                                    const Position& asked_at) {
  const Option* best = nullptr;
  for (const Option& fleet : scenario.committed) {
    if (lies_within(path, fleet.name) && (best == nullptr || fleet.name.size() > best->name.size()))
      best = &fleet;
  }
  if (best != nullptr) return *best;
  const std::string_view name = path.substr(0, path.find('.'));
  throw InputError(asked_at, "there is no committed fleet " + in_quotes(name),
                   suggest(name, mapped(scenario.committed, &Option::name), "add it under `committed`"));
}

void take_step(const Scenario& scenario, const std::string& step, const Position& asked_at,
               Address& address) {
  const bool of_option = !address.option.empty();
  const Field* field = address.field();
  if (address.pattern == "purchases") {
    address.purchase = purchase_index(section_at(scenario, address), step, asked_at);
    address.pattern.clear();
  } else if (field != nullptr && field->type.takes_schedule && !address.point) {
    address.point = point_named(scenario, address, step, asked_at);
  } else if (!keys_in(address.pattern + "[]", of_option).empty()) {
    address.pattern += "[]";
    address.index = item_index(section_at(scenario, address), address, step, asked_at);
  } else if (includes(keys_in(address.pattern, of_option), step)) {
    if (address.purchase && address.pattern.empty()) refuse_site_key(step, asked_at);
    address.pattern = within(address.pattern, step);
  } else {
    Problem problem = unknown_key(asked_at, address.pattern, step, of_option);
    if (const std::string home = home_of(step); !home.empty()) problem.fix = "write " + home;
    throw InputError({problem});
  }
}

}  // namespace

bool may_restate(std::string_view key) {
  return std::ranges::any_of(fields, [&](const Field& field) {
    return lies_within(field.path, key) && is_purchase_key(Key(field));
  });
}

void refuse_site_key(std::string_view key, const Position& where) {
  if (may_restate(key)) return;
  throw InputError(
      where, fmt::format("{} holds for all of an option's purchases, so one of them cannot restate it", key),
      "move it up into the option");
}

const Field* find_field(std::string_view pattern, bool of_option) {
  const Field* field = first_with(fields, &Field::path, pattern);
  return field != nullptr && field->of_option() == of_option ? field : nullptr;
}

std::vector<std::string> keys_in(std::string_view group, bool of_option) {
  std::vector<std::string> keys;
  for (const Field& field : fields) {
    std::string_view rest = field.path;
    if (field.of_option() != of_option || !rest.starts_with(group)) continue;
    rest.remove_prefix(group.size());
    if (!group.empty() && !rest.starts_with('.')) continue;
    if (!group.empty()) rest.remove_prefix(1);
    const std::string_view key = rest.substr(0, rest.find_first_of(".["));
    if (!includes(keys, key)) keys.emplace_back(key);
  }
  if (group.empty() && of_option) keys.emplace_back("purchases");
  if (group.empty() && !of_option) keys.insert(keys.end(), {"committed", "options", "uncertainty"});
  return keys;
}

Problem unknown_key(Position where, std::string_view group, std::string_view key, bool of_option) {
  const std::string place = of_option && group.empty() ? "an option" : replaced(group, "[]", "");
  Problem problem{std::move(where), "unknown key " + in_quotes(key) + (place.empty() ? "" : " in " + place),
                  suggest(key, keys_in(group, of_option), "see the list of keys in docs/scenario.md")};
  if (const std::string home = home_of(key); home.starts_with("options.")) {
    problem.fix = "move it into an option";
  } else if (!home.empty()) {
    problem.fix = home == key ? "move it to the top level"
                              : "move it under " + replaced(home.substr(0, home.rfind('.')), "[]", "");
  }
  return problem;
}

std::string Address::path() const {
  if (option.empty()) return path_in_section();
  return fmt::format("{}.{}.{}", is_committed ? "committed" : "options", option, path_in_section());
}

std::optional<Slot> slot_at(std::string_view path, bool of_option) {
  Address address{of_option ? "any" : ""};
  for (const std::string& step : steps_of(path)) {
    const std::optional<std::size_t> index = index_in_step(step, most_list_items);
    if (address.pattern == "purchases" && index < most_purchases) {
      address.purchase = index;
      address.pattern.clear();
    } else if (address.field() != nullptr && address.field()->type.takes_schedule) {
      address.point = parse_month(step);
    } else if (index) {
      address.pattern += "[]";
      address.index = *index;
    } else {
      address.pattern = within(address.pattern, step);
    }
  }
  return address.field() != nullptr ? std::optional(address.slot()) : std::nullopt;
}

Address parse_path(const Scenario& scenario, std::string_view path, const Position& asked_at) {
  Address address{.is_committed = path.starts_with("committed.")};
  if (address.is_committed || path.starts_with("options.")) {
    path.remove_prefix(path.find('.') + 1);
    address.option = address.is_committed ? committed_at_start_of(scenario, path, asked_at).name
                                          : scenario.option_at_start_of(path, asked_at).name;
    path.remove_prefix(address.option.size());
  }
  for (const std::string& step : steps_of(path)) take_step(scenario, step, asked_at, address);
  if (address.option.empty() && (address.pattern.empty() || address.pattern == "options" ||
                                 address.pattern == "committed" || address.pattern == "uncertainty")) {
    throw InputError(asked_at, "the path names no key",
                     "write a path like workload.utilization or options.NAME.KEY");
  }
  return address;
}

const Section& section_at(const Scenario& scenario, const Address& address) {
  if (address.option.empty()) return scenario.top;
  const Option* owner = scenario.find_any(address.option);
  return owner != nullptr ? owner->terms : scenario.option(address.option).terms;
}

Section& section_at(Scenario& scenario, const Address& address) {
  if (address.option.empty()) return scenario.top;
  Option* option = first_with(scenario.options, &Option::name, address.option);
  return (option != nullptr ? option : first_with(scenario.committed, &Option::name, address.option))->terms;
}

}  // namespace gputco
