#include "queue/replay.hpp"

#include <algorithm>
#include <limits>
#include <queue>

#include "base/lists.hpp"
#include "base/units.hpp"
#include "queue/waiting_jobs.hpp"
#include "text/choices.hpp"

namespace gputco {
namespace {

constexpr Choices<QueuePolicy, 2> queue_policies{"policy", {"backfill", "fifo"}};
constexpr double end_of_time = std::numeric_limits<double>::max();
constexpr double not_started = -1;

JobShape shape_on(const Pool& pool, double reference_gpus, double abreast) {
  const double each = std::max(round_up(reference_gpus * pool.gpus_per_reference_gpu), 1.0);
  const double wanted = each * abreast;
  const double at_full_size = reference_gpus / (each * pool.speed);
  if (wanted <= pool.gpus) return {each, wanted, at_full_size};
  const double stretched = at_full_size * wanted / pool.gpus;
  return {each, pool.gpus, stretched, stretched - at_full_size};
}

class Scheduler {
 public:
  Scheduler(const JobStream& stream, const Pool& pool, const QueueRules& rules)
      : stream_(&stream),
        backfills_(rules.policy == QueuePolicy::backfill),
        patience_(rules.burst_after_hours ? *rules.burst_after_hours * seconds_per_hour : end_of_time),
        result_{pool, mapped(stream.sizes, [&](double gpus) { return shape_on(pool, gpus, stream.abreast); }),
                std::vector(stream.jobs.size(), not_started), std::vector<bool>(stream.jobs.size())},
        waiting_(mapped(stream.of_size, [](const auto& jobs) { return WaitingJobs(jobs.size()); })),
        free_(pool.gpus) {}

  /// Handles all that happens at the next instant: jobs end, then start, and then leave. False once every job
  /// has started or left.
  bool advance() {
    const std::vector<ArrivingJob>& jobs = stream_->jobs;
    if (first_ == jobs.size()) return false;
    now_ = arrived_ < jobs.size() ? jobs[arrived_].arrival : end_of_time;
    if (has_queue()) now_ = std::min({now_, running_.top().end, jobs[first_].arrival + patience_});
    const double free_before = free_;
    for (; !running_.empty() && running_.top().end <= now_; running_.pop()) free_ += running_.top().gpus;
    if (free_ > free_before) start_waiting_jobs();
    while (arrived_ < jobs.size() && jobs[arrived_].arrival <= now_) admit_next();
    while (has_queue() && jobs[first_].arrival + patience_ <= now_) {
      result_.left[first_] = true;
      take_from_queue(first_);
      start_waiting_jobs();
    }
    return true;
  }

  [[nodiscard]] double now() const { return now_; }
  [[nodiscard]] const Replay& so_far() const { return result_; }
  [[nodiscard]] Replay result() && { return std::move(result_); }

 private:
  struct RunningJob {
    double end = 0;
    double gpus = 0;

    bool operator>(const RunningJob& other) const { return end > other.end; }
  };

  /// When the first job waiting will start, and the GPUs that it will then leave over.
  struct Reservation {
    double start = 0;
    double spare_gpus = 0;
  };

  [[nodiscard]] bool has_queue() const { return first_ < arrived_; }
  [[nodiscard]] double gpus_of(std::size_t job) const { return result_.shapes[stream_->jobs[job].size].gpus; }
  [[nodiscard]] double seconds_of(std::size_t job) const {
    return stream_->jobs[job].seconds * result_.shapes[stream_->jobs[job].size].time_factor;
  }

  /// Durations are known, so a reservation holds until its job starts or leaves.
  Reservation& reservation() {
    if (reservation_) return *reservation_;
    Reservation found{now_, free_ - gpus_of(first_)};
    for (; !running_.empty() && (found.spare_gpus < 0 || running_.top().end <= found.start); running_.pop()) {
      found = {running_.top().end, found.spare_gpus + running_.top().gpus};
      set_aside_.push_back(running_.top());
    }
    for (const RunningJob& job : set_aside_) running_.push(job);
    set_aside_.clear();
    return reservation_.emplace(found);
  }

  void occupy(std::size_t job) {
    const double end = now_ + seconds_of(job);
    if (end <= now_) return;
    free_ -= gpus_of(job);
    running_.push({end, gpus_of(job)});
    if (reservation_ && end > reservation_->start) reservation_->spare_gpus -= gpus_of(job);
  }

  void note_start(std::size_t job) {
    result_.starts[job] = now_;
    if (job != first_) return;
    reservation_.reset();
    while (has_queue() && result_.starts[first_] != not_started) ++first_;
  }

  void take_from_queue(std::size_t job) {
    if (backfills_) waiting_[stream_->jobs[job].size].remove(stream_->jobs[job].place);
    note_start(job);
  }

  /// The jobs that wait already have had their turn at this instant.
  void admit_next() {
    const std::size_t job = arrived_++;
    const bool may_start = gpus_of(job) <= free_ &&
                           (job == first_ || (backfills_ && (now_ + seconds_of(job) <= reservation().start ||
                                                             gpus_of(job) <= reservation().spare_gpus)));
    if (may_start) {
      note_start(job);
      occupy(job);
    } else if (backfills_) {
      waiting_[stream_->jobs[job].size].add(stream_->jobs[job].place, seconds_of(job));
    }
  }

  [[nodiscard]] std::optional<std::size_t> next_to_start() {
    if (!has_queue()) return std::nullopt;
    if (gpus_of(first_) <= free_) return first_;
    if (!backfills_) return std::nullopt;
    std::optional<std::size_t> earliest;
    for (std::size_t size = 0; size < waiting_.size() && result_.shapes[size].gpus <= free_; ++size) {
      const bool fits_beside = result_.shapes[size].gpus <= reservation().spare_gpus;
      const std::optional<std::size_t> place =
          waiting_[size].first_ending_by(now_, fits_beside ? end_of_time : reservation().start);
      if (place)
        earliest = std::min<std::size_t>(stream_->of_size[size][*place], earliest.value_or(arrived_));
    }
    return earliest;
  }

  void start_waiting_jobs() {
    while (const std::optional<std::size_t> job = next_to_start()) {
      take_from_queue(*job);
      occupy(*job);
    }
  }

  const JobStream* stream_;
  bool backfills_;
  double patience_;  ///< The seconds after which a waiting job leaves.
  Replay result_;
  std::vector<WaitingJobs> waiting_;  ///< By size.
  std::priority_queue<RunningJob, std::vector<RunningJob>, std::greater<>> running_;
  std::vector<RunningJob> set_aside_;
  std::optional<Reservation> reservation_;
  double free_;
  double now_ = 0;
  std::size_t arrived_ = 0;
  std::size_t first_ = 0;  ///< The earliest job that has neither started nor left.
};

}  // namespace

std::string_view name_of(QueuePolicy policy) {
  return queue_policies.name(policy);
}

QueuePolicy parse_queue_policy(std::string_view text) {
  return queue_policies.parse(text, {{"easy", QueuePolicy::backfill}, {"fcfs", QueuePolicy::fifo}});
}

Replay replay(const JobStream& stream, const Pool& pool, const QueueRules& rules) {
  Scheduler scheduler(stream, pool, rules);
  while (scheduler.advance()) continue;
  return std::move(scheduler).result();
}

std::size_t count_late_jobs(const JobStream& stream, const Pool& pool, double most_hours,
                            std::size_t may_be_late) {
  const double limit = most_hours * seconds_per_hour;
  Scheduler scheduler(stream, pool, {});
  const Replay& so_far = scheduler.so_far();
  std::size_t late = 0;
  std::size_t judged = 0;
  for (bool goes_on = true; goes_on && late <= may_be_late;) {
    goes_on = scheduler.advance();
    // A job is judged once its limit has passed, whether it has started or not.
    for (; judged < stream.jobs.size() && (!goes_on || stream.jobs[judged].arrival + limit < scheduler.now());
         ++judged)
      late += so_far.starts[judged] == not_started || wait_of(stream, so_far, judged) > limit ? 1U : 0U;
  }
  return late;
}

}  // namespace gputco
