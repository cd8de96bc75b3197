#pragma once

#include <set>

#include "analysis/compare/compare.hpp"

namespace gputco {

/// The formulas of a comparison, for a reader that changes their inputs without gputco, as a workbook does.
struct LiveModel {
  Comparison comparison;
  Case resolved;  ///< With the listed options only, and with every input of their formulas as a setting.
  std::vector<Pricer> pricers;
  std::set<std::string> inputs;     ///< The paths of the inputs of those formulas.
  std::set<std::string> patchable;  ///< Those whose other values the formulas follow exactly.
  Warnings warnings;
};

[[nodiscard]] LiveModel live_model(const Case& resolved, Date today);

}  // namespace gputco
