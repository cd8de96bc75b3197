#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scenario/scenario.hpp"

// Paths as flags take them: "workload.utilization", "options.own.costs[0].once",
// "options.own.purchases[1].nodes", "committed.current.until", "workload.gpus.2027-12".
namespace gputco {

/// The field with this pattern, or null.
[[nodiscard]] const Field* find_field(std::string_view pattern, bool of_option);
/// The keys that may stand directly in a group: "" for the top, else "loan", "costs[]" and the like.
[[nodiscard]] std::vector<std::string> keys_in(std::string_view group, bool of_option);
/// Why `key` is not one of them, and what may have been meant.
[[nodiscard]] Problem unknown_key(Position where, std::string_view group, std::string_view key,
                                  bool of_option);

/// Whether a purchase may restate this key, or group of keys, of an option.
[[nodiscard]] bool may_restate(std::string_view key);
/// Throws InputError where it may not.
void refuse_site_key(std::string_view key, const Position& where);

/// A key or a group of keys in one section.
struct Address {
  std::string option;  ///< Or a committed fleet. Empty for the top level.
  std::string pattern;
  std::size_t index = 0;
  std::optional<std::size_t> purchase;
  std::optional<WrittenMonth> point;
  bool is_committed = false;

  [[nodiscard]] const Field* field() const { return find_field(pattern, !option.empty()); }
  /// It must have a field.
  [[nodiscard]] Slot slot() const { return {Key(*field()), index, purchase, point}; }
  [[nodiscard]] std::string path_in_section() const {
    return path_of_pattern(pattern, index, purchase, point);
  }
  [[nodiscard]] std::string path() const;
};

/// The slot whose `path()` this is, or nothing. Throws BadValue for a point that is no month.
[[nodiscard]] std::optional<Slot> slot_at(std::string_view path, bool of_option);

/// An item of a list may go by its index or its name. Throws InputError for an unknown option or key.
[[nodiscard]] Address parse_path(const Scenario& scenario, std::string_view path, const Position& asked_at);
[[nodiscard]] const Section& section_at(const Scenario& scenario, const Address& address);
[[nodiscard]] Section& section_at(Scenario& scenario, const Address& address);

}  // namespace gputco
