#pragma once

#include <optional>

#include "resolve/case.hpp"

// `compare` spreads a job that recurs evenly over the months. A budget cannot do so for one that runs less
// than once a month, because no one is billed for a quarter of a run.
namespace gputco {

struct WholeRuns {
  Case resolved;
  std::string note;  ///< "with 1 whole run of NAME"; empty where nothing had to be rounded up.
};

/// The case with each such job's runs within the horizon rounded up.
[[nodiscard]] WholeRuns with_whole_runs(const Case& resolved);

/// The case with one run of the dearest such job, all at once, if there is such a job.
[[nodiscard]] std::optional<WholeRuns> with_one_run_at_once(const Case& resolved,
                                                            const std::vector<double>& cost_per_run);

}  // namespace gputco
