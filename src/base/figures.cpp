#include "base/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"
#include "base/units.hpp"

namespace gputco {

std::string show_fixed(double value, int decimals) {
  std::string text = fmt::format("{:.{}f}", std::abs(value), decimals);
  const bool negative = value < 0 && text.find_first_of("123456789") != std::string::npos;
  for (std::size_t end = std::min(text.find('.'), text.size()); end > 3; end -= 3)
    text.insert(end - 3, 1, ',');
  return negative ? "-" + text : text;
}

std::string show_number(double value, int digits) {
  if (value == 0 || !std::isfinite(value)) return value == 0 ? "0" : "n/a";
  const int whole_digits = static_cast<int>(std::floor(std::log10(std::abs(value)))) + 1;
  std::string text = show_fixed(value, std::clamp(digits - whole_digits, 0, 12));
  if (contains(text, ".")) {
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
  }
  return text;
}

std::string show_exact(double value) {
  return value == 0 ? "0" : fmt::format("{}", value);
}

std::string show_share(double fraction, int digits) {
  return show_number(fraction * 100, digits) + "%";
}

std::string show_chance(double share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  return share > 0.999 && share < 1 ? ">99.9%" : show_number(std::round(share * 1000) / 10) + "%";
}

std::string show_short(double value) {
  const double size = std::abs(value);
  if (size >= 999.5e9) return show_number(value / 1e12, 3) + "T";
  if (size >= 999.5e6) return show_number(value / 1e9, 3) + "B";
  if (size >= 999.5e3) return show_number(value / 1e6, 3) + "M";
  if (size >= 1e4) return show_number(value / 1e3, 3) + "k";
  return show_fixed(value);
}

std::string show_hours(double hours) {
  const auto show = [](double count, std::string_view unit) {
    const std::string number = show_number(count, 2);
    return fmt::format("{} {}{}", number, unit, number == "1" ? "" : "s");
  };
  if (hours < 1) return show(hours * 60, "minute");
  if (hours < 72) return show(hours, "hour");
  return hours < 2 * hours_per_year ? show(hours / 24, "day") : show(hours / hours_per_year, "year");
}

std::string show_wait(double hours) {
  const double seconds = std::round(hours * seconds_per_hour);
  if (seconds == 0) return "none";
  return seconds < 60 ? show_count(seconds, "second") : show_hours(hours);
}

std::string show_count(double count, std::string_view noun) {
  const std::string number = show_number(count, 3);
  return fmt::format("{} {}{}", number, noun, number == "1" ? "" : "s");
}

std::string Currency::sign() const {
  if (code_ == "USD") return "$";
  if (code_ == "EUR") return "€";
  return code_ == "GBP" ? "£" : code_ + " ";
}

std::string Currency::with_sign(const std::string& number) const {
  return number.starts_with('-') ? "-" + sign() + number.substr(1) : sign() + number;
}

std::string Currency::amount(double value) const {
  return with_sign(show_fixed(value, std::abs(value) < 100 && is_money(value) ? 2 : 0));
}

std::string Currency::rounded(double value) const {
  return std::abs(value) < 1e5 ? amount(value) : with_sign(show_short(value));
}

std::string Currency::price(double value, int digits) const {
  if (std::abs(value) >= 1000) return amount(value);
  const std::string cents = show_fixed(value, 2);
  const std::string finer = show_number(value, digits);
  return with_sign(finer.size() > cents.size() ? finer : cents);
}

}  // namespace gputco
