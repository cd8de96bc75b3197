#include "resolve/load.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "resolve/catalog_options.hpp"
#include "resolve/country.hpp"
#include "resolve/forecast.hpp"
#include "resolve/jobs.hpp"
#include "scenario/extends.hpp"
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

std::string lock_file_beside(const std::string& scenario_file) {
  return std::filesystem::path(scenario_file).replace_extension(".lock").string();
}

void find_lock(LoadedScenario& loaded, Files& files) {
  Scenario& scenario = loaded.written;
  const std::string file = lock_file_of(scenario);
  if (files.exists(file)) {
    scenario.pinned_by = file;
    return;
  }
  if (scenario.top.has("lock")) {
    throw InputError(scenario.position("lock"), "the lock file " + file + " does not exist",
                     "write it with `gputco lock`");
  }
  for (const std::string& shared : loaded.extended_files) {
    if (!files.exists(lock_file_beside(shared))) continue;
    warn(scenario.warnings, "lock_not_shared",
         fmt::format("{} pins only {} itself. To share it, name it there under `lock`.",
                     lock_file_beside(shared), shared));
  }
}

/// The catalog that the scenario is priced from: its own files over the base, and those of the request on
/// top.
CatalogRequest catalog_request_of(const Scenario& scenario, CatalogRequest request, Files& files) {
  const std::vector<std::string> named = scenario.files_named_by("catalogs");
  for (const std::string& file : named) {
    if (files.exists(file)) continue;
    throw InputError(scenario.position("catalogs"), "the catalog " + file + " does not exist",
                     "check the path: it is relative to the scenario");
  }
  request.files.insert(request.files.begin(), named.begin(), named.end());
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
  return lock_file_beside(scenario.where.file);
}

std::shared_ptr<const LoadedScenario> load_scenario(const ScenarioRequest& request, Files& files,
                                                    CatalogCache& catalogs) {
  auto loaded = std::make_shared<LoadedScenario>();
  Scenario& scenario = loaded->written;
  Problems& problems = loaded->problems;
  loaded->has_document = request.document.has_value();
  if (request.document) {
    refuse_unless_scenario(*request.document);
    const std::vector<Document> layers = with_extended_files(*request.document, files);
    scenario = read_scenario(layers, request.overrides, problems);
    loaded->extended_files = mapped(std::span(layers).first(layers.size() - 1), &Document::file);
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
  if (request.lock_use == LockUse::follow) find_lock(*loaded, files);
  if (request.lock_use == LockUse::ignore && file_exists(lock_file_of(scenario)))
    files.protect(lock_file_of(scenario));
  loaded->catalog =
      catalogs.get(catalog_request_of(scenario, request.catalog, files), files, scenario.warnings);
  if (scenario.options.empty()) loaded->cheapest_offers = cheapest_offers(*loaded->catalog);
  if (!problems.empty()) return loaded;
  loaded->log = read_logged_demand(scenario, files, *loaded->catalog);
  loaded->job_models = read_job_models(scenario, files, problems);
  return loaded;
}

}  // namespace gputco
