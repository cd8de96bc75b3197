#include <fmt/format.h>

#include <filesystem>

#include "base/lists.hpp"
#include "catalog/lock.hpp"
#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "report/catalog_tables.hpp"
#include "resolve/resolve.hpp"
#include "text/unicode.hpp"

namespace gputco {
namespace {

/// What the scenario names or may draw, and what its own catalogs build on.
std::vector<std::string> entries_used(const Scenario& scenario, const Catalog& catalog) {
  std::vector<std::string> entries;
  scenario.for_each_option([&](const Option& option) {
    std::ranges::copy(option.catalog_entries(), std::back_inserter(entries));
  });
  for (const Offer& offer : catalog.offers()) {
    if (scenario.drawn_from_catalog || !offer.origin->where.file.empty()) entries.push_back(offer.id());
  }
  for (const System& system : catalog.systems()) {
    if (scenario.drawn_from_catalog) entries.push_back(system.id);
  }
  return entries;
}

/// The lock that is about to be replaced is no input of the run. One that cannot be read has nothing to keep.
Catalog earlier_lock(const std::string& file) {
  try {
    std::error_code ignored;
    return std::filesystem::is_regular_file(file, ignored) ? read_lock(Files().open(file), true) : Catalog();
  } catch (const InputError&) {
    return {};
  }
}

void run_lock(const Arguments& arguments, Console& console) {
  ScenarioRequest request = scenario_request(first_operand(arguments), arguments, console);
  request.lock_use = LockUse::renew;
  const Case resolved = resolve_case(load_scenario(request, console.files, console.catalogs));
  const Scenario& scenario = resolved.settings();
  const std::string file = arguments.text("--output", lock_file_of(scenario));
  if (file.empty() || file == scenario.where.file) {
    throw InputError({}, "there is no scenario file to put a lock file beside",
                     "name a scenario, or the lock file with -o");
  }
  // The user's own catalogs are not pinned: a change to one of them is meant to move a gate.
  Warnings ignored;
  const std::vector<std::string> entries = entries_used(scenario, *resolved.source()->catalog);
  request.catalog.files.clear();
  const Pins pins = pins_for(*console.catalogs.get(request.catalog, console.files, ignored), entries);
  const Catalog earlier = earlier_lock(file);
  const Pins all = with_earlier_pins(pins, earlier);
  const std::string text = lock_text({{"gpus", render_csv(table_of(all.gpus))},
                                      {"speeds", render_csv(speeds_table(all.gpus))},
                                      {"speed_constants", render_csv(table_of(all.speed_constants))},
                                      {"regions", render_csv(table_of(all.regions))},
                                      {"defaults", render_csv(table_of(all.defaults))},
                                      {"systems", render_csv(table_of(all.systems))},
                                      {"offers", render_csv(table_of(all.offers))}});
  if (arguments.has("--output")) {
    print_text(text, arguments, console);
  } else {
    console.files.write(file, text);
  }
  print_warnings(scenario.warnings, console);
  console.err(fmt::format("Pinned {}, {} and {} in {}\n", show_count(pins.offers.size(), "rental price"),
                          show_count(pins.systems.size(), "system"),
                          show_count(pins.defaults.size(), "default"), printable(file)));
  if (const std::size_t kept =
          all.offers.size() + all.systems.size() - pins.offers.size() - pins.systems.size();
      kept > 0) {
    console.err(render_paragraph(fmt::format("Kept {} from the earlier lock, for any other scenario that "
                                             "shares it. Delete the file first to drop such rows.",
                                             show_count(kept, "other price")),
                                 console.error_terminal.width));
  }
}

}  // namespace

Command lock_command() {
  const Flags own{{"--output", "FILE",
                   "Write here, not beside the scenario; its `lock` key must then name the file.", false,
                   "-o"}};
  return {"lock",
          "Guard a budget",
          optional_file,
          "Pin the catalog prices and defaults that a scenario uses, so that no upgrade moves its costs.",
          "gputco init budget.yaml\n  gputco lock budget.yaml",
          own + scenario_flags(),
          run_lock};
}

}  // namespace gputco
