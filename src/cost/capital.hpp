#pragma once

#include "cost/fleet.hpp"

namespace gputco {

/// The hardware of one purchase.
struct Assets {
  /// `site_nodes` are those of all the option's purchases.
  Assets(const CostInputs& given, const Purchase& purchase, const Formula& site_nodes);

  Formula price_per_node;
  Formula nodes_bought;  ///< With spares.
  Formula hardware;
  Formula network;
};

/// The purchase, its refreshes and sales, or what stands in for them: a lease, or a sale forgone.
void add_capital_lines(const CostInputs& given, const Purchase& purchase, const Assets& assets,
                       Costing& costing);
/// The purchase that is held for the shortest time stands for the rest.
void warn_of_unusual_life(const CostInputs& given, const std::vector<Purchase>& purchases, Costing& costing);
/// One line for each item of `capital`.
void add_capital_items(const CostInputs& given, Costing& costing);
/// Once all that the option buys has been added.
void add_grant(const CostInputs& given, const std::vector<Purchase>& purchases, Costing& costing);

}  // namespace gputco
