#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "scenario/fields.hpp"
#include "scenario/key.hpp"
#include "scenario/setting.hpp"

namespace gputco {

/// The settings of a scenario's top level, or of one option. Asking by key leaves out what its purchases
/// restate, and gives one point of a schedule, which is enough to tell whether the key is given.
class Section {
 public:
  [[nodiscard]] const std::vector<Setting>& settings() const { return settings_; }
  [[nodiscard]] const Setting* find(Key key, std::size_t index = 0) const;
  [[nodiscard]] const Setting* find_slot(const Slot& slot) const;
  /// The points of the key's schedule in the order of time, or else its one value, if it has any.
  [[nodiscard]] std::vector<const Setting*> points(Key key) const;
  [[nodiscard]] bool is_scheduled(Key key) const { return has(key) && find(key)->point; }
  /// The greatest value of a schedule, or else `number`.
  [[nodiscard]] double greatest(Key key) const;
  [[nodiscard]] bool has(Key key, std::size_t index = 0) const { return find(key, index) != nullptr; }
  [[nodiscard]] bool is_written(Key key) const;
  [[nodiscard]] bool is_from_flag(Key key) const {
    return has(key) && find(key)->origin->kind == Origin::Kind::flag;
  }
  /// Whether it has this setting's key, with the same value.
  [[nodiscard]] bool agrees_with(const Setting& setting) const;
  /// The first setting within the group, or null.
  [[nodiscard]] const Setting* find_within(KeyGroup group) const;
  /// How many items a list such as "costs[]" has.
  [[nodiscard]] std::size_t count(KeyGroup list) const;

  /// Calls `visit` with the index and position of each item of the list.
  void for_each_item(KeyGroup list, const std::function<void(std::size_t, const Position&)>& visit) const;
  /// The indices of its `purchases`, rising.
  [[nodiscard]] const std::set<std::size_t>& purchases() const { return purchases_; }
  /// The keys that one purchase restates, with the rest from the option. Each setting keeps its own path.
  [[nodiscard]] Section of_purchase(std::size_t purchase) const;

  /// The field's standard value where the key is absent, and 0 where it has none.
  [[nodiscard]] double number(Key key, std::size_t index = 0) const;
  [[nodiscard]] std::optional<double> given(Key key, std::size_t index = 0) const {
    return has(key, index) ? std::optional(number(key, index)) : std::nullopt;
  }
  [[nodiscard]] int whole(Key key, std::size_t index = 0) const {
    return static_cast<int>(number(key, index));
  }
  [[nodiscard]] std::optional<bool> truth(Key key) const;
  [[nodiscard]] std::string_view text(Key key, std::size_t index = 0) const;
  [[nodiscard]] std::vector<std::string> list(Key key) const;

  /// Beside any other way of saying the same thing, so that the clash can be reported.
  void add(Setting setting);
  /// In place of the key's value or schedule, and of any other way of saying the same thing. A point joins
  /// the key's schedule, of which a single value becomes the point for month 1.
  void replace(Setting setting);
  /// Only where nothing says the same thing yet.
  void add_default(Setting setting);
  void remove_within(std::string_view group);
  void remove(Key key);
  void remove_where(const std::function<bool(const Setting&)>& test);
  /// The first setting that says the same thing as `key` in another way, as utilization does for
  /// hours_per_week.
  [[nodiscard]] const Setting* rival_of(Key key) const;

 private:
  /// Where the settings of one key lie in `settings_`, counted from 1 and by their index; 0 where there is
  /// none.
  using Places = std::vector<std::uint32_t>;

  void note_place(std::size_t place);
  template <typename Keys>
  [[nodiscard]] const Setting* first_among(const Keys& keys) const;

  std::vector<Setting> settings_;
  std::array<std::uint32_t, fields.size()> first_{};  ///< The place of each key's earliest setting.
  std::map<std::size_t, Places> later_;               ///< By key, for the keys with several items.
  std::set<std::size_t> purchases_;
  bool is_of_purchase_ = false;
};

/// Whether a purchase may restate the key. The others describe the site or the provider.
[[nodiscard]] bool is_purchase_key(Key key);

/// Whether a purchase that restates one key no longer takes the other from its option. The same goes for a
/// scenario and the file that it extends.
[[nodiscard]] bool sets_aside(Key restated, Key inherited);

/// Whether two keys say the same thing, so that only one of them can be given.
[[nodiscard]] bool are_rivals(Key a, Key b);

}  // namespace gputco
