#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "text/csv.hpp"

// The account of a table's columns: each is used, known to be harmless, or named in a warning.
namespace gputco {

struct ColumnUse {
  enum class Kind : std::uint8_t { used, harmless, unknown };

  std::string title;
  Kind kind = Kind::unknown;
  std::string meaning;  ///< Of a column that is used.
};

/// Whether a column that is not used, by its folded name, can change no result.
using HarmlessTest = std::function<bool(std::string_view)>;

/// Gives a reader its columns, each at most once, and remembers what they were taken for.
class ColumnFinder {
 public:
  /// The header must outlive it.
  explicit ColumnFinder(const Header& header) : header_(&header), meanings_(header.names().size()) {}

  [[nodiscard]] const Header& header() const { return *header_; }
  /// The first of these names that is a column and is not yet taken.
  ColumnIndex take(std::string_view meaning, std::initializer_list<std::string_view> names);
  /// The first column that is not yet taken, and whose folded name passes the test.
  ColumnIndex take_where(std::string_view meaning, const std::function<bool(std::string_view)>& test);
  /// Also for a column that turns out to mean something else; with an empty meaning, it is given back.
  void take_as(std::string meaning, ColumnIndex column);
  [[nodiscard]] std::vector<std::size_t> not_taken() const;

  /// Throws InputError, at `where`, if a column that is used has a twin of the same name.
  [[nodiscard]] std::vector<ColumnUse> account(const Position& where, const HarmlessTest& is_harmless) const;

 private:
  const Header* header_;
  std::vector<std::string> meanings_;
};

/// Whether the name holds any of these words.
[[nodiscard]] bool mentions(std::string_view name, std::initializer_list<std::string_view> words);

/// A `HarmlessTest` for a table that a person keeps.
[[nodiscard]] bool is_column_of_notes(std::string_view name);

/// The warning `unknown_column`, if any column is of that kind. `advice` is a sentence.
void warn_of_unknown_columns(const std::vector<ColumnUse>& columns, const std::string& file,
                             std::string_view advice, Warnings& warnings);

/// Whether a cell of the current row reads "Total", "Subtotal", or "Team A Total" as spreadsheets write it.
[[nodiscard]] bool has_label_of_total(const CsvReader& row);
/// More widely, whether the current row is labelled as the total, or the mean, of others.
[[nodiscard]] bool is_row_of_totals(const CsvReader& row);
/// Throws BadValue where the current row holds no figure at all, as a row of units under the header does.
void refuse_row_of_units(const CsvReader& row);
/// Throws BadValue where the cell just past the last column is filled, as an unquoted "1,000" makes it.
void refuse_cell_after_header(const CsvReader& row);

}  // namespace gputco
