#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "queue/job_stream.hpp"

// A scheduler's handling of a log's jobs on one pool of GPUs, as docs/queue.md states it.
namespace gputco {

/// With `backfill`, a later job may start if that cannot delay the first one waiting (EASY, with the real
/// durations). With `fifo`, no job starts before an earlier one.
enum class QueuePolicy : std::uint8_t { backfill, fifo };
[[nodiscard]] std::string_view name_of(QueuePolicy policy);
/// Throws BadValue.
[[nodiscard]] QueuePolicy parse_queue_policy(std::string_view text);

struct QueueRules {
  QueuePolicy policy = QueuePolicy::backfill;
  std::optional<double> burst_after_hours;  ///< A job that has waited so long leaves for the overflow.
};

/// GPUs of one kind, of which a job may take any.
struct Pool {
  double gpus = 1;
  double gpus_per_reference_gpu = 1;  ///< What a job needs to be as fast and to have as much memory.
  double speed = 1;                   ///< The reference GPU-hours of work that one of them does in an hour.

  friend auto operator<=>(const Pool&, const Pool&) = default;
};

/// How the jobs of one size run on a pool.
struct JobShape {
  double gpus_wanted = 0;  ///< By one job, of the pool's kind.
  double gpus = 0;
  double time_factor = 1;  ///< Of its logged duration, which keeps its work.
  /// The part of that factor which it owes to being larger than the pool. That time counts as waiting.
  double oversize_factor = 0;
};

struct Replay {
  Pool pool;
  std::vector<JobShape> shapes;  ///< For each of the stream's sizes.
  std::vector<double> starts;    ///< Of each job, here or in the overflow.
  std::vector<bool> left;        ///< Whether each job left for the overflow.
};

[[nodiscard]] Replay replay(const JobStream& stream, const Pool& pool, const QueueRules& rules);

/// In seconds.
[[nodiscard]] inline double wait_of(const JobStream& stream, const Replay& replay, std::size_t index) {
  const ArrivingJob& job = stream.jobs[index];
  return replay.starts[index] - job.arrival +
         (replay.left[index] ? 0 : job.seconds * replay.shapes[job.size].oversize_factor);
}

/// The jobs that wait longer than `most_hours` under the default rules. It stops counting once they pass
/// `may_be_late`.
[[nodiscard]] std::size_t count_late_jobs(const JobStream& stream, const Pool& pool, double most_hours,
                                          std::size_t may_be_late);

}  // namespace gputco
