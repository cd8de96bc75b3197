#pragma once

#include "resolve/load.hpp"
#include "scenario/saved.hpp"

namespace gputco {

/// Of the request's document, which is a saved `compare` result or a scenario to be priced now.
[[nodiscard]] Snapshot take_snapshot(const ScenarioRequest& request, Files& files, CatalogCache& catalogs);

}  // namespace gputco
