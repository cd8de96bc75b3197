#include "analysis/decision/decision.hpp"

#include "analysis/whatif/what_if.hpp"
#include "base/lists.hpp"

namespace gputco {
namespace {

constexpr std::size_t most_curves = 5;
constexpr int use_steps = 20;
constexpr std::size_t usual_draws = 10'000;
constexpr std::size_t draws_of_many_levels = 2'000;
constexpr std::size_t inputs_shown = 6;

/// The winner and its rival come first, so that each has the same letter and colour in every chart.
std::vector<const Option*> options_to_draw(const Ranking& ranking) {
  std::vector<const Option*> options = ranking.options();
  if (const Outcome* rival = ranking.rival()) {
    const auto place = std::ranges::find(options, rival->option);
    std::rotate(options.begin() + 1, place, place + 1);
  }
  options.resize(std::min(options.size(), most_curves));
  return filtered(options, [](const Option* option) { return option->ruled_out.empty(); });
}

UseCurves use_curves(const Case& resolved, const Ranking& ranking) {
  const Scenario& scenario = resolved.settings();
  std::string_view path = "workload.scale";
  for (const Key key : {Key("workload.utilization"), Key("workload.hours_per_week")})
    path = scenario.top.has(key) && !scenario.top.is_scheduled(key) ? key.field().path : path;
  if (path == "workload.scale" && scenario.top.is_scheduled("workload.scale"))
    throw InputError(scenario.where, "the demand has schedules, and no one number that moves it",
                     "use `gputco sweep`");
  UseCurves curves{varied_input(scenario, path, scenario.where)};
  const double current = curves.input.current.value_or(1);
  const double twice = current > 0 ? 2 * current : 2;
  curves.most = curves.input.slot.key == Key("workload.scale") ? twice : curves.input.field().type.most;
  for (int i = 1; i <= use_steps; ++i) {
    const double value = curves.most * i / use_steps;
    if (show_number(value, 3) != show_number(current, 3)) curves.values.push_back(value);
  }
  curves.values.insert(std::ranges::upper_bound(curves.values, current), current);

  const std::vector<const Option*> options = options_to_draw(ranking);
  WhatIf what_if(resolved.with_merged_levels(most_decision_levels), options);
  curves.options = options;
  curves.npvs.resize(options.size());
  for (const double value : curves.values) {
    const bool valid = what_if.try_set({{curves.input, value}});
    for (std::size_t i = 0; i < options.size(); ++i)
      curves.npvs[i].push_back(
          valid && what_if.pricer(i).is_feasible() ? std::optional(what_if.pricer(i).npv()) : std::nullopt);
  }
  return curves;
}

template <typename Result, typename Analyse>
void attempt(Attempt<Result>& into, Analyse analyse) {
  try {
    into.result = analyse();
  } catch (const InputError& error) {
    into.refusal = error.problems().front().cause;
  }
}

void add_plan(Decision& decision, Date today) {
  const Case& resolved = decision.resolved;
  attempt(decision.plan, [&] {
    const bool waits = resolved.top().truth("plan.usual_lead_times") == true;
    Plan plan = plan_capacity(waits ? with_usual_lead_times(resolved) : resolved, today);
    decision.rival_plan =
        decision.has_option_to_take() ? plan_as_rival(plan, decision.comparison) : plan_as_scenario(plan);
    return plan;
  });
  if (decision.plan.result && decision.shows_plan()) warn(decision.warnings, decision.plan.result->warnings);
}

void add_risk(Decision& decision, Date today) {
  const Case& allowed = decision.comparison.resolved;
  const Case* plan = decision.rival_plan ? &*decision.rival_plan : nullptr;
  const std::size_t draws =
      allowed.has_more_levels_than(most_decision_levels) ? draws_of_many_levels : usual_draws;
  attempt(decision.risk,
          [&] { return assess_risk(allowed, uncertainty_of(allowed), {.draws = draws}, today, plan); });
  for (const Warning& warning : decision.risk.result ? decision.risk.result->warnings : Warnings()) {
    if (warning.code == "cannot_deliver" || warning.code == "range_on_grid")
      warn(decision.warnings, {warning});
  }
}

}  // namespace

Decision decide(const Case& resolved, Date today) {
  std::vector<BarredOption> barred = barred_options(resolved);
  const bool ranks_fewer = !barred.empty() && barred.size() < resolved.ranked_options().size();
  Comparison comparison = compare_options(ranks_fewer ? without_ranking(barred, resolved) : resolved,
                                          Listing::shortlist, Breakdown::totals, today);
  Decision decision{resolved, std::move(barred), std::move(comparison)};
  decision.warnings = decision.comparison.warnings;
  add_plan(decision, today);
  if (decision.has_option_to_take()) {
    add_risk(decision, today);
    decision.recommendation =
        recommend(decision.comparison, decision.risk.result, decision.plan.result, decision.rival_plan);
  } else if (decision.rival_plan) {
    decision.recommendation = recommend_only_mix(*decision.rival_plan);
  }
  return decision;
}

Decision study_decision(const Case& resolved, Date today) {
  Decision decision = decide(resolved, today);
  if (!decision.has_option_to_take()) return decision;
  const Case& allowed = decision.comparison.resolved;
  const Ranking& ranking = decision.comparison.ranking;
  const Outcome& winner = *ranking.cheapest();
  if (winner.price.value().cost_per_gpu_hour)
    attempt(decision.use, [&] { return use_curves(allowed, ranking); });
  if (const Outcome* rival = ranking.rival()) {
    attempt(decision.sensitivity, [&] {
      const Case merged = allowed.with_merged_levels(most_decision_levels);
      return assess_sensitivity(match_options(merged, {winner.option->name, rival->option->name}, {}, today),
                                {.most_inputs = inputs_shown});
    });
  }
  attempt(decision.sliders,
          [&] { return sliders_for(decision.comparison, decision.recommendation.value()); });
  return decision;
}

}  // namespace gputco
