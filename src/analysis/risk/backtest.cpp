#include "analysis/risk/backtest.hpp"

#include <fmt/format.h>

#include <set>

#include "analysis/compare/ranking.hpp"
#include "analysis/prepare.hpp"
#include "base/parallel.hpp"
#include "base/strings.hpp"
#include "scenario/dates.hpp"

namespace gputco {
namespace {

/// A shorter path says too little of any horizon that is longer.
constexpr int fewest_months_of_path = 12;

/// A point of a schedule, which each path sets to `value_today` times the change of one kind of rent.
struct RentPoint {
  std::string path;
  RentKind kind = RentKind::gpu_cloud;
  std::size_t quarter = 0;  ///< From the first of the horizon.
  double value_today = 1;
};

/// The option and its overflows at their planned sizes, with every rent as a schedule.
struct ScheduledChain {
  std::vector<Option> links;
  std::vector<RentPoint> points;
};

/// A path stands in for what the scenario expects of the market.
bool is_forecast_of_rents(const Setting& setting) {
  return setting.key == Key("price_change_per_year") || setting.key == Key("price_factor");
}

/// A quarter's rent is that of its first month, with a straight line to the next.
void schedule_rents(Pricer& planned, Option& link, std::vector<RentPoint>& points) {
  const auto schedule = [&](Key key, RentKind kind, const Formula& today) {
    const int horizon = planned.shared().horizon_months;
    link.terms.remove(key);
    for (int month = 1; month < horizon + months_in_quarter; month += months_in_quarter) {
      const double value = planned.values().value(today, std::min(month, horizon));
      Setting point = schedule_point(key, month, value, derived_by("a past path of rents"));
      points.push_back(
          {link.prefix() + point.path(), kind, static_cast<std::size_t>(month / months_in_quarter), value});
      link.terms.add(std::move(point));
    }
  };
  link.terms.remove_where(is_forecast_of_rents);
  schedule("price_factor", link.rent_kind(), 1);
  if (const Key fallback("on_demand_price_per_node_hour"); link.terms.has(fallback)) {
    schedule(fallback, link.on_demand_rent_kind(), planned.shared().inputs_of(link)[fallback]);
  }
}

ScheduledChain scheduled_chain(const Case& resolved, const Option& option) {
  Pricer planned(resolved, option);
  ScheduledChain chain{planned.settled_chain()};
  for (Option& link : chain.links) {
    if (link.is(procured::cloud)) schedule_rents(planned, link, chain.points);
  }
  return chain;
}

/// A path lasts while the GPU has a record for every kind that is paid.
std::vector<RentPath> paths_in(const RentHistory& history, const std::vector<RentKind>& kinds, int horizon) {
  std::vector<RentPath> paths;
  for (const RentSeries& series : history) {
    for (Quarter from = series.first; series.kind == kinds.front() && from <= series.last(); ++from.count) {
      int months = horizon;
      for (const RentKind kind : kinds) {
        const RentSeries* of_kind = find_series(history, series.gpu, kind);
        months = std::min(months, of_kind != nullptr
                                      ? static_cast<int>(of_kind->from(from).size()) * months_in_quarter
                                      : 0);
      }
      if (months >= std::min(horizon, fewest_months_of_path)) paths.push_back({series.gpu, from, months});
    }
  }
  return paths;
}

void price_paths(const ScheduledChain& chain, std::size_t option, const RentHistory& history,
                 Backtest& backtest) {
  Pricer pricer(backtest.resolved.with_options(chain.links));
  for (RentPath& path : backtest.paths) {
    for (const RentPoint& point : chain.points) {
      const std::span<const double> rents = find_series(history, path.gpu, point.kind)->from(path.from);
      const std::size_t last = backtest.is_whole(path)
                                   ? rents.size() - 1
                                   : static_cast<std::size_t>(path.months / months_in_quarter) - 1;
      pricer.set(point.path, point.value_today * rents[std::min(point.quarter, last)] / rents.front());
    }
    path.npvs[option] = pricer.npv();
  }
}

void count_regrets(Backtest& backtest) {
  for (std::size_t place = 0; place < backtest.paths.size(); ++place) {
    RentPath& path = backtest.paths[place];
    path.cheapest = place_of_cheapest(path.npvs).value();
    ++backtest.options[path.cheapest].wins;
    backtest.options[path.cheapest].wins_of_whole_paths += backtest.is_whole(path) ? 1U : 0U;
    for (std::size_t i = 0; i < backtest.options.size(); ++i) {
      BacktestedOption& option = backtest.options[i];
      option.mean_regret += path.regret_of(i) / static_cast<double>(backtest.paths.size());
      if (path.regret_of(i) > backtest.paths[option.worst_path].regret_of(i)) option.worst_path = place;
    }
  }
}

void warn_of_forecasts_replaced(Backtest& backtest) {
  std::vector<std::string> names;
  for (const Option* link :
       backtest.resolved.settings().with_overflows(mapped(backtest.options, &BacktestedOption::option))) {
    const auto moves_rents = [](const Setting& one) {
      return is_forecast_of_rents(one) && one.number() != one.field().standard;
    };
    if (std::ranges::any_of(link->terms.settings(), moves_rents)) names.push_back(link->name);
  }
  if (names.empty()) return;
  warn(backtest.warnings, "forecast_replaced",
       fmt::format("Each path takes the place of the price_change_per_year or price_factor of {}.",
                   listed(names)));
}

}  // namespace

Backtest run_backtest(const Case& resolved, const RentHistory& history, Date today) {
  const Ranking base = rank_options(resolved, Listing::shortlist);
  Backtest backtest{.resolved = resolved, .warnings = warnings_for(resolved, base.outcomes, today)};
  for (const Outcome& outcome : base.outcomes) {
    if (outcome.price) backtest.options.push_back({outcome.option, outcome.price->npv});
  }
  std::vector<ScheduledChain> chains(backtest.options.size());
  in_parallel(chains.size(),
              [&](std::size_t i) { chains[i] = scheduled_chain(resolved, *backtest.options[i].option); });
  std::set<RentKind> kinds;
  for (const ScheduledChain& chain : chains) {
    for (const RentPoint& point : chain.points) kinds.insert(point.kind);
  }
  if (kinds.empty()) {
    throw InputError(resolved.settings().where,
                     "no option that can do the work pays a rent, so there is none to replay",
                     "add a cloud option; `gputco compare` says why any is ruled out");
  }
  backtest.kinds.assign(kinds.begin(), kinds.end());
  backtest.paths = paths_in(history, backtest.kinds, resolved.calendar().horizon_months);
  if (backtest.paths.empty()) {
    const auto name = [](RentKind kind) { return std::string(name_of(kind)); };
    throw InputError(resolved.settings().where,
                     "the history has no GPU with a year of rents of each kind that the options pay: " +
                         listed(mapped(backtest.kinds, name)),
                     "add rows of those kinds to the file of --rents");
  }
  for (RentPath& path : backtest.paths) path.npvs.resize(chains.size());
  in_parallel(chains.size(), [&](std::size_t i) { price_paths(chains[i], i, history, backtest); });
  count_regrets(backtest);
  warn_of_forecasts_replaced(backtest);
  warn_of_ruled_out(resolved, base.outcomes, backtest.warnings);
  return backtest;
}

}  // namespace gputco
