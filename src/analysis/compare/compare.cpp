#include "analysis/compare/compare.hpp"

#include <fmt/format.h>

#include "analysis/compare/thresholds.hpp"
#include "resolve/fabric.hpp"

namespace gputco {
namespace {

constexpr std::size_t most_assumptions = 8;
constexpr double least_swing_shown = 0.001;
constexpr std::size_t most_monthly_amounts = 1'000'000;

/// A loan cheaper than the discount rate lowers an NPV without making the hardware any cheaper.
void warn_if_loan_decides(const Case& resolved, const Outcome& winner, Warnings& warnings) {
  const auto is_of_loan = [](const Setting& setting) { return KeyGroup("loan").has(setting.key); };
  if (std::ranges::none_of(resolved.options(), [&](const Option& option) {
        return std::ranges::any_of(option.terms.settings(), is_of_loan);
      }))
    return;
  std::vector<Option> options = resolved.options();
  for (Option& option : options) option.terms.remove_where(is_of_loan);
  const Case in_cash = resolved.with_options(std::move(options));
  const Ranking without = rank_options(in_cash, Listing::all);
  const std::string& name = winner.option->name;
  const Outcome& first = without.outcomes.front();
  const Outcome* same = without.cheapest([&](const Outcome& one) { return one.option->name == name; });
  if (same == nullptr || !is_money(same->price.value().npv - first.price.value().npv)) return;
  warn(warnings, "loan_changes_winner",
       "A loan alone decides this: without loans, " + first.option->name + " is cheaper than " + name +
           ". Check the loan's rate against the discount rate.");
}

std::vector<Assumption> weighty_assumptions(const Case& resolved,
                                            const std::vector<const Outcome*>& contenders) {
  const Scenario& scenario = resolved.settings();
  const std::vector<const Option*> options = mapped(contenders, &Outcome::option);
  const std::vector<PlacedSetting> inputs = unwritten_inputs(resolved, options);
  std::vector<Change> changes = unchanged(scenario, inputs);
  for (const Outcome* contender : contenders) {
    const Option& option = *contender->option;
    if (option.is(procured::fleet) && !option.overflow().empty() && !option.states_size())
      changes.push_back(fleet_of(scenario, option, contender->price.value().nodes.value()));
  }
  WhatIf what_if(resolved, options);
  std::vector<Assumption> found;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Setting& setting = *inputs[i].setting;
    if (setting.origin->kind != Origin::Kind::catalog || setting.field().is_whole() ||
        setting.field().type.role != Role::estimate)
      continue;
    const std::size_t side = includes(scenario.links_of({options.front()}), inputs[i].option) ? 0 : 1;
    const double npv = contenders.at(side)->price.value().npv;
    std::vector<Change> lower = changes;
    lower[i].value *= 0.9;
    // Another GPU's speed is always worth knowing, even where whole nodes hide a small change in it.
    const double least = setting.key == Key("speed") && includes(options, inputs[i].option) ? npv / 10 : 0;
    const double swing =
        std::max(what_if.try_set(lower) ? std::abs(what_if.pricer(side).npv() - npv) : 0, least);
    if (swing > npv * least_swing_shown) found.push_back({inputs[i], swing});
  }
  std::ranges::stable_sort(found, std::greater{}, &Assumption::swing);
  found.resize(std::min(found.size(), most_assumptions));
  return found;
}

void refuse_too_many_amounts(const Comparison& comparison) {
  std::size_t amounts = 0;
  for (const Outcome& outcome : comparison.ranking.outcomes)
    amounts += outcome.price ? outcome.price->ledger.lines.size() * outcome.price->ledger.cash.size() : 0;
  if (amounts <= most_monthly_amounts) return;
  throw InputError({"--monthly"},
                   fmt::format("options x lines x months is {}, which is more than the limit of {}",
                               show_number(static_cast<double>(amounts)), show_number(most_monthly_amounts)),
                   "keep fewer options, or ask for --yearly");
}

}  // namespace

Warnings Comparison::main_warnings() const {
  const auto is_aside = [&](const Warning& warning) {
    const Outcome* first =
        first_where(ranking.outcomes, [&](const Outcome& one) { return includes(one.warnings, warning); });
    const auto has_it = [&](const Outcome* one) {
      return one != nullptr && includes(one->warnings, warning);
    };
    return first != nullptr && !has_it(ranking.cheapest()) && !has_it(ranking.rival()) &&
           !first->is_users_own();
  };
  return resolved.settings().drawn_from_catalog ? filtered(warnings, std::not_fn(is_aside)) : warnings;
}

const Outcome* Comparison::contender_without_fabric() const {
  for (const Outcome* contender : {ranking.cheapest(), ranking.rival()}) {
    if (contender != nullptr && contender->lacks_fabric) return contender;
  }
  return nullptr;
}

Comparison compare_options(const Case& resolved, Listing listing, Breakdown breakdown, Date today) {
  Comparison result{
      resolved, today, breakdown, rank_options(resolved, listing), {}, {}, largest_possible_job(resolved)};
  const Ranking& ranking = result.ranking;
  if (breakdown == Breakdown::monthly) {
    refuse_too_many_amounts(result);
    result.discount_factors =
        Evaluator(resolved.calendar().horizon_months, 1).by_month(SharedInputs(resolved).discount_factor);
  }
  for (Outcome& outcome : result.ranking.outcomes) {
    if (breakdown == Breakdown::yearly && outcome.price)
      outcome.years = years_of(Pricer(resolved, *outcome.option));
  }
  result.warnings = warnings_for(resolved, ranking.outcomes, today);
  if (ranking.cheapest() == nullptr) return result;

  warn_if_loan_decides(resolved, *ranking.cheapest(), result.warnings);
  warn_if_quota_is_needed(resolved.settings(), *ranking.cheapest()->option, result.warnings);
  std::vector contenders{ranking.cheapest()};
  if (ranking.rival() != nullptr) {
    const auto [investor, other] = winner_and_rival(ranking);
    result.payback = payback_between(investor, other, resolved.calendar(), result.warnings);
    contenders.push_back(ranking.rival());
  }
  result.assumptions = weighty_assumptions(resolved, contenders);
  result.flips = find_flips(resolved, ranking);
  if (const Outcome* unfit = result.contender_without_fabric();
      unfit != nullptr && !resolved.top().has("workload.gpus_per_job")) {
    warn(result.warnings, "no_fabric",
         fmt::format("{}: it {}. Say how large a job is with --gpus-per-job or workload.gpus_per_job.",
                     unfit->option->name, fabric_shortfall(*unfit->option)));
  }
  return result;
}

}  // namespace gputco
