#include "analysis/shared_cluster/spending.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <variant>

#include "analysis/plan/mix.hpp"
#include "base/parallel.hpp"
#include "base/units.hpp"

namespace gputco {
namespace {

std::string why_money_cannot_size(const Option& option) {
  if (option.is_existing()) return "its nodes are owned already";
  if (option.terms.has("lease.per_node_month")) return "it is leased, and takes no capital";
  if (option.has_purchases()) return "it lists purchases, and so has no one size";
  return option.ruled_out;
}

class Spender {
 public:
  Spender(const Case& resolved, const Option& option)
      : resolved_(&resolved),
        option_(&option),
        amount_(resolved.top().number("plan.spend")),
        unit_(option.is(procured::edge) ? resolved.top().number("workload.sites") : 1) {}

  [[nodiscard]] std::variant<AffordableFleet, UnaffordableFleet> spend() const {
    if (std::string reason = why_money_cannot_size(*option_); !reason.empty())
      return UnaffordableFleet{option_, {}, std::move(reason)};
    Pricer smallest = alone(1);
    if (!smallest.is_feasible()) return UnaffordableFleet{option_, {}, smallest.reason()};
    if (capital_of(smallest) > amount_ + negligible_amount) {
      return UnaffordableFleet{option_, capital_of(smallest),
                               "its least size takes " + resolved_->currency().rounded(capital_of(smallest))};
    }
    if (!is_within_limits(smallest))
      return UnaffordableFleet{option_, {}, "its least size breaks a limit of the plan"};

    const double most = most_units();
    AffordableFleet fleet = with_units(most);
    Pricer larger = alone(std::min(most + 1, largest_fleet()));
    fleet.is_held_by_limit = capital_of(larger) <= amount_ + negligible_amount;
    if (!fleet.keeps_up()) fleet.capital_to_keep_up = capital_to_keep_up(most);
    if (fleet.waits.longest > 0) return fleet;
    return with_units(
        least_units(1, most, [&](double units) { return with_units(units).waits.longest == 0; }));
  }

 private:
  [[nodiscard]] static double capital_of(Pricer& pricer) {
    return pricer.values().value(pricer.totals().capital);
  }

  [[nodiscard]] Pricer alone(double units) const {
    return Pricer(settled_fleet(*resolved_, *option_, units * unit_, {}, false));
  }

  /// The least size from `low` to `high` that passes a test which every larger size passes too, or else
  /// `high`.
  template <typename Test>
  [[nodiscard]] static double least_units(double low, double high, Test passes) {
    while (low < high) {
      const double middle = std::floor((low + high) / 2);
      if (passes(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return high;
  }

  [[nodiscard]] double largest_fleet() const { return round_down(Key("nodes").field().type.most / unit_); }

  /// Capital, power and the need of supply all rise with the size.
  [[nodiscard]] double most_units() const {
    Pricer pricer = alone(1);
    const auto is_out_of_reach = [&](double units) {
      pricer.set(option_->prefix() + "nodes", units * unit_);
      return capital_of(pricer) > amount_ + negligible_amount || !std::isfinite(npv_within_limits(pricer));
    };
    return least_units(2, largest_fleet() + 1, is_out_of_reach) - 1;
  }

  [[nodiscard]] double capital_to_keep_up(double too_few) const {
    QueuedFleet fleet(*resolved_, *option_, unit_);
    const auto keeps_up = [&](double units) {
      fleet.pricer().set(option_->prefix() + "nodes", units * unit_);
      return fleet.work_over_capacity() <= 1 + rounding_slack;
    };
    Pricer enough = alone(least_units(too_few + 1, largest_fleet(), keeps_up));
    return capital_of(enough);
  }

  [[nodiscard]] AffordableFleet with_units(double units) const {
    QueuedFleet fleet(*resolved_, *option_, units * unit_);
    const Costing& own = fleet.pricer().costing();
    Evaluator& values = fleet.pricer().values();
    const Formula in_service = when(running(), own.capacity > 0);
    const Formula yearly =
        12 * ratio(sum_over_months(when(in_service, own.own_sum_of(FlowKind::operating).cash)),
                   sum_over_months(in_service));
    return {option_,
            fleet.nodes(),
            fleet.gpus(),
            capital_of(fleet.pricer()),
            values.value(yearly),
            fleet.work_over_capacity(),
            resolved_->replayer()->waits(fleet.load_in(fleet.busiest_month()).value())};
  }

  const Case* resolved_;
  const Option* option_;
  double amount_;
  double unit_;  ///< The nodes by which the fleet grows: one, or one at each site.
};

}  // namespace

Spending spend_on_hardware(const Case& resolved) {
  const std::vector<const Option*> options =
      filtered(resolved.ranked_options(), [](const Option* option) { return option->is(procured::owned); });
  if (options.empty()) {
    throw InputError(resolved.settings().position("plan.spend"), "no option buys hardware",
                     "add one, as in options: {own: {system: hgx-h100}}");
  }
  std::vector<std::variant<AffordableFleet, UnaffordableFleet>> found(options.size());
  in_parallel(options.size(), [&](std::size_t i) { found[i] = Spender(resolved, *options[i]).spend(); });
  Spending spending{resolved.top().number("plan.spend")};
  for (const auto& one : found) {
    if (const auto* fleet = std::get_if<AffordableFleet>(&one)) spending.fleets.push_back(*fleet);
    if (const auto* fleet = std::get_if<UnaffordableFleet>(&one)) spending.passed_over.push_back(*fleet);
  }
  std::ranges::stable_sort(spending.fleets, {}, [](const AffordableFleet& fleet) {
    return std::tuple(!fleet.keeps_up(), fleet.waits.p90, fleet.waits.mean, fleet.capital);
  });
  return spending;
}

}  // namespace gputco
