#include "text/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/figures.hpp"
#include "base/lists.hpp"
#include "base/strings.hpp"

namespace gputco {

ColumnIndex ColumnFinder::take(std::string_view meaning, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const ColumnIndex column = header_->find({name});
    if (!column || !meanings_[*column].empty()) continue;
    meanings_[*column] = meaning;
    return column;
  }
  return std::nullopt;
}

ColumnIndex ColumnFinder::take_where(std::string_view meaning,
                                     const std::function<bool(std::string_view)>& test) {
  for (std::size_t column = 0; column < meanings_.size(); ++column) {
    if (!meanings_[column].empty() || !test(header_->folded_names()[column])) continue;
    meanings_[column] = meaning;
    return column;
  }
  return std::nullopt;
}

void ColumnFinder::take_as(std::string meaning, ColumnIndex column) {
  if (column) meanings_.at(*column) = std::move(meaning);
}

std::vector<std::size_t> ColumnFinder::not_taken() const {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < meanings_.size(); ++column) {
    if (meanings_[column].empty()) columns.push_back(column);
  }
  return columns;
}

std::vector<ColumnUse> ColumnFinder::account(const Position& where, const HarmlessTest& is_harmless) const {
  using Kind = ColumnUse::Kind;
  const std::vector<std::string>& names = header_->folded_names();
  std::vector<ColumnUse> uses;
  for (std::size_t column = 0; column < names.size(); ++column) {
    const std::string& title = header_->titles()[column];
    if (!meanings_[column].empty()) {
      uses.push_back({title, Kind::used, meanings_[column]});
      continue;
    }
    const ColumnIndex first = header_->find({header_->names()[column]});
    if (!names[column].empty() && first && !meanings_[*first].empty()) {
      throw InputError(where, fmt::format("two columns are named {}", in_quotes(title)),
                       "remove or rename the one that should not count");
    }
    const bool harmless = names[column].empty() || names[column] == "ignore" || is_harmless(names[column]);
    if (!title.empty()) uses.push_back({title, harmless ? Kind::harmless : Kind::unknown});
  }
  return uses;
}

bool mentions(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return contains(name, word); });
}

void warn_of_unknown_columns(const std::vector<ColumnUse>& columns, const std::string& file,
                             std::string_view advice, Warnings& warnings) {
  constexpr std::size_t most_named = 30;
  std::vector<std::string> titles;
  for (const ColumnUse& column : columns) {
    if (column.kind == ColumnUse::Kind::unknown) titles.push_back(in_quotes(column.title));
  }
  const std::size_t count = titles.size();
  if (count == 0) return;
  titles.resize(std::min(count, most_named));
  if (count > most_named) titles.push_back(fmt::format("{} more", count - most_named));
  warn(warnings, "unknown_column",
       fmt::format("{}: the {} {} {} not used. {}", file, count == 1 ? "column" : "columns", listed(titles),
                   count == 1 ? "is" : "are", advice));
}

bool has_label_of_total(const CsvReader& row) {
  constexpr std::string_view word = "total";
  for (std::size_t column = 0; column < row.size(); ++column) {
    const std::string_view cell = row[column];
    if (cell.size() < word.size() || (cell.back() != 'l' && cell.back() != 'L')) continue;
    const std::string label = lower_case(cell);
    if (label == word || label == "subtotal" || label.ends_with(" total")) return true;
  }
  return false;
}

bool is_row_of_totals(const CsvReader& row) {
  constexpr auto labels = std::to_array<std::string_view>(
      {"total", "totals", "grandtotal", "sum", "summe", "gesamt", "average", "mean", "median"});
  constexpr std::size_t longest_label = 12;
  for (std::size_t column = 0; column < row.size(); ++column) {
    const std::string_view cell = row[column];
    if (!cell.empty() && cell.size() <= longest_label && is_letter(cell.front()) &&
        includes(labels, folded(cell)))
      return true;
  }
  return has_label_of_total(row);
}

bool is_column_of_notes(std::string_view name) {
  return mentions(name, {"note", "comment", "remark"});
}

void refuse_cell_after_header(const CsvReader& row) {
  if (!row[row.header().names().size()].empty())
    throw BadValue("this row has more cells than the header", "put a number with a comma in quotes");
}

void refuse_row_of_units(const CsvReader& row) {
  std::vector<std::string> units;
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (std::ranges::any_of(row[column], is_digit)) return;
    if (!row[column].empty() && units.size() < 3) units.push_back(in_quotes(row[column]));
  }
  throw BadValue("this row holds units or notes, and no figures: " + listed(units),
                 "check that the units are those of the columns' names, and remove the row");
}

}  // namespace gputco
