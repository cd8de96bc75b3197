#pragma once

#include "analysis/gate/gate.hpp"

namespace gputco {

/// Something that several scenarios take over from one file, and that each of them counts in full.
struct SharedAmount {
  std::string what;
  bool understates = false;  ///< It is money that comes in, so the sum is too low.
};

/// Adds the scenarios up, and holds the sum against the company's limit. Throws InputError where there is a
/// limit, and the scenarios cannot be added.
[[nodiscard]] Company company_of(const std::vector<CheckedScenario>& scenarios,
                                 const std::vector<SharedAmount>& shared, const GateRequest& request);

}  // namespace gputco
