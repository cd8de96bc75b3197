#pragma once

#include "catalog/catalog.hpp"
#include "queue/replayer.hpp"
#include "resolve/demand_profile.hpp"
#include "resolve/log_pattern.hpp"
#include "scenario/scenario.hpp"
#include "text/files.hpp"
#include "usage/history.hpp"

namespace gputco {

/// What the logs of `workload.usage` show, in reference GPUs. All are empty for another kind of workload.
struct LoggedDemand {
  std::optional<LevelTable> levels;
  std::shared_ptr<const Replayer> replayer;  ///< Where they are job logs.
  std::optional<LogPattern> pattern;         ///< Where its trend or its seasons are kept.

  /// A log shows when its jobs ran. If they waited longer than `requirements.max_wait_hours` allows, a chain
  /// that served them at those times would miss the limit too, so they count from their submission.
  [[nodiscard]] std::optional<LevelTable> levels_for(const Section& top) const;
};

/// The reference GPUs that one GPU of each type counts as. One that the catalog does not know counts as
/// `untyped`, if that is given.
[[nodiscard]] std::vector<double> weights_of(const std::vector<GpuTypeUse>& types, const Gpu& reference,
                                             const Gpu* untyped, WorkKind kind, Warnings& warnings);

/// Also gives the scenario the size of a job and, if it names none, the reference GPU. Throws InputError.
[[nodiscard]] LoggedDemand read_logged_demand(Scenario& scenario, Files& files, const Catalog& catalog);

/// Why `what`, which replays jobs, cannot go by this scenario's workload, and what to export.
[[nodiscard]] Problem lack_of_jobs(const Scenario& scenario, std::string_view what, const Position& asked_at);

}  // namespace gputco
