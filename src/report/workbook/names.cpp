#include "report/workbook/names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.hpp"
#include "text/unicode.hpp"

namespace gputco {
namespace {

/// Leaves room for a number within the 31 that are allowed.
constexpr std::size_t longest_sheet_name = 26;

/// Likewise within the 127 that libxlsxwriter takes.
constexpr std::size_t longest_defined_name = 120;

bool continues_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

std::string unused_name(const std::string& wanted, std::set<std::string>& taken) {
  std::string name = wanted;
  // Beyond ASCII, spreadsheets ignore case too, so all such characters count as alike.
  const auto key = [&] {
    std::string plain = lower_case(name);
    for (char& c : plain) c = static_cast<unsigned char>(c) < 0x80 ? c : '?';
    return plain;
  };
  for (int number = 2; !taken.insert(key()).second; ++number) name = fmt::format("{}_{}", wanted, number);
  return name;
}

}  // namespace

std::string cell_address(GridPlace place, bool fixed_column, bool fixed_row) {
  std::string letters;
  for (std::size_t rest = place.column + 1; rest > 0; rest = (rest - 1) / 26)
    letters.insert(letters.begin(), static_cast<char>('A' + ((rest - 1) % 26)));
  return (fixed_column ? "$" : "") + letters + (fixed_row ? "$" : "") + std::to_string(place.row + 1);
}

std::string cell_reference(std::string_view sheet, GridPlace place) {
  return fmt::format("'{}'!{}", sheet, cell_address(place, true, true));
}

Worksheet::Numbers numbers_for(std::string_view unit) {
  if (unit == "share") return Worksheet::Numbers::share;
  if (unit == "$") return Worksheet::Numbers::amount;
  return unit.starts_with('$') ? Worksheet::Numbers::price : Worksheet::Numbers::quantity;
}

std::string WorkbookNames::define(std::string_view path, std::string_view sheet, GridPlace place) {
  std::string plain;
  for (const char c : path) {
    if (!continues_character(c)) plain += is_letter(c) || is_digit(c) ? c : '_';
  }
  plain.resize(std::min(plain.size(), longest_defined_name));
  return workbook_->names
      .emplace_back(Workbook::Name{unused_name(plain, defined_), cell_reference(sheet, place)})
      .name;
}

std::string WorkbookNames::sheet_name(std::string_view wanted) {
  std::string name = printable(wanted);
  std::erase_if(name, [](char c) { return contains("*?'\"!,()", {&c, 1}); });
  for (char& c : name) c = contains("[]:/\\", {&c, 1}) ? '_' : c;
  std::size_t length = std::min(name.size(), longest_sheet_name);
  while (length < name.size() && continues_character(name[length])) --length;
  // A label is cut between two words, where that leaves most of it.
  if (const std::size_t space = name.rfind(' ', length);
      length < name.size() && space != std::string::npos && 2 * space > length)
    length = space;
  const std::string_view cut = trimmed(std::string_view(name).substr(0, length));
  return unused_name(cut.empty() ? "option" : std::string(cut), sheets_);
}

}  // namespace gputco
