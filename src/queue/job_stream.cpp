#include "queue/job_stream.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/lists.hpp"
#include "base/units.hpp"

namespace gputco {
namespace {

constexpr double most_copied_jobs = 2e6;

/// How often each job arrives. The fraction of a copy is settled from the largest job to the smallest, so
/// that jobs of every magnitude get their share and the small ones even out the total work.
std::vector<std::uint32_t> copies_of(const std::vector<TracedJob>& jobs, double factor) {
  const double whole = round_down(factor);
  std::vector<std::uint32_t> copies(jobs.size(), static_cast<std::uint32_t>(whole));
  if (factor - whole < rounding_slack) return copies;
  const std::vector<double> work =
      mapped(jobs, [](const TracedJob& job) { return job.gpus * std::max(job.seconds, 1.0); });
  std::vector<std::uint32_t> largest_first(jobs.size());
  std::iota(largest_first.begin(), largest_first.end(), 0);
  std::ranges::stable_sort(largest_first, std::greater(), [&](std::uint32_t job) { return work[job]; });
  double owed = 0;
  for (const std::uint32_t job : largest_first) {
    owed += (factor - whole) * work[job];
    if (owed < work[job] / 2) continue;
    owed -= work[job];
    ++copies[job];
  }
  return copies;
}

}  // namespace

JobStream::JobStream(const JobTrace& trace, double demand_factor)
    : sizes(trace.sizes()), of_size(sizes.size()) {
  const std::vector<TracedJob> logged = trace.jobs();
  const auto count = static_cast<double>(logged.size());
  abreast = std::max(round_up(demand_factor * count / std::max(count, most_copied_jobs)), 1.0);
  const std::vector<std::uint32_t> copies = copies_of(logged, demand_factor / abreast);
  jobs.reserve(std::accumulate(copies.begin(), copies.end(), std::size_t{0}));
  for (std::size_t i = 0; i < logged.size(); ++i) {
    const TracedJob& job = logged[i];
    const auto size = static_cast<std::uint32_t>(std::ranges::lower_bound(sizes, job.gpus) - sizes.begin());
    for (std::uint32_t copy = 0; copy < copies[i]; ++copy) {
      of_size[size].push_back(static_cast<std::uint32_t>(jobs.size()));
      jobs.push_back({job.submit.value_or(job.start), job.seconds, size,
                      static_cast<std::uint32_t>(of_size[size].size() - 1)});
    }
  }
}

}  // namespace gputco
