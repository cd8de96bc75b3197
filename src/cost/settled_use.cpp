#include "cost/settled_use.hpp"

#include "base/lists.hpp"
#include "base/units.hpp"

namespace gputco {
namespace {

/// A slice without hours must not count towards the peak.
DemandSlice slice_if_wanted(const Formula& gpus, const Formula& hours) {
  return {when(hours > rounding_slack, gpus), hours};
}

Demand spilled_demand(const CostInputs& given, const Spill& spill) {
  if (spill.levels.empty()) return {};
  const Formula work =
      min(month_table(spill.share_by_month) * given.shared.demand.work(), given.demand.work());
  return Demand(mapped(spill.levels, [&](const DemandLevel& level) {
    return slice_if_wanted(level.gpus, work * (level.share / level.gpus));
  }));
}

}  // namespace

void serve_as_settled(const CostInputs& given, const Formula& capacity, Costing& costing) {
  const SettledUse& use = given.option.settled_use.value();
  const Formula most = capacity * hours_per_month;
  Formula work = given.demand.work();
  if (given.passes_on() && use.spill) {
    const Demand spilled = spilled_demand(given, *use.spill);
    work = work - spilled.work();
    // The overflow also takes what the fleet has no hours for, as in the months before its delivery.
    const Formula share_left = ratio(max(work - most, 0), given.demand.work());
    costing.passed_on = spilled + Demand(mapped(given.demand.slices(), [&](const DemandSlice& slice) {
                          return slice_if_wanted(slice.gpus, slice.hours * share_left);
                        }));
  } else if (given.passes_on()) {
    work = given.demand.up_to(capacity).work();
    costing.passed_on = given.demand.above(capacity);
  }
  costing.served = min(work * use.factor, most);
}

}  // namespace gputco
