#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/cache.hpp"
#include "resolve/usage.hpp"
#include "scenario/reader.hpp"
#include "training/model.hpp"

namespace gputco {

/// What a run does with the lock file of its scenario.
enum class LockUse : std::uint8_t { follow, ignore, renew };

struct ScenarioRequest {
  std::optional<Document> document;  ///< Without one, the overrides describe the workload.
  std::vector<Override> overrides;
  CatalogRequest catalog;
  LockUse lock_use = LockUse::follow;
  bool is_for_plan = false;  ///< See `Scenario::is_for_plan`.
};

/// A scenario with every file that it names read, so that it can be resolved any number of times.
struct LoadedScenario {
  Scenario written;  ///< With the flags that set keys of the top level.
  bool has_document = false;
  std::vector<std::string> extended_files;
  std::vector<Override> option_overrides;  ///< These wait until options have been drawn from the catalog.
  Problems problems;  ///< Of reading. They are reported together with those of resolving.
  std::shared_ptr<const Catalog> catalog;
  std::vector<const Offer*> cheapest_offers;  ///< Where the catalog must supply the options.
  LoggedDemand log;
  std::vector<std::optional<Model>> job_models;  ///< For each job, the model that it names.
};

/// Throws InputError for what makes further reading pointless.
[[nodiscard]] std::shared_ptr<const LoadedScenario> load_scenario(const ScenarioRequest& request,
                                                                  Files& files, CatalogCache& catalogs);

/// Where the scenario's lock file is, or would be. Empty for a scenario that is not in a file and names none.
[[nodiscard]] std::string lock_file_of(const Scenario& scenario);

}  // namespace gputco
