#include "resolve/job_size.hpp"

#include <algorithm>

#include "base/units.hpp"

namespace gputco {
namespace {

bool is_converted(const Section& top, const Section& terms) {
  const bool differs =
      terms.has("speed") || terms.is_written("gpu_memory_gb") || top.is_written("workload.gpu_memory_gb");
  return differs && top.truth("like_for_like") == true && top.has("workload.gpu_memory_gb") &&
         terms.has("gpu_memory_gb");
}

/// `Number` is a double or a Formula.
template <typename Number>
Number for_speed_and_memory(const Number& gpus, const Number& speed, const Number& memory_ratio) {
  using std::max;
  return max(gpus / speed, gpus * memory_ratio);
}

Formula memory_ratio_of(const Inputs& top, const Inputs& terms) {
  return ratio(top["workload.gpu_memory_gb"], terms["gpu_memory_gb"]);
}

}  // namespace

Formula converted_job(const Inputs& top, const Inputs& terms, const Formula& reference_gpus) {
  if (reference_gpus.is_literal(0) || !is_converted(top.settings(), terms.settings())) return reference_gpus;
  return named("job_gpus", "GPUs",
               ceil(for_speed_and_memory(reference_gpus, terms["speed"], memory_ratio_of(top, terms))));
}

double converted_job(const Section& top, const Option& option, double reference_gpus) {
  const Section& terms = option.terms;
  if (reference_gpus == 0 || !is_converted(top, terms)) return reference_gpus;
  const double memory_gb = terms.number("gpu_memory_gb");
  return round_up(for_speed_and_memory(reference_gpus, terms.number("speed"),
                                       memory_gb > 0 ? top.number("workload.gpu_memory_gb") / memory_gb : 0));
}

Formula gpus_per_reference_gpu(const Inputs& top, const Inputs& terms) {
  if (!is_converted(top.settings(), terms.settings())) return 1;
  return for_speed_and_memory(Formula(1), terms["speed"], memory_ratio_of(top, terms));
}

Formula stated_job(const Inputs& top, const Inputs& terms) {
  return terms.has("job_gpus") ? terms["job_gpus"] : converted_job(top, terms, top["workload.gpus_per_job"]);
}

}  // namespace gputco
