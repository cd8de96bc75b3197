#pragma once

// What depends on the size of a whole cluster: its spares, its fabric and its staff. All the purchases of an
// option are one cluster. Where fleets of one chain have `cluster.shared`, each pays for what it adds to
// those after it, so that together they pay as one.

#include "cost/fleet.hpp"

namespace gputco {

[[nodiscard]] Formula delivered_in(const Inputs& purchase);
[[nodiscard]] Formula first_order(const std::vector<Purchase>& purchases);
[[nodiscard]] Purchase owned_purchase(const Inputs& terms, const Formula& nodes);
/// 1 in the months after the first order, until the last purchase is retired.
[[nodiscard]] Formula is_site_open(const SharedInputs& shared, const std::vector<Purchase>& purchases);

/// For one purchase, where `nodes` are those of all.
[[nodiscard]] Formula spare_nodes(const CostInputs& given, const Inputs& purchase, const Formula& nodes);
[[nodiscard]] Formula network_per_gpu(const CostInputs& given, const Inputs& purchase, const Formula& nodes);

[[nodiscard]] Formula room_per_kw_month(const CostInputs& given, const std::vector<Purchase>& purchases);
[[nodiscard]] Formula cluster_staff(const CostInputs& given, const std::vector<Purchase>& purchases);

}  // namespace gputco
