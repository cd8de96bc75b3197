#pragma once

#include "cost/costing.hpp"

// What reservations, servers and edge devices share: a fixed number of nodes, busy or not.
namespace gputco {

/// Nodes that are bought or reserved together. A fleet without `purchases` is one purchase.
struct Purchase {
  Inputs terms;
  Formula nodes;  ///< Of a contract, in the month's term.
  Formula in_service;
  Formula busy_node_hours;  ///< Set by `serve_with_fleet`.
};

[[nodiscard]] const SharedOrigin& origin_of_size_for_wait();

/// The terms of each purchase.
[[nodiscard]] std::vector<Inputs> purchases_of(const Inputs& option);

/// The sum of what `part_of` gives for each purchase.
template <typename Purchases, typename PartOf>
[[nodiscard]] Formula sum_over(const Purchases& purchases, PartOf part_of) {
  return sum_of_all(
      mapped(purchases, [&](const auto& purchase) -> Formula { return std::invoke(part_of, purchase); }));
}

/// The reference GPUs that one GPU stands for while it runs.
[[nodiscard]] Formula speed_of(const Inputs& terms);

/// The reference GPUs that one node stands for.
[[nodiscard]] Formula node_capacity(const Inputs& terms, const Formula& goodput);

/// From the least that holds a job to the most that the peak can use.
[[nodiscard]] FleetSearch sizes_to_search(const CostInputs& given);

/// Whether the demand that reaches a fleet may differ from term to term.
[[nodiscard]] bool may_change_over_time(const CostInputs& given);

/// A purchase's written size; else, with an overflow, an input to be searched; else the size that the demand
/// of months `first` to `last` needs.
[[nodiscard]] Formula fleet_size(const CostInputs& given, const Inputs& purchase, const Formula& first,
                                 const Formula& last, Costing& costing);

/// Serves the demand with the purchases that are in service, and passes the rest on or lets it wait.
void serve_with_fleet(const CostInputs& given, std::vector<Purchase>& purchases, Costing& costing);

/// Without an overflow, work beyond `capacity` waits. It must still fit into the month's `hours`. Waiting is
/// remarked on unless the scenario limits it.
void let_work_wait(const CostInputs& given, const Formula& capacity, const Formula& hours, Costing& costing);
/// Fails where one job needs more GPUs than `gpus`.
void require_gpus_for_job(const CostInputs& given, const Formula& gpus, Costing& costing);

}  // namespace gputco
