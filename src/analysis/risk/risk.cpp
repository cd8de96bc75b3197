#include "analysis/risk/risk.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "analysis/compare/ranking.hpp"
#include "analysis/risk/contenders.hpp"
#include "base/lists.hpp"
#include "base/parallel.hpp"

namespace gputco {
namespace {

constexpr std::size_t histogram_bins = 40;
/// Histograms span this share of every option's draws from each end inwards, so that a long tail does not
/// flatten them.
constexpr double tail_share = 0.005;

/// The least value that this share of them do not exceed. It reorders the values, but only between the places
/// of the shares `above` and `below`, whose percentiles must have been taken already.
double percentile(std::vector<double>& values, double share, double above = 0, double below = 1) {
  const auto place_of = [&](double of) {
    const double rank = std::ceil((of * static_cast<double>(values.size())) - 1e-9);
    return values.begin() + static_cast<std::ptrdiff_t>(std::max(rank, 1.0)) - 1;
  };
  std::nth_element(place_of(above), place_of(share), place_of(below) + 1);
  return *place_of(share);
}

/// Wins and regrets need every option's NPV in the same draw, so they are counted before the NPVs are sorted.
void count_wins(const Draws& drawn, Risk& risk) {
  const std::size_t options = drawn.npv.size();
  std::vector<double> regrets(options);
  for (std::size_t draw = 0; draw < risk.draws; ++draw) {
    double least = std::numeric_limits<double>::infinity();
    for (const std::vector<double>& npv : drawn.npv) least = npv[draw] < least ? npv[draw] : least;
    const double tie = least + (1e-12 * std::abs(least));
    double winners = 0;
    for (const std::vector<double>& npv : drawn.npv) winners += npv[draw] <= tie ? 1 : 0;
    risk.none_delivers += winners == 0 ? 1 : 0;
    const double share = 1 / std::max(winners, 1.0);
    for (std::size_t i = 0; i < options; ++i) {
      const double npv = drawn.npv[i][draw];
      risk.options[i].cheapest += npv <= tie ? share : 0;
      regrets[i] += npv > least ? npv - least : 0;
    }
  }
  const auto draws = static_cast<double>(risk.draws);
  risk.none_delivers /= draws;
  for (std::size_t i = 0; i < options; ++i) {
    OptionOdds& odds = risk.options[i];
    odds.cheapest /= draws;
    odds.cheapest_error = std::sqrt(std::max(odds.cheapest * (1 - odds.cheapest), 0.0) / draws);
    odds.spread = {.regret = regrets[i]};
    if (odds.contender.pays_back_against != nullptr)
      odds.pays_back = static_cast<double>(drawn.paid_back[i]) / draws;
  }
}

/// Gives the span of the NPVs without their tails.
std::pair<double, double> add_spread(std::vector<double>& npv, OptionOdds& odds) {
  const auto draws = static_cast<double>(npv.size());
  odds.cannot_deliver =
      static_cast<double>(std::erase_if(npv, [](double value) { return std::isnan(value); })) / draws;
  if (npv.empty()) {
    odds.spread.reset();
    return {std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
  }
  NpvSpread& spread = odds.spread.value();
  spread.mean = std::accumulate(npv.begin(), npv.end(), 0.0) / static_cast<double>(npv.size());
  spread.regret /= static_cast<double>(npv.size());
  spread.p50 = percentile(npv, 0.5);
  spread.p10 = percentile(npv, 0.1, 0, 0.5);
  spread.p90 = percentile(npv, 0.9, 0.5, 1);
  return {percentile(npv, tail_share, 0, 0.1), percentile(npv, 1 - tail_share, 0.9, 1)};
}

void add_spreads(Draws& drawn, unsigned threads, Risk& risk) {
  std::vector<std::pair<double, double>> spans(risk.options.size());
  in_parallel(spans.size(), threads,
              [&](std::size_t i, bool) { spans[i] = add_spread(drawn.npv[i], risk.options[i]); });
  risk.histogram_from = std::ranges::min(spans, {}, &std::pair<double, double>::first).first;
  risk.histogram_to = std::ranges::max(spans, {}, &std::pair<double, double>::second).second;
  const double per_amount = histogram_bins / std::max(risk.histogram_to - risk.histogram_from, 1e-9);
  in_parallel(spans.size(), threads, [&](std::size_t i, bool) {
    if (!risk.options[i].spread) return;
    std::vector<std::size_t> counts(histogram_bins);
    for (const double npv : drawn.npv[i])
      ++counts[static_cast<std::size_t>(
          std::clamp((npv - risk.histogram_from) * per_amount, 0.0, histogram_bins - 1.0))];
    risk.options[i].spread->histogram = std::move(counts);
  });
}

/// A plan sets sizes and dates itself, and copies what a purchase restates into purchases of its own.
std::vector<VariedInput> inputs_in_plan(const VariedInput& input, const Scenario& scenario,
                                        const Scenario& plan) {
  const Option* link = plan.find_any(input.option);
  if (input.option.empty() || (link != nullptr && link->is_committed)) return {input};
  const Key key = input.slot.key;
  if (link == nullptr || key == Key("nodes") || key == Key("order_month") || key == Key("from")) return {};
  if (!input.slot.purchase) return {input};
  const Setting* restated = input.setting_in(scenario);
  return filtered(values_of(plan, link, key), [&](const VariedInput& copy) {
    return restated != nullptr && copy.setting_in(plan)->origin == restated->origin;
  });
}

OptionOdds odds_of_plan(const Case& plan, const Draws& of_options, const DrawRequest& request,
                        const Risk& risk) {
  // Every range stays, even one with no input left, so that each draw has the same numbers.
  Uncertainty uncertainty = risk.uncertainty;
  for (UncertainRange& range : uncertainty.ranges) {
    for (const VariedInput& input : std::exchange(range.inputs, {}))
      std::ranges::copy(inputs_in_plan(input, risk.resolved.settings(), plan.settings()),
                        std::back_inserter(range.inputs));
  }
  // The catalog's fleets fail where they are outgrown, so a plan of them must too.
  const Scenario& scenario = risk.resolved.settings();
  const Contender contender{&plan.options().front(), nullptr,
                            scenario.drawn_from_catalog && scenario.must_not_wait()};
  Draws all = of_options;
  all.npv.push_back(std::move(price_draws(plan, {contender}, std::move(uncertainty), request).npv.front()));
  Risk together = risk;
  together.options.assign(all.npv.size(), {contender, Pricer(plan).npv()});
  count_wins(all, together);
  std::ignore = add_spread(all.npv.back(), together.options.back());
  return together.options.back();
}

void add_warnings(const Ranking& base, Date today, Risk& risk) {
  risk.warnings = warnings_for(risk.resolved, base.outcomes, today);
  for (const OptionOdds& odds : risk.options) {
    if (odds.cannot_deliver == 0) continue;
    warn(
        risk.warnings, "cannot_deliver",
        fmt::format(
            "{}: it cannot do the work in {} of draws. They are never a win, and its figures leave them out.",
            odds.contender.option->name, show_chance(odds.cannot_deliver)));
  }
  const auto is_left_out = [&](const Outcome& outcome) {
    return std::ranges::none_of(
        risk.options, [&](const OptionOdds& odds) { return odds.contender.option == outcome.option; });
  };
  warn_of_ruled_out(risk.resolved, filtered(base.outcomes, is_left_out), risk.warnings);
  if (risk.resolved.settings().limits_waits()) {
    warn(risk.warnings, "waits_not_drawn",
         "Fleets keep the sizes that meet max_wait_hours in the base case, and their waits are not judged in "
         "each draw.");
  }
  if (risk.levels_merged) warn(risk.warnings, "levels_merged", std::string(merged_for_draws));
  for (const UncertainRange& range : risk.uncertainty.ranges) {
    if (range.grid_points == 0) continue;
    warn(risk.warnings, "range_on_grid",
         fmt::format("Each value of {} needs a model of its own, so it is drawn from {} equally likely "
                     "values. That can move a probability by {} points.",
                     range.name, range.grid_points,
                     show_number(50 / static_cast<double>(range.grid_points), 1)));
  }
}

}  // namespace

Risk assess_risk(const Case& resolved, Uncertainty uncertainty, const DrawRequest& request, Date today,
                 const Case* plan) {
  Risk risk{resolved, std::move(uncertainty), request.draws, request.seed};
  const Ranking base = rank_options(resolved, Listing::shortlist);
  const std::vector<Contender> contenders = contenders_of(resolved, base, risk.uncertainty);
  for (const Contender& contender : contenders) {
    const Outcome* listed = first_with(base.outcomes, &Outcome::option, contender.option);
    const CostSummary price =
        listed != nullptr && listed->price ? *listed->price : Pricer(resolved, *contender.option).price();
    risk.options.push_back({contender, price.npv, price.nodes});
  }
  if (!contenders.empty()) {
    Draws drawn = price_draws(resolved, contenders, risk.uncertainty, request);
    risk.uncertainty = drawn.uncertainty;
    risk.levels_merged = drawn.levels_merged;
    count_wins(drawn, risk);
    if (plan != nullptr) risk.plan = odds_of_plan(*plan, drawn, request, risk);
    add_spreads(drawn, request.threads, risk);
  }
  std::ranges::stable_sort(risk.options, {}, [](const OptionOdds& odds) {
    return std::pair(-odds.cheapest,
                     odds.spread ? odds.spread->mean : std::numeric_limits<double>::infinity());
  });
  add_warnings(base, today, risk);
  return risk;
}

std::optional<double> npv_at_risk(const Case& resolved, const Option& option) {
  std::vector<double> npv =
      std::move(price_draws(resolved, {{&option}}, uncertainty_of(resolved), {}).npv.front());
  std::ranges::replace_if(
      npv, [](double value) { return std::isnan(value); }, std::numeric_limits<double>::infinity());
  const double p90 = percentile(npv, 0.9);
  return std::isfinite(p90) ? std::optional(p90) : std::nullopt;
}

}  // namespace gputco
