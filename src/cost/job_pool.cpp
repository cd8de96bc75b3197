#include "cost/job_pool.hpp"

#include <algorithm>
#include <cmath>

#include "base/lists.hpp"
#include "base/units.hpp"
#include "cost/fleet.hpp"
#include "resolve/job_size.hpp"
#include "resolve/load.hpp"

namespace gputco {
namespace {

/// Beyond twice this many nodes, a fleet grows by that part of itself between two replays.
constexpr double nodes_for_each_stride = 250;

/// A log's own trend and seasons are in its jobs already, so its busiest month stands for the horizon's.
Formula demand_against_log(const Case& resolved) {
  const std::optional<LogPattern>& pattern = resolved.source()->log.pattern;
  return resolved.demand().factor() / (pattern ? std::max(pattern->busiest_factor(), rounding_slack) : 1);
}

/// The P90 wait can rise with the size, so sizes are counted upwards and not bisected.
template <typename Meets>
double least_steps_that(double least, Meets meets) {
  double too_few = least - 1;
  double enough = least;
  while (!meets(enough)) {
    too_few = enough;
    enough += std::max(std::floor(enough / nodes_for_each_stride), 1.0);
  }
  while (enough - too_few > 1) {
    const double middle = std::floor((too_few + enough) / 2);
    (meets(middle) ? enough : too_few) = middle;
  }
  return enough;
}

}  // namespace

JobPool::JobPool(const SharedInputs& shared, std::span<const Costing* const> links) {
  const Inputs terms = shared.inputs_of(*links.back()->option);
  speed_ = speed_of(terms) * terms["goodput"];
  gpus_per_reference_gpu_ = gpus_per_reference_gpu(shared.top, terms);
  demand_factor_ = demand_against_log(shared.resolved);
  const Formula capacity = sum_over(links, &Costing::capacity);
  gpus_ = when(capacity > 0, max((capacity - shared.resolved.demand().bursts()) / speed_, 1));
}

std::optional<JobPool> JobPool::of(const SharedInputs& shared, const Costing& costing) {
  if (shared.resolved.replayer() == nullptr) return std::nullopt;
  const std::vector<const Costing*> links = costing.links();
  const auto is_unlimited = [](const Costing* link) { return link->capacity.is_literal(0); };
  return std::ranges::any_of(links, is_unlimited) ? std::nullopt : std::optional(JobPool(shared, links));
}

JobPool JobPool::without_overflow(const SharedInputs& shared, const Costing& costing) {
  const std::vector<const Costing*> links = costing.links();
  JobPool pool(shared, std::span(links).first(costing.committed.size() + 1));
  pool.gpus_ = when(running(), when(costing.capacity > 0, pool.gpus_));
  return pool;
}

std::optional<QueueLoad> JobPool::load_in(Evaluator& values, int month) const {
  const double gpus = round_down(values.value(gpus_, month));
  if (gpus < 1) return std::nullopt;
  return QueueLoad{{gpus, values.value(gpus_per_reference_gpu_), values.value(speed_)},
                   values.value(demand_factor_, month)};
}

std::optional<int> JobPool::busiest_month(Evaluator& values, int first, int last) const {
  std::optional<int> busiest;
  double most = -1;
  for (int month = std::max(first, 1); month <= std::min(last, values.horizon_months()); ++month) {
    const std::optional<QueueLoad> load = load_in(values, month);
    if (!load || load->demand_factor / load->pool.gpus <= most) continue;
    busiest = month;
    most = load->demand_factor / load->pool.gpus;
  }
  return busiest;
}

std::optional<QueueLoad> JobPool::busiest_load(Evaluator& values, int first, int last) const {
  const std::optional<int> month = busiest_month(values, first, last);
  return month ? load_in(values, *month) : std::nullopt;
}

void size_for_waits(const SharedInputs& shared, const Costing& costing, const JobPool& pool,
                    Evaluator& values) {
  const double most_hours = values.value(shared.top["requirements.max_wait_hours"]);
  for (const SizeForWait& size : costing.sizes_for_wait) {
    const double step = values.value(size.step);
    const auto first = static_cast<int>(values.value(size.first_month));
    const auto last = static_cast<int>(values.value(size.last_month));
    const auto meets = [&](double steps) {
      values.set(size.nodes->path, steps * step);
      const std::optional<QueueLoad> load = pool.busiest_load(values, first, last);
      return steps * step >= Key("nodes").field().type.most || !load ||
             shared.resolved.replayer()->meets(*load, most_hours);
    };
    values.set(size.nodes->path, step * least_steps_that(values.value(size.least) / step, meets));
  }
}

}  // namespace gputco
