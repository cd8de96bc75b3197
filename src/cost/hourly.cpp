// On-demand and spot: nodes are paid for only while they run.
#include <fmt/format.h>

#include "base/units.hpp"
#include "cost/cloud.hpp"
#include "cost/fleet.hpp"
#include "cost/supply.hpp"
#include "resolve/spot.hpp"
#include "training/interruptions.hpp"

namespace gputco {
namespace {

/// Whole nodes for a whole number of GPUs, and a straight line between, so that cost is continuous in growth.
Formula nodes_for(const Formula& gpus, const Formula& per_node) {
  const Formula whole = floor(gpus);
  const Formula below = ceil(whole / per_node);
  return below + (gpus - whole) * (ceil((whole + 1) / per_node) - below);
}

/// With a `quota`, demand beyond it waits and then runs on full nodes.
Formula node_hours(const Inputs& terms, const Demand& demand, const Formula& goodput,
                   const std::optional<Formula>& quota) {
  const Formula per_node = terms["gpus_per_node"];
  Formula sum;
  for (const DemandSlice& slice : demand.slices()) {
    Formula nodes = terms.has("node_fill") ? slice.gpus / (per_node * terms["node_fill"])
                                           : nodes_for(slice.gpus, per_node);
    if (terms.has("min_gpus")) nodes = when(slice.gpus > 0, max(nodes, least_nodes_sold(terms)));
    if (quota) nodes = choice(slice.gpus > *quota * per_node, slice.gpus / per_node, nodes);
    sum = sum + sum_over_levels(named("nodes_rented", "nodes", nodes) * slice.hours);
  }
  return named("busy_node_hours", "node-hours", when(running(), sum / (speed_of(terms) * goodput)));
}

/// Each quarter of a month's hours after the first is cheaper by one more step. The peak's nodes are taken to
/// be equally busy, which is exact for one level of demand and otherwise understates the discount.
Formula node_hours_forgiven(const Inputs& terms, const Demand& demand, const Formula& busy_node_hours) {
  const Formula quarter = nodes_for(demand.peak(), terms["gpus_per_node"]) * (hours_per_month / 4);
  Formula steps;
  for (const double quarters : {1, 2, 3})
    steps = steps + min(max(busy_node_hours - quarters * quarter, 0), (4 - quarters) * quarter);
  return named("node_hours_forgiven", "node-hours", steps * terms["sustained_use_discount"] * (2.0 / 3));
}

Formula spot_goodput(const Inputs& terms, Costing& costing) {
  if (!terms.has("hours_between_interruptions")) return terms["goodput"];
  Interruptions job{terms["hours_between_interruptions"],
                    named("save_hours", "hours", terms["checkpoint_minutes"] / 60),
                    named("restart_hours", "hours", terms["restart_minutes"] / 60)};
  if (terms.has("checkpoint_every_minutes")) job.save_every = terms["checkpoint_every_minutes"] / 60;
  const Formula share = named("useful_share", "share", useful_share(job));
  costing.failures.push_back({"never_finishes", share < least_goodput, [](Evaluator&) {
                                return "it is interrupted so often that almost no work is ever saved";
                              }});
  return terms["goodput"] * share;
}

Formula season(const CostInputs& given) {
  if (given.terms.settings().find_within("price_factor_by_month") == nullptr) return 1;
  const Formula calendar = month_of_year(given.shared.resolved.calendar());
  const Field* january = &Key("price_factor_by_month.jan").field();
  Formula factor = 1;
  for (int i = 11; i >= 0; --i) {
    const Key key(january[i]);
    if (given.terms.has(key)) factor = choice(equals(calendar, i + 1), given.terms[key], factor);
  }
  return named("season", "", factor);
}

Formula rent(const Inputs& terms, const Formula& price) {
  return net_of_terms(terms, price) * yearly_change(terms["price_change_per_year"]);
}

void note_wait_for_spot(const CostInputs& given, const Formula& share_of_hours, std::string_view advice,
                        Costing& costing) {
  const Formula share_of_work = given.has_whole_demand()
                                    ? share_of_hours
                                    : share_of_hours * ratio(sum_over_months(given.demand.work()),
                                                             sum_over_months(given.shared.demand.work()));
  if (given.shared.resolved.settings().limits_waits()) {
    costing.failures.push_back(
        {waits_too_long, share_of_work > rounding_slack, [](Evaluator&) {
           return "nothing says how long its work waits for spot, so it cannot be held to "
                  "max_wait_hours (add an overflow)";
         }});
  }
  costing.warnings.push_back({work_waits, share_of_work > rounding_slack,
                              [=](Evaluator& values) {
                                return show_share(values.value(share_of_work), 2) +
                                       " of the work waits until spot can be had.";
                              },
                              advice});
}

/// The share of the work that spot does itself. Work that may wait moves into the hours in which spot can be
/// had, as far as they go, and only the rest falls back on demand.
Formula share_on_spot(const CostInputs& given, Costing& costing) {
  Formula available = given.terms["availability"];
  const Scenario& scenario = given.shared.resolved.settings();
  if (!given.option.falls_back_on_demand() || !scenario.may_wait() || scenario.limits_waits())
    return available;
  const Formula wanted = max_over_months(given.demand.hours()) / hours_per_month;
  const Formula share = named("share_on_spot", "share", choice(wanted > available, available / wanted, 1));
  note_wait_for_spot(given, share - available, "", costing);
  return share;
}

void require_available_hours(const CostInputs& given, Costing& costing) {
  if (!given.terms.has("availability")) return;
  const Scenario& scenario = given.shared.resolved.settings();
  if (would_wait_unasked(scenario, given.option)) {
    costing.failures.push_back({"would_wait", given.terms["availability"] < 1,
                                [](Evaluator&) { return std::string(waits_unasked); }});
  }
  const Formula wanted = max_over_months(given.demand.hours()) / hours_per_month;
  const Formula available = given.terms["availability"];
  costing.failures.push_back(
      {"spot_unavailable", wanted > available + rounding_slack, [=](Evaluator& values) {
         return fmt::format("the work needs {} of all hours, and spot can be had in {} (add an overflow)",
                            show_share(values.value(wanted)), show_share(values.value(available)));
       }});
  note_wait_for_spot(given, 1 - available, scenario.may_wait() ? "" : " Add an overflow if it cannot wait.",
                     costing);
}

}  // namespace

void cost_hourly(const CostInputs& given, Costing& costing) {
  const Inputs& terms = given.terms;
  const Formula goodput = spot_goodput(terms, costing);
  const bool passes_on = !given.option.overflow().empty() || given.option.falls_back_on_demand();
  const bool limited = terms.has("max_nodes");
  const Formula capacity = named("capacity", "GPUs", terms["max_nodes"] * node_capacity(terms, goodput));
  if (limited) require_gpus_for_job(given, terms["max_nodes"] * terms["gpus_per_node"], costing);
  if (limited && !given.option.falls_back_on_demand()) costing.capacity = capacity;

  Demand own = given.demand;
  Demand rest;
  if (passes_on) {
    const Formula share = share_on_spot(given, costing);
    own = own.during(share);
    if (terms.has("availability")) rest = given.demand.during(1 - share);
    if (limited) {
      rest = rest + own.above(capacity);
      own = own.up_to(capacity);
    }
  } else {
    require_available_hours(given, costing);
    if (limited) let_work_wait(given, capacity, terms["availability"] * hours_per_month, costing);
  }

  Formula price = list_price(terms, month()) * season(given);
  if (terms.has("on_demand_price_per_node_hour")) price = min(price, terms["on_demand_price_per_node_hour"]);
  costing.served = own.work();
  costing.busy_node_hours = node_hours(
      terms, own, goodput, limited && !passes_on ? std::optional(terms["max_nodes"]) : std::nullopt);
  const Formula node_price = named("node_price", "$/node-hour", rent(terms, price));
  costing.add_hourly_expense("compute", costing.busy_node_hours * node_price);
  if (terms.has("sustained_use_discount"))
    costing.add_hourly_expense("sustained_use",
                               -(node_hours_forgiven(terms, own, costing.busy_node_hours) * node_price));

  if (given.option.falls_back_on_demand()) {
    // The fallback is at the same provider, so storage and egress are charged only once.
    const Formula hours = node_hours(terms, rest, terms["goodput"], std::nullopt);
    costing.passed_on_cash = hours * rent(terms, terms["on_demand_price_per_node_hour"]);
    costing.add_hourly_expense("overflow", costing.passed_on_cash);
    costing.served = given.demand.work();
    costing.busy_node_hours = costing.busy_node_hours + hours;
  } else if (passes_on) {
    costing.passed_on = rest;
  }
  costing.standing = costing.served > 0;
  costing.rent = costing.hourly_cash;
}

}  // namespace gputco
