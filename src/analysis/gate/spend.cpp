#include "analysis/gate/spend.hpp"

#include "analysis/compare/ranking.hpp"
#include "analysis/gate/whole_runs.hpp"
#include "scenario/validate.hpp"

namespace gputco {
namespace {

const Option& option_under_budget(const Case& resolved, std::string_view name) {
  const Scenario& scenario = resolved.settings();
  if (name == "cheapest") return *rank_options(resolved, Listing::shortlist).outcomes.at(0).option;
  if (!name.empty()) return scenario.option(name, scenario.position("budget.option"));
  if (const std::vector<const Option*> ranked = resolved.ranked_options(); ranked.size() == 1)
    return *ranked.front();
  throw InputError(scenario.where, "there are several options, and none is named as the one in use",
                   "add --option NAME or --option cheapest, or `option` under `budget`");
}

double gross_cash_of(Pricer& pricer) {
  const Costing& costing = pricer.costing();
  const Formula paid = costing.sum_of(FlowKind::operating).cash + costing.sum_of(FlowKind::asset).cash +
                       costing.sum_of(FlowKind::loan).cash;
  return pricer.values().value(sum_over_months(paid) + costing.all_grants());
}

Review review_of_actuals(const Case& resolved, const Option& option, Date today, Files& files) {
  const Scenario& scenario = resolved.settings();
  ActualsRequest request{.files = scenario.files_named_by("budget.actuals"), .today = today};
  refuse_repeated_files(request.files);
  if (scenario.top.has("budget.covers"))
    request.coverage = parse_coverage(scenario.top.text("budget.covers"));
  const PlanInUse plan = plan_in_use(resolved, option);
  return review_plan(plan, read_actuals(request, plan, files, *resolved.source()->catalog));
}

/// Changes the figures that a forecast changes.
void follow_forecast(const Review& review, CostSummary& price, double& gross_cash) {
  gross_cash += total(review.forecast_cash) - price.total;
  price.ledger.cash = review.forecast_cash;
  price.total = total(review.forecast_cash);
  const std::optional<double> planned = price.cost_per_gpu_hour;
  price.cost_per_gpu_hour =
      review.forecast_work > 0 ? std::optional(price.total / review.forecast_work) : std::nullopt;
  for (double& cost : price.cost_per_run)
    cost *= planned > 0 && price.cost_per_gpu_hour ? *price.cost_per_gpu_hour / *planned : 1;
}

}  // namespace

Spend spend_of(const Case& resolved, std::string_view name, Date today, Files& files) {
  const bool has_actuals = resolved.top().has("budget.actuals");
  const WholeRuns whole = has_actuals ? WholeRuns{resolved} : with_whole_runs(resolved);
  const Option& option = option_under_budget(whole.resolved, name);
  require_prices(whole.resolved.settings(), option);
  Pricer pricer(whole.resolved, option);
  Spend spend{.resolved = whole.resolved, .outcome = outcome_of(pricer), .whole_runs = whole.note};
  if (has_actuals) spend.review = review_of_actuals(resolved, option, today, files);
  if (!spend.outcome.price) return spend;
  spend.gross_cash = gross_cash_of(pricer);
  if (spend.review) follow_forecast(*spend.review, *spend.outcome.price, spend.gross_cash);
  spend.average_total = whole.note.empty()
                            ? spend.outcome.price->total
                            : Pricer(resolved, resolved.settings().option(option.name)).price().total;
  return spend;
}

}  // namespace gputco
