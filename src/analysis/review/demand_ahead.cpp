#include "analysis/review/demand_ahead.hpp"

#include "base/units.hpp"
#include "cost/inputs.hpp"
#include "formula/evaluator.hpp"
#include "text/choices.hpp"

namespace gputco {
namespace {

constexpr Choices<DemandShape, 3> shape_of_demand_names{"shape", {"other_gpus", "other_hours", "as_so_far"}};
constexpr std::size_t most_levels_ahead = 64;

CashFlow planned_by_month(const Case& resolved, const Formula& figure) {
  return Evaluator(resolved.calendar().horizon_months, resolved.demand().levels()).by_month(figure);
}

void scale_hours(const Review& review, RevisedDemand& demand) {
  const CashFlow busy_hours =
      planned_by_month(review.plan.resolved, SharedInputs(review.plan.resolved).demand.hours());
  demand.hour_factors.assign(demand.factors.size(), 1);
  for (auto month = static_cast<std::size_t>(review.last_month()) + 1; month < busy_hours.size(); ++month) {
    if (busy_hours[month] <= 0 || review.demand_ratio == 0) continue;
    demand.hour_factors[month] =
        std::min(review.demand_ratio, std::max(hours_per_month / busy_hours[month], 1.0));
    demand.factors[month] = review.demand_ratio / demand.hour_factors[month];
  }
}

/// A month with a planned burst neither gives its levels nor takes them.
void repeat_real_levels(const Review& review, RevisedDemand& demand) {
  const Case& resolved = review.plan.resolved;
  const CashFlow work = planned_by_month(resolved, SharedInputs(resolved).demand.work());
  const CashFlow bursts = planned_by_month(resolved, resolved.demand().bursts());
  std::vector<DemandLevel> levels;  // Their GPUs are those of a month with one GPU-hour of planned work.
  double months = 0;
  for (const ReviewedMonth& month : review.months) {
    const auto place = static_cast<std::size_t>(month.number);
    if (month.has_burst || work[place] <= 0) continue;
    months += month.share;
    for (const DemandLevel& level : demand.levels[place])
      levels.push_back({level.gpus / work[place], level.share * month.share});
  }
  if (levels.empty()) return;
  std::ranges::sort(levels, {}, &DemandLevel::gpus);
  levels = merged_levels(levels, most_levels_ahead);
  for (auto month = static_cast<std::size_t>(review.last_month()) + 1; month < work.size(); ++month) {
    if (bursts[month] > 0) continue;
    demand.factors[month] = 0;
    demand.levels[month] = mapped(levels, [&](const DemandLevel& level) {
      return DemandLevel{level.gpus * work[month], level.share / months};
    });
  }
}

}  // namespace

std::string_view name_of(DemandShape shape) {
  return shape_of_demand_names.name(shape);
}

std::vector<DemandShape> possible_shapes(const Review& review) {
  if (review.shows_levels()) return {DemandShape::as_so_far};
  // Costs that follow the GPU-hours, and not whole nodes, point to other hours.
  const bool has_other_hours =
      review.actuals.are_monthly_totals && review.rented_nodes == RentedNodes::as_full_as_planned;
  return has_other_hours ? std::vector{DemandShape::other_hours, DemandShape::other_gpus}
                         : std::vector{DemandShape::other_gpus, DemandShape::other_hours};
}

RevisedDemand demand_in_shape(const Review& review, DemandShape shape) {
  RevisedDemand demand = review.demand_so_far;
  std::fill(demand.factors.begin() + review.last_month() + 1, demand.factors.end(), review.demand_ratio);
  if (shape == DemandShape::other_hours) scale_hours(review, demand);
  if (shape == DemandShape::as_so_far) repeat_real_levels(review, demand);
  return demand;
}

RevisedDemand demand_after(int month, RevisedDemand demand) {
  std::fill_n(demand.factors.begin(), month + 1, 0);
  std::fill_n(demand.levels.begin(), month + 1, std::vector<DemandLevel>());
  return demand;
}

}  // namespace gputco
