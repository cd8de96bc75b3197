#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

namespace gputco {

/// A calendar date that remembers how exactly it was stated. A month or a year stands for its first day, so
/// that a price is never taken for fresher than it is.
class Date {
 public:
  enum class Precision : std::uint8_t { day, month, year };

  Date() = default;
  [[nodiscard]] static std::optional<Date> from_civil(int year, int month, int day,
                                                      Precision precision = Precision::day);
  [[nodiscard]] static Date from_unix_seconds(double seconds);

  [[nodiscard]] int days_since(Date earlier) const { return days_ - earlier.days_; }
  [[nodiscard]] bool is_day() const { return precision_ == Precision::day; }
  [[nodiscard]] int year() const;
  [[nodiscard]] int month() const;
  [[nodiscard]] std::string text() const;
  /// "2027-03".
  [[nodiscard]] std::string month_text() const { return text().substr(0, 7); }

  friend bool operator==(Date a, Date b) { return a.days_ == b.days_; }
  friend std::strong_ordering operator<=>(Date a, Date b) { return a.days_ <=> b.days_; }

 private:
  int days_ = 0;
  Precision precision_ = Precision::day;
};

}  // namespace gputco
