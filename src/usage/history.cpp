#include "usage/history.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <unordered_map>
#include <utility>

namespace gputco {
namespace {

class HoursAtLevels {
 public:
  void add(double gpus, double hours) {
    const auto whole = static_cast<int>(std::clamp(gpus, 0.0, static_cast<double>(at_whole_.size() - 1)));
    (gpus == whole ? at_whole_[static_cast<std::size_t>(whole)]
                   : at_steps_[std::llrint(gpus * steps_per_gpu)]) += hours;
  }

  /// Rising, without the idle hours.
  [[nodiscard]] std::vector<DemandLevel> as_shares_of(double all_hours) && {
    for (std::size_t gpus = 1; gpus < at_whole_.size(); ++gpus) {
      if (at_whole_[gpus] > 0)
        at_steps_[std::llrint(static_cast<double>(gpus) * steps_per_gpu)] += at_whole_[gpus];
    }
    std::vector<DemandLevel> levels;
    for (const auto& [steps, hours] : at_steps_) {
      if (steps > 0 && hours > 0)
        levels.push_back({static_cast<double>(steps) / steps_per_gpu, std::min(hours / all_hours, 1.0)});
    }
    std::ranges::sort(levels, {}, &DemandLevel::gpus);
    return levels;
  }

 private:
  static constexpr double steps_per_gpu = 1e6;

  std::unordered_map<std::int64_t, double> at_steps_;
  /// Whole numbers of GPUs are the usual case, and need no hashing.
  std::vector<double> at_whole_ = std::vector<double>(std::size_t{1} << 14U);
};

}  // namespace

std::vector<double> History::by_track(const std::vector<double>& weights) const {
  std::vector<double> result(tracks_);
  for (std::size_t type = 0; type < types_.size(); ++type) result[track_of_type_[type]] = weights.at(type);
  return result;
}

template <typename Visit>
void History::sweep_by_month(const std::vector<double>& weights, Visit visit) const {
  const std::vector<double> weight = by_track(weights);
  std::size_t month = 0;
  timeline_.sweep(tracks_, [&](Period period, std::span<const double> counts) {
    const double gpus = std::inner_product(counts.begin(), counts.end(), weight.begin(), 0.0);
    for (; month + 1 < summary_.months.size() && summary_.months[month].end < period.end; ++month) {
      const Instant end = std::max(period.start, summary_.months[month].end);
      visit(month, gpus, Period{std::exchange(period.start, end), end}.hours());
    }
    visit(month, gpus, period.hours());
  });
}

std::vector<DemandLevel> History::levels(const std::vector<double>& weights,
                                         const std::vector<double>& month_factors) const {
  HoursAtLevels tally;
  sweep_by_month(weights, [&](std::size_t month, double gpus, double hours) {
    tally.add(month_factors.empty() ? gpus : gpus * month_factors[month], hours);
  });
  return std::move(tally).as_shares_of(hours_);
}

std::vector<std::vector<DemandLevel>> History::levels_by_month(const std::vector<double>& weights) const {
  std::vector<std::vector<DemandLevel>> levels;
  HoursAtLevels tally;
  const auto close_months_before = [&](std::size_t month) {
    while (levels.size() < month)
      levels.push_back(std::exchange(tally, {}).as_shares_of(summary_.months[levels.size()].hours));
  };
  sweep_by_month(weights, [&](std::size_t month, double gpus, double hours) {
    close_months_before(month);
    tally.add(gpus, hours);
  });
  close_months_before(summary_.months.size());
  return levels;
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
