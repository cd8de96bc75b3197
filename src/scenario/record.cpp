#include "scenario/record.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "text/scalars.hpp"

namespace gputco {

void Record::read(const Document& document, const Node& map, const std::vector<std::string>& others,
                  Problems& problems) {
  where_ = document.position(map);
  if (map.kind != Node::Kind::map && !map.is_null()) {
    problems.add(where_, "this must be a map of keys",
                 "write {" + std::string(keys_.front().path) + ": ...}");
    return;
  }
  for (const Node& member : map.children) {
    const Position where = document.position(member);
    const auto key = std::ranges::find(keys_, member.key, &Field::path);
    if (key == keys_.end()) {
      std::vector<std::string> names = others;
      for (const Field& known : keys_) names.emplace_back(known.path);
      if (!includes(others, member.key))
        problems.add(where, "unknown key " + in_quotes(member.key),
                     suggest(member.key, names,
                             "`gputco quote --help` lists the keys of a quote, and `gputco init --trial` "
                             "writes those of a trial"));
    } else if (member.kind == Node::Kind::scalar) {
      set(*key, member.text, where, problems);
    } else if (!member.is_null()) {
      problems.add(where, member.key + " must be a single value", "remove the brackets or the nesting");
    }
  }
}

void Record::set(const Field& key, std::string_view text, const Position& where, Problems& problems) {
  try {
    entries_[key.path] = {parse_field(key, text, currency_), where};
  } catch (const BadValue& bad) {
    problems.add(where, std::string(key.path) + ": " + bad.what(), bad.fix());
  }
}

const Record::Entry* Record::entry(std::string_view key) const {
  if (std::ranges::count(keys_, key, &Field::path) == 0)
    throw std::logic_error("no such key: " + std::string(key));
  const auto found = entries_.find(key);
  return found == entries_.end() ? nullptr : &found->second;
}

std::optional<double> Record::number(std::string_view key) const {
  return has(key) ? std::optional(entry(key)->value.number) : std::nullopt;
}

std::string Record::text(std::string_view key) const {
  return has(key) ? entry(key)->value.text : "";
}

Position Record::position(std::string_view key) const {
  return has(key) ? entry(key)->where : where_;
}

Currency currency_of_record(const Document& document) {
  if (const Node& version = document.root["version"]; !version.is_null() && version.text != "1")
    throw InputError(document.position(version),
                     "this file has version " + in_quotes(version.text) + ", and this gputco reads version 1",
                     "upgrade gputco");
  const Node& code = document.root["currency"];
  if (code.is_null()) return {};
  return Currency(
      read_at(document.position(code), [&] { return parse_setting("currency", code.text, {}).text; }));
}

}  // namespace gputco
