#pragma once

#include "analysis/decision/decision.hpp"

namespace gputco {

/// What to check before signing the recommendation. Empty where there is nothing.
[[nodiscard]] std::string describe_precautions(const Decision& decision);

}  // namespace gputco
