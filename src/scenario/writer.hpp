#pragma once

#include <string>
#include <vector>

#include "scenario/scenario.hpp"

namespace gputco {

/// A resolved option of the scenario, as it is read back from the file that `scenario_text` writes.
[[nodiscard]] Option as_written(const Option& option, const Scenario& scenario);

/// A scenario file that loads as this one: what was written or chosen, without what resolving adds again.
/// It names files as seen from `path`, and `catalogs` after its own.
[[nodiscard]] std::string scenario_text(const Scenario& scenario, const std::string& path,
                                        const std::vector<std::string>& catalogs);

}  // namespace gputco
