#pragma once

#include <optional>
#include <string>

#include "base/date.hpp"

namespace gputco {

/// A month as a scenario writes it: by its number, or by its date.
struct WrittenMonth {
  int count = 0;  ///< For a date, the months since January of year 0.
  bool is_date = false;

  [[nodiscard]] static WrittenMonth of(Date date) { return {(date.year() * 12) + date.month() - 1, true}; }
  /// "18" or "2027-12".
  [[nodiscard]] std::string text() const;
  /// Of a date.
  [[nodiscard]] int days() const;
  friend bool operator==(WrittenMonth, WrittenMonth) = default;
};

/// Month 0 is the day of signing, and months 1 to the horizon follow it.
struct Calendar {
  int horizon_months = 0;
  std::optional<Date> start;  ///< A day of month 1, where the scenario has a `start`.

  /// Nothing for a date where there is no start.
  [[nodiscard]] std::optional<int> number_of(WrittenMonth month) const;
  /// By its date where there is a start.
  [[nodiscard]] WrittenMonth written(int month) const;
  /// "February 2027", or without a start "month 2".
  [[nodiscard]] std::string name_of(int month) const;
};

}  // namespace gputco
