#pragma once

#include "support/harness.hpp"

namespace gputco::test {

/// A node of 8 GPUs costs 100,000 and nothing to run. The log is given by `with_jobs`.
inline constexpr std::string_view cluster_or_cloud = R"(
horizon_months: 12
finance: {discount_rate: 0}
workload: {gpu: H100}
options:
  own: {type: onprem, gpus_per_node: 8, price_per_node: 100k}
  cloud: {type: cloud, price_per_gpu_hour: 10}
)";

inline Words with_jobs(Words flags, const std::string& log = project_file("tests/cases/queue-jobs.csv")) {
  flags.insert(flags.end(), {"--usage", log});
  return flags;
}

/// In hours from the start of a month, with a wait before each start.
struct HourlyJob {
  int submit = 0;
  int hours = 0;
  int gpus = 0;
  int waited = 0;
};

inline std::string log_of(const std::vector<HourlyJob>& jobs) {
  constexpr long first_instant = 1'788'220'800;
  const auto time = [](int hour) { return std::to_string(first_instant + (hour * 3600L)) + ","; };
  std::string text = "job_id,submit,start,end,gpus\n";
  int id = 0;
  for (const HourlyJob& job : jobs) {
    text += std::to_string(++id) + "," + time(job.submit) + time(job.submit + job.waited) +
            time(job.submit + job.waited + job.hours) + std::to_string(job.gpus) + "\n";
  }
  return text;
}

}  // namespace gputco::test
