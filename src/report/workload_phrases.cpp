#include "report/workload_phrases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"
#include "catalog/countries.hpp"
#include "formula/evaluator.hpp"
#include "report/phrases.hpp"
#include "resolve/inputs.hpp"
#include "resolve/jobs.hpp"

namespace gputco {
namespace {

std::string_view default_mark(const Section& section, Key key) {
  return section.has(key) && section.find(key)->origin->kind == Origin::Kind::standard ? " (default)" : "";
}

/// "96", or for a schedule its least and greatest value in the horizon, in the order in which they come: "96
/// to 200".
template <typename Show>
std::string show_range(const Section& top, Key key, Show show) {
  if (!top.is_scheduled(key)) return show(top.number(key));
  std::vector<double> values = Evaluator(top.whole("horizon_months"), 1).by_month(Inputs(top, "")[key]);
  values.erase(values.begin());
  const auto [least, most] = std::ranges::minmax_element(values);
  return *least == *most ? show(*least)
                         : show(*std::min(least, most)) + " to " + show(*std::max(least, most));
}

/// What multiplies the counts of GPUs that are shown. A schedule of it is named beside them.
double level_scale(const Section& top) {
  return top.is_scheduled("workload.scale") ? 1 : top.number("workload.scale");
}

std::string describe_bursts(const Section& top) {
  const std::size_t bursts = top.count("workload.bursts[]");
  double most = 0;
  for (std::size_t i = 0; i < bursts; ++i) most = std::max(most, top.number("workload.bursts[].gpus", i));
  if (bursts == 0) return {};
  const bool is_one = bursts == 1 && !top.has("workload.bursts[].months");
  return fmt::format(", with {} of {}{} more", is_one ? "a burst" : "bursts", bursts > 1 ? "up to " : "",
                     show_number(most));
}

std::string describe_pattern(const Section& top) {
  std::vector<std::string> kept;
  if (top.truth("workload.usage_trend") == true) kept.emplace_back("trend");
  if (top.truth("workload.usage_seasons") == true) kept.emplace_back("seasons");
  return listed(kept);
}

std::string describe_use(const Section& top) {
  if (top.has("workload.hours_per_week"))
    return show_count(top.number("workload.hours_per_week"), "hour") + " a week";
  if (top.has("workload.gpu_hours_per_month"))
    return show_number(top.number("workload.gpu_hours_per_month") * level_scale(top)) + " GPU-hours a month";
  return fmt::format("{} of the time{}",
                     show_range(top, "workload.utilization", [](double share) { return show_share(share); }),
                     default_mark(top, "workload.utilization"));
}

std::string describe_jobs(const Section& top) {
  const std::size_t jobs = count_jobs(top);
  if (jobs > 3) return show_count(jobs, top.has("workload.jobs[].runs") ? "job" : "recurring job");
  std::vector<std::string> parts;
  parts.reserve(jobs);
  for (std::size_t i = 0; i < jobs; ++i) {
    if (top.has("workload.jobs[].runs", i))
      parts.push_back(show_count(top.number("workload.jobs[].runs", i), "run") + " of " + job_name(top, i));
    for (const Key key : job_frequency_keys) {
      const std::string_view path = key.field().path;
      if (!top.has(key, i)) continue;
      const bool is_default = top.find(key, i)->origin->kind == Origin::Kind::standard;
      parts.push_back(fmt::format("{} a {}{} of {}", show_count(top.number(key, i), "run"),
                                  path.substr(path.rfind('_') + 1), is_default ? " (default)" : "",
                                  job_name(top, i)));
    }
  }
  return listed(parts);
}

/// Counts of GPUs are shown with the workload's scale applied.
std::string describe_demand(const Case& resolved) {
  const Section& top = resolved.top();
  const double scale = level_scale(top);
  const std::string scaled = scale == 1 ? "" : " and scaled by " + show_number(scale);
  if (count_jobs(top) > 0) return describe_jobs(top) + replaced(scaled, " and", ",");
  const std::string gpu = fmt::format("{}{}", top.text("workload.gpu"), default_mark(top, "workload.gpu"));
  const std::vector<DemandLevel> levels = resolved.demand().stated_levels();
  if (levels.empty()) {
    const bool is_default_count =
        default_mark(top, "workload.gpu").empty() && !default_mark(top, "workload.gpus").empty();
    return fmt::format(
        "{} x {}{}, {}",
        show_range(top, "workload.gpus", [&](double gpus) { return show_number(gpus * scale); }), gpu,
        is_default_count ? " (default count)" : "", describe_use(top));
  }
  if (const std::string pattern = describe_pattern(top); !pattern.empty()) {
    const auto show_mean = [&](double factor) { return show_number(mean_gpus(levels) * scale * factor, 3); };
    return fmt::format("{} x {} on average, by the log's {}{}",
                       show_range(top, "workload.usage_factor", show_mean), gpu, pattern, scaled);
  }
  if (top.has("workload.usage")) {
    const std::optional<LevelTable>& table = resolved.demand().table();
    return fmt::format("{} x {} on average and {} at the peak, as {}{}",
                       show_number(mean_gpus(levels) * scale, 3), gpu,
                       show_number(levels.back().gpus * scale, 3),
                       table && table->is_as_submitted ? "submitted" : "logged", scaled);
  }
  if (levels.size() > 4) return fmt::format("{} at {} levels of demand", gpu, levels.size());
  std::vector<std::string> parts;
  for (const DemandLevel& level : levels) {
    const bool first = parts.empty();
    parts.push_back(fmt::format("{}{} for {}{}", show_number(level.gpus * scale), first ? " x " + gpu : "",
                                show_share(level.share), first ? " of the time" : ""));
  }
  return listed(parts);
}

}  // namespace

std::string describe_workload(const Case& resolved) {
  const Section& top = resolved.top();
  std::string text = describe_demand(resolved);
  if (top.is_scheduled("workload.scale"))
    text +=
        ", scaled by " + show_range(top, "workload.scale", [](double scale) { return show_number(scale); });
  text += describe_bursts(top);
  if (top.number("workload.sites") > 1) text += ", over " + show_count(top.number("workload.sites"), "site");
  if (const double growth = top.number("workload.growth_per_year"); growth != 0) {
    text += fmt::format(", {} {} a year", growth > 0 ? "growing" : "shrinking", show_share(std::abs(growth)));
  }
  if (const std::optional<double> limit = top.given("requirements.max_wait_hours")) {
    text += *limit > 0 ? ", with a P90 wait of at most " + show_hours(*limit)
                       : ", with no wait for nine jobs in ten";
  } else if (resolved.settings().may_wait()) {
    text += ", able to wait";
  }
  if (const Country* country = find_country(top.text("country"))) text += ", in " + country->name;
  const Calendar& calendar = resolved.calendar();
  return fmt::format("{}, for {}{}{}", text, show_span(calendar.horizon_months),
                     default_mark(top, "horizon_months"),
                     calendar.start ? " from " + calendar.name_of(1) : "");
}

}  // namespace gputco
