#include "analysis/gate/whole_runs.hpp"

#include <fmt/format.h>

#include "analysis/prepare.hpp"
#include "base/strings.hpp"
#include "resolve/jobs.hpp"

namespace gputco {
namespace {

double monthly_runs_of(const Section& top, std::size_t job) {
  return runs_per_month([&](Key key) { return top.number(key, job); });
}

std::vector<std::size_t> rare_jobs(const Section& top) {
  std::vector<std::size_t> jobs;
  for (std::size_t job = 0; job < count_jobs(top); ++job) {
    if (const double runs = monthly_runs_of(top, job); runs > 0 && runs < 1) jobs.push_back(job);
  }
  return jobs;
}

/// Each of `frequencies` says how often one job runs, in place of what is written.
Case with_frequencies(const Case& resolved, const std::vector<Setting>& frequencies) {
  auto loaded = std::make_shared<LoadedScenario>(*resolved.source());
  for (const Setting& frequency : frequencies) {
    loaded->written.top.remove_where([&](const Setting& written) {
      return written.index == frequency.index && includes(job_frequency_keys, written.key);
    });
    loaded->written.top.add(frequency);
  }
  return prepare_case(loaded);
}

}  // namespace

WholeRuns with_whole_runs(const Case& resolved) {
  const Section& top = resolved.top();
  const double months = resolved.calendar().horizon_months;
  std::vector<Setting> frequencies;
  std::vector<std::string> counts;
  for (const std::size_t job : rare_jobs(top)) {
    const double runs = monthly_runs_of(top, job) * months;
    if (round_up(runs) - runs < rounding_slack) continue;
    frequencies.emplace_back(Key("workload.jobs[].runs_per_month"), round_up(runs) / months,
                             derived_by("whole runs within the horizon"), job);
    counts.push_back(fmt::format("{} of {}", show_count(round_up(runs), "whole run"), job_name(top, job)));
  }
  if (frequencies.empty()) return {resolved};
  return {with_frequencies(resolved, frequencies), "with " + listed(counts)};
}

std::optional<WholeRuns> with_one_run_at_once(const Case& resolved, const std::vector<double>& cost_per_run) {
  const std::vector<std::size_t> jobs = rare_jobs(resolved.top());
  if (jobs.empty()) return std::nullopt;
  const std::size_t job = std::ranges::max(jobs, {}, [&](std::size_t one) { return cost_per_run.at(one); });
  return WholeRuns{
      with_frequencies(resolved, {{"workload.jobs[].runs", 1, derived_by("one whole run"), job}}),
      "in a month in which " + job_name(resolved.top(), job) + " runs"};
}

}  // namespace gputco
