#include "usage/job_trace.hpp"

#include <algorithm>

#include "base/lists.hpp"

namespace gputco {

JobTrace::JobTrace(std::shared_ptr<const std::vector<JobEntry>> entries, const std::vector<JobSize>& sizes,
                   const std::vector<double>& weights)
    : entries_(std::move(entries)), sizes_(sizes) {
  for (const JobSize& size : sizes) {
    double gpus = 0;
    for (const JobPart& part : size.parts) gpus += part.gpus * weights[part.type];
    work_by_size_.push_back({gpus, gpus * size.hours});
  }
}

JobTrace JobTrace::in_physical_gpus() const {
  std::size_t types = 0;
  for (const JobSize& size : sizes_) {
    for (const JobPart& part : size.parts) types = std::max(types, part.type + 1);
  }
  return {entries_, sizes_, std::vector<double>(types, 1)};
}

std::vector<double> JobTrace::sizes() const {
  std::vector<double> gpus = mapped(work_by_size_, &DemandLevel::gpus);
  std::ranges::sort(gpus);
  gpus.erase(std::ranges::unique(gpus).begin(), gpus.end());
  return gpus;
}

std::vector<double> JobTrace::seconds_waited() const {
  std::vector<double> seconds;
  seconds.reserve(entries_->size());
  for (const JobEntry& job : *entries_) {
    if (job.has_submit != 0) seconds.push_back(job.waited);
  }
  return seconds;
}

std::size_t JobTrace::count_jobs_without_submit() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(*entries_, [](const JobEntry& job) { return job.has_submit == 0; }));
}

std::vector<TracedJob> JobTrace::jobs() const {
  std::vector<JobEntry> entries = *entries_;
  std::ranges::sort(entries, {}, [](const JobEntry& job) {
    return (std::uint64_t{job.start - job.waited} << 32U) | job.arrival;
  });
  std::vector<TracedJob> traced(entries.size());
  std::ranges::transform(entries, traced.begin(), [&](const JobEntry& job) {
    return TracedJob{job.has_submit != 0 ? std::optional<Instant>(job.start - job.waited) : std::nullopt,
                     static_cast<Instant>(job.start), static_cast<double>(job.elapsed),
                     work_by_size_[job.size].gpus};
  });
  return traced;
}

std::optional<double> JobTrace::gpus_at_percentile(double share) const {
  std::vector<DemandLevel> sizes = work_by_size_;
  double work = 0;
  for (const DemandLevel& size : sizes) work += size.share;
  if (work <= 0) return std::nullopt;
  for (DemandLevel& size : sizes) size.share /= work;
  std::ranges::sort(sizes, {}, &DemandLevel::gpus);
  return gpus_enough_for(sizes, share);
}

}  // namespace gputco
