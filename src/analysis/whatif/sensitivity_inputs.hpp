#pragma once

#include <vector>

#include "analysis/whatif/sensitivity.hpp"

namespace gputco {

/// The inputs that may move the gap between the two, each with the values at its two ends and nothing priced.
[[nodiscard]] std::vector<Influence> sensitivity_inputs(const Case& resolved,
                                                        const std::vector<const Option*>& options,
                                                        const SensitivityRequest& request);

}  // namespace gputco
