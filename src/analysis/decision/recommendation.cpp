#include "analysis/decision/recommendation.hpp"

#include "analysis/prepare.hpp"
#include "scenario/writer.hpp"

namespace gputco {
namespace {

using Reason = Recommendation::Reason;
using Objection = Recommendation::Objection;

/// To fail in this many more of the draws than another choice is a reason to take the other.
constexpr double telling_share_of_failures = 0.1;

double npv_of_cheapest(const Comparison& comparison) {
  return comparison.ranking.cheapest()->price.value().npv;
}

/// `compare` knows nothing of the limits under `plan`, so only they can make a plan dearer than its winner.
bool is_held_by_limits(const Plan& plan, const Comparison& comparison) {
  const Section& top = plan.resolved.top();
  const bool has_limits =
      top.has("plan.max_capital") || top.has("plan.max_site_kw") || top.truth("plan.no_spot") == true;
  return has_limits && plan.price && !plan.spending &&
         plan.price->npv > npv_of_cheapest(comparison) + half_a_cent;
}

const Outcome* option_that_is_the_plan(const Plan& plan, const Comparison& comparison) {
  return comparison.ranking.cheapest([&](const Outcome& one) {
    return one.option->name == plan.chosen.value().options().front().name &&
           !is_money(one.price.value().npv - plan.price.value().npv);
  });
}

std::optional<OptionOdds> odds_of(const Option& option, const std::optional<Risk>& risk) {
  const OptionOdds* odds =
      risk
          ? first_where(risk->options, [&](const OptionOdds& one) { return one.contender.option == &option; })
          : nullptr;
  return odds != nullptr && odds->spread ? std::optional(*odds) : std::nullopt;
}

bool fails_more_often(const OptionOdds& one, const OptionOdds& other) {
  return one.cannot_deliver > other.cannot_deliver + telling_share_of_failures;
}

Recommendation best_option(const Comparison& comparison, const std::optional<Risk>& risk) {
  const Outcome& cheapest = *comparison.ranking.cheapest();
  Recommendation choice{
      .resolved = comparison.resolved, .outcome = cheapest, .odds = odds_of(*cheapest.option, risk)};
  if (!choice.odds || risk.value().options.front().cheapest <= choice.odds->cheapest) return choice;
  const OptionOdds& likeliest = risk.value().options.front();
  const bool is_safer = fails_more_often(*choice.odds, likeliest);
  const bool costs_less = likeliest.spread.value().mean < choice.odds->spread.value().mean;
  if (fails_more_often(likeliest, *choice.odds) || !(is_safer || costs_less)) return choice;
  Outcome outcome = price_option(comparison.resolved, *likeliest.contender.option);
  if (!outcome.price) return choice;
  return {.reason = is_safer ? Reason::safer : Reason::likelier,
          .resolved = comparison.resolved,
          .outcome = std::move(outcome),
          .odds = likeliest};
}

bool saves_enough(const std::optional<CostSummary>& plan, const Comparison& comparison) {
  return plan &&
         plan->npv <= npv_of_cheapest(comparison) - (near_tie * std::abs(npv_of_cheapest(comparison)));
}

/// Whether the plan wins only because its hardware needs no wait, where the cheapest option has no such
/// advantage.
bool needs_instant_delivery(const Plan& plan, const Comparison& comparison) {
  const auto has_no_wait = [](const auto& part) {
    return part.nodes > 0 && part.option->ignores_usual_wait();
  };
  if (std::ranges::none_of(plan.parts, has_no_wait) ||
      std::ranges::any_of(comparison.ranking.cheapest()->chain.parts, has_no_wait))
    return false;
  return !saves_enough(plan_capacity(with_usual_lead_times(comparison.resolved), comparison.as_of).price,
                       comparison);
}

Objection objection_to(const Recommendation& plan, const Recommendation& option, const Plan& planned,
                       const Comparison& comparison) {
  if (!saves_enough(plan.outcome.price, comparison)) return Objection::saves_too_little;
  if (needs_instant_delivery(planned, comparison)) return Objection::needs_instant_delivery;
  if (!plan.odds || !option.odds) return Objection::none;
  if (!plan.odds->spread || fails_more_often(*plan.odds, *option.odds)) return Objection::fails_more_often;
  return plan.odds->spread->mean > option.odds->spread.value().mean ? Objection::dearer_on_average
                                                                    : Objection::none;
}

Recommendation choose(const Comparison& comparison, const std::optional<Risk>& risk,
                      const std::optional<Plan>& plan, const std::optional<Case>& rival) {
  const bool is_limited = plan && is_held_by_limits(*plan, comparison);
  if (const Outcome* within = is_limited ? option_that_is_the_plan(*plan, comparison) : nullptr)
    return {.reason = Reason::limits,
            .resolved = comparison.resolved,
            .outcome = *within,
            .odds = odds_of(*within->option, risk)};
  Recommendation option = best_option(comparison, risk);
  if (!rival) return option;
  const Recommendation mix{.reason = is_limited ? Reason::limits : Reason::mix,
                           .resolved = *rival,
                           .outcome = price_option(*rival, rival->options().front()),
                           .is_plan = true,
                           .odds = risk ? risk->plan : std::nullopt};
  option.objection = is_limited ? Objection::none : objection_to(mix, option, plan.value(), comparison);
  return option.objection == Objection::none ? mix : option;
}

}  // namespace

Case with_usual_lead_times(const Case& resolved) {
  auto loaded = std::make_shared<LoadedScenario>(*resolved.source());
  loaded->written.is_for_plan = true;
  loaded->written.top.replace({"plan.usual_lead_times", 1, standard_default()});
  return prepare_case(loaded);
}

std::optional<Case> plan_as_rival(const Plan& plan, const Comparison& comparison) {
  if (!plan.price || plan.spending || option_that_is_the_plan(plan, comparison) != nullptr)
    return std::nullopt;
  if (plan.price->npv > npv_of_cheapest(comparison) - half_a_cent && !is_held_by_limits(plan, comparison))
    return std::nullopt;
  const Scenario& chosen = plan.chosen.value().settings();
  const auto written = [&](const Option& option) { return as_written(option, chosen); };
  auto loaded = std::make_shared<LoadedScenario>(*comparison.resolved.source());
  loaded->written.options = mapped(chosen.options, written);
  loaded->written.committed = mapped(chosen.committed, written);
  loaded->written.uncertainty.clear();
  loaded->option_overrides.clear();
  Case rival = prepare_case(loaded);
  return Pricer(rival).is_feasible() ? std::optional(std::move(rival)) : std::nullopt;
}

Recommendation recommend(const Comparison& comparison, const std::optional<Risk>& risk,
                         const std::optional<Plan>& plan, const std::optional<Case>& rival) {
  Recommendation choice = choose(comparison, risk, plan, rival);
  Pricer pricer(choice.resolved, *choice.outcome.option);
  choice.grants = pricer.values().value(pricer.costing().all_grants());
  choice.exceeds_supply = std::ranges::any_of(pricer.costing().warnings, [&](const Remark& remark) {
    return remark.code == beyond_supply && pricer.values().value(remark.applies) != 0;
  });
  choice.years = years_of(std::move(pricer));
  return choice;
}

}  // namespace gputco
