#include "usage/job_times.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/strings.hpp"
#include "usage/durations.hpp"
#include "usage/rows.hpp"

namespace gputco {
namespace {

/// Larger numbers are Unix times. This one is in 1973.
constexpr double longest_trace_seconds = 1e8;
/// Where no number is larger, hours or minutes are likelier than seconds.
constexpr double fewest_likely_seconds = 100;

/// The first column that has one of these folded names, with a unit after it or without.
TimeColumn take_timed(ColumnFinder& columns, std::string_view meaning,
                      std::initializer_list<std::string_view> names) {
  TimeColumn found;
  for (const std::string_view base : names) {
    found.index = columns.take_where(meaning, [&](std::string_view name) {
      if (!name.starts_with(base)) return false;
      name.remove_prefix(base.size());
      if (name.starts_with("in")) name.remove_prefix(2);
      // "Hour" and "day" are parts of a date, and a unit alone names a duration only when it is spelt out.
      const bool may_be_unit = base.empty()
                                   ? name.size() > 4 && name.ends_with('s')
                                   : name != "hour" && name != "day" && name != "week" && name != "minute";
      if (may_be_unit) found.unit_seconds = name == "raw" ? 1 : seconds_in_unit(name);
      return found.unit_seconds || (!base.empty() && (name.empty() || name == "utc"));
    });
    if (found.index) break;
  }
  return found;
}

/// Nothing for a cell that is no bare number, such as a date or "90m", which here is not 90 million.
std::optional<double> number_in(std::string_view cell, DecimalMark mark) {
  if (cell.empty() || !is_digit(cell.front()) || !is_digit(cell.back())) return std::nullopt;
  if (const std::optional<double> plain = mark == DecimalMark::point ? plain_number(cell) : std::nullopt)
    return plain;
  const auto is_of_a_date_or_unit = [](char c) {
    return c == ':' || c == '/' || (is_letter(c) && c != 'e' && c != 'E');
  };
  if (std::ranges::any_of(cell, is_of_a_date_or_unit) || std::ranges::count(cell, '-') > 1)
    return std::nullopt;
  try {
    return parse_number(cell, mark);
  } catch (const BadValue&) {
    if (std::ranges::count(cell, '.') > 1) return std::nullopt;
    throw;
  }
}

/// The same, where a fault can wait until the row is read.
std::optional<double> number_if_sure(std::string_view cell, DecimalMark mark) {
  try {
    return number_in(cell, mark);
  } catch (const BadValue&) {
    return plain_number(replaced(cell, ",", "."));
  }
}

/// What databases and languages hold where there is no time.
bool is_placeholder(std::string_view cell) {
  if (cell.starts_with('1') || cell.starts_with('2')) return false;  // Nearly every real time begins so.
  return cell == "-1" || cell == "-1.0" || cell.starts_with("0000-") || cell.starts_with("0001-") ||
         cell.starts_with("9999-");
}

/// Of the cells that are not empty or zero, in some columns of the first rows.
struct NumbersAhead {
  double least = std::numeric_limits<double>::infinity();
  double most = 0;
  bool has_text = false;

  [[nodiscard]] bool lie_within(double low, double high) const { return least >= low && most <= high; }
};

NumbersAhead numbers_ahead(const CsvReader& table, std::initializer_list<ColumnIndex> columns) {
  NumbersAhead numbers;
  table.for_each_row_ahead([&](const CsvReader& row) {
    for (const ColumnIndex column : columns) {
      if (row[column].empty() || !is_digit(row[column].front()) || is_placeholder(row[column])) continue;
      const std::optional<double> number = number_if_sure(row[column], row.decimal_mark());
      numbers.has_text = numbers.has_text || !number;
      if (number > 0)
        numbers = {std::min(numbers.least, *number), std::max(numbers.most, *number), numbers.has_text};
    }
    return !numbers.has_text;
  });
  return numbers;
}

const std::string& title_of(const CsvReader& table, const TimeColumn& column) {
  return table.header().titles().at(column.index.value());
}

}  // namespace

JobTimeColumns::JobTimeColumns(ColumnFinder& columns)
    : start(take_timed(columns, "its start",
                       {"start", "starttime", "started", "startedat", "startdate", "begin", "begintime",
                        "timestart", "scheduledtime", "windowstart"})),
      end(take_timed(columns, "its end",
                     {"end", "endtime", "ended", "endedat", "enddate", "finish", "finishtime", "finishedat",
                      "stop", "stoptime", "timeend", "completiontime", "deletiontime", "windowend"})),
      submit(take_timed(columns, "when it was submitted",
                        {"submit", "submittime", "submitted", "submittedat", "submissiontime", "timesubmit",
                         "arrivaltime", "creationtime", "createdat", "created"})),
      duration(take_timed(
          columns, "its duration",
          {"duration", "elapsed", "elapsedtime", "runtime", "jobduration", "walltimeused", "walltime", ""})) {
  if (has_both_ends()) {
    columns.take_as("a check of the start and the end", duration.index);
  } else if (duration.index && !start.index && !end.index && !submit.index) {
    // CodeCarbon writes a run's row when the run ends.
    const bool is_codecarbon = columns.header().has("emissions");
    TimeColumn& placed = is_codecarbon ? end : start;
    placed.index = take_sample_time(columns);
    columns.take_as(is_codecarbon ? "its end" : "its start", placed.index);
    is_guessed = !is_codecarbon;
    if (is_codecarbon && !duration.unit_seconds) duration.unit_seconds = 1;
  }
}

bool JobTimeColumns::place_a_job() const {
  return duration.index ? start.index || end.index || submit.index
                        : end.index && (start.index || submit.index);
}

JobTimeReader::JobTimeReader(const JobTimeColumns& columns, CsvReader& table, UsageSink& sink)
    : columns_(columns), clock_(&sink.clock()), order_(table.day_order()) {
  const std::string file = table.position().file;
  judge_times(table, sink);
  judge_durations(table, sink);
  is_duration_borne_out_ =
      columns.has_both_ends() && columns.duration.index && first_rows_bear_out_duration(table);
  if (columns.is_guessed) {
    sink.warn("assumed_columns",
              fmt::format(
                  "In {0}, {1} is taken for the start of each run. If it is the end, add --columns end={2}.",
                  file, in_quotes(title_of(table, columns.start)), title_of(table, columns.start)));
  }
  if (!columns.start.index && !(columns.end.index && columns.duration.index))
    sink.warn("start_is_submit",
              "A log has no starts, so each of its jobs is taken to start when it was submitted.");
}

void JobTimeReader::judge_times(const CsvReader& table, UsageSink& sink) {
  const NumbersAhead numbers =
      numbers_ahead(table, {columns_.start.index, columns_.end.index, columns_.submit.index});
  is_relative_ = !numbers.has_text && numbers.most < longest_trace_seconds;
  if (!is_relative_) return;
  std::vector<std::string> renamings;
  for (const auto& [name, column] : {std::pair("start", columns_.start), std::pair("end", columns_.end),
                                     std::pair("submit", columns_.submit)}) {
    if (column.index && !column.unit_seconds)
      renamings.push_back(fmt::format("{}_seconds={}", name, title_of(table, column)));
  }
  const bool may_be_dates = numbers.lie_within(36'526, 55'153) || numbers.lie_within(20'000'101, 20'501'231);
  if (!renamings.empty() && numbers.most > 0 && (may_be_dates || numbers.most < fewest_likely_seconds)) {
    throw InputError(
        table.position(),
        fmt::format("the times might be seconds from the start of a trace, or {}",
                    may_be_dates ? "dates, as numbers" : "hours or days"),
        fmt::format("{}name the unit, as in --columns {}",
                    may_be_dates ? "format the columns as dates, or " : "", join(renamings, ",")));
  }
  sink.warn("relative_times",
            fmt::format("Times are read as {} from the start of the trace, which is put at 1970-01-01.",
                        renamings.empty() ? "counting" : "seconds"));
}

void JobTimeReader::judge_durations(const CsvReader& table, UsageSink& sink) const {
  if (!columns_.duration.index || columns_.duration.unit_seconds || columns_.has_both_ends()) return;
  const NumbersAhead numbers = numbers_ahead(table, {columns_.duration.index});
  if (numbers.most == 0) return;
  const std::string& title = title_of(table, columns_.duration);
  const std::string advice =
      fmt::format("--columns duration_hours={} names its unit; so do _minutes and _seconds", title);
  if (numbers.most < fewest_likely_seconds && !numbers.has_text)
    throw InputError(table.position(), in_quotes(title) + " might be in seconds, minutes or hours", advice);
  sink.warn("assumed_unit", fmt::format("The column {} is read in seconds. {}.", in_quotes(title), advice));
}

std::optional<Instant> JobTimeReader::instant(const CsvReader& row, const TimeColumn& column) const {
  const std::string_view cell = row[column.index];
  if (states_nothing(cell) || is_placeholder(cell)) return std::nullopt;
  if (is_relative_) {
    const double seconds = number_in(cell, row.decimal_mark()).value_or(-1) * column.unit_seconds.value_or(1);
    if (seconds >= 0 && seconds < latest_instant / 2) return seconds;
    throw BadValue(in_quotes(cell) + " does not count from the start of the trace, as the first rows do",
                   "write all times in one way");
  }
  if (cell.starts_with('0') ? plain_number(cell) == 0 : is_time_zero(cell)) return std::nullopt;
  const Instant at = clock_->parse(cell, order_);
  return at >= seconds_per_day ? std::optional(at) : std::nullopt;
}

std::optional<double> JobTimeReader::seconds(const CsvReader& row) const {
  const std::string_view cell = row[columns_.duration.index];
  if (states_nothing(cell)) return std::nullopt;
  if (const std::optional<double> number = number_in(cell, row.decimal_mark()))
    return *number * columns_.duration.unit_seconds.value_or(1);
  return parse_duration(cell);
}

std::optional<double> JobTimeReader::seconds_if_stated(const CsvReader& row) const {
  try {
    return seconds(row);
  } catch (const BadValue&) {
    return std::nullopt;
  }
}

bool JobTimeReader::first_rows_bear_out_duration(const CsvReader& table) const {
  constexpr double shortest_proof_seconds = 600;
  std::optional<bool> agrees;
  table.for_each_row_ahead([&](const CsvReader& row) {
    try {
      const std::optional<Instant> start = instant(row, columns_.start);
      const std::optional<Instant> end = instant(row, columns_.end);
      const std::optional<double> stated = seconds(row);
      if (start && end && stated && *end - *start > shortest_proof_seconds)
        agrees = std::abs((*stated / (*end - *start)) - 1) < 0.1;
    } catch (const BadValue&) {
      return true;
    }
    return !agrees;
  });
  return agrees.value_or(columns_.duration.unit_seconds.has_value());
}

void JobTimeReader::hold_against_duration(const CsvReader& row, JobTimes& times) {
  const std::optional<double> stated = seconds_if_stated(row);
  if (!stated || !times.start) return;
  if (!times.end) {
    if (is_duration_borne_out_) times.end = *times.start + *stated;
    return;
  }
  const double length = *times.end - *times.start;
  const auto fits = [&](double unit) {
    const double rounding = columns_.duration.unit_seconds.value_or(unit);
    return std::abs((*stated * unit) - length) <= std::max({60.0, rounding, 0.02 * length});
  };
  const bool may_have_other_unit =
      !columns_.duration.unit_seconds && (fits(60) || fits(seconds_per_hour) || fits(0.001));
  if (!fits(1) && !may_have_other_unit) unlike_durations_.add(row.line());
}

void JobTimeReader::warn(const CsvReader& table, UsageSink& sink) const {
  if (unlike_durations_.rows() == 0) return;
  unlike_durations_.warn(
      "elapsed_differs", table.position().file,
      fmt::format("whose {} is not the time from start to end, which is what counts; --columns ignore={} "
                  "counts the duration",
                  in_quotes(title_of(table, columns_.duration)), title_of(table, columns_.end)),
      sink);
}

JobTimes JobTimeReader::read(const CsvReader& row) {
  JobTimes times;
  for (const auto& [column, time] :
       {std::pair(&columns_.submit, &times.submit), std::pair(&columns_.start, &times.start),
        std::pair(&columns_.end, &times.end)}) {
    // Most cells are dates of this century, which need none of the tests for other forms.
    if (const std::string_view cell = row[column->index]; !is_relative_ && cell.starts_with('2')) {
      *time = clock_->parse(cell, order_);
    } else {
      *time = instant(row, *column);
    }
  }
  if (columns_.has_both_ends()) {
    if (columns_.duration.index) hold_against_duration(row, times);
    return times;
  }
  const std::optional<double> duration = seconds(row);
  if (!columns_.start.index) times.start = times.end && duration ? *times.end - *duration : times.submit;
  if (!times.end && times.start && duration) times.end = *times.start + *duration;
  if (times.start < 0 && times.start)
    throw BadValue("this job starts before the log does", "check its duration");
  return times;
}

}  // namespace gputco
