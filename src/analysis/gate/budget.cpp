#include "analysis/gate/budget.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/compare/matchup.hpp"
#include "analysis/compare/outcome.hpp"
#include "analysis/gate/diff.hpp"
#include "analysis/gate/snapshot.hpp"
#include "analysis/risk/risk.hpp"
#include "base/lists.hpp"
#include "base/strings.hpp"
#include "resolve/jobs.hpp"
#include "scenario/validate.hpp"

namespace gputco {
namespace {

struct Judged {
  const Case& resolved;
  const Scenario& scenario;
  const Outcome& outcome;
  const CostSummary& price;
  const std::optional<Snapshot>& baseline;
  Date today;
  Warnings& warnings;
};

struct Measure {
  std::optional<double> actual;
  std::string note;
  std::string_view unit;  ///< Where it is not the limit's own.
};

Measure dearest_month(const Judged& judged) {
  const CashFlow& cash = judged.price.ledger.cash;
  const auto dearest = std::max_element(cash.begin() + 1, cash.end());
  return {*dearest, "in " + judged.resolved.calendar().name_of(static_cast<int>(dearest - cash.begin()))};
}

Measure cost_per_gpu_hour(const Judged& judged) {
  return {judged.price.cost_per_gpu_hour, judged.price.cost_per_gpu_hour ? "" : "the workload has no work"};
}

Measure cost_per_run(const Judged& judged) {
  const std::vector<double>& costs = judged.price.cost_per_run;
  if (costs.empty()) {
    throw InputError(judged.scenario.position("budget.max_cost_per_run"),
                     "the workload has no runs to limit the cost of", "describe it with workload.jobs");
  }
  const auto dearest = std::ranges::max_element(costs);
  return {*dearest,
          "for " + job_name(judged.scenario.top, static_cast<std::size_t>(dearest - costs.begin()))};
}

Measure npv_p90(const Judged& judged) {
  const std::optional<double> p90 = npv_at_risk(judged.resolved, *judged.outcome.option);
  if (!p90) return {std::nullopt, "it cannot do the work in over a tenth of the draws"};
  return {p90, judged.scenario.uncertainty.empty() ? "with the default ranges" : ""};
}

const Option& payback_rival(const Judged& judged) {
  const Scenario& scenario = judged.scenario;
  const Option& own = *judged.outcome.option;
  if (scenario.top.has("budget.against")) {
    const Option& named =
        scenario.option(scenario.top.text("budget.against"), scenario.position("budget.against"));
    if (&named != &own) return named;
    throw InputError(scenario.position("budget.against"), "an option cannot pay back against itself",
                     "name another option");
  }
  const Ranking ranking = rank_options(judged.resolved, Listing::all);
  const Outcome* rental = ranking.rental_other_than(own);
  if (rental != nullptr) return *rental->option;
  throw InputError(scenario.position("budget.max_payback_months"),
                   "there is no rental for " + own.name + " to pay back against",
                   "add one, or name another option with --against");
}

Measure payback_months(const Judged& judged) {
  const Option& rival = payback_rival(judged);
  const Payback result = payback_between(judged.outcome, price_option(judged.resolved, rival),
                                         judged.resolved.calendar(), judged.warnings)
                             .plain;
  return {result.months, (result.months ? "against " : "it never pays back against ") + rival.name};
}

Measure price_age(const Judged& judged) {
  const std::vector<PlacedSetting>& prices = judged.outcome.catalog_prices;
  if (prices.empty()) return {0, "it uses no catalog price, and written prices have no date"};
  const PlacedSetting oldest =
      std::ranges::min(prices, {}, [](const PlacedSetting& used) { return used.setting->origin->as_of; });
  const std::optional<Date>& date = oldest.setting->origin->as_of;
  if (!date) return {std::nullopt, oldest.path() + " has no date"};
  return {std::max(judged.today.days_since(*date), 0),
          fmt::format("{} is from {}", oldest.path(), date->text())};
}

Measure increase(const Judged& judged) {
  const Scenario& scenario = judged.scenario;
  if (!judged.baseline) {
    throw InputError(scenario.position("budget.max_increase"),
                     "there is no baseline to measure an increase from",
                     "add --baseline OLD.json, saved by `gputco compare --format json`");
  }
  const Snapshot& baseline = *judged.baseline;
  require_same_currency(baseline, scenario.currency(), scenario.where.file);
  const std::string& name = judged.outcome.option->name;
  const SavedOption* old =
      scenario.top.text("budget.option") == "cheapest" ? &baseline.options.at(0) : baseline.find(name);
  if (old == nullptr || !old->total) {
    throw InputError({baseline.file}, "the baseline has no total for the option " + in_quotes(name),
                     "save a baseline in which it can do the work");
  }
  if (baseline.horizon_months != scenario.horizon_months()) {
    warn(judged.warnings, "unlike_horizons",
         fmt::format("The baseline covers {} months, and the scenario {}.", baseline.horizon_months,
                     scenario.horizon_months()));
  }
  const double change = judged.price.total - *old->total;
  const std::string note = fmt::format("from {} to {}", baseline.currency.amount(*old->total),
                                       baseline.currency.amount(judged.price.total));
  if (!scenario.top.text("budget.max_increase").ends_with('%')) return {change, note, "$"};
  return {share_of_change(*old->total, change), note, "share"};
}

struct Limit {
  Key key;
  Measure (*measure)(const Judged&);

  [[nodiscard]] std::string name() const {
    return std::string(key.field().path.substr(std::string_view("budget.").size()));
  }
};

constexpr auto limits = std::to_array<Limit>({
    {"budget.max_total", [](const Judged& judged) { return Measure{judged.price.total}; }},
    {"budget.max_monthly", dearest_month},
    {"budget.max_upfront", [](const Judged& judged) { return Measure{judged.price.upfront}; }},
    {"budget.max_cost_per_gpu_hour", cost_per_gpu_hour},
    {"budget.max_cost_per_run", cost_per_run},
    {"budget.max_p90", npv_p90},
    {"budget.max_payback_months", payback_months},
    {"budget.max_price_age_days", price_age},
    {"budget.max_increase", increase},
});

/// The names of the limits that only warn.
std::vector<std::string> soft_limits(const Scenario& scenario) {
  std::vector<std::string> names = mapped(limits, &Limit::name);
  std::vector<std::string> soft;
  for (const std::string& word : scenario.top.list("budget.warn")) {
    if (word == "all") return names;
    const auto known =
        std::ranges::find_if(names, [&](const std::string& name) { return folded(name) == folded(word); });
    if (known == names.end())
      throw InputError(scenario.position("budget.warn"), "there is no limit " + in_quotes(word),
                       suggest(word, names));
    soft.push_back(*known);
  }
  return soft;
}

void require_limits(const Scenario& scenario) {
  if (std::ranges::none_of(limits, [&](const Limit& limit) { return scenario.top.has(limit.key); })) {
    throw InputError(scenario.where, "no limit is given, so there is nothing to check",
                     "add budget: {max_total: ...} to the scenario, or a flag such as --max-total");
  }
  if (scenario.top.has("budget.baseline") && !scenario.top.has("budget.max_increase")) {
    throw InputError(scenario.position("budget.baseline"),
                     "a baseline is given, and no limit on the increase", "add --max-increase, such as 10%");
  }
}

/// With the figures that a forecast changes.
CostSummary as_forecast(CostSummary price, const Review& review) {
  price.ledger.cash = review.forecast_cash;
  price.total = total(review.forecast_cash);
  const std::optional<double> planned = price.cost_per_gpu_hour;
  price.cost_per_gpu_hour =
      review.forecast_work > 0 ? std::optional(price.total / review.forecast_work) : std::nullopt;
  for (double& cost : price.cost_per_run)
    cost *= planned > 0 && price.cost_per_gpu_hour ? *price.cost_per_gpu_hour / *planned : 1;
  return price;
}

std::string basis_of(const Limit& limit, const Review& review) {
  constexpr std::array<Key, 4> as_planned{"budget.max_upfront", "budget.max_p90", "budget.max_payback_months",
                                          "budget.max_price_age_days"};
  return includes(as_planned, limit.key)
             ? "as planned"
             : "forecast after " + review.plan.resolved.calendar().name_of(review.last_month());
}

void warn_if_trend_would_breach(const Review& review, Warnings& warnings) {
  const std::optional<double> most = review.plan.resolved.top().given("budget.max_total");
  if (!most || review.total_as_so_far <= *most + half_a_cent || total(review.forecast_cash) > *most) return;
  warn(warnings, "would_breach",
       fmt::format(
           "If prices and peaks stay as they have been, the total will be {}, which is over max_total.",
           review.plan.resolved.currency().amount(review.total_as_so_far)));
}

void refuse_costs_left_out(const Review& review) {
  const Warning* gap = first_where(
      review.warnings, [](const Warning& one) { return includes(codes_of_costs_left_out, one.code); });
  if (gap == nullptr) return;
  throw InputError(review.plan.resolved.settings().where,
                   "the forecast may be too low to judge. " + gap->message,
                   "make those rows count, as `gputco usage` explains, or give monthly totals");
}

}  // namespace

bool BudgetResult::passed() const {
  return std::ranges::all_of(limits,
                             [](const LimitResult& limit) { return limit.passed || limit.only_warns; });
}

const Option& option_under_budget(const Case& resolved) {
  const Scenario& scenario = resolved.settings();
  require_limits(scenario);
  const std::string_view name = scenario.top.text("budget.option");
  if (name == "cheapest") return *rank_options(resolved, Listing::shortlist).outcomes.at(0).option;
  if (!name.empty()) return scenario.option(name, scenario.position("budget.option"));
  if (const std::vector<const Option*> ranked = resolved.ranked_options(); ranked.size() == 1)
    return *ranked.front();
  throw InputError(scenario.where, "there are several options, and none is named as the one in use",
                   "add --option NAME or --option cheapest, or `option` under `budget`");
}

BudgetResult check_budget(const Case& resolved, const Option& option, const std::optional<Snapshot>& baseline,
                          const std::optional<Review>& review, Date today) {
  const Scenario& scenario = resolved.settings();
  const std::vector<std::string> soft = soft_limits(scenario);
  require_prices(scenario, option);
  const Position option_line = option.where.line > 0 ? option.where : scenario.where;
  const Outcome outcome = price_option(resolved, option);
  BudgetResult result{scenario.where.file,
                      option.name,
                      scenario.currency(),
                      {},
                      warnings_for(resolved, {&outcome, 1}, today)};
  if (!outcome.price) {
    result.limits.push_back({.name = "feasible", .where = option_line, .note = outcome.reason});
    return result;
  }
  if (review) {
    warn(result.warnings, review->warnings);
    refuse_costs_left_out(*review);
    warn_if_trend_would_breach(*review, result.warnings);
    if (!review->obstacle.empty())
      result.limits.push_back(
          {.name = "feasible", .where = option_line, .note = "at the demand so far, " + review->obstacle});
  }
  const CostSummary price = review ? as_forecast(*outcome.price, *review) : *outcome.price;
  const Judged judged{resolved, scenario, outcome, price, baseline, today, result.warnings};
  for (const Limit& limit : limits) {
    if (!scenario.top.has(limit.key)) continue;
    Measure measure = limit.measure(judged);
    if (review) measure.note += (measure.note.empty() ? "" : ", ") + basis_of(limit, *review);
    const double most = scenario.top.number(limit.key);
    const Position written = scenario.position(limit.key);
    // A figure that is at its limit but for floating point is within it.
    const bool passed = measure.actual && *measure.actual <= most + (1e-11 * most) + 1e-9;
    result.limits.push_back({limit.name(), written.line > 0 ? written : option_line,
                             measure.unit.empty() ? limit.key.field().type.unit : measure.unit, most,
                             measure.actual, passed, includes(soft, limit.name()), measure.note});
  }
  for (const UnpricedLine& line : outcome.left_out) {
    if (line.in_workload == true)
      warn(result.warnings, "left_out",
           fmt::format("{}: the workload has {}, and the option has no price for it.", option.name, line.id));
  }
  return result;
}

}  // namespace gputco
