#include "analysis/review/signed.hpp"

#include "cost/fleet.hpp"
#include "cost/pricer.hpp"

namespace gputco {
namespace {

bool is_signed_by(const Option& purchase, int month) {
  return purchase.is(procured::reserved) ? purchase.terms.whole("from") <= month
                                         : purchase.terms.whole("order_month") < month;
}

/// Calls `visit` with each purchase as an option, and with its index, which an option without purchases
/// lacks.
template <typename Visit>
void for_each_purchase(const Option& fleet, Visit visit) {
  const std::vector<std::size_t> indices(fleet.terms.purchases().begin(), fleet.terms.purchases().end());
  const std::vector<Option> purchases = fleet.each_purchase();
  for (std::size_t i = 0; i < purchases.size(); ++i)
    visit(purchases[i], indices.empty() ? std::nullopt : std::optional(indices[i]));
}

std::optional<Option> signed_part(const Option& link, int month) {
  if (!link.is(procured::fleet)) return std::nullopt;
  Option fleet = link;
  bool has_any = false;
  for_each_purchase(link, [&](const Option& purchase, std::optional<std::size_t> index) {
    has_any = has_any || is_signed_by(purchase, month);
    if (index && !is_signed_by(purchase, month))
      fleet.terms.remove_where([&](const Setting& one) { return one.purchase == index; });
  });
  if (!has_any) return std::nullopt;
  fleet.terms.remove_where([&](const Setting& one) {
    return one.key == Key("overflow") || one.key == Key("cluster.shared") ||
           (KeyGroup("capital[]").has(one.key) && link.terms.whole("capital[].month", one.index) >= month);
  });
  fleet.is_committed = true;
  fleet.not_renewed_after = month;
  return fleet;
}

/// The plan's own rule for resale, as if its horizon ended with the month.
std::optional<double> sale_value_of(const PlanInUse& plan, std::vector<Option> owned, int month) {
  const int horizon = plan.resolved.calendar().horizon_months;
  bool can_be_sold = !owned.empty();
  for (Option& fleet : owned) {
    for_each_purchase(Option(fleet), [&](const Option& purchase, std::optional<std::size_t> index) {
      const Section& terms = purchase.terms;
      can_be_sold = can_be_sold && !terms.has("lease.per_node_month") && delivery_month(terms) < month;
      const int life =
          std::max(horizon - delivery_month(terms) - terms.whole("existing.remaining_life_months"), 1);
      if (!terms.has("life_months"))
        fleet.terms.add({Slot{"life_months", 0, index}, static_cast<double>(life), standard_default()});
    });
  }
  if (!can_be_sold) return std::nullopt;
  return idle_cash_in(plan.resolved, owned, month, horizon) -
         idle_cash_in(plan.resolved, owned, month, month);
}

}  // namespace

SignedFleets signed_fleets(const PlanInUse& plan, int month) {
  SignedFleets found;
  for (const Option& link : plan.chain) {
    if (std::optional<Option> fleet = signed_part(link, month)) found.fleets.push_back(std::move(*fleet));
  }
  for (const Option& contract : found.contracts()) {
    for (const Option& purchase : contract.each_purchase())
      found.last_month =
          std::max(FirstTerm(purchase.terms).last_month_of_term_in(month), found.last_month.value_or(0));
  }
  found.sale_value = sale_value_of(
      plan, filtered(found.fleets, [](const Option& fleet) { return fleet.is(procured::owned); }), month);
  return found;
}

double idle_cash_in(const Case& resolved, std::vector<Option> fleets, int month, int horizon_months) {
  Scenario scenario{.top = resolved.top(), .committed = std::move(fleets)};
  scenario.top.replace({"horizon_months", static_cast<double>(horizon_months), standard_default()});
  const Case idle = Case(std::move(scenario))
                        .with_demand({std::vector<double>(static_cast<std::size_t>(horizon_months) + 1)});
  const SharedInputs shared(idle);
  const Formula cash = sum_over(Commitments(shared).fleets,
                                [&](const auto& fleet) { return after_tax(shared, fleet->sum()); });
  return Evaluator(horizon_months, idle.demand().levels()).value(cash, month);
}

}  // namespace gputco
