#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "text/columns.hpp"
#include "usage/rows.hpp"
#include "usage/sink.hpp"

// The times of jobs, in the many ways in which tables state them.
namespace gputco {

/// Whether this is Unix time zero written as a date, which databases hold for "never".
[[nodiscard]] inline bool is_time_zero(std::string_view cell) {
  return cell.size() > 4 && cell[4] == '-' && cell[0] == '1' &&
         (cell.starts_with("1970-01-01") || cell.starts_with("1969-12-31"));
}

/// A column of times or of durations.
struct TimeColumn {
  ColumnIndex index;
  std::optional<double> unit_seconds;  ///< Of a bare number in it, where its name says.
};

struct JobTimeColumns {
  explicit JobTimeColumns(ColumnFinder& columns);

  [[nodiscard]] bool place_a_job() const;
  [[nodiscard]] bool has_both_ends() const { return start.index && end.index; }

  TimeColumn start;
  TimeColumn end;
  TimeColumn submit;
  TimeColumn duration;
  bool is_guessed = false;  ///< A column named only as a time stands for `start` or `end`.
};

struct JobTimes {
  std::optional<Instant> submit;
  std::optional<Instant> start;
  std::optional<Instant> end;
};

/// Reads the times of one table's rows.
class JobTimeReader {
 public:
  /// Judges from the first rows whether numbers count from the start of a trace, and warns of what it
  /// assumes. Throws InputError where they might as well mean something else.
  JobTimeReader(const JobTimeColumns& columns, CsvReader& table, UsageSink& sink);

  /// Throws BadValue.
  [[nodiscard]] JobTimes read(const CsvReader& row);
  /// Of the rows that have been read.
  void warn(const CsvReader& table, UsageSink& sink) const;

 private:
  void judge_times(const CsvReader& table, UsageSink& sink);
  void judge_durations(const CsvReader& table, UsageSink& sink) const;
  [[nodiscard]] std::optional<Instant> instant(const CsvReader& row, const TimeColumn& column) const;
  [[nodiscard]] std::optional<double> seconds(const CsvReader& row) const;
  [[nodiscard]] std::optional<double> seconds_if_stated(const CsvReader& row) const;
  [[nodiscard]] bool first_rows_bear_out_duration(const CsvReader& table) const;
  /// Beside a start and an end, a duration checks them, and stands in for an end that is empty.
  void hold_against_duration(const CsvReader& row, JobTimes& times);

  JobTimeColumns columns_;
  const Clock* clock_;
  DayOrder order_;
  bool is_relative_ = false;
  bool is_duration_borne_out_ = false;
  RowTally unlike_durations_;
};

}  // namespace gputco
