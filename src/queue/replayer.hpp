#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <tuple>

#include "queue/waits.hpp"

namespace gputco {

/// A pool, and the demand that it serves as a multiple of the log's.
struct QueueLoad {
  Pool pool;
  double demand_factor = 1;

  friend auto operator<=>(const QueueLoad&, const QueueLoad&) = default;
};

/// Replays one log's jobs, and remembers the answers, since many options and what-ifs share a pool. It may be
/// asked from several threads at once.
class Replayer {
 public:
  explicit Replayer(JobTrace trace) : trace_(std::move(trace)) {}

  [[nodiscard]] const JobTrace& trace() const { return trace_; }
  [[nodiscard]] std::shared_ptr<const JobStream> stream(double demand_factor) const;

  // These two go by the default rules.
  [[nodiscard]] Waits waits(const QueueLoad& load) const;
  /// Whether nine jobs in ten wait at most so long.
  [[nodiscard]] bool meets(const QueueLoad& load, double most_hours) const;

 private:
  template <typename Question, typename Answer, typename WorkOut>
  Answer remembered(std::map<Question, Answer>& answers, const Question& question, WorkOut work_out) const;

  JobTrace trace_;
  mutable std::mutex mutex_;
  mutable std::map<double, std::shared_ptr<const JobStream>> streams_;
  mutable std::map<QueueLoad, Waits> waits_;
  mutable std::map<std::pair<QueueLoad, double>, bool> verdicts_;
};

}  // namespace gputco
