#include "report/queue_phrases.hpp"

#include <fmt/format.h>

#include "base/units.hpp"
#include "report/phrases.hpp"
#include "report/wait_phrases.hpp"

namespace gputco {
namespace {

/// A replay within this factor of the real mean wait counts as near it.
constexpr double near_real_waits = 1.5;

class QueueWriter {
 public:
  explicit QueueWriter(const QueueStudy& study)
      : study_(&study), size_(&featured_size(study)), currency_(study.resolved.currency()) {}

  [[nodiscard]] std::string verdict() const {
    if (!study_->knee) {
      return fmt::format(
          "{} cannot keep up with the work{}, so its queue grows without end. Within the log alone, {}.",
          fleet(), study_->sizes.size() > 1 ? ", and nor can fewer" : "",
          describe_waits(size_->figures.waits));
    }
    return answer() + burst() + obstacle() + other_sizes();
  }

 private:
  [[nodiscard]] std::string fleet() const {
    return fmt::format("{} at {} ({})", called(*study_->option), show_count(size_->nodes, "node"),
                       show_count(size_->gpus, "GPU"));
  }

  [[nodiscard]] std::string answer() const {
    const std::string figures = fmt::format("costs {} over {}: {}.", currency_.rounded(size_->total),
                                            show_span(study_->resolved.calendar().horizon_months),
                                            describe_waits(size_->figures.waits));
    const std::optional<double> limit = study_->resolved.top().given("requirements.max_wait_hours");
    const std::string within =
        limit ? "nine jobs in ten start " + (*limit > 0 ? "within " + show_hours(*limit) : "at once") : "";
    if (study_->sizes.size() == 1)
      return fmt::format("{} {}{}", fleet(), figures,
                         limit && !study_->least_within_limit ? " That misses the limit." : "");
    if (study_->least_within_limit)
      return fmt::format("{} is the least size tried on which {}. It {}", fleet(), within, figures);
    return fmt::format("{}The best balance of cost and waiting (the knee) is {}, which {} {}",
                       limit ? "On no size tried do " + within + ". " : "", fleet(), figures,
                       where_the_knee_lies());
  }

  [[nodiscard]] std::string where_the_knee_lies() const {
    if (size_ == &study_->sizes.back() && size_->figures.waits.mean > 0)
      return "It is the largest size tried, so the real knee may lie higher.";
    if (size_ == &study_->sizes.front() && size_->nodes > 1 && !study_->begins_at_least_size)
      return "It is the smallest size tried, so the real knee may lie lower.";
    return "Beyond it, 1% more money gets jobs done less than 1% sooner.";
  }

  [[nodiscard]] std::string burst() const {
    if (!size_->without_burst) return {};
    const QueueFigures& figures = size_->figures;
    const std::string_view overflow = study_->option->overflow();
    if (figures.burst_jobs == 0)
      return fmt::format(" At that size no job waits long enough to leave for {}.", overflow);
    const std::string spilled = fmt::format(" {} takes {} of the work", overflow,
                                            show_share(figures.burst_gpu_hours / figures.gpu_hours, 2));
    if (!size_->keeps_up) return spilled + ", without which the fleet could not keep up.";
    const Waits& without = size_->without_burst->waits;
    const double extra = size_->total - size_->without_burst->total;
    return fmt::format(
        "{}, which makes that total {} {}. That cuts the mean wait from {} to {}, and the longest from {} to "
        "{}.",
        spilled, currency_.rounded(std::abs(extra)), extra < 0 ? "lower" : "higher", show_wait(without.mean),
        show_wait(figures.waits.mean), show_wait(without.longest), show_wait(figures.waits.longest));
  }

  [[nodiscard]] std::string obstacle() const {
    return size_->obstacle.empty() ? "" : " But " + size_->obstacle + ".";
  }

  [[nodiscard]] std::string other_sizes() const {
    const QueuedSize* cheapest = size_;
    for (const QueuedSize& size : study_->sizes) {
      if (size.does_the_work() && size.total < cheapest->total - half_a_cent) cheapest = &size;
    }
    std::string text;
    if (const QueuedSize& knee = study_->sizes.at(study_->knee.value()); &knee != size_)
      text += fmt::format(" The best balance of cost and waiting (the knee) is at {}, for {}.",
                          show_count(knee.nodes, "node"), currency_.rounded(knee.total));
    if (cheapest == size_) return text;
    return text + fmt::format(" The cheapest size that does the work, {}, saves {}; there {}.",
                              show_count(cheapest->nodes, "node"),
                              currency_.rounded(size_->total - cheapest->total),
                              describe_waits(cheapest->figures.waits));
  }

  const QueueStudy* study_;
  const QueuedSize* size_;
  Currency currency_;
};

std::string describe_demand_factor(const QueueStudy& study, const QueuedSize& size) {
  const double factor = size.load.demand_factor;
  const bool varies = study.resolved.demand().factor()->monthly;
  if (!varies && factor == 1) return {};
  const std::string when = varies ? fmt::format("Waits are those of the busiest month, {}, which has",
                                                study.resolved.calendar().name_of(size.month))
                                  : "By workload.scale, the replay has";
  const std::string_view how = factor > 1
                                   ? ": jobs keep their times and sizes, and arrive more than once as needed"
                                   : ": jobs keep their times and sizes, and some of each size are left out";
  return fmt::format("{} {} times the log's work{}.", when, show_number(factor, 3),
                     show_number(factor, 3) == "1" ? "" : how);
}

}  // namespace

const QueuedSize& featured_size(const QueueStudy& study) {
  return study.sizes.at(study.least_within_limit.value_or(study.knee.value_or(study.sizes.size() - 1)));
}

std::string queue_verdict(const QueueStudy& study) {
  return QueueWriter(study).verdict();
}

std::string describe_trust(const Waits& logged, const Waits& replayed) {
  const std::string gap = show_wait(std::abs(logged.mean - replayed.mean));
  if (replayed.mean * near_real_waits < logged.mean) {
    return fmt::format(
        "Jobs really waited {} longer on average, as they do under quotas, priorities and the limits of "
        "a node. Expect the waits above to be too short.",
        gap);
  }
  if (replayed.mean > logged.mean * near_real_waits) {
    return fmt::format(
        "Jobs really waited {} less on average, as they do where short jobs have priority, or more GPUs "
        "were installed. The waits above may be too long.",
        gap);
  }
  return "The replay's mean wait is near the real one.";
}

Bullets queue_notes(const QueueStudy& study) {
  const QueuedSize& size = featured_size(study);
  const Option& option = *study.option;
  const Section& top = study.resolved.top();
  Bullets notes{
      {fmt::format("The log's {} are replayed on one pool, {}. That leaves out priorities, fair share, and "
                   "jobs that must fit a node.",
                   show_count(study.resolved.replayer()->trace().count_jobs(), "job"),
                   study.rules.policy == QueuePolicy::fifo ? "strictly in turn" : "with backfilling"),
       describe_demand_factor(study, size)}};
  if (option.terms.text("gpu") != top.text("workload.gpu") || size.load.pool.speed != 1) {
    notes.items.push_back(fmt::format(
        "One {} does the work of {} x {}, and a job takes enough of them to be as fast and to have its "
        "memory.",
        option.terms.text("gpu"), show_number(size.load.pool.speed, 3), top.text("workload.gpu")));
  }
  if (size.load.pool.gpus != round_down(size.gpus))
    notes.items.push_back(
        fmt::format("With what is committed, and without any bursts, the pool has {} in its busiest month.",
                    show_count(size.load.pool.gpus, "GPU")));
  if (size.figures.oversize_jobs > 0) {
    notes.items.push_back(
        fmt::format("The pool is too small for {}. Each takes all of it for longer, and the extra time "
                    "counts as waiting.",
                    show_count(size.figures.oversize_jobs, "job")));
  }
  if (!study.rules.burst_after_hours && !option.overflow().empty())
    notes.items.push_back(fmt::format(
        "No waiting job leaves for {}; --burst-after 4h shows what that would buy.", option.overflow()));
  if (study.logged && !study.installed) {
    notes.items.push_back(
        fmt::format("The log's jobs really waited {} on average. --gpus-installed N shows how near the "
                    "replay comes to that.",
                    show_wait(study.logged->mean)));
  }
  std::erase(notes.items, "");
  return notes;
}

}  // namespace gputco
