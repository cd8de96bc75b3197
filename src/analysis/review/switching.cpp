#include "analysis/review/switching.hpp"

#include <limits>

#include "analysis/review/signed.hpp"
#include "base/parallel.hpp"
#include "cost/pricer.hpp"
#include "scenario/dates.hpp"

namespace gputco {
namespace {

/// Each option is sized in several ways, so a log's levels are joined.
constexpr std::size_t most_levels_for_switching = 64;

struct SwitchVariant {
  int first_month = 1;
  bool sells = false;
  bool resizes = false;
};

class SwitchPricer {
 public:
  SwitchPricer(const Review& review, const Case& merged, const RevisedDemand& demand)
      : plan_(&review.plan),
        now_(review.last_month()),
        signed_(signed_fleets(review.plan, now_)),
        to_come_(merged.with_demand(demand_after(now_, demand))),
        staying_(merged.with_demand(demand).with_options(review.plan.chain)) {
    for (const Costing* link : staying_.costing().links()) {
      if (link->option->terms.has("credits"))
        credits_used_[link->option->name] = staying_.values().value(running_total(link->credits_used), now_);
    }
  }

  [[nodiscard]] std::optional<int> signed_until() const {
    return signed_.last_month > now_ ? signed_.last_month : std::nullopt;
  }

  [[nodiscard]] bool has_hardware() const { return signed_.contracts().size() < signed_.fleets.size(); }

  /// With the orders and renewals that are due now.
  [[nodiscard]] double npv_of_staying() {
    Pricer idle(to_come_.with_options(plan_->chain));
    const double due_now =
        own_cash_in(idle, now_) - idle_cash_in(plan_->resolved, signed_.fleets, now_, horizon());
    return due_now + present_value(staying_.values().by_month(staying_.totals().cash));
  }

  [[nodiscard]] Switch best_switch_to(const Option& option) const {
    Switch best{&option};
    for (const SwitchVariant& variant : variants_of(option)) {
      const Switch tried = price_switch(option, variant);
      if (tried.npv ? !best.npv || *tried.npv < *best.npv - half_a_cent : !best.npv && best.reason.empty())
        best = tried;
    }
    return best;
  }

 private:
  [[nodiscard]] int horizon() const { return plan_->resolved.calendar().horizon_months; }

  [[nodiscard]] double present_value(const CashFlow& cash) const {
    const double rate = plan_->resolved.top().number("finance.discount_rate");
    double npv = 0;
    for (int month = now_ + 1; month < std::ssize(cash); ++month)
      npv += cash[static_cast<std::size_t>(month)] * std::pow(1 + rate, (now_ - month) / 12.0);
    return npv;
  }

  [[nodiscard]] static double own_cash_in(Pricer& pricer, int month) {
    Formula cash = pricer.totals().cash;
    for (const auto& fleet : pricer.costing().committed)
      cash = cash - after_tax(pricer.shared(), fleet->sum());
    return pricer.values().value(cash, month);
  }

  [[nodiscard]] std::vector<SwitchVariant> variants_of(const Option& option) const {
    std::vector<SwitchVariant> variants{{now_ + 1}};
    const auto also = [&](auto change) {
      for (SwitchVariant variant : std::vector(variants)) variants.push_back(change(variant));
    };
    if (const std::optional<int> until = signed_until();
        until && *until < horizon() && option.is(procured::fleet))
      variants.push_back({*until + 1});
    // Nobody sells a fleet to buy the same again.
    if (signed_.sale_value && option.name != plan_->name())
      also([](SwitchVariant one) { return SwitchVariant{one.first_month, true}; });
    if (option.states_size())
      also([](SwitchVariant one) { return SwitchVariant{one.first_month, one.sells, true}; });
    return variants;
  }

  /// Moves each date of the link to no earlier than the switch, and takes out what the plan has used up.
  [[nodiscard]] Option postponed(Option link, int first_month) const {
    Section& terms = link.terms;
    const auto raise = [&](const Slot& slot, int least) {
      const Setting* stated = terms.find_slot(slot);
      if (stated != nullptr ? stated->number() < least : !slot.purchase)
        terms.add(
            month_setting(slot, least, plan_->resolved.calendar(), derived_by("the month of a switch")));
    };
    const int order = std::max(now_, first_month - 1 - terms.whole("lead_time_months"));
    const auto [key, least] = link.is(procured::reserved) ? std::pair(Key("from"), first_month)
                                                          : std::pair(Key("order_month"), order);
    if (link.is(procured::fleet)) raise({key}, least);
    for (const std::size_t purchase : std::set(terms.purchases())) raise({key, 0, purchase}, least);
    const bool is_in_use = first_with(plan_->chain, &Option::name, link.name) != nullptr;
    for (const auto& [amount, month] : {std::pair(Key("costs[].once"), Key("costs[].month")),
                                        std::pair(Key("capital[].price"), Key("capital[].month"))}) {
      for (const Setting& item :
           filtered(terms.settings(), [once = amount](const Setting& one) { return one.key == once; })) {
        if (is_in_use && terms.whole(month, item.index) < now_)
          terms.add({amount, 0, item.origin, item.index});
        raise({month, item.index}, link.is(procured::owned) ? order : first_month - 1);
      }
    }
    if (const auto used = credits_used_.find(link.name); used != credits_used_.end())
      terms.add({"credits",
                 std::max(plan_->resolved.settings().value(*terms.find("credits")) - used->second, 0.0),
                 standard_default()});
    if (std::ranges::any_of(signed_.fleets, [](const Option& fleet) { return fleet.terms.has("grant"); }))
      terms.remove("grant");
    link.settled_sizes.clear();
    return link;
  }

  [[nodiscard]] std::string why_too_late(const std::vector<Option>& links) const {
    for (const Option& link : links) {
      for (const Option& purchase : link.each_purchase()) {
        if (purchase.is_existing()) return "it rests on nodes that were owned at the start";
        if (purchase.is(procured::reserved) && FirstTerm(purchase.terms).months() < 1)
          return "its term is over";
        if (purchase.is(procured::owned) && delivery_month(purchase.terms) >= horizon())
          return "it would arrive after the horizon";
      }
    }
    return {};
  }

  [[nodiscard]] Switch price_switch(const Option& option, const SwitchVariant& variant) const {
    std::vector<Option> links =
        mapped(plan_->resolved.settings().chain(option), [](const Option* link) { return *link; });
    if (variant.resizes) {
      links.front().terms = option.each_purchase().front().terms;
      links.front().terms.remove_where([](const Setting& one) { return one.key == Key("nodes"); });
    }
    for (Option& link : links) link = postponed(std::move(link), variant.first_month);
    Switch result{.option = &option,
                  .reason = why_too_late(links),
                  .first_month = variant.first_month,
                  .sale_value = variant.sells ? signed_.sale_value : std::nullopt};
    if (!result.reason.empty()) return result;
    std::vector<Option> committed = plan_->resolved.settings().committed;
    std::ranges::copy(variant.sells ? signed_.contracts() : signed_.fleets, std::back_inserter(committed));
    Pricer pricer(to_come_.with_options(std::move(links), std::move(committed)));
    result.reason = pricer.reason();
    if (!result.reason.empty()) return result;
    // An edge fleet is installed in month 0, whenever it is ordered.
    result.npv = own_cash_in(pricer, 0) + own_cash_in(pricer, now_) +
                 present_value(pricer.values().by_month(pricer.totals().cash)) -
                 result.sale_value.value_or(0);
    if (const std::optional<Formula>& nodes = pricer.costing().nodes)
      result.nodes = pricer.values().value(*nodes);
    return result;
  }

  const PlanInUse* plan_;
  int now_;
  SignedFleets signed_;
  Case to_come_;
  Pricer staying_;
  std::map<std::string, double> credits_used_;  ///< By option.
};

Switching switching_in_shape(const Review& review, DemandShape shape) {
  const PlanInUse& plan = review.plan;
  SwitchPricer pricer(review, plan.resolved.with_merged_levels(most_levels_for_switching),
                      demand_in_shape(review, shape));
  Switching switching{
      .shape = shape, .signed_until = pricer.signed_until(), .has_hardware = pricer.has_hardware()};
  if (review.obstacle.empty()) switching.npv_of_staying = pricer.npv_of_staying();
  std::vector<const Option*> options = plan.rivals;
  const Option& in_use = plan.resolved.settings().option(plan.name());
  if (in_use.is(procured::fleet)) options.push_back(&in_use);
  switching.switches.resize(options.size());
  in_parallel(options.size(),
              [&](std::size_t i) { switching.switches[i] = pricer.best_switch_to(*options[i]); });
  // The option in use, signed afresh, is worth a line only where it beats staying.
  std::erase_if(switching.switches, [&](const Switch& one) {
    return one.option == &in_use &&
           (!one.npv || (switching.npv_of_staying && *one.npv > *switching.npv_of_staying - 1));
  });
  std::ranges::stable_sort(switching.switches, {}, [](const Switch& one) {
    return one.npv.value_or(std::numeric_limits<double>::infinity());
  });
  return switching;
}

}  // namespace

const Switch* Switching::advised(double factor_of_staying) const {
  if (switches.empty()) return nullptr;
  const Switch& best = switches.front();
  if (!best.npv || !npv_of_staying) return best.npv ? &best : nullptr;
  const double staying = *npv_of_staying * factor_of_staying;
  return staying - *best.npv > std::max(least_saving_advised * std::abs(staying), 1.0) ? &best : nullptr;
}

std::vector<Switching> weigh_switching(const Review& review) {
  if (review.last_month() == review.plan.resolved.calendar().horizon_months) return {};
  return mapped(possible_shapes(review),
                [&](DemandShape shape) { return switching_in_shape(review, shape); });
}

}  // namespace gputco
