#include "scenario/reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.hpp"
#include "catalog/countries.hpp"
#include "scenario/extends.hpp"
#include "scenario/paths.hpp"
#include "scenario/values.hpp"
#include "text/scalars.hpp"
#include "text/unicode.hpp"

namespace gputco {
namespace {

constexpr std::size_t longest_option_name = 100;

std::vector<std::string> names_in(const Node& list) {
  std::vector<std::string> names;
  for (const Node& item : list.children) {
    if (!trimmed(item.text).empty()) names.emplace_back(trimmed(item.text));
  }
  return names;
}

/// Reads nodes into a section, following the field table.
class SectionReader {
 public:
  /// With `from_flag`, `file` is the flag, and values replace whatever said the same thing before.
  SectionReader(std::string file, bool from_flag, Currency currency, Problems& problems)
      : file_(std::move(file)), from_flag_(from_flag), currency_(std::move(currency)), problems_(&problems) {}

  void read(const Node& node, const Address& at, Section& section) const {
    const Field* field = at.field();
    const bool of_option = !at.option.empty();
    const auto is_list = [&] { return !keys_in(at.pattern + "[]", of_option).empty(); };
    if (node.is_null()) {
      if (field != nullptr || at.pattern == "purchases" || (at.purchase && at.pattern.empty()))
        refuse(node, at, "has no value", "give it one, or remove the key");
    } else if (at.pattern == "purchases") {
      read_purchases(node, at, section);
    } else if (node.kind == Node::Kind::map && field != nullptr && field->type.takes_schedule && !at.point) {
      read_schedule(node, at, section);
    } else if (node.kind == Node::Kind::list && is_list()) {
      read_items(node, at, section);
    } else if (field != nullptr) {
      read_value(node, at, section);
    } else if (is_list()) {
      refuse(node, at, "must be a list",
             "write [{" + join(keys_in(at.pattern + "[]", of_option), ": ..., ") + ": ...}]");
    } else if (node.kind != Node::Kind::map) {
      refuse(node, at, "must be a map of keys",
             "write {" + keys_in(at.pattern, of_option).front() + ": ...}");
    } else {
      for (const Node& member : node.children) read_member(member, at, section);
    }
  }

  void read_member(const Node& member, const Address& group, Section& section) const {
    const bool of_option = !group.option.empty();
    std::string key = member.key;
    if (group.pattern == "price_factor_by_month" && month_number(key) > 0) key = lower_case(key.substr(0, 3));
    Address at = group;
    at.pattern += at.pattern.empty() ? key : "." + key;
    const bool known =
        !key.empty() && key.find_first_of(".[") == std::string::npos &&
        ((of_option && at.pattern == "purchases") || std::ranges::any_of(fields, [&](const Field& field) {
           return field.of_option() == of_option && lies_within(field.path, at.pattern);
         }));
    if (known) {
      try {
        if (group.purchase && group.pattern.empty()) refuse_site_key(key, position(member));
      } catch (const InputError& error) {
        problems_->add(error);
        return;
      }
      read(member, at, section);
    } else {
      Problem problem = unknown_key(position(member), group.pattern, member.key, of_option);
      if (member.is_null() && contains(member.key, ":")) problem.fix = "put a space after the colon";
      problems_->add(InputError({problem}));
    }
  }

  [[nodiscard]] Position position(const Node& node) const {
    return from_flag_ ? Position{file_} : Position{file_, node.line, node.column};
  }

 private:
  void refuse(const Node& node, const Address& at, std::string_view cause, std::string fix) const {
    std::string path = at.path();
    if (path.ends_with('.')) path.pop_back();
    problems_->add(position(node), fmt::format("{}{}{}", path, cause.starts_with(':') ? "" : " ", cause),
                   std::move(fix));
  }

  void read_items(const Node& list, const Address& at, Section& section) const {
    if (list.children.size() > most_list_items) {
      refuse(list, at, fmt::format("has more items than the limit of {}", most_list_items),
             "merge some of them");
      return;
    }
    Address item = at;
    item.pattern += "[]";
    for (item.index = 0; item.index < list.children.size(); ++item.index)
      read(list.children[item.index], item, section);
  }

  void read_purchases(const Node& list, const Address& at, Section& section) const {
    if (list.kind != Node::Kind::list || list.children.empty() || list.children.size() > most_purchases) {
      refuse(list, at, fmt::format("must be a list of 1 to {} purchases", most_purchases),
             "write [{nodes: 8}, {nodes: 4, ...}]");
      return;
    }
    if (from_flag_) {
      section.remove_within("purchases");
      section.remove("nodes");
    }
    Address item = at;
    item.pattern.clear();
    for (std::size_t i = 0; i < list.children.size(); ++i) {
      const Node& purchase = list.children[i];
      item.purchase = i;
      if (purchase.find("nodes") == nullptr) {
        refuse(purchase, item, "does not say how many nodes it is", "write it like {nodes: 8}");
      } else {
        read(purchase, item, section);
      }
    }
  }

  void read_schedule(const Node& map, const Address& at, Section& section) const {
    if (map.children.empty() || map.children.size() > most_list_items) {
      refuse(map, at, fmt::format("must have 1 to {} points", most_list_items), "write {MONTH: VALUE, ...}");
      return;
    }
    if (from_flag_) section.remove_within(at.path_in_section());
    Address point = at;
    for (const Node& member : map.children) {
      try {
        point.point = parse_month(member.key);
        if (section.find_slot(point.slot()) != nullptr)
          throw BadValue("the point " + point.point->text() + " is given twice", "keep one of the two");
        read(member, point, section);
      } catch (const BadValue& bad) {
        refuse(member, at, std::string(": ") + bad.what(), bad.fix());
      }
    }
  }

  void read_value(const Node& node, const Address& at, Section& section) const {
    const Field& field = *at.field();
    const auto is_scalar = [](const Node& item) { return item.kind == Node::Kind::scalar; };
    const bool takes_list = field.type.kind == ValueKind::list;
    const bool lists_names =
        takes_list && node.kind == Node::Kind::list && std::ranges::all_of(node.children, is_scalar);
    if (!is_scalar(node) && !lists_names) {
      refuse(node, at, takes_list ? "must be a list of names" : "must be a single value",
             field.type.takes_schedule && !at.point ? "write one, or a schedule as {MONTH: VALUE, ...}"
                                                    : "remove the brackets or the nesting");
      return;
    }
    std::string text = takes_list && !field.names_files() ? replaced(node.text, ",", ";") : node.text;
    for (const Node& item : node.children) text += (text.empty() ? "" : ";") + item.text;
    try {
      if (at.pattern == "workload.gpus" && lower_case(text).ends_with(".csv"))
        throw BadValue(in_quotes(text) + " is a file", "write it as `forecast`, in place of `gpus`");
      Setting setting =
          at.point ? parse_point(at.slot(), text, currency_) : parse_setting(Key(field), text, currency_);
      // A semicolon may be part of a file's name.
      if (field.names_files()) setting.items = lists_names ? names_in(node) : std::vector{setting.text};
      setting.index = at.index;
      setting.purchase = at.purchase;
      setting.origin = written_at(position(node));
      if (from_flag_) {
        section.replace(std::move(setting));
      } else {
        section.add(std::move(setting));
      }
    } catch (const BadValue& bad) {
      refuse(node, at, std::string(": ") + bad.what(), bad.fix());
    }
  }

  std::string file_;
  bool from_flag_;
  Currency currency_;
  Problems* problems_;
};

/// The currency decides which signs amounts may carry, so it is settled before anything is read.
Currency stated_currency(std::span<const Document> layers, const std::vector<Override>& overrides) {
  const auto last_stated = [&](std::string_view key) {
    std::string text;
    for (const Document& layer : layers) text = layer.root[key].is_null() ? text : layer.root[key].text;
    return text;
  };
  std::string code = last_stated("currency");
  if (const Country* country = find_country(last_stated("country")); country != nullptr && code.empty())
    code = country->currency;
  for (const Override& change : overrides) {
    if (change.path == "currency") code = change.value;
  }
  try {
    return Currency(parse_setting("currency", code, {}).text);
  } catch (const BadValue&) {
    return {};
  }
}

bool is_usable_name(const std::string& name, const Position& where, Problems& problems) {
  const bool usable = !trimmed(name).empty() && first_characters(name, longest_option_name) == name &&
                      name != "none" && name != "cheapest";
  if (!usable) {
    problems.add(
        where, in_quotes(name) + " cannot name an option",
        fmt::format("use 1 to {} characters, other than 'none' and 'cheapest'", longest_option_name));
  }
  return usable;
}

/// Adds an option or a committed fleet that has no keys yet. Null where its name cannot be used.
Option* add_option(Scenario& scenario, const std::string& name, const Position& where, bool is_committed,
                   Problems& problems) {
  if (!is_usable_name(name, where, problems)) return nullptr;
  if (scenario.find_any(name) != nullptr) {
    problems.add(where, in_quotes(name) + " names both an option and a committed fleet",
                 "rename one of the two");
    return nullptr;
  }
  return &(is_committed ? scenario.committed : scenario.options)
              .emplace_back(Option{.name = name, .where = where, .is_committed = is_committed});
}

/// `options` is the member `options` or `committed` of the scenario.
void read_options(const Node& options, const SectionReader& reader, Scenario& scenario, Problems& problems) {
  const bool is_committed = options.key == "committed";
  if (options.kind != Node::Kind::map && !options.is_null()) {
    problems.add(reader.position(options), options.key + " must be a map from names to options",
                 fmt::format("write {}: {{own: {{type: onprem, ...}}}}", options.key));
    return;
  }
  if (is_committed && options.children.size() > longest_chain) {
    problems.add(reader.position(options),
                 fmt::format("there are more committed fleets than the limit of {}", longest_chain),
                 "write those at one site or provider as the `purchases` of one fleet");
    return;
  }
  if (options.children.size() > most_options) {
    problems.add(reader.position(options),
                 fmt::format("there are more options than the limit of {}", most_options),
                 "put the prices in a catalog, and let compare draw from it");
    return;
  }
  for (const Node& node : options.children) {
    if (Option* option = add_option(scenario, node.key, reader.position(node), is_committed, problems))
      reader.read(node, {.option = node.key, .is_committed = is_committed}, option->terms);
  }
}

void read_ranges(const Document& document, const Node& ranges, Scenario& scenario, Problems& problems) {
  if (ranges.kind == Node::Kind::scalar || (ranges.kind == Node::Kind::list && !ranges.children.empty())) {
    problems.add(document.position(ranges), "uncertainty must be a map of ranges",
                 "write uncertainty: {workload.utilization: {min: 40%, max: 80%}}");
    return;
  }
  for (const Node& range : ranges.children) scenario.uncertainty.push_back({document.file, range});
}

Scenario read_one_file(const Document& document, const Currency& currency, Problems& problems) {
  Scenario scenario{.where = {document.file, document.root.line}};
  const SectionReader reader(document.file, false, currency, problems);
  if (const Node& version = document.root["version"]; plain_number(version.text).value_or(1) > 1) {
    throw InputError(document.position(version),
                     "this scenario has version " + version.text + ", and this gputco reads version 1",
                     "upgrade gputco");
  }
  for (const Node& member : document.root.children) {
    if (member.key == "options" || member.key == "committed") {
      read_options(member, reader, scenario, problems);
    } else if (member.key == "uncertainty") {
      read_ranges(document, member, scenario, problems);
    } else {
      reader.read_member(member, {}, scenario.top);
    }
  }
  // The files that it names are layers by now, so a scenario that is written or saved stands alone.
  scenario.top.remove("extends");
  return scenario;
}

/// The name in "options.NAME={...}" or "options.NAME.type=...", and the like.
std::string added_option(const Override& change) {
  if (!change.path.starts_with("options.") && !change.path.starts_with("committed.")) return {};
  const std::vector<std::string> steps = split(change.path, '.');
  const bool whole = steps.size() == 2 && trimmed(change.value).starts_with('{');
  const bool naming = steps.size() == 3 && (steps[2] == "type" || steps[2] == "offer" ||
                                            steps[2] == "system" || steps[2] == "device");
  return whole || naming ? steps[1] : "";
}

}  // namespace

Override parse_override(const std::string& assignment) {
  const std::size_t equals = assignment.find('=', assignment.starts_with("options.=") ? 9 : 0);
  if (equals == std::string::npos || trimmed(assignment.substr(equals + 1)).empty()) {
    throw InputError({"--set " + assignment}, "no value is given",
                     "write --set PATH=VALUE, such as --set workload.utilization=70%");
  }
  return {std::string(trimmed(assignment.substr(0, equals))), assignment.substr(equals + 1),
          "--set " + assignment};
}

bool adds_option(const Override& change) {
  return change.path.starts_with("options.") && !added_option(change).empty();
}

Scenario read_scenario(std::span<const Document> layers, const std::vector<Override>& overrides,
                       Problems& problems) {
  const Currency currency = stated_currency(layers, overrides);
  Scenario scenario = read_one_file(layers.back(), currency, problems);
  if (const std::span<const Document> beneath = layers.first(layers.size() - 1); !beneath.empty()) {
    const Currency shared_currency = stated_currency(beneath, overrides);
    inherit(scenario, read_scenario(beneath, overrides, problems),
            shared_currency == currency ? std::nullopt : std::optional(shared_currency), problems);
  }
  return scenario;
}

void apply_override(Scenario& scenario, const Override& change, Problems& problems) {
  const Position flag{change.flag};
  if (change.path == "extends") {
    problems.add(flag, "only a file can extend another", "write `extends` in the scenario");
    return;
  }
  const std::string added = added_option(change);
  const bool is_committed = change.path.starts_with("committed.");
  const std::vector<Option>& siblings = is_committed ? scenario.committed : scenario.options;
  if (!added.empty() && first_with(siblings, &Option::name, added) == nullptr &&
      add_option(scenario, added, flag, is_committed, problems) == nullptr)
    return;
  try {
    const Address address = parse_path(scenario, change.path, flag);
    Section& section = section_at(scenario, address);
    const std::string_view value = change.is_literal ? "" : trimmed(change.value);
    const std::string key = address.path_in_section();
    if (value == "null" && key.empty()) {
      std::erase_if(is_committed ? scenario.committed : scenario.options,
                    [&](const Option& option) { return option.name == address.option; });
      return;
    }
    if (value == "null" || value.starts_with('[')) section.remove_within(key);
    if (value == "null") return;
    const bool nested = value.starts_with('[') || value.starts_with('{');
    const auto scalar = [](const std::string& text) {
      return Node{.kind = Node::Kind::scalar, .text = text};
    };
    Node node = nested ? parse_yaml(change.flag, change.value).root : scalar(change.value);
    if (!change.files.empty()) node = {.kind = Node::Kind::list, .children = mapped(change.files, scalar)};
    SectionReader(change.flag, true, scenario.currency(), problems).read(node, address, section);
  } catch (const InputError& error) {
    problems.add(error);
  }
}

}  // namespace gputco
