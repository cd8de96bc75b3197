#include "queue/replay.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "base/lists.hpp"
#include "queue/waits.hpp"
#include "support/harness.hpp"

namespace gputco::test {
namespace {

struct PlainJob {
  std::uint32_t arrival = 0;
  std::uint32_t seconds = 0;
  std::uint32_t gpus = 1;
};

JobStream stream_of(const std::vector<PlainJob>& jobs, double demand_factor = 1) {
  auto entries = std::make_shared<std::vector<JobEntry>>();
  std::vector<JobSize> sizes;
  for (const PlainJob& job : jobs) {
    while (sizes.size() < job.gpus) sizes.push_back({{{0, static_cast<double>(sizes.size() + 1)}}});
    entries->push_back({.start = job.arrival,
                        .elapsed = job.seconds,
                        .arrival = static_cast<std::uint32_t>(entries->size()),
                        .size = (job.gpus - 1) & 0xFFFFU});
  }
  return {JobTrace(entries, sizes, {1}), demand_factor};
}

/// Times are coarse, so that many things happen at one instant.
std::vector<PlainJob> crowded_jobs(std::mt19937& random, std::uint32_t most_gpus) {
  const auto below = [&](std::uint32_t limit) { return static_cast<std::uint32_t>(random() % limit); };
  std::vector<PlainJob> jobs(60);
  std::uint32_t now = 0;
  for (PlainJob& job : jobs) job = {now += below(4), 1 + below(12), 1 + (below(2) * below(most_gpus))};
  return jobs;
}

/// EASY backfilling from its definition, a second at a time. A later job starts only if the first one waiting
/// could then start no later than it could without it.
class SlowScheduler {
 public:
  SlowScheduler(std::vector<PlainJob> jobs, std::uint32_t gpus, bool backfills, std::uint32_t patience)
      : starts(jobs.size(), -1), left(jobs.size()), jobs_(std::move(jobs)), free_(2000, gpus) {
    for (std::uint32_t now = 0; std::ranges::count(starts, -1) > 0; ++now) {
      for (auto first = start_jobs(now, backfills); first && now - jobs_[*first].arrival >= patience;
           first = start_jobs(now, backfills)) {
        starts[*first] = now;
        left[*first] = true;
      }
    }
  }

  std::vector<double> starts;
  std::vector<bool> left;

 private:
  [[nodiscard]] std::uint32_t earliest_start(std::size_t job, std::uint32_t now) const {
    while (free_.at(now) < jobs_[job].gpus) ++now;
    return now;
  }

  /// Gives the first job that still waits.
  std::optional<std::size_t> start_jobs(std::uint32_t now, bool backfills) {
    std::optional<std::size_t> first;
    for (std::size_t job = 0; job < jobs_.size() && jobs_[job].arrival <= now && (backfills || !first);
         ++job) {
      if (starts[job] >= 0) continue;
      if (free_[now] < jobs_[job].gpus) {
        first = first.value_or(job);
        continue;
      }
      const std::vector<std::uint32_t> before = free_;
      const std::uint32_t promised = first ? earliest_start(*first, now) : 0;
      for (std::uint32_t second = 0; second < jobs_[job].seconds; ++second)
        free_.at(now + second) -= jobs_[job].gpus;
      if (first && earliest_start(*first, now) > promised) {
        free_ = before;
      } else {
        starts[job] = now;
      }
    }
    return first;
  }

  std::vector<PlainJob> jobs_;
  std::vector<std::uint32_t> free_;  ///< In each second.
};

}  // namespace

TEST_CASE("A replay equals a scheduler that tries each second, and so never delays the first job waiting") {
  std::mt19937 random(18);
  for (int round = 0; round < 40; ++round) {
    const auto gpus = static_cast<std::uint32_t>(4 + (random() % 9));
    const std::vector<PlainJob> jobs = crowded_jobs(random, gpus);
    const JobStream stream = stream_of(jobs);
    for (const QueuePolicy policy : {QueuePolicy::backfill, QueuePolicy::fifo}) {
      for (const std::uint32_t patience : {0U, 9U, 3600U}) {
        CAPTURE(round, name_of(policy), patience);
        const SlowScheduler expected(jobs, gpus, policy == QueuePolicy::backfill, patience);
        const Replay replayed = replay(stream, {static_cast<double>(gpus)}, {policy, patience / 3600.0});
        CHECK(replayed.starts == expected.starts);
        CHECK(replayed.left == expected.left);
      }
    }
  }
}

TEST_CASE("A replay conserves work, on other GPUs, with oversize jobs and with an overflow") {
  std::mt19937 random(19);
  for (int round = 0; round < 20; ++round) {
    const std::vector<PlainJob> jobs = crowded_jobs(random, 16);
    double gpu_hours = 0;
    for (const PlainJob& job : jobs) gpu_hours += job.gpus * job.seconds / 3600.0;
    const JobStream stream = stream_of(jobs);
    const Pool pool{.gpus = 6, .gpus_per_reference_gpu = 0.6, .speed = 1.75};
    const Replay replayed = replay(stream, pool, {.burst_after_hours = round / 3600.0});
    const QueueFigures figures = figures_of(stream, replayed);
    CHECK(figures.utilization <= 1);
    CHECK((figures.utilization * figures.span_hours * 6 * 1.75) + figures.burst_gpu_hours ==
          Approx(gpu_hours));
  }
}

TEST_CASE("Counting late jobs agrees with the waits of a whole replay") {
  std::mt19937 random(20);
  for (int round = 0; round < 30; ++round) {
    const JobStream stream = stream_of(crowded_jobs(random, 12));
    const Replay whole = replay(stream, {8}, {});
    std::size_t late = 0;
    for (std::size_t job = 0; job < stream.jobs.size(); ++job)
      late += wait_of(stream, whole, job) > round + 0.25 ? 1U : 0U;
    CHECK(count_late_jobs(stream, {8}, (round + 0.25) / 3600, stream.jobs.size()) == late);
    CHECK((count_late_jobs(stream, {8}, (round + 0.25) / 3600, 6) > 6) == (late > 6));
  }
}

TEST_CASE("An M/M/c queue waits as Erlang's formula says") {
  // Four GPUs, jobs of an hour, three an hour. Erlang C is 13.5 / (13 + 13.5), and the queue drains at 4 - 3
  // an hour.
  constexpr double chance_of_waiting = 13.5 / 26.5;
  std::mt19937 random(21);
  const auto exponential = [&](double mean) {
    return -mean * std::log((static_cast<double>(random()) + 0.5) / 0x1p32);
  };
  std::vector<PlainJob> jobs(200'000);
  double now = 0;
  for (PlainJob& job : jobs) {
    now += exponential(1200);
    job = {static_cast<std::uint32_t>(now), static_cast<std::uint32_t>(std::lround(exponential(3600)))};
  }
  const JobStream stream = stream_of(jobs);
  const QueueFigures figures = figures_of(stream, replay(stream, {4}, {}));
  CHECK(figures.utilization == Approx(0.75).epsilon(0.01));
  CHECK(figures.waits.mean == Approx(chance_of_waiting).epsilon(0.05));
  CHECK(figures.waits.p90 == Approx(std::log(chance_of_waiting / 0.1)).epsilon(0.05));
}

TEST_CASE("A stream has its factor times the log's work, in jobs like the log's") {
  std::mt19937 random(22);
  const std::vector<PlainJob> jobs = crowded_jobs(random, 8);
  const auto work_at = [&](double factor) {
    const JobStream stream = stream_of(jobs, factor);
    double work = 0;
    for (const ArrivingJob& job : stream.jobs) work += job.seconds * stream.sizes[job.size] * stream.abreast;
    CHECK(std::ranges::is_sorted(stream.jobs, {}, &ArrivingJob::arrival));
    return work;
  };
  for (const double factor : {0.0, 0.3, 1.44, 3.0})
    CHECK(work_at(factor) == Approx(factor * work_at(1)).epsilon(0.01));
  CHECK(stream_of(jobs, 3).jobs.size() == 3 * jobs.size());
}

}  // namespace gputco::test
