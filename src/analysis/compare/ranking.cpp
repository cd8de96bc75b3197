#include "analysis/compare/ranking.hpp"

#include <limits>
#include <set>

#include "base/parallel.hpp"
#include "resolve/fabric.hpp"

namespace gputco {
namespace {

constexpr std::size_t ruled_out_shown_when_nothing_fits = 8;
constexpr std::size_t own_prices_shown_when_ruled_out = 3;
constexpr std::size_t options_worth_threads = 50;
/// A fleet is oversized where its least size has this many times the GPUs wanted, and this many times the
/// cost.
constexpr double oversized_capacity_ratio = 1.5;
constexpr double oversized_cost_ratio = 3;
/// It is oversized too where it would be so idle as to cost this many times as much as the winner.
constexpr double idle_cost_ratio = 10;

void mark_oversized(const Case& resolved, Ranking& ranking) {
  const Outcome* winner = ranking.cheapest();
  if (winner == nullptr || !resolved.settings().drawn_from_catalog) return;
  const double peak = resolved.demand().design_peak_gpus();
  for (Outcome& outcome : ranking.outcomes) {
    const Section& terms = outcome.option->terms;
    if (!outcome.price || !outcome.option->is(procured::fleet) || outcome.option->has_written_key()) continue;
    const double least_gpus = std::max(terms.number("gpus_per_node"), terms.number("min_gpus"));
    const bool is_too_large = least_gpus * terms.number("speed") >= oversized_capacity_ratio * peak;
    const double ratio = is_too_large ? oversized_cost_ratio : idle_cost_ratio;
    outcome.is_oversized = least_gpus > 1 && outcome.price->npv > ratio * winner->price.value().npv;
    if (outcome.is_oversized && ranking.oversized_system == nullptr && outcome.option->is(procured::owned))
      ranking.oversized_system = outcome.option;
  }
}

const Option* stopgap_of(const Ranking& ranking) {
  if (const Outcome* feasible = ranking.cheapest(procured::on_demand)) return feasible->option;
  const Outcome* cheapest = nullptr;
  for (const Outcome& outcome : ranking.outcomes) {
    if (!outcome.npv_if_supplied || !outcome.option->is(procured::on_demand)) continue;
    if (cheapest == nullptr || outcome.npv_if_supplied < cheapest->npv_if_supplied) cheapest = &outcome;
  }
  return cheapest != nullptr ? cheapest->option : nullptr;
}

/// The options of a catalog that a buyer would ask about.
class Shortlist {
 public:
  Shortlist(const Case& resolved, const Ranking& all) : top_(&resolved.top()), all_(&all) {
    keep_contenders();
    keep_each_kind();
    keep_telling_failures();
  }

  [[nodiscard]] bool has(const Outcome& outcome) const { return kept_.contains(outcome.option); }

 private:
  /// Keeps the cheapest that passes the test, and tells whether there is one.
  template <typename Test>
  bool keep(Test test) {
    const Outcome* outcome =
        all_->cheapest([&](const Outcome& one) { return !one.is_oversized && test(one); });
    if (outcome != nullptr) kept_.insert(outcome->option);
    return outcome != nullptr;
  }

  [[nodiscard]] bool has_reference_gpu(const Outcome& outcome) const {
    return outcome.option->terms.text("gpu") == top_->text("workload.gpu");
  }

  void keep_contenders() {
    for (const Outcome* named : {all_->runner_up(), all_->cheapest_by(&Outcome::npv_if_supplied),
                                 all_->cheapest_by(&Outcome::npv_for_small_jobs)}) {
      if (named != nullptr) kept_.insert(named->option);
    }
    keep([](const Outcome& one) { return !one.option->is_unsteady(); });
    for (const Procurements set : {procured::onprem, procured::edge, procured::cloud, procured::hourly,
                                   procured::on_demand, procured::reserved}) {
      keep([&](const Outcome& one) { return one.option->is(set); });
      keep([&](const Outcome& one) { return one.option->is(set) && !one.has_suspect_price; });
      keep([&](const Outcome& one) { return one.option->is(set) && !one.lacks_fabric; });
    }
  }

  void keep_each_kind() {
    for (const Procurements set : {procured::owned, procured::spot, procured::reserved})
      keep([&](const Outcome& one) { return has_reference_gpu(one) && one.option->is(set); });
    for (const std::string& gpu : top_->list("requirements.gpus")) {
      for (const Procurements set : {procured::owned, procured::cloud})
        keep([&](const Outcome& one) { return one.option->terms.text("gpu") == gpu && one.option->is(set); });
    }
    for (const std::string_view kind : {"hyperscaler", "gpu-cloud", "marketplace", ""}) {
      const auto of_kind = [&](const Outcome& one) {
        return one.option->is(procured::on_demand) && one.option->terms.text("provider_kind") == kind;
      };
      if (!keep([&](const Outcome& one) { return has_reference_gpu(one) && of_kind(one); })) keep(of_kind);
    }
  }

  /// Those that the user would miss: what a flag names, the user's own prices, and buying the GPU asked
  /// about.
  void keep_telling_failures() {
    const bool nothing_fits = all_->cheapest() == nullptr;
    const bool can_buy_reference = all_->cheapest([&](const Outcome& one) {
      return has_reference_gpu(one) && one.option->is(procured::owned);
    }) != nullptr;
    std::size_t own_prices = 0;
    for (const Outcome& outcome : all_->outcomes) {
      const Option& option = *outcome.option;
      const bool is_missed_purchase =
          option.is(procured::edge) ||
          (option.is(procured::owned) && has_reference_gpu(outcome) && !can_buy_reference);
      const bool telling =
          !outcome.price && (is_missed_purchase || (option.is_from_users_catalog &&
                                                    ++own_prices <= own_prices_shown_when_ruled_out));
      if (telling || option.has_written_key() ||
          (nothing_fits && kept_.size() < ruled_out_shown_when_nothing_fits))
        kept_.insert(&option);
    }
  }

  const Section* top_;
  const Ranking* all_;
  std::set<const Option*> kept_;
};

}  // namespace

const Outcome* Ranking::rival() const {
  const Outcome* winner = cheapest();
  if (winner == nullptr) return nullptr;
  const Procurements other_kind = winner->option->is(procured::cloud) ? procured::owned : procured::cloud;
  const Outcome* other =
      cheapest([&](const Outcome& one) { return one.option->is(other_kind) && !one.is_oversized; });
  return other != nullptr ? other : runner_up();
}

const Outcome* Ranking::cheapest_by(std::optional<double> Outcome::* npv) const {
  const Outcome* found = nullptr;
  double least =
      cheapest() != nullptr ? cheapest()->price.value().npv : std::numeric_limits<double>::infinity();
  for (const Outcome& outcome : outcomes) {
    if ((outcome.*npv).value_or(least) >= least) continue;
    found = &outcome;
    least = (outcome.*npv).value();
  }
  return found;
}

const Outcome* Ranking::rental_other_than(const Option& own) const {
  return cheapest([&](const Outcome& one) { return one.option->is(procured::cloud) && one.option != &own; });
}

Scenario Ranking::with_sizes_for_wait(Scenario scenario) const {
  for (const Outcome& outcome : outcomes) {
    for (const Setting& size : outcome.sizes_for_wait)
      first_with(scenario.options, &Option::name, outcome.option->name)->terms.add(size);
  }
  return scenario;
}

Ranking rank_options(const Case& resolved, Listing listing) {
  const bool shortened = listing == Listing::shortlist && resolved.settings().drawn_from_catalog;
  const double largest_job = largest_possible_job(resolved);
  const std::vector<const Option*> options = resolved.ranked_options();
  Ranking ranking{std::vector<Outcome>(options.size())};
  const auto price = [&](std::size_t i) {
    Pricer pricer(resolved, *options[i]);
    ranking.outcomes[i] = shortened ? bare_outcome_of(pricer, largest_job) : outcome_of(pricer);
  };
  if (shortened && options.size() >= options_worth_threads) {
    in_parallel(options.size(), price);
  } else {
    for (std::size_t i = 0; i < options.size(); ++i) price(i);
  }
  std::ranges::stable_sort(ranking.outcomes, {}, [](const Outcome& outcome) {
    return std::pair(!outcome.price, outcome.price ? outcome.price->npv : 0);
  });
  mark_oversized(resolved, ranking);
  ranking.stopgap = stopgap_of(ranking);
  if (!shortened) return ranking;

  const Shortlist shortlist(resolved, ranking);
  const auto dropped = [&](const Outcome& outcome) { return !shortlist.has(outcome); };
  ranking.unlisted_ruled_out = static_cast<std::size_t>(std::ranges::count_if(
      ranking.outcomes, [&](const Outcome& outcome) { return dropped(outcome) && !outcome.price; }));
  ranking.unlisted = std::erase_if(ranking.outcomes, dropped);
  for (Outcome& outcome : ranking.outcomes) {
    const bool is_oversized = outcome.is_oversized;
    outcome = price_option(resolved, *outcome.option);
    outcome.is_oversized = is_oversized;
  }
  return ranking;
}

}  // namespace gputco
