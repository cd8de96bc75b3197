#pragma once

#include <optional>
#include <vector>

#include "queue/replay.hpp"
#include "usage/levels.hpp"

// What a replay shows.
namespace gputco {

/// The percentile of waits that `requirements.max_wait_hours` limits.
inline constexpr std::size_t limited_percentile = 90;

/// The nearest rank, from 1, of a percentile among so many.
[[nodiscard]] constexpr std::size_t nearest_rank(std::size_t percent, std::size_t count) {
  return ((percent * count) + 99) / 100;
}

/// In hours. Each job counts once, whatever its size.
struct Waits {
  std::size_t jobs = 0;
  double mean = 0;
  double p50 = 0;
  double p90 = 0;
  double longest = 0;
};

/// Of the jobs that want from `fewest_gpus` to `most_gpus` of the pool's GPUs.
struct BandOfWaits {
  double fewest_gpus = 0;
  double most_gpus = 0;
  double share_of_work = 0;
  Waits waits;
};

struct QueueFigures {
  Waits waits;
  std::vector<BandOfWaits> by_job_size;
  double mean_run_hours = 0;  ///< At a job's full size.
  double span_hours = 0;      ///< From the first arrival to the last end.
  double utilization = 0;     ///< Of the pool, over that span.
  std::size_t oversize_jobs = 0;
  std::size_t burst_jobs = 0;
  double gpu_hours = 0;  ///< These two are in reference GPU-hours.
  double burst_gpu_hours = 0;
};

[[nodiscard]] Waits waits_of(const JobStream& stream, const Replay& replay);
[[nodiscard]] QueueFigures figures_of(const JobStream& stream, const Replay& replay);
/// What the log's jobs really waited. Nothing where it gives no time of submission.
[[nodiscard]] std::optional<Waits> logged_waits(const JobTrace& trace);

/// The reference GPUs that the overflow runs at once, rising, each with its share of the overflow's work.
[[nodiscard]] std::vector<DemandLevel> levels_of_overflow(const JobStream& stream, const Replay& replay);
/// The reference GPUs that would run at once if every job started as it arrived, rising. Their shares are in
/// hours.
[[nodiscard]] std::vector<DemandLevel> levels_at_arrival(const JobStream& stream);
/// The fewest GPUs of the pool's kind on which no job waits.
[[nodiscard]] double gpus_without_waits(const JobStream& stream, Pool pool);

}  // namespace gputco
