#include "analysis/plan/plan.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/compare/outcome.hpp"
#include "analysis/plan/mix_search.hpp"
#include "analysis/plan/staged_plan.hpp"
#include "analysis/prepare.hpp"
#include "base/parallel.hpp"
#include "resolve/fabric.hpp"

namespace gputco {
namespace {

/// The option and its overflows as a plan. Among mixes of one size each, a fleet from the catalog stands
/// alone, since with an overflow it would be such a mix.
Case single_option(const Case& resolved, const Option& option) {
  std::vector<Option> links;
  for (const Option* link : resolved.settings().chain(option)) {
    Section& terms = links.emplace_back(*link).terms;
    if (link != &option) terms.add({"rank", 0, standard_default()});
    if (!overflows_to_cheapest(resolved) || months_between_steps(resolved) > 0 ||
        terms.is_written("overflow"))
      continue;
    terms.remove("overflow");
    break;
  }
  share_cluster(links);
  return resolved.with_options(std::move(links));
}

void find_single_options(const Case& resolved, Plan& plan) {
  const auto keep_cheaper = [](std::optional<SingleOption>& best, const Option& option, double npv) {
    if (std::isfinite(npv) && (!best || npv < best->npv)) best = {option.name, npv};
  };
  for (const Option* option : resolved.ranked_options()) {
    const Case single = single_option(resolved, *option);
    const bool uses_spot =
        std::ranges::any_of(single.options(), [](const Option& link) { return link.is(procured::spot); });
    if (uses_spot && resolved.top().number("plan.no_spot") != 0) continue;
    if (std::ranges::any_of(single.options(), has_purchase_too_early)) continue;
    Pricer pricer(single);
    keep_cheaper(plan.best_single, *option, npv_within_limits(pricer));
    if (pricer.fails_only_for(beyond_supply) && is_within_limits(pricer))
      keep_cheaper(plan.beyond_supply, *option, pricer.npv());
  }
}

std::optional<double> change_with(const Case& base, Mix mix, std::size_t fleet, int steps) {
  const double before = mix.npv;
  mix.sizes[fleet] += steps;
  const Section& terms = mix.fleets[fleet]->option->terms;
  if (mix.fleets[fleet]->option->is_existing() &&
      mix.sizes[fleet] * mix.fleets[fleet]->nodes_a_step > terms.number("nodes"))
    return std::nullopt;
  if (mix.sizes[fleet] == 0) {
    mix.fleets.erase(mix.fleets.begin() + static_cast<std::ptrdiff_t>(fleet));
    mix.sizes.erase(mix.sizes.begin() + static_cast<std::ptrdiff_t>(fleet));
  }
  if (mix.fleets.empty() && mix.burst->empty()) return std::nullopt;
  const double after = MixPricer(base, mix).npv(mix.sizes);
  return std::isfinite(after) ? std::optional(after - before) : std::nullopt;
}

void describe_plan(const Case& chosen, Date today, Plan& plan) {
  Pricer pricer(chosen);
  const Outcome outcome = outcome_of(pricer);
  plan.chosen = chosen;
  plan.price = outcome.price;
  plan.chain = outcome.chain;
  plan.waits = outcome.waits;
  plan.has_suspect_price = outcome.has_suspect_price;
  plan.warnings = warnings_for(chosen, {&outcome, 1}, today);
  // The search has weighed the smaller fleet that this would advise.
  std::erase_if(plan.warnings, [](const Warning& warning) { return warning.code == idle_overflow_fleet; });
  plan.first_month = chosen.demand().in_month(1);
  plan.site_kw = pricer.values().value(pricer.totals().site_kw);
  plan.parts.clear();
  plan.steps = steps_in(plan.chain);
  for (PlanStep& step : plan.steps) step.option = plan.resolved.settings().find_any(step.option->name);
  for (const ChainPart& link : plan.chain.parts) {
    const Option* option = plan.resolved.settings().find_any(link.option->name);
    plan.parts.push_back(
        {.option = option,
         .nodes = link.nodes,
         .share_of_work = link.share_of_work,
         .capacity = link.capacity,
         .utilization = link.utilization,
         .total = link.total,
         .lacks_fabric = !option->is_committed &&
                         lacks_fabric_for(chosen.top(), largest_possible_job(chosen), *link.option),
         .shares_cluster = link.option->terms.truth("cluster.shared") == true});
    if (option->is_committed) continue;
    if (link.share_of_work > 0) warn_if_quota_is_needed(chosen.settings(), *link.option, plan.warnings);
  }
}

void add_margins(const Case& base, const MixChoices& choices, const Mix& mix, Plan& plan) {
  for (std::size_t i = 0; i < mix.fleets.size(); ++i) {
    PlanPart& part = plan.parts[base.settings().committed.size() + i];
    part.one_more = change_with(base, mix, i, 1);
    part.one_less = change_with(base, mix, i, -1);
  }
  for (const FleetChoice& fleet : choices.fleets) {
    const auto stands_for_it = [&](const FleetChoice* used) {
      return used == &fleet || are_alternatives(*used->option, *fleet.option);
    };
    if (base.settings().drawn_from_catalog || std::ranges::any_of(mix.fleets, stands_for_it)) continue;
    Mix more = mix;
    more.fleets.push_back(&fleet);
    more.sizes.push_back(0);
    plan.parts.push_back(
        {.option = fleet.option, .nodes = 0, .one_more = change_with(base, more, mix.fleets.size(), 1)});
  }
}

/// Searches while the single options are priced. One of those can beat every mix, because it may let work
/// wait or be resized for each term. Tells whether it does, and is then the plan.
bool single_option_wins(const std::function<double()>& search, Date today, Plan& plan) {
  double npv = 0;
  in_parallel(2, [&](std::size_t task) {
    if (task == 0) npv = search();
    if (task == 1) find_single_options(plan.resolved, plan);
  });
  if (!plan.best_single || plan.best_single->npv >= npv - half_a_cent) return false;
  describe_plan(single_option(plan.resolved, plan.resolved.settings().option(plan.best_single->name)), today,
                plan);
  return true;
}

void plan_at_once(const MixChoices& choices, Date today, Plan& plan) {
  const Case& resolved = plan.resolved;
  FoundMix found;
  const bool is_single =
      single_option_wins([&] { return (found = cheapest_mix(resolved, choices)).mix.npv; }, today, plan);
  plan.every_mix_tried = found.every_mix_tried;
  if (is_single) return;
  if (!std::isfinite(found.mix.npv)) {
    plan.obstacles =
        StagedPlanner(resolved, choices, {resolved.calendar().horizon_months}).cheapest().obstacles;
    return;
  }
  describe_plan(case_of(resolved, found.mix), today, plan);
  add_margins(resolved, choices, found.mix, plan);
}

void plan_in_steps(const MixChoices& choices, Date today, Plan& plan) {
  plan.jumps = months_demand_jumps(plan.resolved);
  plan.tries_jumps = !plan.resolved.top().has("plan.every_months");
  const StepDates dates{plan.every_months, plan.tries_jumps ? plan.jumps : std::vector<int>()};
  std::optional<StagedPlanner> planner;
  StagedPlan found;
  const auto search = [&] { return (found = planner.emplace(plan.resolved, choices, dates).cheapest()).npv; };
  if (!single_option_wins(search, today, plan)) {
    plan.obstacles = found.obstacles;
    if (found.chosen) describe_plan(*found.chosen, today, plan);
  }
  while (!plan.first_steps().empty()) {
    const StagedPlan later =
        planner.value().cheapest(plan.first_steps().front().signed_in() + plan.every_months);
    plan.npv_if_waiting = later.npv;
    // A search is not exhaustive, so the one for a later start may be the one that finds the better plan.
    if (later.npv >= plan.price.value().npv - half_a_cent) return;
    describe_plan(later.chosen.value(), today, plan);
    plan.npv_if_waiting.reset();
  }
}

Plan plan_to_spend(const Case& resolved, Date today) {
  Plan plan{.resolved = resolved,
            .spending = spend_on_hardware(resolved),
            .warnings = resolved.settings().warnings};
  if (plan.spending->fleets.empty()) return plan;
  const AffordableFleet& best = plan.spending->fleets.front();
  describe_plan(QueuedFleet(resolved, *best.option, best.nodes).pricer().shared().resolved, today, plan);
  plan.waits = best.waits;
  // Some of the work is never done, so the cost does not spread over all of it.
  if (plan.price && !best.keeps_up()) plan.price->cost_per_gpu_hour.reset();
  return plan;
}

}  // namespace

std::vector<PlanStep> Plan::first_steps() const {
  const PlanStep* first =
      first_where(steps, [](const PlanStep& step) { return step.order.way != Acquisition::keep; });
  return filtered(steps, [&](const PlanStep& step) {
    return first != nullptr && step.order.way != Acquisition::keep && step.signed_in() == first->signed_in();
  });
}

int months_between_steps(const Case& resolved) {
  if (resolved.top().has("plan.spend")) return 0;
  if (resolved.top().has("plan.every_months")) return resolved.top().whole("plan.every_months");
  if (!resolved.settings().has_dated_inputs()) return 0;
  const int horizon = resolved.calendar().horizon_months;
  if (horizon <= 12) return 3;
  return horizon <= 120 ? 6 : 12;
}

Plan plan_capacity(const Case& resolved, Date today) {
  const Scenario& scenario = resolved.settings();
  if (scenario.top.has("plan.spend")) return plan_to_spend(resolved, today);
  const MixChoices choices(resolved);
  Plan plan{
      .resolved = resolved, .every_months = months_between_steps(resolved), .warnings = scenario.warnings};
  (plan.every_months > 0 ? plan_in_steps : plan_at_once)(choices, today, plan);
  if (!plan.price) return plan;
  if (plan.beyond_supply && plan.beyond_supply->npv >= plan.price->npv) plan.beyond_supply.reset();
  for (const Option& option : scenario.options) {
    const bool listed = std::ranges::count(plan.parts, &option, &PlanPart::option) > 0;
    if (!listed && option.is(procured::fleet) && !scenario.drawn_from_catalog)
      plan.parts.push_back({.option = &option, .nodes = 0});
  }
  return plan;
}

}  // namespace gputco
