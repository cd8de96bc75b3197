#include "analysis/review/covered_plan.hpp"

#include "cost/fleet.hpp"
#include "scenario/dates.hpp"

namespace gputco {
namespace {

Formula billed_gpu_hours(const SharedInputs& shared, const Costing& link) {
  const Inputs terms = shared.inputs_of(*link.option);
  if (link.option->is(procured::hourly))
    return link.busy_node_hours * terms["gpus_per_node"] * terms["speed"];
  return link.option->is(procured::reserved) ? link.served / (terms["goodput"] * terms["network_speed"]) : 0;
}

/// Gives each link that rents by the hour the `node_fill` that it has in each month of the plan.
std::vector<Option> with_planned_fill(const PlanInUse& plan) {
  const SharedOrigin origin = derived_by("as full as the plan's nodes are");
  const auto is_rounded = [](const Option& link) {
    return link.is(procured::hourly) && !link.terms.has("node_fill");
  };
  const auto node_hours_of = [&](const std::vector<Option>& links) {
    Pricer pricer(plan.resolved.with_options(links));
    std::vector<CashFlow> node_hours;
    for (const Costing* link = &pricer.costing(); link != nullptr; link = link->overflow.get())
      node_hours.push_back(pricer.values().by_month(link->busy_node_hours));
    return node_hours;
  };
  std::vector<Option> links = plan.chain;
  for (Option& link : links) {
    if (is_rounded(link)) link.terms.add({"node_fill", 1, origin});
  }
  const std::vector<CashFlow> when_full = node_hours_of(links);
  const std::vector<CashFlow> planned = node_hours_of(plan.chain);
  for (std::size_t i = 0; i < links.size(); ++i) {
    if (!is_rounded(plan.chain[i])) continue;
    links[i].terms.remove("node_fill");
    for (std::size_t month = 1; month < planned[i].size(); ++month) {
      const double fill = when_full[i][month] > 0 ? when_full[i][month] / planned[i][month] : 1;
      links[i].terms.add(schedule_point("node_fill", static_cast<int>(month), fill, origin));
    }
  }
  return links;
}

}  // namespace

CoveredPlan::CoveredPlan(const PlanInUse& plan, const Actuals& actuals, RentedNodes nodes)
    : settled_(
          plan.resolved.with_options(nodes == RentedNodes::whole ? plan.chain : with_planned_fill(plan))),
      coverage_(actuals.coverage),
      counts_billed_hours_(actuals.counts_billed_hours) {}

RevisedDemand CoveredPlan::demand_at(double factor) const {
  const auto months = static_cast<std::size_t>(settled_.calendar().horizon_months) + 1;
  return {std::vector(months, factor), std::vector<std::vector<DemandLevel>>(months)};
}

Pricer CoveredPlan::pricer_at(const RevisedDemand& demand) const {
  return Pricer(settled_.with_demand(demand));
}

CashFlow CoveredPlan::gpu_hours_of(Pricer& pricer) const {
  const auto billed = [&](const Costing* link) { return billed_gpu_hours(pricer.shared(), *link); };
  return pricer.values().by_month(counts_billed_hours_ ? sum_over(pricer.costing().links(), billed)
                                                       : pricer.shared().demand.work());
}

CashFlow CoveredPlan::gpu_hours_at(const RevisedDemand& demand) const {
  Pricer pricer = pricer_at(demand);
  return gpu_hours_of(pricer);
}

CoveredFigures CoveredPlan::figures_at(const RevisedDemand& demand) const {
  Pricer pricer = pricer_at(demand);
  return figures_of(pricer);
}

CoveredFigures CoveredPlan::figures_of(Pricer& pricer) const {
  const Costing& costing = pricer.costing();
  Formula cost = sum_over(costing.links(), &Costing::rent);
  Formula hourly = cost;
  if (coverage_ != Coverage::rent) {
    cost =
        costing.sum_of(FlowKind::operating).cash + (coverage_ == Coverage::all ? capital_cash(costing) : 0);
    hourly = sum_over(costing.links(), [&](const Costing* link) {
      return link->hourly_cash * (link->option->is(procured::cloud)
                                      ? 1 + pricer.shared().inputs_of(*link->option)["sales_tax"]
                                      : 1);
    });
  }
  return {gpu_hours_of(pricer), pricer.values().by_month(cost), pricer.values().by_month(hourly)};
}

Formula capital_cash(const Costing& costing) {
  return costing.sum_of(FlowKind::asset).cash + costing.sum_of(FlowKind::sale).cash +
         costing.sum_of(FlowKind::loan).cash;
}

}  // namespace gputco
