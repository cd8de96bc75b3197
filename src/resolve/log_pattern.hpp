#pragma once

#include <array>
#include <vector>

#include "scenario/scenario.hpp"

// How a log's demand changes from month to month: a straight line, times a factor for each month of the year.
namespace gputco {

struct LoggedMonth {
  WrittenMonth month;
  double hours = 0;  ///< That the log covers.
  double mean_gpus = 0;
  bool is_level = false;  ///< Whether the same GPUs are wanted in all of its hours, as in a forecast.
};

struct LogPattern {
  WrittenMonth middle;
  WrittenMonth first_month;  ///< These two are of the months that it was fitted to.
  WrittenMonth last_month;
  double gpus_at_middle = 0;
  double gpus_a_month = 0;
  std::array<double, 12> seasons{};  ///< From January. Their mean is 1.
  double mean_of_levels = 1;         ///< The GPUs that a `usage_factor` of 1 stands for.

  /// Never below none.
  [[nodiscard]] double mean_gpus_in(WrittenMonth month) const;
  /// The `usage_factor` that the log's own busiest month has.
  [[nodiscard]] double busiest_factor() const;
};

/// Fits what `usage_trend` and `usage_seasons` ask for, by least squares. Throws InputError where the log is
/// too short for that.
[[nodiscard]] LogPattern fit_pattern(const std::vector<LoggedMonth>& months, Scenario& scenario);
/// Where neither is asked for, and the months differ as a forecast's or a strong trend's do.
void warn_if_flattened(const std::vector<LoggedMonth>& months, Warnings& warnings);
/// Gives `workload.usage_factor` a point for each month that has none.
void add_usage_factor(const LogPattern& pattern, const Calendar& calendar, Section& top);

}  // namespace gputco
