#pragma once

#include <set>
#include <tuple>

#include "base/calendar.hpp"
#include "formula/formula.hpp"
#include "scenario/key.hpp"

namespace gputco {

/// "costs[1].once", "purchases[0].nodes", "workload.gpus.2027-12".
[[nodiscard]] std::string path_of_pattern(std::string_view pattern, std::size_t index,
                                          std::optional<std::size_t> purchase,
                                          std::optional<WrittenMonth> point);

/// Where a value stands within the top level, or within one option.
struct Slot {
  Key key;
  std::size_t index = 0;                ///< Within a list, for a key with "[]".
  std::optional<std::size_t> purchase;  ///< The item of `purchases` that restates the key.
  std::optional<WrittenMonth> point;    ///< The point of a schedule.

  [[nodiscard]] std::string path() const { return path_of_pattern(field().path, index, purchase, point); }
  [[nodiscard]] const Field& field() const { return key.field(); }
  friend bool operator==(const Slot&, const Slot&) = default;
};

/// The value of one key, with where it came from.
class Setting : public Slot {
 public:
  /// `number` is also a truth value, and the calendar month of a date.
  Setting(const Slot& slot, double number, SharedOrigin from)
      : Slot(slot), origin(std::move(from)), number_(number) {}
  Setting(Key of, double number, SharedOrigin from, std::size_t item = 0)
      : Setting(Slot{of, item}, number, std::move(from)) {}

  /// Counts as a read in the current `ReadLog`.
  [[nodiscard]] double number() const;
  void set_number(double number) { number_ = number; }
  /// Whether it is a sum of money.
  [[nodiscard]] bool is_amount() const {
    const ValueKind kind = field().type.kind;
    return kind == ValueKind::money || (kind == ValueKind::amount_or_share && !text.ends_with('%'));
  }
  /// The number as an input of formulas. That is no read, because an evaluator can give the input another
  /// value.
  [[nodiscard]] Formula as_input(const std::string& prefix) const;

  std::string text;  ///< A list is joined with semicolons. A month keeps its date here, if it has one.
  std::vector<std::string> items;  ///< Of a list.
  SharedOrigin origin;
  bool in_dollars = false;  ///< A catalog price, which the exchange rate has yet to convert.
  int point_month = 0;      ///< The number of the month of `point`, once `place_on_calendar` has run.

 private:
  double number_;
};

[[nodiscard]] Setting text_setting(Key key, std::string_view text, SharedOrigin origin);
/// A price from the catalog.
[[nodiscard]] Setting dollar_setting(Key key, double value, SharedOrigin origin);

/// Records the settings whose numbers some work has read. Work that has not read a number would run exactly
/// as it did with any other value of it, which is how `WhatIf` knows that it need not run it again.
class ReadLog {
 public:
  /// Records what this thread reads while it exists. An inner scope hides its reads from an outer one.
  class Scope {
   public:
    explicit Scope(ReadLog* log);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    ReadLog* outer_;
  };

  /// Also true of a copy of a setting that was read, since it has the same key, index and origin.
  [[nodiscard]] bool has_read(const Setting& setting) const;

 private:
  friend class Setting;

  std::set<std::tuple<const Origin*, std::size_t, std::size_t>> read_;
};

}  // namespace gputco
