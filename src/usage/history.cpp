#include "usage/history.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <unordered_map>
#include <utility>

namespace gputco {

std::vector<double> History::by_track(const std::vector<double>& weights) const {
  std::vector<double> result(tracks_);
  for (std::size_t type = 0; type < types_.size(); ++type) result[track_of_type_[type]] = weights.at(type);
  return result;
}

std::vector<DemandLevel> History::levels(const std::vector<double>& weights,
                                         const std::vector<double>& month_factors) const {
  constexpr double steps_per_gpu = 1e6;
  const std::vector<double> weight = by_track(weights);
  std::unordered_map<std::int64_t, double> hours_at;
  // Whole numbers of GPUs are the usual case, and need no hashing.
  std::vector<double> hours_at_whole(std::size_t{1} << 14U);
  const auto add = [&](double gpus, Period period) {
    const auto whole =
        static_cast<int>(std::clamp(gpus, 0.0, static_cast<double>(hours_at_whole.size() - 1)));
    (gpus == whole ? hours_at_whole[static_cast<std::size_t>(whole)]
                   : hours_at[std::llrint(gpus * steps_per_gpu)]) += period.hours();
  };
  std::size_t month = 0;
  timeline_.sweep(tracks_, [&](Period period, std::span<const double> counts) {
    const double gpus = std::inner_product(counts.begin(), counts.end(), weight.begin(), 0.0);
    for (; month + 1 < month_factors.size() && summary_.months[month].end < period.end; ++month) {
      const Instant end = std::max(period.start, summary_.months[month].end);
      add(gpus * month_factors[month], {std::exchange(period.start, end), end});
    }
    add(month_factors.empty() ? gpus : gpus * month_factors[month], period);
  });
  for (std::size_t gpus = 1; gpus < hours_at_whole.size(); ++gpus) {
    if (hours_at_whole[gpus] > 0)
      hours_at[std::llrint(static_cast<double>(gpus) * steps_per_gpu)] += hours_at_whole[gpus];
  }
  std::vector<DemandLevel> result;
  for (const auto& [steps, time] : hours_at) {
    if (steps > 0)
      result.push_back({static_cast<double>(steps) / steps_per_gpu, std::min(time / hours_, 1.0)});
  }
  std::ranges::sort(result, {}, &DemandLevel::gpus);
  return result;
}

bool History::has_only_jobs() const {
  double gpu_hours = 0;
  for (const JobSize& size : job_sizes_) {
    for (const JobPart& part : size.parts) gpu_hours += part.gpus * size.hours;
  }
  constexpr double all_but_rounding = 0.999;
  return jobs_ && gpu_hours >= all_but_rounding * summary_.gpu_hours;
}

std::optional<JobTrace> History::trace(const std::vector<double>& weights) const {
  return jobs_ ? std::optional(JobTrace(jobs_, job_sizes_, by_track(weights))) : std::nullopt;
}

}  // namespace gputco
