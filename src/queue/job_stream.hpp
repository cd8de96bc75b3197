#pragma once

#include <cstdint>
#include <vector>

#include "usage/job_trace.hpp"

namespace gputco {

/// Times are in seconds.
struct ArrivingJob {
  double arrival = 0;
  double seconds = 0;
  std::uint32_t size = 0;   ///< Its place in `JobStream::sizes`.
  std::uint32_t place = 0;  ///< Among the jobs of that size.
};

/// The jobs that a replay serves, in the order of their arrival.
struct JobStream {
  /// With `demand_factor` times the log's work. Jobs keep their times and sizes: above 1 some arrive more
  /// than once, and below 1 some are left out.
  JobStream(const JobTrace& trace, double demand_factor);

  std::vector<ArrivingJob> jobs;
  std::vector<double> sizes;                        ///< In reference GPUs, rising.
  std::vector<std::vector<std::uint32_t>> of_size;  ///< For each size, the places of its jobs in `jobs`.
  /// The copies that each job stands for, which run side by side. It is 1 unless they would be millions.
  double abreast = 1;
};

}  // namespace gputco
