#pragma once

#include <optional>
#include <span>

#include "cost/costing.hpp"
#include "queue/replayer.hpp"

namespace gputco {

/// The GPUs for which a log's jobs queue. Those of several links are one pool, in the GPUs of the last. Its
/// figures are formulas, so that a replay follows every input that is patched.
class JobPool {
 public:
  /// Of an option whose chain ends where work waits. Nothing where the workload is no job log, or where some
  /// link rents without a limit.
  [[nodiscard]] static std::optional<JobPool> of(const SharedInputs& shared, const Costing& costing);
  /// Of the committed fleets and the option itself, in the months in which that is in service. The workload
  /// must be a job log.
  [[nodiscard]] static JobPool without_overflow(const SharedInputs& shared, const Costing& costing);

  /// Nothing for a month in which the pool has no GPUs.
  [[nodiscard]] std::optional<QueueLoad> load_in(Evaluator& values, int month) const;
  /// The first of those months that has most demand for each GPU. Nothing where none has any GPUs.
  [[nodiscard]] std::optional<int> busiest_month(Evaluator& values, int first, int last) const;
  [[nodiscard]] std::optional<QueueLoad> busiest_load(Evaluator& values, int first, int last) const;

 private:
  JobPool(const SharedInputs& shared, std::span<const Costing* const> links);

  Formula speed_;
  Formula gpus_per_reference_gpu_;
  Formula demand_factor_;
  Formula gpus_;
};

/// Sets each of the costing's `sizes_for_wait` to the least whose waits are within the limit.
void size_for_waits(const SharedInputs& shared, const Costing& costing, const JobPool& pool,
                    Evaluator& values);

}  // namespace gputco
