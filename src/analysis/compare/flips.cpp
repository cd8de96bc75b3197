#include "analysis/compare/flips.hpp"

#include <cmath>

#include "analysis/compare/thresholds.hpp"
#include "analysis/prepare.hpp"
#include "base/units.hpp"
#include "resolve/job_size.hpp"
#include "resolve/jobs.hpp"
#include "resolve/relative_speed.hpp"
#include "resolve/sites.hpp"

namespace gputco {
namespace {

/// A price or an amount of work is followed to this many times its value, or to that part of it.
constexpr double farthest_factor = 10;
constexpr double least_speed_factor = 0.25;
/// A smaller saving is not worth the waiting.
constexpr double least_saving_by_queueing = 0.2;
constexpr double least_saving_without_fabric = 0.05;
/// With more levels of demand, each pricing of a fleet is a slow search, so fewer systems are tried.
constexpr std::size_t most_levels_for_every_system = 32;

class FlipFinder {
 public:
  FlipFinder(const Case& resolved, const Ranking& ranking)
      : resolved_(&resolved),
        scenario_(&resolved.settings()),
        ranking_(&ranking),
        winner_(ranking.cheapest()->option),
        winner_npv_(ranking.cheapest()->price.value().npv),
        rival_(option_of(ranking.rival())),
        at_other_use_(option_of(ranking.cheapest([&](const Outcome& one) {
          return one.option->is(procured::fleet) != winner_->is(procured::fleet) && !one.is_oversized;
        }))),
        with_other_gpu_(option_of(ranking.cheapest([&](const Outcome& one) {
          return one.option->terms.text("gpu") != winner_->terms.text("gpu");
        }))),
        systems_(systems_to_try()),
        thresholds_(resolved, *winner_, others()) {}

  std::vector<Flip> find() && {
    if (rival_ != nullptr) {
      add_hardware_price();
      add_lead_time();
      add_rent();
    }
    add_use();
    add_speed();
    if (const Outcome* cheaper = ranking_->cheapest_by(&Outcome::npv_if_supplied))
      flips_.push_back(
          {.kind = FlipKind::supply, .option = cheaper->option, .npv = cheaper->npv_if_supplied});
    add_job_size();
    add_queue();
    const Outcome* steady = ranking_->cheapest([](const Outcome& one) { return !one.option->is_unsteady(); });
    if (steady != nullptr && winner_->is_unsteady())
      flips_.push_back(
          {.kind = FlipKind::steadiness, .option = steady->option, .npv = steady->price.value().npv});
    return std::move(flips_);
  }

 private:
  static const Option* option_of(const Outcome* outcome) {
    return outcome != nullptr ? outcome->option : nullptr;
  }

  /// Besides the rival, the systems that might beat a rental at the low end of their recent prices.
  [[nodiscard]] std::vector<const Option*> systems_to_try() const {
    if (!winner_->is(procured::cloud) || resolved_->has_more_levels_than(most_levels_for_every_system))
      return {};
    return filtered(resolved_->ranked_options(), [&](const Option* option) {
      return option != rival_ && option->ruled_out.empty() && recent_prices(*scenario_, *option);
    });
  }

  [[nodiscard]] std::vector<const Option*> others() const {
    std::vector<const Option*> all = systems_;
    all.insert(all.end(), {rival_, at_other_use_, with_other_gpu_});
    return all;
  }

  [[nodiscard]] std::optional<VariedInput> input_of(const Option* option, Key key) const {
    // One point of a schedule, or the price of some purchases, is no threshold for the whole.
    const std::vector<VariedInput> values = values_of(*scenario_, option, key);
    if (values.size() != 1 || values.front().slot.purchase || values.front().current <= 0)
      return std::nullopt;
    return values.front();
  }

  bool add_threshold(FlipKind kind, const Option& other, const VariedInput& input, double bound) {
    const std::optional<double> value = thresholds_.first_loss(other, input, bound);
    if (value) flips_.push_back({.kind = kind, .option = &other, .value = value, .input = input});
    return value.has_value();
  }

  /// The winner's price is raised, and another option's is lowered.
  [[nodiscard]] double adverse_bound(const Option& priced, const VariedInput& price) const {
    return price.current.value() * (&priced == winner_ ? farthest_factor : 1 / farthest_factor);
  }

  void add_hardware_price() {
    const Option& owned = winner_->is(procured::owned) ? *winner_ : *rival_;
    // Hardware that is owned already has no price left to pay.
    const std::optional<VariedInput> price =
        owned.is_existing() ? std::nullopt : input_of(&owned, "price_per_node");
    const bool flips =
        price && add_threshold(FlipKind::hardware_price, *rival_, *price, adverse_bound(owned, *price));
    const std::optional<std::pair<double, double>> recent = recent_prices(*scenario_, owned);
    if (flips && recent && flips_.back().value >= recent->first && flips_.back().value <= recent->second) {
      flips_.back().is_within_usual = true;
      return;
    }
    for (const Option* system : systems_) {
      const std::optional<VariedInput> its_price = input_of(system, "price_per_node");
      const double lowest = recent_prices(*scenario_, *system).value().first;
      if (!its_price || !add_threshold(FlipKind::hardware_price, *system, *its_price, lowest)) continue;
      if (!Pricer(*resolved_, *system).is_feasible()) {
        flips_.pop_back();
        continue;
      }
      flips_.back().is_within_usual = true;
      flips_.erase(flips_.begin(), flips_.end() - 1);
      return;
    }
  }

  /// The winner at the size that it has, with a rental doing the work until it arrives.
  [[nodiscard]] double npv_when_late(int months) const {
    std::vector<Option> links = mapped(scenario_->chain(*winner_), [](const Option* link) { return *link; });
    if (links.size() == 1) {
      // Work that would queue still does once the fleet has come, so the rental takes only the months before.
      links.front().settled_use = {.spill = Spill{}};
      links.front().terms.add(text_setting("overflow", ranking_->stopgap->name, standard_default()));
      for (const Option* link : scenario_->chain(*ranking_->stopgap)) links.push_back(*link);
    }
    Section& terms = links.front().terms;
    if (!winner_->states_size())
      terms.add({"nodes", ranking_->cheapest()->price.value().nodes.value(), standard_default()});
    terms.add({"lead_time_months", static_cast<double>(months), standard_default()});
    // An order that is dated for when the committed capacity runs out can be placed sooner.
    if (terms.has("order_month") && !terms.is_written("order_month"))
      terms.add({"order_month", std::max(terms.number("order_month") - months, 0.0), standard_default()});
    const Case late = resolved_->with_options(std::move(links));
    return Pricer(late).npv();
  }

  void add_lead_time() {
    const Section& terms = winner_->terms;
    const bool has_stopgap =
        !winner_->overflow().empty() ||
        (ranking_->stopgap != nullptr && !includes(scenario_->chain(*ranking_->stopgap), winner_));
    int last_order = 0;
    for (const VariedInput& order : values_of(*scenario_, winner_, "order_month"))
      last_order = std::max(last_order, static_cast<int>(order.current.value()));
    const int usual =
        std::min(terms.whole("usual_lead_time_months"), scenario_->horizon_months() - last_order - 1);
    if (usual < 1 || !values_of(*scenario_, winner_, "lead_time_months").empty() || winner_->is_existing() ||
        !has_stopgap)
      return;
    const double rival_npv = ranking_->rival()->price.value().npv;
    if (npv_when_late(usual) <= rival_npv) return;
    int months = 1;
    while (months < usual && npv_when_late(months) <= rival_npv) ++months;
    flips_.push_back(
        {.kind = FlipKind::lead_time, .option = rival_, .value = months, .is_within_usual = true});
  }

  void add_rent() {
    const Option& rented = winner_->is(procured::cloud) ? *winner_ : *rival_;
    if (!rented.is(procured::on_demand | procured::reserved)) return;
    for (const Key key : {Key("price_per_node_hour"), Key("price_per_gpu_hour")}) {
      if (const std::optional<VariedInput> rent = input_of(&rented, key))
        add_threshold(FlipKind::rent, *rival_, *rent, adverse_bound(rented, *rent));
    }
  }

  /// A fleet loses as its hours fall, and a rental by the hour as they rise.
  void add_use() {
    if (at_other_use_ == nullptr) return;
    const bool falls = winner_->is(procured::fleet);
    for (const Key key : {Key("workload.utilization"), Key("workload.hours_per_week")}) {
      if (const std::optional<VariedInput> use = input_of(nullptr, key))
        add_threshold(FlipKind::use, *at_other_use_, *use,
                      falls ? use->current.value() / 100 : key.field().type.most);
    }
    const Section& top = scenario_->top;
    if ((count_jobs(top) == 0 && !top.is_scheduled("workload.utilization")) ||
        top.is_scheduled("workload.scale"))
      return;
    const VariedInput scale = varied_input(*scenario_, "workload.scale", scenario_->where);
    const double bound = scale.current.value_or(1) * (falls ? 1 / farthest_factor : farthest_factor);
    add_threshold(FlipKind::use, *at_other_use_, scale, std::min(bound, scale.field().type.most));
  }

  /// The winner's GPU is slowed. Where that is the reference GPU, the best other one is sped up within its
  /// range.
  void add_speed() {
    if (with_other_gpu_ == nullptr) return;
    const bool is_reference = winner_->terms.text("gpu") == scenario_->top.text("workload.gpu");
    const Option& varied = is_reference ? *with_other_gpu_ : *winner_;
    const double factor = is_reference ? spread_of_speed(*resolved_, varied.terms) : least_speed_factor;
    if (varied.terms.is_written("speed") || factor == 1) return;
    if (const std::optional<VariedInput> speed = input_of(&varied, "speed"))
      add_threshold(FlipKind::speed, *with_other_gpu_, *speed, speed->current.value() * factor);
  }

  void add_job_size() {
    const Outcome* cheaper = ranking_->cheapest_by(&Outcome::npv_for_small_jobs);
    if (cheaper == nullptr || cheaper->npv_for_small_jobs > winner_npv_ * (1 - least_saving_without_fabric))
      return;
    const Option& option = *cheaper->option;
    double gpus = usual_node_gpus;
    while (gpus > 1 && converted_job(scenario_->top, option, gpus) > gpus_in_one_machine(option)) gpus /= 2;
    if (converted_job(scenario_->top, option, gpus) > gpus_in_one_machine(option)) return;
    // Smaller jobs also make spot steadier, so the option is priced again.
    WhatIf with_small_jobs(*resolved_, {&option});
    if (!with_small_jobs.try_set(
            {{varied_input(*scenario_, "workload.gpus_per_job", scenario_->where), gpus}}))
      return;
    if (const double npv = with_small_jobs.pricer(0).feasible_npv(); npv < winner_npv_)
      flips_.push_back({.kind = FlipKind::job_size, .option = &option, .value = gpus, .npv = npv});
  }

  /// The fleets that `may_wait` would size afresh: every owned one, and the cheapest contract.
  [[nodiscard]] std::vector<Option> fleets_that_could_queue() const {
    const Option* contract = option_of(ranking_->cheapest(procured::reserved));
    std::vector<Option> fleets;
    for (const Option* option : resolved_->ranked_options()) {
      const Section& terms = option->terms;
      const bool passes_on = terms.is_written("overflow") && !option->overflow().empty();
      if ((!option->is(procured::owned) && option != contract) || option->states_size() || passes_on)
        continue;
      fleets.emplace_back(*option).terms.remove("overflow");
    }
    return fleets;
  }

  void add_queue() {
    if (scenario_->may_queue() || count_jobs(scenario_->top) > 0) return;
    Scenario waiting{scenario_->where, scenario_->top, fleets_that_could_queue(),
                     scenario_->drawn_from_catalog};
    waiting.committed = scenario_->committed;
    waiting.top.add({"workload.may_wait", 1, standard_default()});
    const Case queued(std::move(waiting), resolved_->source());
    Flip best{.kind = FlipKind::queue, .npv = winner_npv_ * (1 - least_saving_by_queueing)};
    for (const Option& fleet : queued.options()) {
      Pricer pricer(queued, fleet);
      if (!pricer.is_feasible() || pricer.npv() >= best.npv) continue;
      best.option = scenario_->find(fleet.name);
      best.npv = pricer.npv();
      best.value = pricer.values().value(pricer.costing().nodes.value());
    }
    if (best.option == nullptr) return;
    best.waits = Pricer(queued, queued.settings().option(best.option->name)).waits();
    flips_.push_back(best);
  }

  const Case* resolved_;
  const Scenario* scenario_;
  const Ranking* ranking_;
  const Option* winner_;
  double winner_npv_;
  const Option* rival_;
  const Option*
      at_other_use_;  ///< The cheapest by the hour if the winner is a fleet, and else the cheapest fleet.
  const Option* with_other_gpu_;
  std::vector<const Option*> systems_;
  Thresholds thresholds_;
  std::vector<Flip> flips_;
};

}  // namespace

std::vector<Flip> find_flips(const Case& resolved, const Ranking& ranking) {
  return FlipFinder(resolved, ranking).find();
}

std::optional<std::pair<double, double>> recent_prices(const Scenario& scenario, const Option& option) {
  const Setting* low = option.terms.find("recent_price.low");
  const Setting* high = option.terms.find("recent_price.high");
  if (low == nullptr || high == nullptr) return std::nullopt;
  return std::pair(scenario.value(*low), scenario.value(*high));
}

}  // namespace gputco
