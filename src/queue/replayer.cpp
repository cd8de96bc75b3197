#include "queue/replayer.hpp"

namespace gputco {

std::shared_ptr<const JobStream> Replayer::stream(double demand_factor) const {
  // A sweep over the demand would otherwise keep a copy of the log for each of its points.
  constexpr std::size_t most_streams = 5;
  const std::scoped_lock lock(mutex_);
  if (streams_.size() == most_streams && !streams_.contains(demand_factor)) streams_.clear();
  std::shared_ptr<const JobStream>& stream = streams_[demand_factor];
  if (!stream) stream = std::make_shared<const JobStream>(trace_, demand_factor);
  return stream;
}

template <typename Question, typename Answer, typename WorkOut>
Answer Replayer::remembered(std::map<Question, Answer>& answers, const Question& question,
                            WorkOut work_out) const {
  std::unique_lock lock(mutex_);
  if (const auto known = answers.find(question); known != answers.end()) return known->second;
  lock.unlock();
  const Answer answer = work_out();
  lock.lock();
  return answers[question] = answer;
}

Waits Replayer::waits(const QueueLoad& load) const {
  return remembered(waits_, load, [&] {
    const std::shared_ptr<const JobStream> jobs = stream(load.demand_factor);
    return waits_of(*jobs, replay(*jobs, load.pool, {}));
  });
}

bool Replayer::meets(const QueueLoad& load, double most_hours) const {
  return remembered(verdicts_, std::pair(load, most_hours), [&] {
    const std::shared_ptr<const JobStream> jobs = stream(load.demand_factor);
    const std::size_t may_be_late = jobs->jobs.size() - nearest_rank(limited_percentile, jobs->jobs.size());
    return count_late_jobs(*jobs, load.pool, most_hours, may_be_late) <= may_be_late;
  });
}

}  // namespace gputco
