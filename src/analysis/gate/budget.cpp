#include "analysis/gate/budget.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/compare/matchup.hpp"
#include "analysis/gate/diff.hpp"
#include "analysis/gate/limit_changes.hpp"
#include "analysis/gate/whole_runs.hpp"
#include "analysis/risk/risk.hpp"
#include "base/lists.hpp"
#include "base/strings.hpp"
#include "resolve/jobs.hpp"

namespace gputco {
namespace {

struct Judged {
  const Spend& spend;
  const Case& resolved;
  const Scenario& scenario;
  const Outcome& outcome;
  const CostSummary& price;
  const std::optional<Baseline>& baseline;
  bool only_warns;
  Date today;
  Warnings& warnings;
};

struct Measure {
  std::optional<double> actual;
  std::string note;
  std::string_view unit;  ///< Where it is not the limit's own.
  Check::Kind kind = Check::Kind::limit;
};

Measure dearest_month(const Judged& judged) {
  const auto dearest_of = [](const CashFlow& cash) { return std::max_element(cash.begin() + 1, cash.end()); };
  const CashFlow& cash = judged.price.ledger.cash;
  const auto dearest = dearest_of(cash);
  const std::optional<WholeRuns> at_once =
      judged.spend.review ? std::nullopt : with_one_run_at_once(judged.resolved, judged.price.cost_per_run);
  if (at_once) {
    const Outcome outcome =
        price_option(at_once->resolved, at_once->resolved.settings().option(judged.outcome.option->name));
    if (outcome.price && *dearest_of(outcome.price->ledger.cash) > *dearest + half_a_cent)
      return {*dearest_of(outcome.price->ledger.cash), at_once->note};
  }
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

/// Totals in two currencies, or over two horizons, cannot be subtracted. Empty where these can.
std::string unlikeness(const Baseline& baseline, const Scenario& scenario) {
  if (baseline.currency != scenario.currency())
    return fmt::format("{} is in {}, and the scenario is in {}", baseline.source, baseline.currency.code(),
                       scenario.currency().code());
  if (baseline.horizon_months == scenario.horizon_months()) return {};
  return fmt::format("{} covers {}, and the scenario {}", baseline.source,
                     show_count(baseline.horizon_months, "month"), scenario.horizon_months());
}

Measure increase(const Judged& judged) {
  const Scenario& scenario = judged.scenario;
  const Position limit = scenario.position("budget.max_increase");
  if (!judged.baseline) {
    throw InputError(
        limit, "there is no baseline to measure an increase from",
        "add --baseline-ref origin/main, or --baseline OLD.json saved by `gputco compare --format json`");
  }
  const Baseline& baseline = *judged.baseline;
  const bool is_share = scenario.top.text("budget.max_increase").ends_with('%');
  const std::string_view unit = is_share ? "share" : "$";
  const std::string& name = judged.outcome.option->name;
  if (!baseline.obstacle.empty())
    return {std::nullopt,
            fmt::format("in {}, {}; --allow max_increase lets a repair through", baseline.source,
                        baseline.obstacle),
            unit};
  if (!baseline.total) return {std::nullopt, name + " is new", unit, Check::Kind::limit_without_baseline};
  if (const std::string reason = unlikeness(baseline, scenario); !reason.empty()) {
    if (judged.only_warns) return {std::nullopt, reason, unit};
    throw InputError(limit.line > 0 ? limit : scenario.where, "no increase can be measured: " + reason,
                     "compare like with like, or let this one change pass with --allow max_increase");
  }
  const double total = judged.spend.average_total.value();
  const double change = total - *baseline.total;
  const bool is_another = baseline.option != name && scenario.top.text("budget.option") != "cheapest";
  return {is_share ? share_of_change(*baseline.total, change) : change,
          fmt::format("{}from {} to {}", is_another ? "new, in place of " + baseline.option + ": " : "",
                      baseline.currency.amount(*baseline.total), baseline.currency.amount(total)),
          unit};
}

struct Limit {
  Key key;
  Measure (*measure)(const Judged&);

  [[nodiscard]] std::string name() const { return LimitChange::name_under_budget(key); }
};

constexpr auto limits = std::to_array<Limit>({
    {"budget.max_total",
     [](const Judged& judged) { return Measure{judged.price.total, judged.spend.whole_runs}; }},
    {"budget.max_cash",
     [](const Judged& judged) { return Measure{judged.spend.gross_cash, judged.spend.whole_runs}; }},
    {"budget.max_monthly", dearest_month},
    {"budget.max_upfront", [](const Judged& judged) { return Measure{judged.price.upfront}; }},
    {"budget.max_cost_per_gpu_hour", cost_per_gpu_hour},
    {"budget.max_cost_per_run", cost_per_run},
    {"budget.max_p90", npv_p90},
    {"budget.max_payback_months", payback_months},
    {"budget.max_price_age_days", price_age},
    {"budget.max_increase", increase},
});

constexpr std::string_view suspect_price = "suspect_price";

/// The names of the checks that only warn.
std::vector<std::string> soft_limits(const Scenario& scenario) {
  std::vector<std::string> names = mapped(limits, &Limit::name);
  names.emplace_back(suspect_price);
  names.emplace_back(company_limit_name);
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

/// Resale comes back only at the end, and is an estimate, so a total that passes by it says little of the
/// cash.
void warn_if_cash_exceeds_total(const Spend& spend, Warnings& warnings) {
  const Section& top = spend.resolved.top();
  const std::optional<double> most = top.given("budget.max_total");
  if (!most || top.has("budget.max_cash") || !is_within_limit(spend.total().value(), *most) ||
      is_within_limit(spend.gross_cash, *most))
    return;
  const Currency currency = spend.resolved.currency();
  warn(warnings, "cash_over_total",
       fmt::format(
           "{} pays out {}, and is within its max_total of {} only once resale, grants or tax savings are "
           "netted off. max_cash limits what is paid out.",
           spend.option().name, currency.amount(spend.gross_cash), currency.amount(*most)));
}

/// Takes the doubts about prices out of the warnings. An exchange rate is the price of all that the catalog
/// supplies.
Warnings take_doubts_of_prices(const Spend& spend, Warnings& warnings) {
  const auto is_doubt = [](const Warning& one) {
    return one.code == suspect_price || one.code == "implausible_value";
  };
  const Scenario& scenario = spend.resolved.settings();
  Warnings doubts = filtered(scenario.warnings, is_doubt);
  for (const Option* link : scenario.links_of({&spend.option()})) {
    if (link->has_suspect_price) warn(doubts, filtered(link->warnings, is_doubt));
  }
  std::erase_if(warnings, [&](const Warning& one) { return includes(doubts, one); });
  return doubts;
}

Position line_of_option(const Spend& spend) {
  const Position& option = spend.option().where;
  const Position& scenario = spend.resolved.settings().where;
  return option.line > 0 && option.file == scenario.file ? option : scenario;
}

void check_limits(const Spend& spend, const std::optional<Baseline>& baseline,
                  const std::vector<std::string>& soft, const GateRules& rules, Judgement& result) {
  const Scenario& scenario = spend.resolved.settings();
  for (const Limit& limit : limits) {
    if (!scenario.top.has(limit.key)) continue;
    const bool is_firm = rules.flags_are_firm && scenario.top.is_from_flag(limit.key) &&
                         !scenario.top.is_from_flag("budget.warn");
    const bool only_warns =
        (includes(soft, limit.name()) && !is_firm) || is_among(limit.name(), rules.allowed);
    Measure measure =
        limit.measure({spend, spend.resolved, scenario, spend.outcome, spend.outcome.price.value(), baseline,
                       only_warns, rules.today, result.warnings});
    if (spend.review) measure.note += (measure.note.empty() ? "" : ", ") + basis_of(limit, *spend.review);
    const double most = scenario.top.number(limit.key);
    // A limit from a flag or a shared file is no line of this scenario.
    const Position written = scenario.position(limit.key);
    result.checks.push_back(
        {measure.kind, limit.name(),
         written.line > 0 && written.file == scenario.where.file ? written : line_of_option(spend),
         measure.unit.empty() ? limit.key.field().type.unit : measure.unit, most, measure.actual,
         measure.kind == Check::Kind::limit_without_baseline ||
             (measure.actual && is_within_limit(*measure.actual, most)),
         only_warns, measure.note});
  }
}

/// A scenario may allow warnings. It cannot allow a limit, or its own loosening of one.
std::vector<std::string> all_allowed(const Scenario& scenario, const GateRules& rules) {
  std::vector<std::string> only_by_flag = mapped(limits, &Limit::name);
  only_by_flag.emplace_back(limit_loosened);
  std::vector<std::string> allowed = rules.allowed;
  for (const std::string& code : scenario.top.list("budget.allow")) {
    if (is_among(code, only_by_flag))
      throw InputError(scenario.position("budget.allow"), "a scenario cannot allow " + code,
                       "give it to the job, as --allow " + code);
    allowed.push_back(code);
  }
  return allowed;
}

void warn_of_unpriced_data(const Outcome& outcome, Warnings& warnings) {
  for (const UnpricedLine& line : outcome.left_out) {
    if (line.in_workload == true)
      warn(warnings, "left_out",
           fmt::format("{}: the workload has {}, and the option has no price for it.", outcome.option->name,
                       line.id));
  }
}

}  // namespace

void Judgement::make_strict(const std::vector<std::string>& allowed, const Position& where) {
  for (Check& check : checks) check.only_warns = check.only_warns && is_among(check.name, allowed);
  for (const Warning& warning : warnings) {
    if (!is_among(warning.code, allowed))
      checks.push_back(
          {.kind = Check::Kind::warning, .name = warning.code, .where = where, .note = warning.message});
  }
  std::erase_if(warnings, [&](const Warning& warning) { return !is_among(warning.code, allowed); });
}

bool is_among(std::string_view name, const std::vector<std::string>& names) {
  return std::ranges::any_of(names, [&](const std::string& one) { return folded(one) == folded(name); });
}

bool is_within_limit(double actual, double limit) {
  return actual <= limit + (1e-11 * limit) + 1e-9;
}

std::size_t count_limits(const Scenario& scenario) {
  return static_cast<std::size_t>(
      std::ranges::count_if(limits, [&](const Limit& limit) { return scenario.top.has(limit.key); }));
}

Judgement check_budget(const Spend& spend, const std::optional<Baseline>& baseline, const GateRules& rules,
                       const Warnings& warnings) {
  const Scenario& scenario = spend.resolved.settings();
  const std::vector<std::string> soft = soft_limits(scenario);
  const std::vector<std::string> allowed = all_allowed(scenario, rules);
  const Position where = line_of_option(spend);
  Judgement result{{}, warnings_for(spend.resolved, {&spend.outcome, 1}, rules.today)};
  warn(result.warnings, warnings);
  const auto fail_to_deliver = [&](std::string reason) {
    result.checks.push_back(
        {.kind = Check::Kind::feasibility, .name = "feasible", .where = where, .note = std::move(reason)});
  };
  if (!spend.outcome.price) {
    fail_to_deliver(spend.outcome.reason);
    return result;
  }
  if (spend.review) {
    warn(result.warnings, spend.review->warnings);
    refuse_costs_left_out(*spend.review);
    warn_if_trend_would_breach(*spend.review, result.warnings);
    if (!spend.review->obstacle.empty()) fail_to_deliver("at the demand so far, " + spend.review->obstacle);
  }
  check_limits(spend, baseline, soft, rules, result);
  warn_if_cash_exceeds_total(spend, result.warnings);
  warn_of_unpriced_data(spend.outcome, result.warnings);
  for (const Warning& doubt : take_doubts_of_prices(spend, result.warnings)) {
    result.checks.push_back({.kind = Check::Kind::warning,
                             .name = std::string(suspect_price),
                             .where = where,
                             .only_warns = includes(soft, suspect_price) || is_among(suspect_price, allowed),
                             .note = doubt.message});
  }
  if (scenario.top.truth("budget.strict") == true) result.make_strict(allowed, where);
  return result;
}

}  // namespace gputco
