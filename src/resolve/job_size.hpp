#pragma once

// The size of the largest job, in an option's own GPUs.

#include "resolve/inputs.hpp"
#include "scenario/scenario.hpp"

namespace gputco {

/// A job of so many reference GPUs needs enough of the option's GPUs to be as fast, and to have as much
/// memory.
[[nodiscard]] Formula converted_job(const Inputs& top, const Inputs& terms, const Formula& reference_gpus);
/// The same as a number, which reads the option's speed and memory.
[[nodiscard]] double converted_job(const Section& top, const Option& option, double reference_gpus);

/// What each of those GPUs comes to, before the job is rounded up.
[[nodiscard]] Formula gpus_per_reference_gpu(const Inputs& top, const Inputs& terms);

/// From `job_gpus` or `gpus_per_job`. Literally zero where no job has a size.
[[nodiscard]] Formula stated_job(const Inputs& top, const Inputs& terms);

}  // namespace gputco
