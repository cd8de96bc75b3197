#pragma once

#include "catalog/catalog.hpp"
#include "scenario/scenario.hpp"

// Prices that are within the usual ranges, and yet probably make an option look cheaper than it is.
namespace gputco {

/// Marks an option as suspect where the user's price of a node is more like that of one of its GPUs.
void doubt_price_of_one_gpu(const Scenario& scenario, Option& option, const Catalog& catalog,
                            double exchange_rate);

/// A company's discount and a negotiated price usually come from two files, whose authors do not see both.
void warn_if_discounted_twice(Option& option);

}  // namespace gputco
