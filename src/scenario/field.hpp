#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "catalog/procurement.hpp"

namespace gputco {

enum class ValueKind : std::uint8_t {
  number,
  whole,
  months,
  money,
  share,
  truth,
  text,
  choice,
  list,
  month,
  amount_or_share
};

/// What a number says, which decides whether an analysis moves it.
enum class Role : std::uint8_t {
  estimate,       ///< It could turn out otherwise, so `sensitivity` moves it unasked.
  specification,  ///< It says what a machine or a job is. An analysis moves it only when asked.
  instruction,    ///< It tells a command what to do, and moves no cost.
};

struct ValueType {
  ValueKind kind = ValueKind::text;
  std::string_view unit;  ///< For a choice, its words.
  double least = 0;
  double most = 1e12;
  Role role = Role::estimate;
  bool takes_date = false;      ///< It names a month, so a calendar month may stand for the number.
  bool takes_schedule = false;  ///< `{MONTH: VALUE, ...}` may stand for the number.
};

/// One key of a scenario. "[]" in a path stands for an index.
struct Field {
  std::string_view path;
  Procurements applies_to;
  ValueType type;
  std::optional<double> standard;  ///< Its value when it is neither written nor supplied by the catalog.
  std::string_view help;
  /// What people call it, as in "the ... rises". "{}" stands for the item of a list. Every number that costs
  /// depend on has one.
  std::string_view title;

  [[nodiscard]] constexpr bool of_option() const { return applies_to.bits != 0; }
  [[nodiscard]] constexpr bool is_numeric() const { return type.kind <= ValueKind::share; }
  [[nodiscard]] constexpr bool is_whole() const {
    return type.kind == ValueKind::whole || type.kind == ValueKind::months;
  }
  /// Whether it is an option's main price: its rent, or the price of its node.
  [[nodiscard]] constexpr bool is_price() const {
    return path == "price_per_node" || path == "price_per_node_hour" || path == "price_per_gpu_hour";
  }
  [[nodiscard]] constexpr bool names_files() const {
    return type.kind == ValueKind::list && type.unit == "files";
  }
};

}  // namespace gputco
