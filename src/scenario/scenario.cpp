#include "scenario/scenario.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/strings.hpp"
#include "formula/explanation.hpp"
#include "text/files.hpp"
#include "text/scalars.hpp"

namespace gputco {
namespace {

Position position_in(const Section& section, Key key, const Position& otherwise) {
  return section.is_written(key) ? section.find(key)->origin->where : otherwise;
}

}  // namespace

Procurement Option::procurement() const {
  const std::string_view type = terms.text("type");
  if (type == "onprem") return Procurement::onprem;
  if (type == "edge") return Procurement::edge;
  const std::string_view pricing = terms.text("pricing");
  if (pricing == "spot") return Procurement::spot;
  if (pricing == "block") return Procurement::block;
  return pricing == "reserved" ? Procurement::reserved : Procurement::on_demand;
}

std::vector<Option> Option::each_purchase() const {
  if (!has_purchases()) return {*this};
  return mapped(terms.purchases(), [&](std::size_t purchase) {
    const Setting* first = first_with(terms.settings(), &Setting::purchase, purchase);
    return Option{.name = name,
                  .where = first->origin->is_written() ? first->origin->where : where,
                  .terms = terms.of_purchase(purchase),
                  .is_committed = is_committed};
  });
}

std::string_view Option::catalog_entry() const {
  if (terms.has("offer")) return terms.text("offer");
  return terms.has("system") ? terms.text("system") : terms.text("device");
}

std::vector<std::string> Option::catalog_entries() const {
  std::vector<std::string> entries;
  for (const Setting& setting : terms.settings()) {
    if (setting.key == Key("offer") || setting.key == Key("system") || setting.key == Key("device"))
      entries.push_back(setting.text);
  }
  return entries;
}

std::string_view Option::overflow() const {
  const std::string_view target = terms.text("overflow");
  return target == "none" ? std::string_view() : target;
}

bool Option::falls_back_on_demand() const {
  return terms.has("on_demand_price_per_node_hour") && !terms.has("overflow");
}

Position Option::position(Key key) const {
  return position_in(terms, key, where);
}

std::optional<Key> life_until_retired(const Section& terms) {
  if (terms.truth("replace") == true) return std::nullopt;
  for (const Key life : {Key("existing.remaining_life_months"), Key("life_months")}) {
    if (terms.has(life)) return life;
  }
  return std::nullopt;
}

void restate_range(WrittenRanges& ranges, Document range) {
  std::erase_if(ranges, [&](const Document& known) { return known.root.key == range.root.key; });
  ranges.push_back(std::move(range));
}

Calendar Scenario::calendar() const {
  return {horizon_months(), top.has("start") ? std::optional(parse_date(top.text("start"))) : std::nullopt};
}

Currency Scenario::currency() const {
  return top.has("currency") ? Currency(std::string(top.text("currency"))) : Currency();
}

const Option& Scenario::option(std::string_view name, const Position& asked_at) const {
  if (const Option* found = find(name)) return *found;
  if (find_any(name) != nullptr) {
    throw InputError(asked_at, in_quotes(name) + " is committed capacity, and no option",
                     "name an option, whose line `committed` holds it; its keys are committed.NAME.KEY");
  }
  throw InputError(asked_at, "there is no option " + in_quotes(name),
                   suggest(name, option_names(), "`gputco compare --all` lists the options"));
}

const Option& Scenario::option_at_start_of(std::string_view path, const Position& asked_at) const {
  const auto fit = [&](const Option& one) { return lies_within(path, one.name) ? one.name.size() : 0; };
  const auto best = std::ranges::max_element(options, {}, fit);
  return best != options.end() && fit(*best) > 0 ? *best : option(path.substr(0, path.find('.')), asked_at);
}

std::vector<const Option*> Scenario::chain(const Option& first) const {
  std::vector<const Option*> links{&first};
  while (links.size() <= longest_chain && !links.back()->overflow().empty()) {
    const Option* next = find(links.back()->overflow());
    if (next == nullptr) break;
    links.push_back(next);
  }
  return links;
}

std::vector<const Option*> Scenario::with_overflows(const std::vector<const Option*>& firsts) const {
  std::vector<const Option*> all;
  for (const Option* first : firsts) {
    for (const Option* link : chain(*first)) {
      if (!includes(all, link)) all.push_back(link);
    }
  }
  return all;
}

std::vector<const Option*> Scenario::links_of(const std::vector<const Option*>& firsts) const {
  std::vector<const Option*> all = with_overflows(firsts);
  for (const Option& fleet : committed) all.push_back(&fleet);
  return all;
}

bool Scenario::has_dated_inputs() const {
  const auto is_dated = [](const Section& section) {
    return std::ranges::any_of(section.settings(), [](const Setting& one) {
      return one.point || one.purchase || KeyGroup("workload.bursts").has(one.key) ||
             one.key == Key("workload.jobs[].runs");
    });
  };
  return !committed.empty() || is_dated(top) || std::ranges::any_of(options, is_dated, &Option::terms);
}

std::vector<PlacedSetting> Scenario::settings_of(const std::vector<const Option*>& firsts) const {
  std::vector<PlacedSetting> all;
  for (const Setting& setting : top.settings()) all.push_back({nullptr, &setting});
  for (const Option* link : links_of(firsts)) {
    for (const Setting& setting : link->terms.settings()) all.push_back({link, &setting});
  }
  return all;
}

std::vector<PlacedSetting> Scenario::settings_behind(const Formula& formula, const Option& first) const {
  std::unordered_map<std::string, PlacedSetting> by_path;
  for (const PlacedSetting& placed : settings_of({&first})) by_path.emplace(placed.path(), placed);
  std::vector<PlacedSetting> behind;
  for (const Formula& read : inputs_of(formula)) {
    if (const auto found = by_path.find(read->path); found != by_path.end()) behind.push_back(found->second);
  }
  return behind;
}

double Scenario::value(const Setting& setting) const {
  return setting.in_dollars ? from_dollars(setting.number(), top.given("exchange_rate")) : setting.number();
}

std::vector<std::string> Scenario::files_named_by(Key key) const {
  std::vector<std::string> files;
  for (const std::string& name : top.list(key)) {
    // In a scenario of version 1, one value may also name several files, with semicolons between them.
    const bool is_several = position(key).line > 0 && !file_exists(file_named_at(position(key), name));
    for (const std::string& one : is_several ? split(name, ';') : std::vector{name})
      files.push_back(one == "-" ? one : file_named_at(position(key), one));
  }
  return files;
}

Position Scenario::position(Key key) const {
  return position_in(top, key, where);
}

std::string file_named_at(const Position& named_at, std::string_view name) {
  const std::size_t slash = named_at.line == 0 ? std::string::npos : named_at.file.rfind('/');
  const bool as_written = slash == std::string::npos || name.starts_with('/');
  return (as_written ? "" : named_at.file.substr(0, slash + 1)) + std::string(name);
}

}  // namespace gputco
