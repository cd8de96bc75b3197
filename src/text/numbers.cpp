#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <memory>

#include "base/figures.hpp"
#include "base/strings.hpp"
#include "base/units.hpp"
#include "text/scalars.hpp"

namespace gputco {
namespace {

constexpr double largest_number = 1e18;

struct CurrencySign {
  std::string_view sign;
  std::string_view currencies;
};

constexpr std::array<CurrencySign, 6> currency_signs{{{"US$", "USD"},
                                                      {"$", "USD CAD AUD NZD SGD HKD MXN TWD"},
                                                      {"€", "EUR"},
                                                      {"£", "GBP"},
                                                      {"¥", "JPY CNY"},
                                                      {"₹", "INR"}}};

[[noreturn]] void refuse_number(std::string_view text) {
  throw BadValue(in_quotes(text) + " is not a number", "write it like 250000, 250,000, 250k or 0.12");
}

/// Spaces, apostrophes and underscores between digits become `separator`.
std::string with_one_separator(std::string_view text, char separator) {
  std::string result = replaced(replaced(replaced(text, "\u00A0", " "), "\u202F", " "), "\u2212", "-");
  result = std::string(trimmed(result));
  for (std::size_t i = 1; i + 1 < result.size(); ++i) {
    if (contains(" '_", {&result[i], 1}) && is_digit(result[i - 1]) && is_digit(result[i + 1])) {
      result[i] = separator;
    }
  }
  return result;
}

/// "3,20,00,000": in India, the digits before the last three are grouped in pairs.
bool groups_lakhs(std::string_view whole) {
  if (whole.size() < std::string_view("1,00,000").size() || whole.front() == '0') return false;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    const bool separator_due = i >= 3 && (i - 3) % 3 == 0;
    const char character = whole[whole.size() - 1 - i];
    if (separator_due ? character != ',' : !is_digit(character)) return false;
  }
  return is_digit(whole.front());
}

/// True for "1,234,567" and false for "1,5" or "0,125".
bool groups_thousands(std::string_view whole, char separator) {
  if (whole.starts_with('-') || whole.starts_with('+')) whole.remove_prefix(1);
  if (separator == ',' && groups_lakhs(whole)) return true;
  const std::size_t first = whole.find(separator);
  if (first == 0 || first > 3 || whole.front() == '0' || (whole.size() - first) % 4 != 0) return false;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    const bool separator_due = i >= first && (i - first) % 4 == 0;
    if (separator_due ? whole[i] != separator : !is_digit(whole[i])) return false;
  }
  return true;
}

double take_multiplier(std::string_view& text) {
  constexpr std::array<std::pair<std::string_view, double>, 4> suffixes{
      {{"kK", 1e3}, {"mM", 1e6}, {"bB", 1e9}, {"tT", 1e12}}};
  for (const auto& [letters, factor] : suffixes) {
    if (!text.empty() && letters.find(text.back()) != std::string_view::npos) {
      text = trimmed(text.substr(0, text.size() - 1));
      return factor;
    }
  }
  return 1;
}

DecimalMark settle_mark(std::string_view text, DecimalMark mark) {
  if (mark != DecimalMark::unsettled) return mark;
  if (text.find_first_of(".,") == std::string_view::npos) return DecimalMark::point;
  mark = decimal_mark_shown_by(text);
  if (mark != DecimalMark::unsettled) return mark;
  if (!groups_thousands(text, ',') && !groups_thousands(text, '.')) refuse_number(text);
  throw BadValue(
      in_quotes(text) + " may be in thousands or have three decimals, and nothing in the file says which",
      "write it without a thousands separator, or with another number of decimals");
}

bool take_affix(std::string_view& text, std::string_view affix) {
  if (text.starts_with(affix)) {
    text = trimmed(text.substr(affix.size()));
  } else if (text.ends_with(affix)) {
    text = trimmed(text.substr(0, text.size() - affix.size()));
  } else {
    return false;
  }
  return true;
}

/// Removes a currency's sign or code, and gives the currencies that it may stand for.
std::string_view take_currency(std::string_view& text) {
  if (!text.empty() && is_digit(text.front()) && is_digit(text.back())) return {};
  for (const CurrencySign& known : currency_signs) {
    if (take_affix(text, known.sign)) return known.currencies;
  }
  if (text.size() <= 3 || std::ranges::none_of(text, is_digit)) return {};
  for (const std::string_view code : {text.substr(0, 3), text.substr(text.size() - 3)}) {
    if (std::ranges::all_of(code, [](char c) { return c >= 'A' && c <= 'Z'; }) && take_affix(text, code)) {
      return code;
    }
  }
  return {};
}

std::pair<std::optional<double>, std::string> count_and_unit(std::string_view text) {
  const std::string lower = lower_case(trimmed(text));
  const std::size_t end = std::min(lower.find_first_not_of("0123456789.+- "), lower.size());
  const std::optional<double> count = plain_number(trimmed(std::string_view(lower).substr(0, end)));
  if (count && std::abs(*count) > largest_number) return {};
  return {count, lower.substr(end)};
}

}  // namespace

std::optional<double> plain_number(std::string_view text) {
  const char* const end = text.data() + text.size();
  // Most cells of a log are counts, which are quicker to read as whole numbers.
  std::uint32_t count = 0;
  if (std::from_chars(std::to_address(text.begin()), end, count) == std::from_chars_result{end, {}})
    return count;
  double value = 0;
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
  if (error != std::errc{} || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

DecimalMark decimal_mark_shown_by(std::string_view text) {
  const std::size_t first = text.find_first_of("0123456789");
  if (first == std::string_view::npos || std::ranges::any_of(text, is_letter)) return DecimalMark::unsettled;
  if (first > 0 && (text[first - 1] == '.' || text[first - 1] == ',')) {
    return text[first - 1] == '.' ? DecimalMark::point : DecimalMark::comma;
  }
  text = text.substr(first, text.find_last_of("0123456789") - first + 1);
  const std::size_t last = text.find_last_of(".,");
  if (last == std::string_view::npos || text.find_first_of("-/:") != std::string_view::npos) {
    return DecimalMark::unsettled;
  }
  const char sign = text[last];
  const bool several = text.find(sign) != last;
  if (groups_thousands(text, sign) != several) return DecimalMark::unsettled;
  return (sign == '.') != several ? DecimalMark::point : DecimalMark::comma;
}

double parse_number(std::string_view text, DecimalMark mark) {
  std::optional<double> value = mark == DecimalMark::point ? plain_number(text) : std::nullopt;
  if (!value) {
    std::string_view body = trimmed(text);
    const double multiplier = take_multiplier(body);
    const bool comma = settle_mark(body, mark) == DecimalMark::comma;
    const char separator = comma ? '.' : ',';
    std::string digits = with_one_separator(body, separator);
    if (digits.starts_with('+')) digits.erase(0, 1);
    const std::size_t point = std::min(digits.find(comma ? ',' : '.'), digits.size());
    const std::string whole = digits.substr(0, point);
    if (whole.find(separator) != std::string::npos && !groups_thousands(whole, separator)) {
      if (comma || !plain_number(replaced(body, ",", "."))) refuse_number(text);
      throw BadValue(in_quotes(text) + " has a decimal comma", "write " + replaced(trimmed(text), ",", "."));
    }
    const std::string fraction = point < digits.size() ? "." + digits.substr(point + 1) : "";
    value = plain_number(replaced(whole, {&separator, 1}, "") + fraction);
    if (!value) refuse_number(text);
    // The product is rounded through decimal text, so that 1.1M is exactly 1,100,000.
    if (multiplier != 1) value = plain_number(fmt::format("{:.15g}", *value * multiplier));
  }
  if (!value || std::abs(*value) > largest_number) {
    throw BadValue(in_quotes(text) + " is too large", "check the number");
  }
  return *value;
}

double parse_amount(std::string_view text, std::string_view currency, DecimalMark mark) {
  std::string_view body = trimmed(text);
  const bool negative = body.starts_with('-');
  if (negative) body.remove_prefix(1);
  const std::string_view currencies = take_currency(body);
  if (!currencies.empty() && !contains(currencies, currency)) {
    throw BadValue(
        fmt::format("{} is not in {}", in_quotes(text), currency),
        fmt::format("convert it to {}; in a scenario, `currency` names the one for all amounts", currency));
  }
  if (negative && body.starts_with('-')) refuse_number(text);
  const double value = parse_number(body, mark);
  return negative ? -value : value;
}

double parse_share(std::string_view text, DecimalMark mark) {
  text = trimmed(text);
  if (text.ends_with('%')) {
    const double percent = parse_number(text.substr(0, text.size() - 1), mark);
    return plain_number(fmt::format("{:.15g}", percent / 100)).value_or(0);
  }
  const double value = parse_number(text, mark);
  if (std::abs(value) > 1000)
    throw BadValue(in_quotes(text) + " is not a share",
                   "write one like 10%; an amount of money goes under `costs`");
  if (std::abs(value) > 1) {
    throw BadValue(in_quotes(text) + " is not a share",
                   fmt::format("write {}% or {}", show_number(value), show_number(value / 100)));
  }
  return value;
}

double parse_months(std::string_view text) {
  if (text.size() <= 3 && !text.empty() && std::ranges::all_of(text, is_digit)) return parse_number(text);
  const auto [count, unit] = count_and_unit(text);
  if (count && std::string_view("months").starts_with(unit)) return *count;
  if (count && (std::string_view("years").starts_with(unit) || unit == "yr" || unit == "yrs"))
    return *count * 12;
  throw BadValue(in_quotes(text) + " is not a length of time", "write months, like 36, or years, like 3y");
}

double parse_hours(std::string_view text) {
  constexpr auto units = std::to_array<std::pair<std::string_view, double>>({{"hours", 1},
                                                                             {"hrs", 1},
                                                                             {"days", 24},
                                                                             {"weeks", hours_per_week},
                                                                             {"minutes", 1.0 / 60},
                                                                             {"mins", 1.0 / 60},
                                                                             {"months", hours_per_month},
                                                                             {"years", hours_per_year}});
  const auto [count, unit] = count_and_unit(text);
  for (const auto& [name, hours] : units) {
    if (count > 0 && !unit.empty() && unit != "m" && name.starts_with(unit)) return *count * hours;
  }
  throw BadValue(in_quotes(text) + " is not a length of time",
                 "write a number with its unit, like 36h, 3d or 2w");
}

double parse_wait(std::string_view text) {
  const auto [count, unit] = count_and_unit(text);
  if (count == 0) return 0;
  // No wait is months long, so "30m" is in minutes here.
  return count > 0 && unit == "m" ? *count / 60 : parse_hours(text);
}

bool parse_truth(std::string_view text) {
  const std::string word = lower_case(trimmed(text));
  if (word == "true" || word == "yes" || word == "y" || word == "1") return true;
  if (word == "false" || word == "no" || word == "n" || word == "0") return false;
  throw BadValue(in_quotes(text) + " is neither true nor false", "write true or false");
}

}  // namespace gputco
