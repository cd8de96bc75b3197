#include "resolve/log_pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/units.hpp"

namespace gputco {
namespace {

constexpr std::size_t fewest_months_for_trend = 3;
/// With fewer, a busy end of the year and a rising trend look alike.
constexpr std::size_t months_to_tell_trend_from_seasons = 24;
/// The line and the seasons are fitted in turn, each to what the other leaves.
constexpr int rounds_of_fitting = 200;
/// A trend is strong where its line moves by this share of the mean from the log's first month to its last.
constexpr double strong_trend = 0.5;

std::size_t season_of(WrittenMonth month) {
  return static_cast<std::size_t>(month.count % 12);
}

/// A few days say little of their month.
std::vector<LoggedMonth> half_covered(const std::vector<LoggedMonth>& months) {
  return filtered(months, [](const LoggedMonth& one) { return one.hours >= hours_per_month / 2; });
}

void fit_line(const std::vector<LoggedMonth>& months, bool with_trend, LogPattern& pattern) {
  double weight = 0;
  double time = 0;
  double time_squared = 0;
  double gpus = 0;
  double time_by_gpus = 0;
  for (const LoggedMonth& one : months) {
    const double season = pattern.seasons.at(season_of(one.month));
    const double since = one.month.count - pattern.middle.count;
    weight += season * season;
    time += season * season * since;
    time_squared += season * season * since * since;
    gpus += season * one.mean_gpus;
    time_by_gpus += season * one.mean_gpus * since;
  }
  const double spread = (weight * time_squared) - (time * time);
  pattern.gpus_a_month =
      with_trend && spread > rounding_slack ? ((weight * time_by_gpus) - (time * gpus)) / spread : 0;
  pattern.gpus_at_middle = weight > 0 ? (gpus - (pattern.gpus_a_month * time)) / weight : 0;
}

void fit_seasons(const std::vector<LoggedMonth>& months, LogPattern& pattern) {
  std::array<double, 12> line_by_gpus{};
  std::array<double, 12> line_squared{};
  for (const LoggedMonth& one : months) {
    const double line =
        pattern.gpus_at_middle + (pattern.gpus_a_month * (one.month.count - pattern.middle.count));
    line_by_gpus.at(season_of(one.month)) += std::max(line, 0.0) * one.mean_gpus;
    line_squared.at(season_of(one.month)) += line > 0 ? line * line : 0;
  }
  for (std::size_t i = 0; i < pattern.seasons.size(); ++i)
    pattern.seasons.at(i) = line_squared.at(i) > 0 ? line_by_gpus.at(i) / line_squared.at(i) : 1;
  const double mean = std::accumulate(pattern.seasons.begin(), pattern.seasons.end(), 0.0) / 12;
  for (double& season : pattern.seasons) season = mean > 0 ? season / mean : 1;
}

LogPattern fitted(const std::vector<LoggedMonth>& months, bool with_trend, bool with_seasons) {
  LogPattern pattern{months.at(months.size() / 2).month, months.front().month, months.back().month};
  pattern.seasons.fill(1);
  fit_line(months, with_trend, pattern);
  for (int round = 0; with_seasons && round < rounds_of_fitting; ++round) {
    fit_seasons(months, pattern);
    fit_line(months, with_trend, pattern);
  }
  return pattern;
}

}  // namespace

double LogPattern::mean_gpus_in(WrittenMonth month) const {
  return std::max(gpus_at_middle + (gpus_a_month * (month.count - middle.count)), 0.0) *
         seasons.at(season_of(month));
}

double LogPattern::busiest_factor() const {
  double most = 0;
  for (int count = first_month.count; count <= last_month.count; ++count)
    most = std::max(most, mean_gpus_in({count, true}));
  return most / mean_of_levels;
}

LogPattern fit_pattern(const std::vector<LoggedMonth>& months, Scenario& scenario) {
  const bool with_trend = scenario.top.truth("workload.usage_trend") == true;
  const bool with_seasons = scenario.top.truth("workload.usage_seasons") == true;
  const std::vector<LoggedMonth> usable = half_covered(months);
  std::set<std::size_t> seasons;
  for (const LoggedMonth& one : usable) seasons.insert(season_of(one.month));
  if (with_seasons && seasons.size() < 12) {
    throw InputError(
        scenario.position("workload.usage_seasons"),
        fmt::format("seasons need all 12 months of the year, and the log covers {}", seasons.size()),
        "give a longer log, or write the busy months as workload.bursts");
  }
  if (usable.size() < fewest_months_for_trend) {
    throw InputError(
        scenario.position("workload.usage_trend"),
        fmt::format("a trend needs {} months, and the log covers {}", fewest_months_for_trend, usable.size()),
        "give a longer log, or write workload.growth_per_year");
  }
  const LogPattern pattern = fitted(usable, with_trend, with_seasons);
  if (with_trend) {
    const bool is_confounded = with_seasons && usable.size() < months_to_tell_trend_from_seasons;
    warn(scenario.warnings, "trend_of_log",
         fmt::format("The trend of {} is carried forward as a straight line: {} GPUs {} each year.{}{}",
                     show_count(usable.size(), "month"), show_number(std::abs(12 * pattern.gpus_a_month), 3),
                     pattern.gpus_a_month < 0 ? "fewer" : "more",
                     is_confounded ? " It takes two years to tell a trend from seasons." : "",
                     scenario.top.has("workload.growth_per_year") ? " growth_per_year multiplies it." : ""));
  }
  return pattern;
}

void warn_if_flattened(const std::vector<LoggedMonth>& months, Warnings& warnings) {
  const std::vector<LoggedMonth> usable = half_covered(months);
  if (usable.size() < 2) return;
  const auto [least, most] = std::ranges::minmax(mapped(usable, &LoggedMonth::mean_gpus));
  const bool is_forecast =
      most > least * (1 + rounding_slack) && std::ranges::all_of(usable, &LoggedMonth::is_level);
  const LogPattern line = fitted(usable, true, false);
  const double rise = line.gpus_a_month * (usable.back().month.count - usable.front().month.count);
  const bool has_trend =
      usable.size() >= fewest_months_for_trend && std::abs(rise) > strong_trend * line.gpus_at_middle;
  if (!is_forecast && !has_trend) return;
  warn(
      warnings, "flattened_log",
      fmt::format(
          "The log's months, from {} GPUs in {} to {} in {}, are pooled, and every month is priced alike. If "
          "it is a forecast, give it as --forecast; --keep-trend carries a history forward.",
          show_number(usable.front().mean_gpus, 3), usable.front().month.text(),
          show_number(usable.back().mean_gpus, 3), usable.back().month.text()));
}

void add_usage_factor(const LogPattern& pattern, const Calendar& calendar, Section& top) {
  if (top.find_slot({"workload.usage_factor"}) != nullptr) return;
  const SharedOrigin origin = derived_by("the log's monthly means, as a straight line times its seasons");
  for (int month = 1; month <= calendar.horizon_months; ++month) {
    const Slot point{.key = "workload.usage_factor", .point = calendar.written(month)};
    if (top.find_slot(point) == nullptr)
      top.add({point, pattern.mean_gpus_in(calendar.written(month)) / pattern.mean_of_levels, origin});
  }
}

}  // namespace gputco
