#pragma once

#include <functional>

#include "analysis/shared_cluster/queued_fleet.hpp"
#include "base/date.hpp"

// Cost against waiting time, for each size of one fleet.
namespace gputco {

inline constexpr double most_sizes_replayed = 2000;

struct NodeRange {
  double least = 1;
  double most = 1;
  double step = 1;
};

struct QueueQuestion {
  std::string option;  ///< See `chosen_fleet`.
  Position option_at;
  std::optional<NodeRange> nodes;  ///< Without it, from the fewest that keep up to where no job waits.
  Position nodes_at;
  QueueRules rules;
  Position burst_at;
  std::optional<double> gpus_installed;
  std::function<void(std::size_t done, std::size_t sizes)> progress;
};

struct QueuedSize {
  struct WithoutBurst {
    Waits waits;
    double total = 0;
    double npv = 0;
  };

  double nodes = 0;
  double gpus = 0;
  int month = 1;  ///< The busiest, whose demand is replayed.
  QueueLoad load;
  QueueFigures figures;
  double total = 0;
  double npv = 0;
  double capital = 0;
  bool keeps_up = true;  ///< Whether each month's work fits its hours, apart from any overflow.
  std::string obstacle;  ///< Why it could not be had at this size, if it could not.
  std::optional<WithoutBurst> without_burst;

  /// Whether all the work gets done, so that its cost can be held against that of other sizes.
  [[nodiscard]] bool does_the_work() const { return keeps_up || without_burst; }
};

/// The log's own cluster, replayed.
struct InstalledReplay {
  double gpus = 0;
  Waits waits;
};

struct QueueStudy {
  Case resolved;
  const Option* option = nullptr;
  QueueRules rules;
  std::vector<QueuedSize> sizes;  ///< Rising.
  /// The size with the least cost times the mean time from a job's submission to its end. Beyond it, 1% more
  /// money shortens that time by less than 1%.
  std::optional<std::size_t> knee;
  std::optional<std::size_t> least_within_limit;  ///< Of `requirements.max_wait_hours`.
  bool begins_at_least_size = false;              ///< Whether no size below the first is worth trying.
  std::optional<Waits> logged;                    ///< Where the log's jobs really waited.
  std::optional<InstalledReplay> installed;
  Warnings warnings;
};

/// Throws InputError.
[[nodiscard]] QueueStudy study_queue(const Case& resolved, const QueueQuestion& question, Date today);

}  // namespace gputco
