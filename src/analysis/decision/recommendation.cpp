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
  return !saves_enough(plan_capacity(with_usual_lead_times(plan.resolved), comparison.as_of).price,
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

Recommendation mix_as_choice(const Case& plan, Reason reason) {
  return {.reason = reason,
          .resolved = plan,
          .outcome = price_option(plan, plan.options().front()),
          .is_plan = true};
}

Recommendation with_budget(Recommendation choice) {
  Pricer pricer(choice.resolved, *choice.outcome.option);
  choice.grants = pricer.values().value(pricer.costing().all_grants());
  choice.exceeds_supply = std::ranges::any_of(pricer.costing().warnings, [&](const Remark& remark) {
    return remark.code == beyond_supply && pricer.values().value(remark.applies) != 0;
  });
  choice.years = years_of(std::move(pricer));
  return choice;
}

}  // namespace

Case with_usual_lead_times(const Case& resolved) {
  auto loaded = std::make_shared<LoadedScenario>(*resolved.source());
  loaded->written.is_for_plan = true;
  loaded->written.top.replace({"plan.usual_lead_times", 1, standard_default()});
  return prepare_case(loaded);
}

std::optional<Case> plan_as_scenario(const Plan& plan) {
  if (!plan.price || plan.spending) return std::nullopt;
  const Scenario& chosen = plan.chosen.value().settings();
  // A plan drops the labels of the fleets that it sizes, but a reader must know whose terms they have.
  const auto written = [&](const Option& option) {
    Option copy = as_written(option, chosen);
    if (const Setting* label = plan.resolved.settings().find_any(option.name)->terms.find("label"))
      copy.terms.replace(*label);
    return copy;
  };
  auto loaded = std::make_shared<LoadedScenario>(*plan.resolved.source());
  loaded->written.options = mapped(chosen.options, written);
  loaded->written.committed = mapped(chosen.committed, written);
  loaded->written.uncertainty.clear();
  loaded->option_overrides.clear();
  Case saved = prepare_case(loaded);
  return Pricer(saved).is_feasible() ? std::optional(std::move(saved)) : std::nullopt;
}

std::optional<Case> plan_as_rival(const Plan& plan, const Comparison& comparison) {
  const bool is_cheaper =
      plan.price && !plan.spending && plan.price->npv < npv_of_cheapest(comparison) - half_a_cent;
  return is_cheaper ? plan_as_scenario(plan) : std::nullopt;
}

Recommendation recommend(const Comparison& comparison, const std::optional<Risk>& risk,
                         const std::optional<Plan>& plan, const std::optional<Case>& rival) {
  Recommendation option = best_option(comparison, risk);
  if (!rival) return with_budget(std::move(option));
  Recommendation mix = mix_as_choice(*rival, Reason::mix);
  mix.odds = risk ? risk->plan : std::nullopt;
  option.objection = objection_to(mix, option, plan.value(), comparison);
  return with_budget(option.objection == Objection::none ? std::move(mix) : std::move(option));
}

Recommendation recommend_only_mix(const Case& plan) {
  return with_budget(mix_as_choice(plan, Reason::only_mix));
}

}  // namespace gputco
