#include "text/timestamps.hpp"

#include <absl/time/civil_time.h>
#include <absl/time/time.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstring>

#include "base/strings.hpp"

namespace gputco {
namespace {

constexpr std::int64_t day_seconds = 86400;
constexpr std::size_t date_length = 10;
constexpr absl::CivilSecond civil_epoch;

/// The number that two digits at `at` make, or -1.
constexpr int two_digits(std::string_view text, std::size_t at) {
  if (at + 2 > text.size() || !is_digit(text[at]) || !is_digit(text[at + 1])) return -1;
  return ((text[at] - '0') * 10) + (text[at + 1] - '0');
}

/// Seconds east of Greenwich for "Z", "UTC", "+02", "+0200" or "+02:00".
std::optional<int> stated_offset(std::string_view text) {
  if (text == "Z" || text == "UTC" || text == "GMT") return 0;
  if (!text.starts_with('+') && !text.starts_with('-')) return std::nullopt;
  const int hours = two_digits(text, 1);
  int minutes = text.size() == 3 ? 0 : -1;
  if (text.size() == 5 || (text.size() == 6 && text[3] == ':')) minutes = two_digits(text, text.size() - 2);
  if (hours < 0 || hours > 14 || minutes < 0 || minutes > 59) return std::nullopt;
  return (text[0] == '-' ? -60 : 60) * ((hours * 60) + minutes);
}

/// Takes "2:05", "14:05:09" or "14:05:09.25" off the front, and gives the seconds since midnight.
std::optional<double> take_time_of_day(std::string_view& text) {
  const std::size_t colon = text.size() > 1 && text[1] == ':' && is_digit(text[0]) ? 1 : 2;
  const int hour = colon == 1 ? text[0] - '0' : two_digits(text, 0);
  const int minute = two_digits(text, colon + 1);
  if (hour < 0 || hour > 24 || minute < 0 || minute > 59 || text[colon] != ':') return std::nullopt;
  text.remove_prefix(colon + 3);
  double seconds = ((hour * 60) + minute) * 60;
  if (!text.starts_with(':')) return seconds;
  const int second = two_digits(text, 1);
  if (second < 0 || second > 60) return std::nullopt;
  text.remove_prefix(3);
  seconds += second;
  if (!text.starts_with('.') && !text.starts_with(',')) return seconds;
  text.remove_prefix(1);
  for (double place = 0.1; !text.empty() && is_digit(text[0]); place /= 10, text.remove_prefix(1))
    seconds += place * (text[0] - '0');
  return seconds;
}

/// Smaller numbers are counts or offsets rather than times: this one is in 1973.
std::optional<Instant> unix_time(std::string_view text) {
  constexpr double earliest = 1e8;
  const double number = plain_number(text).value_or(0);
  const double seconds = number < latest_instant ? number : number / 1000;
  return seconds >= earliest && seconds < latest_instant ? std::optional(seconds) : std::nullopt;
}

}  // namespace

class Clock::Zone {
 public:
  explicit Zone(const std::string& name) {
    if (const std::optional<int> offset = stated_offset(name.empty() ? "Z" : name)) {
      rules_ = absl::FixedTimeZone(*offset);
      return;
    }
    // Abseil would also take a path, or the zone of this machine.
    const bool plain =
        is_letter(name[0]) && name.find_first_of(".:") == std::string::npos && !contains(name, "localtime");
    if (!plain || !absl::LoadTimeZone(name, &rules_)) {
      throw BadValue("unknown time zone " + in_quotes(name),
                     "write a name such as Europe/Paris or America/New_York, or an offset such as +02:00");
    }
  }

  [[nodiscard]] absl::CivilSecond civil(Instant instant) const {
    return absl::ToCivilSecond(absl::FromUnixSeconds(static_cast<std::int64_t>(std::floor(instant))), rules_);
  }
  [[nodiscard]] absl::TimeZone::TimeInfo lookup(absl::CivilSecond time) const { return rules_.At(time); }
  [[nodiscard]] Instant instant(absl::CivilSecond time) const {
    return static_cast<Instant>(absl::ToUnixSeconds(absl::FromCivil(time, rules_)));
  }

  [[nodiscard]] Instant instant(std::int64_t day, double seconds) const {
    const auto whole = static_cast<std::int64_t>(seconds);
    return instant(civil_epoch + ((day * day_seconds) + whole)) + (seconds - static_cast<double>(whole));
  }

  struct Day {
    std::array<char, date_length> text{};
    std::int64_t number = -1;  ///< Since 1970; negative where the text is no date.
    Instant start = 0;
    bool even = false;  ///< The clocks do not change in it.
  };

  /// The day with which the text starts. Days are remembered, as a look-up costs more than reading a row.
  [[nodiscard]] const Day& day_of(std::string_view text) {
    const std::size_t slot =
        (static_cast<std::size_t>(two_digits(text, 5)) * 32) + static_cast<std::size_t>(two_digits(text, 8));
    Day& day = days_.at(slot % days_.size());
    if (std::memcmp(day.text.data(), text.data(), date_length) != 0) day = look_up_day(text);
    return day;
  }

 private:
  [[nodiscard]] Day look_up_day(std::string_view text) const {
    Day day;
    text.copy(day.text.data(), date_length);
    const int century = two_digits(text, 0);
    const int year = two_digits(text, 2);
    const std::optional<Date> date =
        Date::from_civil((century * 100) + year, two_digits(text, 5), two_digits(text, 8));
    if (!date || century > 20 || year < 0) return day;
    day.number = date->days_since({});
    day.start = instant(day.number, 0);
    day.even = instant(day.number + 1, 0) - instant(day.number, -1) == seconds_per_day + 1;
    return day;
  }

  absl::TimeZone rules_;
  std::array<Day, 512> days_;
};

Clock::Clock(const std::string& zone) : zone_(std::make_shared<Zone>(zone)) {}

std::optional<Instant> Clock::at_time_of_day(std::int64_t day, std::string_view text) const {
  std::optional<double> seconds = text.empty() ? 0 : take_time_of_day(text);
  if (!seconds || *seconds > seconds_per_day) return std::nullopt;
  if (text.empty()) return zone_->instant(day, *seconds);
  text = trimmed(text);
  if (text == "AM" || text == "PM") {
    constexpr double half_day = seconds_per_day / 2;
    return zone_->instant(day, std::fmod(*seconds, half_day) + (text == "PM" ? half_day : 0));
  }
  const std::optional<int> offset = stated_offset(text);
  if (!offset) return std::nullopt;
  return static_cast<double>((day * day_seconds) - *offset) + *seconds;
}

std::optional<Instant> Clock::read(std::string_view text) const {
  // This fast path reads "2026-03-01T14:05:09", the form of nearly all the millions of times in a log or a
  // bill.
  constexpr std::size_t usual_length = 19;
  const bool is_utc = text.size() == usual_length + 1 && text.back() == 'Z';
  if ((is_utc || text.size() == usual_length) && text[4] == '-' && text[7] == '-' &&
      (text[10] == 'T' || text[10] == ' ') && text[13] == ':' && text[16] == ':') {
    const int hour = two_digits(text, 11);
    const int minute = two_digits(text, 14);
    const int second = two_digits(text, 17);
    const Zone::Day& day = zone_->day_of(text);
    if (day.number >= 0 && (is_utc || day.even) && hour >= 0 && minute >= 0 && second >= 0 && hour < 24 &&
        minute < 60 && second < 60)
      return (is_utc ? static_cast<Instant>(day.number * day_seconds) : day.start) +
             ((((hour * 60) + minute) * 60) + second);
  }
  return read_any_form(text);
}

std::optional<Instant> Clock::read_any_form(std::string_view text) const {
  if (text.size() < date_length || (text[4] != '-' && text[4] != '/') || text[7] != text[4])
    return unix_time(text);
  const Zone::Day& day = zone_->day_of(text);
  text.remove_prefix(date_length);
  if (day.number < 0) return std::nullopt;
  if (text.empty()) return day.start;
  if (text[0] != 'T' && text[0] != ' ') return std::nullopt;
  text.remove_prefix(1);
  if (std::string_view rest = text; day.even) {
    const std::optional<double> seconds = take_time_of_day(rest);
    if (seconds && rest.empty() && *seconds <= seconds_per_day) return day.start + *seconds;
  }
  return at_time_of_day(day.number, text);
}

Instant Clock::parse(std::string_view text, DayOrder order) const {
  if (const std::optional<Instant> instant = read(text)) return *instant;
  const std::size_t colon = text.find(':');
  const std::size_t gap = colon == std::string_view::npos ? text.size() : text.rfind(' ', colon);
  const std::string_view day = text.substr(0, gap);
  const auto marks = std::ranges::count_if(day, [](char c) { return !is_digit(c) && !is_letter(c); });
  if (gap != std::string_view::npos && marks >= 2) {
    const std::optional<Instant> instant =
        at_time_of_day(parse_date(day, order).days_since({}), trimmed(text.substr(gap)));
    if (instant && *instant < latest_instant) return *instant;
  }
  throw BadValue(in_quotes(text) + " is not a time", "write it as 2026-03-01T14:05:00, or as Unix seconds");
}

Instant Clock::repeat_of(Instant instant) const {
  const absl::TimeZone::TimeInfo both = zone_->lookup(zone_->civil(instant));
  if (both.kind != absl::TimeZone::TimeInfo::REPEATED) return instant;
  return static_cast<Instant>(absl::ToUnixSeconds(both.post)) + (instant - std::floor(instant));
}

Date Clock::date_of(Instant instant) const {
  return Date::from_unix_seconds(static_cast<double>(zone_->civil(instant) - civil_epoch));
}

Period Clock::day(Date date) const {
  const std::int64_t number = date.days_since({});
  return {zone_->instant(number, 0), zone_->instant(number + 1, 0)};
}

Period Clock::month_around(Instant instant) const {
  absl::CivilMonth month(zone_->civil(instant));
  // Where clocks go back just after midnight, a month's last day returns after the next month has begun.
  if (zone_->instant(month + 1) <= instant) ++month;
  return {zone_->instant(month), zone_->instant(month + 1)};
}

std::string Clock::text(Instant instant) const {
  const absl::CivilSecond time = zone_->civil(instant);
  return fmt::format("{}T{:02}:{:02}:{:02}", date_of(instant).text(), time.hour(), time.minute(),
                     time.second());
}

}  // namespace gputco
