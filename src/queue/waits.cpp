#include "queue/waits.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <numeric>

#include "base/lists.hpp"
#include "base/units.hpp"

namespace gputco {
namespace {

constexpr std::array ends_of_bands{1.0, 4.0, 8.0, 32.0, 128.0, std::numeric_limits<double>::infinity()};
constexpr std::size_t most_overflow_levels = 48;

Waits summarise_waits(std::vector<double> seconds) {
  if (seconds.empty()) return {};
  const double sum = std::accumulate(seconds.begin(), seconds.end(), 0.0);
  // Each percentile is sought among the values that the one before has left above it.
  auto from = seconds.begin();
  const auto hours_at = [&](std::size_t percent) {
    const auto place =
        seconds.begin() + static_cast<std::ptrdiff_t>(nearest_rank(percent, seconds.size()) - 1);
    std::nth_element(from, place, seconds.end());
    from = place;
    return *place / seconds_per_hour;
  };
  return {seconds.size(), sum / static_cast<double>(seconds.size()) / seconds_per_hour, hours_at(50),
          hours_at(limited_percentile), hours_at(100)};
}

std::vector<BandOfWaits> waits_by_job_size(const JobStream& stream, const Replay& replay, double gpu_hours) {
  std::vector<BandOfWaits> bands;
  std::size_t size = 0;
  for (const double end : ends_of_bands) {
    BandOfWaits band;
    std::vector<double> seconds;
    for (; size < stream.sizes.size() && replay.shapes[size].gpus_wanted <= end; ++size) {
      for (const std::uint32_t job : stream.of_size[size]) {
        if (seconds.empty()) band.fewest_gpus = replay.shapes[size].gpus_wanted;
        band.most_gpus = replay.shapes[size].gpus_wanted;
        band.share_of_work +=
            stream.sizes[size] * stream.abreast * stream.jobs[job].seconds / seconds_per_hour;
        seconds.push_back(wait_of(stream, replay, job));
      }
    }
    if (seconds.empty()) continue;
    band.share_of_work = gpu_hours > 0 ? band.share_of_work / gpu_hours : 0;
    band.waits = summarise_waits(std::move(seconds));
    bands.push_back(band);
  }
  return bands;
}

struct GpuChange {
  double at = 0;
  double gpus = 0;

  friend auto operator<=>(const GpuChange&, const GpuChange&) = default;
};

/// The seconds for which each count of GPUs is in use.
std::map<double, double> seconds_by_gpus(std::vector<GpuChange> changes) {
  constexpr double steps_per_gpu = 1e6;
  std::ranges::sort(changes);
  std::map<double, double> seconds;
  double gpus = 0;
  for (std::size_t i = 0; i + 1 < changes.size(); ++i) {
    gpus += changes[i].gpus;
    const double level = std::round(gpus * steps_per_gpu) / steps_per_gpu;
    if (level > 0 && changes[i + 1].at > changes[i].at) seconds[level] += changes[i + 1].at - changes[i].at;
  }
  return seconds;
}

}  // namespace

Waits waits_of(const JobStream& stream, const Replay& replay) {
  std::vector<double> seconds(stream.jobs.size());
  for (std::size_t job = 0; job < seconds.size(); ++job) seconds[job] = wait_of(stream, replay, job);
  return summarise_waits(std::move(seconds));
}

QueueFigures figures_of(const JobStream& stream, const Replay& replay) {
  QueueFigures figures{waits_of(stream, replay)};
  if (stream.jobs.empty()) return figures;
  double busy_gpu_hours = 0;
  double last_end = 0;
  for (std::size_t i = 0; i < stream.jobs.size(); ++i) {
    const ArrivingJob& job = stream.jobs[i];
    const JobShape& shape = replay.shapes[job.size];
    const double hours = job.seconds / seconds_per_hour;
    const double work = stream.sizes[job.size] * stream.abreast * hours;
    const bool has_left = replay.left[i];
    figures.gpu_hours += work;
    figures.mean_run_hours += hours * (shape.time_factor - shape.oversize_factor);
    figures.oversize_jobs += shape.oversize_factor > 0 ? 1U : 0U;
    figures.burst_jobs += has_left ? 1U : 0U;
    figures.burst_gpu_hours += has_left ? work : 0;
    busy_gpu_hours += has_left ? 0 : shape.gpus * hours * shape.time_factor;
    last_end = std::max(last_end, replay.starts[i] + (job.seconds * (has_left ? 1 : shape.time_factor)));
  }
  figures.mean_run_hours /= static_cast<double>(stream.jobs.size());
  figures.span_hours = (last_end - stream.jobs.front().arrival) / seconds_per_hour;
  if (figures.span_hours > 0) figures.utilization = busy_gpu_hours / (replay.pool.gpus * figures.span_hours);
  figures.by_job_size = waits_by_job_size(stream, replay, figures.gpu_hours);
  return figures;
}

std::optional<Waits> logged_waits(const JobTrace& trace) {
  std::vector<double> seconds = trace.seconds_waited();
  return seconds.empty() ? std::nullopt : std::optional(summarise_waits(std::move(seconds)));
}

std::vector<DemandLevel> levels_of_overflow(const JobStream& stream, const Replay& replay) {
  std::vector<GpuChange> changes;
  for (std::size_t i = 0; i < stream.jobs.size(); ++i) {
    if (!replay.left[i]) continue;
    const double gpus = stream.sizes[stream.jobs[i].size] * stream.abreast;
    changes.insert(changes.end(),
                   {{replay.starts[i], gpus}, {replay.starts[i] + stream.jobs[i].seconds, -gpus}});
  }
  std::vector<DemandLevel> levels =
      merged_levels(mapped(seconds_by_gpus(std::move(changes)),
                           [](const auto& level) { return DemandLevel{level.first, level.second}; }),
                    most_overflow_levels);
  const double work = mean_gpus(levels);
  for (DemandLevel& level : levels) level.share *= level.gpus / work;
  return levels;
}

std::vector<DemandLevel> levels_at_arrival(const JobStream& stream) {
  std::vector<GpuChange> changes;
  for (const ArrivingJob& job : stream.jobs) {
    const double gpus = stream.sizes[job.size] * stream.abreast;
    changes.insert(changes.end(), {{job.arrival, gpus}, {job.arrival + job.seconds, -gpus}});
  }
  return mapped(seconds_by_gpus(std::move(changes)),
                [](const auto& level) { return DemandLevel{level.first, level.second / seconds_per_hour}; });
}

double gpus_without_waits(const JobStream& stream, Pool pool) {
  pool.gpus = 1e15;
  const Replay unlimited = replay(stream, pool, {});
  std::vector<GpuChange> changes;
  double largest_job = 1;
  for (const ArrivingJob& job : stream.jobs) {
    const JobShape& shape = unlimited.shapes[job.size];
    largest_job = std::max(largest_job, shape.gpus);
    changes.insert(changes.end(), {{job.arrival, shape.gpus},
                                   {job.arrival + (job.seconds * shape.time_factor), -shape.gpus}});
  }
  const std::map<double, double> seconds = seconds_by_gpus(std::move(changes));
  return std::max(largest_job, seconds.empty() ? 0 : seconds.rbegin()->first);
}

}  // namespace gputco
