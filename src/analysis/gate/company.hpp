#pragma once

#include "analysis/gate/gate.hpp"

namespace gputco {

/// Adds the scenarios up, and holds the sum against the company's limit. Throws InputError where there is a
/// limit, and the scenarios cannot be added.
[[nodiscard]] Company company_of(const std::vector<CheckedScenario>& scenarios, const GateRequest& request);

}  // namespace gputco
