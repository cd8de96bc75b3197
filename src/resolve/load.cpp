#include "resolve/load.hpp"

#include <filesystem>

#include "resolve/catalog_options.hpp"
#include "resolve/country.hpp"
#include "resolve/forecast.hpp"
#include "resolve/jobs.hpp"
#include "scenario/saved.hpp"

namespace gputco {
namespace {

void refuse_unless_scenario(const Document& document) {
  if (document.root.kind != Node::Kind::map) {
    throw InputError({document.file, 1},
                     document.root.is_null() ? "the file is empty" : "this is not a scenario",
                     "`gputco init` writes one to start from");
  }
  if (is_saved_result(document)) {
    throw InputError({document.file, 1}, "this is a saved result, not a scenario",
                     "give the scenario that it came from");
  }
}

void find_lock(Scenario& scenario) {
  const std::string file = lock_file_of(scenario);
  if (file_exists(file)) {
    scenario.pinned_by = file;
  } else if (scenario.top.has("lock")) {
    throw InputError(scenario.position("lock"), "the lock file " + file + " does not exist",
                     "write it with `gputco lock`");
  }
}

/// The catalog that the scenario is priced from: its own files over the base, and those of the request on
/// top.
CatalogRequest catalog_request_of(const Scenario& scenario, CatalogRequest request) {
  const std::vector<std::string> files = scenario.files_named_by("catalogs");
  for (const std::string& file : files) {
    if (file_exists(file)) continue;
    throw InputError(scenario.position("catalogs"), "the catalog " + file + " does not exist",
                     "check the path: it is relative to the scenario");
  }
  request.files.insert(request.files.begin(), files.begin(), files.end());
  request.lock = scenario.pinned_by;
  return request;
}

/// A flag may set aside a log or a catalog that the scenario names, and no output may replace it even then.
void protect_named_files(const Scenario& scenario, Files& files) {
  for (const Key key :
       {Key("workload.usage"), Key("workload.forecast"), Key("catalogs"), Key("budget.actuals")}) {
    for (const std::string& file : scenario.files_named_by(key)) {
      if (file_exists(file)) files.protect(file);
    }
  }
}

}  // namespace

std::string lock_file_of(const Scenario& scenario) {
  if (scenario.top.has("lock")) return scenario.file_named_by("lock");
  if (scenario.where.file.empty() || scenario.where.file.starts_with('<')) return {};
  return std::filesystem::path(scenario.where.file).replace_extension(".lock").string();
}

std::shared_ptr<const LoadedScenario> load_scenario(const ScenarioRequest& request, Files& files,
                                                    CatalogCache& catalogs) {
  auto loaded = std::make_shared<LoadedScenario>();
  Scenario& scenario = loaded->written;
  Problems& problems = loaded->problems;
  loaded->has_document = request.document.has_value();
  if (request.document) {
    refuse_unless_scenario(*request.document);
    scenario = read_scenario(*request.document, request.overrides, problems);
    protect_named_files(scenario, files);
    read_forecast(scenario, files);
  }
  scenario.is_for_plan = request.is_for_plan;
  settle_currency(scenario, request.overrides);
  for (const Override& change : request.overrides) {
    if (change.path.starts_with("options.") || change.path.starts_with("committed.")) {
      loaded->option_overrides.push_back(change);
    } else {
      apply_override(scenario, change, problems);
      read_forecast(scenario, files);
    }
  }
  if (request.lock_use == LockUse::follow) find_lock(scenario);
  if (request.lock_use == LockUse::ignore && file_exists(lock_file_of(scenario)))
    files.protect(lock_file_of(scenario));
  loaded->catalog = catalogs.get(catalog_request_of(scenario, request.catalog), files, scenario.warnings);
  if (scenario.options.empty()) loaded->cheapest_offers = cheapest_offers(*loaded->catalog);
  if (!problems.empty()) return loaded;
  loaded->log = read_logged_demand(scenario, files, *loaded->catalog);
  loaded->job_models = read_job_models(scenario, files, problems);
  return loaded;
}

}  // namespace gputco
