#include "base/strings.hpp"

#include <algorithm>

namespace gputco {
namespace {

constexpr char to_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = to_lower(c);
  return result;
}

std::string upper_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return result;
}

std::string capitalised(std::string_view text) {
  return text.empty() ? "" : upper_case(text.substr(0, 1)).append(text.substr(1));
}

std::string folded(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00A0";
  std::string result(text);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == no_break_space[0] && text.substr(i).starts_with(no_break_space)) {
      ++i;
    } else if (is_digit(c) || is_letter(c) || static_cast<unsigned char>(c) >= 0x80) {
      result[kept++] = to_lower(c);
    }
  }
  result.resize(kept);
  return result;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    const std::string_view part = trimmed(text.substr(0, end));
    if (!part.empty()) parts.emplace_back(part);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string result;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) result += separator;
    result += parts[i];
  }
  return result;
}

std::string listed(std::vector<std::string> parts, std::string_view last_word) {
  if (parts.size() < 2) return join(parts, "");
  const std::string last = parts.back();
  parts.pop_back();
  return join(parts, ", ") + " " + std::string(last_word) + " " + last;
}

std::string listed_briefly(std::vector<std::string> parts, std::size_t most_named) {
  if (parts.size() <= most_named) return listed(std::move(parts));
  const std::size_t others = parts.size() - most_named;
  parts.resize(most_named);
  parts.push_back(std::to_string(others) + " more");
  return listed(std::move(parts));
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string in_quotes(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length > 0 && length < text.size() && (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80U) {
    --length;
  }
  std::string result = "'";
  return result.append(text.substr(0, length)).append(length < text.size() ? "...'" : "'");
}

}  // namespace gputco
