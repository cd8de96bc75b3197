#include "resolve/job_loads.hpp"

#include "base/lists.hpp"
#include "base/units.hpp"
#include "resolve/jobs.hpp"

namespace gputco {
namespace {

/// The GPUs of a one-off job, each part for so many hours from the start of the month. The runs go in rounds
/// of `parallel`, and the last round may have fewer.
void add_parts_of_job(const Inputs& top, std::size_t index, const JobLoad& job,
                      std::vector<DemandSlice>& parts) {
  const Formula run_hours = named("run_hours", "hours", job.gpu_hours / (job.runs * job.gpus));
  const Formula gone = (month() - top.at("workload.jobs[].month", index)) * hours_per_month;
  const auto add = [&](const Formula& runs_abreast, const Formula& rounds) {
    const Formula hours = when(0 <= gone, min(max(rounds * run_hours - gone, 0), hours_per_month));
    parts.push_back({job.gpus * runs_abreast, named("hours_of_runs", "hours", hours)});
  };
  if (!top.settings().has("workload.jobs[].parallel", index)) {
    add(1, job.runs);
    return;
  }
  const Formula parallel = top.at("workload.jobs[].parallel", index);
  const Formula rounds = named("rounds", "", ceil(job.runs / parallel));
  const Formula in_last_round = named("runs_in_last_round", "runs", job.runs - (rounds - 1) * parallel);
  add(in_last_round, rounds);
  add(parallel - in_last_round, rounds - 1);
}

}  // namespace

std::vector<JobLoad> job_loads(const Inputs& top) {
  std::vector<JobLoad> loads;
  for (std::size_t i = 0; i < count_jobs(top.settings()); ++i) {
    const bool is_one_off = top.settings().has("workload.jobs[].runs", i);
    const Formula runs =
        is_one_off ? top.at("workload.jobs[].runs", i)
                   : named("runs_per_month", "runs", runs_per_month([&](Key key) { return top.at(key, i); }));
    const Formula one_run =
        top.settings().has("workload.jobs[].gpu_hours", i)
            ? top.at("workload.jobs[].gpu_hours", i) * top.at("workload.jobs[].goodput", i)
            : top.at("workload.jobs[].tokens", i) * top.at("workload.jobs[].epochs", i) /
                  top.at("workload.jobs[].tokens_per_second_per_gpu", i) / seconds_per_hour;
    loads.push_back({top.at("workload.jobs[].gpus", i), runs,
                     named("job_work", "GPU-hours",
                           with_failed_runs(runs * one_run, top.at("workload.jobs[].failed_runs", i))),
                     is_one_off});
  }
  return loads;
}

std::vector<DemandSlice> one_off_slices(const Inputs& top) {
  const std::vector<JobLoad> jobs = job_loads(top);
  std::vector<DemandSlice> parts;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (jobs[i].is_one_off) add_parts_of_job(top, i, jobs[i], parts);
  }
  // All parts begin with the month, so each one's slice runs from the end of the next shorter part to its
  // own, and holds every part that lasts as long. Of two that end together, the first has the hours.
  return mapped(parts, [&](const DemandSlice& part) {
    Formula begins;
    Formula gpus = part.gpus;
    for (const DemandSlice& other : parts) {
      if (&other == &part) continue;
      begins = max(begins,
                   when(&other < &part ? other.hours <= part.hours : other.hours < part.hours, other.hours));
      gpus = gpus + when(part.hours <= other.hours, other.gpus);
    }
    const Formula hours = part.hours - begins;
    return DemandSlice{named("gpus_of_runs", "GPUs", when(hours > rounding_slack, gpus)), hours};
  });
}

std::vector<Formula> costs_per_run(const Inputs& top, const Formula& cost_per_gpu_hour) {
  return mapped(job_loads(top), [&](const JobLoad& load) {
    return named("cost_per_run", "$", cost_per_gpu_hour * load.gpu_hours / load.runs);
  });
}

}  // namespace gputco
