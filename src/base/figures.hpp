#pragma once

#include <concepts>
#include <string>
#include <string_view>

// Numbers as people read them. Nothing else rounds.
namespace gputco {

/// With thousands separators and exactly this many decimals.
[[nodiscard]] std::string show_fixed(double value, int decimals = 0);
/// To `digits` significant digits, without trailing zeros; whole digits are never dropped.
[[nodiscard]] std::string show_number(double value, int digits = 6);
/// The shortest text that reads back as the same value.
[[nodiscard]] std::string show_exact(double value);
[[nodiscard]] std::string show_share(double fraction, int digits = 3);
/// A share of draws. It never rounds what happened in some of them to none or to all.
[[nodiscard]] std::string show_chance(double share);
/// "950", "12.3k", "4.21M".
[[nodiscard]] std::string show_short(double value);
/// "40 minutes", "7.5 hours", "12 days".
[[nodiscard]] std::string show_hours(double hours);
/// The same for a wait, which may be "none" or "20 seconds".
[[nodiscard]] std::string show_wait(double hours);
/// "1 node", "16 nodes".
[[nodiscard]] std::string show_count(double count, std::string_view noun);
[[nodiscard]] std::string show_count(std::integral auto count, std::string_view noun) {
  return show_count(static_cast<double>(count), noun);
}

class Currency {
 public:
  Currency() = default;
  explicit Currency(std::string code) : code_(std::move(code)) {}

  [[nodiscard]] const std::string& code() const { return code_; }
  [[nodiscard]] bool is_dollar() const { return code_ == "USD"; }
  /// "$", or for a currency without a symbol its code and a space.
  [[nodiscard]] std::string sign() const;
  /// "$4,210,000"; with cents only where the amount is small.
  [[nodiscard]] std::string amount(double value) const;
  /// "$4.21M", for sentences.
  [[nodiscard]] std::string rounded(double value) const;
  /// "$2.50", "$0.023".
  [[nodiscard]] std::string price(double value, int digits = 3) const;

  friend bool operator==(const Currency&, const Currency&) = default;

 private:
  [[nodiscard]] std::string with_sign(const std::string& number) const;

  std::string code_ = "USD";
};

}  // namespace gputco
