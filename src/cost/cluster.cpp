#include "cost/cluster.hpp"

#include <algorithm>
#include <span>

#include "base/units.hpp"
#include "resolve/job_size.hpp"

namespace gputco {
namespace {

bool shares_cluster(const Option& option) {
  return option.terms.truth("cluster.shared") == true;
}

/// The sum of `size_of` the purchases of each later fleet of the cluster that follows the same `rule`.
template <typename SizeOf>
Formula size_of_later_fleets(const CostInputs& given, Key rule, SizeOf size_of) {
  Formula size;
  if (!shares_cluster(given.option)) return size;
  for (const Option* link : given.shared.resolved.settings().chain(given.option)) {
    if (link == &given.option || !shares_cluster(*link) || !link->terms.has(rule)) continue;
    size = size + size_of(mapped(purchases_of(given.shared.inputs_of(*link)),
                                 [](const Inputs& terms) { return owned_purchase(terms, terms["nodes"]); }));
  }
  return size;
}

Formula is_not_retired(const Inputs& purchase) {
  const std::optional<Key> life = life_until_retired(purchase.settings());
  return life ? month() <= delivered_in(purchase) + purchase[*life] : 1;
}

Formula gpus_of(const Purchase& purchase) {
  return purchase.nodes * purchase.terms["gpus_per_node"];
}

template <typename MonthOf>
Formula earliest(const std::vector<Purchase>& purchases, MonthOf month_of) {
  Formula first = month_of(purchases.front().terms);
  for (const Purchase& later : std::span(purchases).subspan(1)) first = min(first, month_of(later.terms));
  return first;
}

/// The GPUs in service, and until any are, those that come first.
Formula gpus_to_staff(const std::vector<Purchase>& purchases) {
  if (purchases.size() == 1) return gpus_of(purchases.front());
  const Formula last_delivery = max(month() - 1, earliest(purchases, delivered_in));
  return sum_over(purchases, [&](const Purchase& one) {
    return when(delivered_in(one.terms) <= last_delivery, when(is_not_retired(one.terms), gpus_of(one)));
  });
}

bool joins_another_fleet(const CostInputs& given) {
  return shares_cluster(given.option) &&
         std::ranges::any_of(given.shared.resolved.settings().chain(given.head), [&](const Option* link) {
           return link != &given.option && shares_cluster(*link) &&
                  (link->terms.has("network_per_gpu") || link->terms.has("cluster.network_per_gpu"));
         });
}

/// Jobs that each fit one node need no fabric, whether the nodes are rented or owned.
Formula needs_fabric(const CostInputs& given) {
  const Section& top = given.shared.top.settings();
  if (top.truth("like_for_like") != true || top.has("requirements.interconnect")) return 1;
  const Formula job = stated_job(given.shared.top, given.terms);
  return job.is_literal(0) ? 1 : job > given.terms["gpus_per_node"];
}

/// A straight line from one server to 128 GPUs, and a power of the fleet's size beyond.
Formula staff_for(const Inputs& site, const Formula& gpus) {
  const Formula small = site["cluster.one_server_fte"];
  const Formula large = site["cluster.fte_at_128_gpus"];
  return choice(gpus <= 128, small + (large - small) * max(gpus - usual_node_gpus, 0) / 120,
                large * power(gpus / 128, site["cluster.staff_exponent"]));
}

}  // namespace

Formula delivered_in(const Inputs& purchase) {
  return purchase["order_month"] + purchase["lead_time_months"];
}

Formula first_order(const std::vector<Purchase>& purchases) {
  return earliest(purchases, [](const Inputs& terms) { return terms["order_month"]; });
}

Purchase owned_purchase(const Inputs& terms, const Formula& nodes) {
  const Formula delivery = delivered_in(terms);
  return {terms, nodes, when(is_not_retired(terms), delivery.is_literal(0) ? running() : month() > delivery)};
}

Formula is_site_open(const SharedInputs& shared, const std::vector<Purchase>& purchases) {
  const auto is_dated = [](const Purchase& one) { return one.terms.has("order_month"); };
  const auto retires = [](const Purchase& one) {
    return life_until_retired(one.terms.settings()).has_value();
  };
  const bool opens_late = std::ranges::all_of(purchases, is_dated) &&
                          shared.top.settings().truth("standing_costs_follow_order") == true;
  Formula opened = opens_late ? month() > first_order(purchases) : running();
  if (!std::ranges::all_of(purchases, retires)) return opened;
  return when(sum_over(purchases, [](const Purchase& one) { return is_not_retired(one.terms); }) > 0, opened);
}

Formula spare_nodes(const CostInputs& given, const Inputs& purchase, const Formula& nodes) {
  const Formula later = size_of_later_fleets(
      given, "cluster.spare_share",
      [](const std::vector<Purchase>& purchases) { return sum_over(purchases, &Purchase::nodes); });
  const Formula share = purchase["cluster.spare_share"];
  return purchase["spare_nodes"] +
         named("spare_nodes", "nodes", floor((nodes + later) * share) - floor(later * share));
}

Formula network_per_gpu(const CostInputs& given, const Inputs& purchase, const Formula& nodes) {
  return purchase["network_per_gpu"] + when(joins_another_fleet(given) ? 1 : nodes > 1,
                                            when(needs_fabric(given), purchase["cluster.network_per_gpu"]));
}

Formula room_per_kw_month(const CostInputs& given, const std::vector<Purchase>& purchases) {
  return given.terms["colocation_per_kw_month"] +
         when(sum_over(purchases, gpus_of) > usual_node_gpus, given.terms["cluster.room_per_kw_month"]);
}

Formula cluster_staff(const CostInputs& given, const std::vector<Purchase>& purchases) {
  const Formula later =
      size_of_later_fleets(given, "cluster.fte_at_128_gpus", [&](const std::vector<Purchase>& fleet) {
        return when(is_site_open(given.shared, fleet), gpus_to_staff(fleet));
      });
  const Formula gpus = named("fleet_gpus", "GPUs", gpus_to_staff(purchases) + later);
  return named("staff_fte", "FTE",
               staff_for(given.terms, gpus) -
                   (later.is_literal(0) ? 0 : when(later > 0, staff_for(given.terms, later))));
}

}  // namespace gputco
