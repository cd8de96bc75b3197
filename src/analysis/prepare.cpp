#include "analysis/prepare.hpp"

#include "cost/supply.hpp"
#include "resolve/jobs.hpp"
#include "resolve/resolve.hpp"
#include "resolve/uncertainty.hpp"
#include "scenario/dates.hpp"

namespace gputco {
namespace {

/// A scenario that needs more values than this, about a minute of arithmetic, is refused.
constexpr double most_values_worked_out = 5e10;
/// About how many sizes the search for a fleet's best size tries.
constexpr double sizes_in_a_search = 40;

/// More values than the option's formulas hold, without building them. Each link may double the slices of
/// demand.
double most_values_of(const Case& resolved, const Option& option) {
  constexpr double values_of_a_slice = 40;
  constexpr double values_of_a_setting = 8;
  auto slices = static_cast<double>(resolved.demand().slices().size());
  double values = 0;
  for (const Option* link : resolved.settings().links_of({&option})) {
    slices *= link->terms.has("max_nodes") && link->terms.has("availability") ? 2 : 1;
    values += (values_of_a_slice * slices * static_cast<double>(resolved.demand().levels() + 2)) +
              (values_of_a_setting *
               static_cast<double>(link->terms.settings().size() * (1 + link->terms.purchases().size())));
  }
  return values * (resolved.calendar().horizon_months + 1);
}

}  // namespace

Case prepare_case(const ScenarioRequest& request, Files& files, CatalogCache& catalogs) {
  return prepare_case(load_scenario(request, files, catalogs));
}

Case prepare_case(const std::shared_ptr<const LoadedScenario>& loaded) {
  Case resolved = resolve_case(loaded);
  refuse_too_much_work(resolved, resolved.ranked_options(), 1);
  // A fault in the ranges is reported by every command, and not only on the day that `risk` is run.
  if (!resolved.settings().uncertainty.empty()) std::ignore = uncertainty_of(resolved);
  resolved = with_drawn_fleets_from(resolved, StartOfDrawnFleets(resolved).month());
  if (!overflows_to_cheapest(resolved)) return resolved;
  PricerSet rentals = on_demand_pricers(resolved);
  return with_overflow_to(resolved, name_of_cheapest(rentals));
}

bool overflows_to_cheapest(const Case& resolved) {
  if (!resolved.settings().drawn_from_catalog || resolved.settings().may_queue()) return false;
  const bool only_runs = count_jobs(resolved.top()) > 0 && resolved.top().count("workload.bursts[]") == 0;
  return resolved.has_more_levels_than(1) ||
         (!only_runs && Evaluator(1, 1).value(resolved.demand().follows_calendar()) != 0);
}

StartOfDrawnFleets::StartOfDrawnFleets(const Case& resolved)
    : can_rent_(overflows_to_cheapest(resolved)),
      values_(resolved.calendar().horizon_months, resolved.demand().levels()) {
  if (!resolved.settings().drawn_from_catalog || resolved.settings().committed.empty()) return;
  const SharedInputs shared(resolved);
  share_left_ = ratio(Commitments(shared).rest.work(), shared.demand.work());
}

int StartOfDrawnFleets::month() {
  const CashFlow shares_left = values_.by_month(share_left_);
  for (const double most : {can_rent_ ? 0.5 : 0.0, 0.0}) {
    const auto first = std::ranges::find_if(shares_left, [&](double share) { return share > most; });
    if (first != shares_left.end()) return static_cast<int>(first - shares_left.begin());
  }
  return 1;
}

Case with_drawn_fleets_from(const Case& resolved, int start) {
  if (start == 1) return resolved;
  const SharedOrigin origin = derived_by("for when the committed capacity runs out");
  std::vector<Option> options = resolved.options();
  for (Option& option : options) {
    Section& terms = option.terms;
    if (option.has_purchases() || option.is_existing() || terms.has("until")) continue;
    if (option.is(procured::reserved))
      terms.add_default(month_setting({"from"}, start, resolved.calendar(), origin));
    const int order = std::max(start - 1 - terms.whole("lead_time_months"), 0);
    if (option.is(procured::owned))
      terms.add_default(month_setting({"order_month"}, order, resolved.calendar(), origin));
  }
  return resolved.with_options(std::move(options));
}

PricerSet on_demand_pricers(const Case& resolved) {
  PricerSet pricers;
  for (const Option& option : resolved.options()) {
    if (option.is(procured::on_demand)) pricers.add(resolved, option);
  }
  return pricers;
}

std::optional<std::size_t> place_of_cheapest(std::span<const double> npvs) {
  std::optional<std::size_t> cheapest;
  for (std::size_t i = 0; i < npvs.size(); ++i) {
    if (!std::isnan(npvs[i]) && (!cheapest || npvs[i] < npvs[*cheapest])) cheapest = i;
  }
  return cheapest;
}

std::string name_of_cheapest(PricerSet& pricers) {
  std::vector<double> npvs(pricers.size());
  for (std::size_t i = 0; i < npvs.size(); ++i) npvs[i] = pricers[i].feasible_npv();
  const std::optional<std::size_t> cheapest = place_of_cheapest(npvs);
  return cheapest ? pricers[*cheapest].option().name : "";
}

Case with_overflow_to(const Case& resolved, const std::string& cheapest) {
  const Option* deepest = cheapest.empty() ? deepest_rental(resolved.settings()) : nullptr;
  const std::string& target = deepest != nullptr ? deepest->name : cheapest;
  const SharedOrigin origin = derived_by(deepest != nullptr ? "the on-demand offer with the largest supply"
                                                            : "the cheapest feasible on-demand offer");
  std::vector<Option> options = resolved.options();
  for (Option& option : options) {
    if (!option.is(procured::fleet) || option.terms.is_written("overflow")) continue;
    option.terms.remove("overflow");
    if (!target.empty()) option.terms.add(text_setting("overflow", target, origin));
  }
  return resolved.with_options(std::move(options));
}

void refuse_too_much_work(const Case& resolved, const std::vector<const Option*>& options, double times) {
  double bound = 0;
  for (const Option* option : options) bound += most_values_of(resolved, *option);
  if (bound <= most_evaluator_values && bound * sizes_in_a_search * times <= most_values_worked_out) return;
  double work = 0;
  for (const Option* option : options) {
    Pricer pricer(resolved, *option);
    work += static_cast<double>(pricer.count_values()) * (pricer.costing().search ? sizes_in_a_search : 1) *
            times;
    if (work <= most_values_worked_out) continue;
    throw InputError(
        resolved.settings().where,
        "pricing this would work out more values than the limit of " + show_number(most_values_worked_out),
        "write fewer levels or options, shorten the horizon, or state `nodes` for fleets that overflow");
  }
}

}  // namespace gputco
