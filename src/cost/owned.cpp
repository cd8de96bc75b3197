#include "cost/owned.hpp"

#include <algorithm>

#include "base/units.hpp"
#include "cost/capital.hpp"
#include "cost/cluster.hpp"
#include "cost/fleet.hpp"
#include "cost/shared_lines.hpp"

namespace gputco {
namespace {

Formula it_energy(const Purchase& purchase) {
  const Formula idle_hours =
      named("idle_node_hours", "node-hours",
            when(purchase.in_service, purchase.nodes * hours_per_month) - purchase.busy_node_hours);
  return purchase.terms["load_kw_per_node"] * purchase.busy_node_hours +
         purchase.terms["idle_kw_per_node"] * idle_hours;
}

void add_power(const Inputs& site, const std::vector<Purchase>& purchases, Costing& costing) {
  const Formula energy = named("energy", "kWh", sum_over(purchases, it_energy) * site["pue"]);
  costing.add_hourly_expense(
      "power", energy * site["electricity_per_kwh"] * yearly_change(site["electricity_change_per_year"]));
  if (!std::ranges::all_of(purchases, [](const Purchase& one) { return one.terms.has("load_kw_per_node"); }))
    return;
  costing.energy = energy;
  if (site.has("co2_kg_per_kwh")) costing.co2 = named("co2", "kg", energy * site["co2_kg_per_kwh"]);
}

Formula rated_kw(const Purchase& purchase) {
  return purchase.nodes * purchase.terms[purchase.terms.has("rated_kw_per_node") ? Key("rated_kw_per_node")
                                                                                 : Key("load_kw_per_node")];
}

void add_colocation(const CostInputs& given, const std::vector<Purchase>& purchases, Costing& costing) {
  const Inputs& site = given.terms;
  costing.site_kw =
      sum_over(purchases, [](const Purchase& one) { return when(one.in_service, rated_kw(one)); });
  const bool is_one = purchases.size() == 1;
  const Formula in_service =
      is_one ? purchases.front().in_service : sum_over(purchases, &Purchase::in_service) > 0;
  Formula kw = is_one ? rated_kw(purchases.front()) : named("kw_in_service", "kW", costing.site_kw);
  if (site.has("colocation_min_kw")) kw = max(kw, site["colocation_min_kw"]);
  costing.room = kw * room_per_kw_month(given, purchases) * yearly_change(site["colocation_change_per_year"]);
  costing.add_expense("colocation", when(in_service, costing.room));
}

/// Nodes that are already owned and never replaced may have no price but what they would fetch.
Formula maintenance_cost(const Inputs& site, const Assets& assets) {
  const Formula nodes = assets.hardware.is_literal(0)
                            ? assets.nodes_bought * site["existing.market_value_per_node"]
                            : assets.hardware;
  return named("capital", "$", nodes + assets.network) * site["maintenance_per_year"] / 12;
}

void add_edge_lines(const CostInputs& given, const std::vector<Purchase>& purchases,
                    const std::vector<Assets>& assets, Costing& costing) {
  const Inputs& site = given.terms;
  const Formula sites = given.shared.top["workload.sites"];
  costing.add_expense("installation", in_month(0, sites * site["install_per_site"]));
  costing.add_expense("connectivity", when(running(), sites * site["connectivity_per_site_month"]));
  for (std::size_t i = 0; i < purchases.size(); ++i) {
    const Purchase& one = purchases[i];
    const Formula failures =
        named("failures", "", when(one.in_service, one.nodes) * one.terms["failures_per_node_year"] / 12);
    costing.add_expense("site_visits", failures * site["cost_per_site_visit"]);
    costing.add_expense("replacements", failures * assets[i].price_per_node);
    costing.add_expense("sales_tax", failures * assets[i].price_per_node * site["sales_tax"]);
  }
}

}  // namespace

void cost_owned(const CostInputs& given, Costing& costing) {
  std::vector<Purchase> purchases = mapped(purchases_of(given.terms), [&](const Inputs& terms) {
    return owned_purchase(terms,
                          fleet_size(given, terms, delivered_in(terms) + 1, given.shared.horizon, costing));
  });
  serve_with_fleet(given, purchases, costing);
  costing.standing = is_site_open(given.shared, purchases);

  const std::vector<Assets> assets =
      mapped(purchases, [&](const Purchase& one) { return Assets(given, one, costing.nodes.value()); });
  for (std::size_t i = 0; i < purchases.size(); ++i)
    add_capital_lines(given, purchases[i], assets[i], costing);
  warn_of_unusual_life(given, purchases, costing);
  add_power(given.terms, purchases, costing);
  add_colocation(given, purchases, costing);
  for (std::size_t i = 0; i < purchases.size(); ++i)
    costing.add_expense("maintenance",
                        when(purchases[i].in_service, maintenance_cost(purchases[i].terms, assets[i])));
  add_capital_items(given, costing);
  add_grant(given, purchases, costing);
  if (given.terms.has("cluster.fte_at_128_gpus")) costing.staff_fte = cluster_staff(given, purchases);
  if (given.option.procurement() == Procurement::edge) add_edge_lines(given, purchases, assets, costing);
  add_data_lines(given, costing);
}

}  // namespace gputco
