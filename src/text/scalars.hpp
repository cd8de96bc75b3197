#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/calendar.hpp"
#include "base/date.hpp"
#include "base/diagnostics.hpp"

// Numbers, dates and truth values as people type them.
namespace gputco {

/// A value that cannot be read. The caller knows where it stood.
class BadValue : public std::runtime_error {
 public:
  BadValue(const std::string& cause, std::string fix) : std::runtime_error(cause), fix_(std::move(fix)) {}
  [[nodiscard]] const std::string& fix() const { return fix_; }

 private:
  std::string fix_;
};

/// What `read` gives. A BadValue that it throws becomes an InputError at `where`.
template <typename Read>
decltype(auto) read_at(const Position& where, Read read) {
  try {
    return read();
  } catch (const BadValue& bad) {
    throw InputError(where, bad.what(), bad.fix());
  }
}

enum class DecimalMark : std::uint8_t {
  point,
  comma,
  unsettled,  ///< Either may be meant, so "1,000" and "1.000" are refused.
};

enum class DayOrder : std::uint8_t { unsettled, day_first, month_first };

/// A finite number in a machine's notation ("-1.5e3"), or nothing.
[[nodiscard]] std::optional<double> plain_number(std::string_view text);
/// Also "250,000", "250 000", "250k", "1.2M", "7B", "1T".
[[nodiscard]] double parse_number(std::string_view text, DecimalMark mark = DecimalMark::point);
/// Also "$250k" and "250 EUR", where that is the currency meant.
[[nodiscard]] double parse_amount(std::string_view text, std::string_view currency,
                                  DecimalMark mark = DecimalMark::point);
/// "70%" or "0.7". A bare "70" is refused.
[[nodiscard]] double parse_share(std::string_view text, DecimalMark mark = DecimalMark::point);
/// "36", "18m", "3y", "1.5 years".
[[nodiscard]] double parse_months(std::string_view text);
/// "90min", "36h", "3d", "2 weeks", "6 months". A bare number is refused.
[[nodiscard]] double parse_hours(std::string_view text);
/// The same, where 0 is allowed and "m" stands for minutes.
[[nodiscard]] double parse_wait(std::string_view text);
[[nodiscard]] bool parse_truth(std::string_view text);
/// "2026-11-28", "2026-11", "2026", "28.11.2026", "11/28/2026", "28 Nov 2026"; a time after it is ignored.
[[nodiscard]] Date parse_date(std::string_view text, DayOrder order = DayOrder::unsettled);
/// A month of a scenario: "18", "-5", "2027-12", "Dec 2027". A day stands for its month.
[[nodiscard]] WrittenMonth parse_month(std::string_view text, DayOrder order = DayOrder::unsettled);
/// Whether the text names a month by its date, and not by its number.
[[nodiscard]] bool is_dated_month(std::string_view text);
/// 1 to 12 for "nov" or "November", else 0.
[[nodiscard]] int month_number(std::string_view name);

/// What a cell shows about the conventions of the file that it stands in.
[[nodiscard]] DecimalMark decimal_mark_shown_by(std::string_view text);
[[nodiscard]] DayOrder day_order_shown_by(std::string_view text);

/// The day on which a window ends. A month would stand for its first day, so it is refused.
[[nodiscard]] Date parse_last_day(std::string_view text);

}  // namespace gputco
