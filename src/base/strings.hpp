#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gputco {

[[nodiscard]] constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
[[nodiscard]] constexpr bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
[[nodiscard]] constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

[[nodiscard]] std::string_view trimmed(std::string_view text);
/// ASCII only, so that no result depends on the locale.
[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::string upper_case(std::string_view text);
/// With its first letter in upper case.
[[nodiscard]] std::string capitalised(std::string_view text);
/// Lower case without spaces or punctuation: the form in which names are compared.
[[nodiscard]] std::string folded(std::string_view text);
/// The trimmed parts that are not empty.
[[nodiscard]] std::vector<std::string> split(std::string_view text, char separator);
[[nodiscard]] std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// "a, b and c".
[[nodiscard]] std::string listed(std::vector<std::string> parts, std::string_view last_word = "and");
/// "a, b and 3 more".
[[nodiscard]] std::string listed_briefly(std::vector<std::string> parts, std::size_t most_named);
[[nodiscard]] std::string replaced(std::string_view text, std::string_view from, std::string_view to);
/// The start of a user's text in quotes, short enough for a message.
[[nodiscard]] std::string in_quotes(std::string_view text);

}  // namespace gputco
