#pragma once

#include "text/timestamps.hpp"
#include "usage/levels.hpp"

namespace gputco {

/// A log's "large job" is this percentile of its job sizes, weighted by GPU-hours.
inline constexpr double large_job_share = 0.9;

/// The GPUs of one type in a job.
struct JobPart {
  std::size_t type = 0;
  double gpus = 0;

  friend auto operator<=>(const JobPart&, const JobPart&) = default;
};

/// All the jobs that had the same GPUs.
struct JobSize {
  std::vector<JobPart> parts;
  double hours = 0;
};

/// One job of a log, in 32 bytes. Times are in seconds.
struct JobEntry {
  std::uint64_t identity = 0;  ///< With the start, it is the same for copies of a job.
  std::uint32_t start = 0;
  std::uint32_t length = 0;   ///< From start to end.
  std::uint32_t elapsed = 0;  ///< The part of that which counts as use.
  std::uint32_t waited = 0;
  std::uint32_t arrival = 0;  ///< Its place in the log.
  std::uint32_t size : 27 = 0;
  std::uint32_t has_id : 1 = 0;
  std::uint32_t is_of_table : 1 = 0;  ///< The log is a plain table, whose ids promise nothing.
  std::uint32_t has_submit : 1 = 0;
  std::uint32_t running : 1 = 0;
  std::uint32_t stale : 1 = 0;
};

struct TracedJob {
  std::optional<Instant> submit;
  Instant start = 0;
  double seconds = 0;
  double gpus = 0;  ///< In reference GPUs.
};

/// The jobs of a log that touch its window.
class JobTrace {
 public:
  /// A GPU of each type counts as its weight.
  JobTrace(std::shared_ptr<const std::vector<JobEntry>> entries, const std::vector<JobSize>& sizes,
           const std::vector<double>& weights);

  /// The same jobs, with each GPU counted as one whatever its type.
  [[nodiscard]] JobTrace in_physical_gpus() const;

  /// The counts of GPUs that jobs have, rising.
  [[nodiscard]] std::vector<double> sizes() const;
  /// Of each job that has a time of submission.
  [[nodiscard]] std::vector<double> seconds_waited() const;
  [[nodiscard]] std::size_t count_jobs() const { return entries_->size(); }
  [[nodiscard]] std::size_t count_jobs_without_submit() const;
  /// By the time of submission, or of the start where the log has none; on a tie, in the log's order.
  [[nodiscard]] std::vector<TracedJob> jobs() const;
  /// A percentile of job size, weighted by GPU-hours. Nothing where the jobs did no work.
  [[nodiscard]] std::optional<double> gpus_at_percentile(double share) const;

 private:
  std::shared_ptr<const std::vector<JobEntry>> entries_;
  std::vector<DemandLevel> work_by_size_;
  std::vector<JobSize> sizes_;
};

}  // namespace gputco
