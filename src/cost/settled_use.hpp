#pragma once

#include "cost/costing.hpp"

namespace gputco {

/// Sets what a fleet of this capacity serves and passes on, by its option's `settled_use`.
void serve_as_settled(const CostInputs& given, const Formula& capacity, Costing& costing);

}  // namespace gputco
