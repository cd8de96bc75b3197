#include "analysis/decision/live_model.hpp"

#include <fmt/format.h>

#include "analysis/whatif/what_if.hpp"
#include "formula/explanation.hpp"
#include "resolve/jobs.hpp"

namespace gputco {
namespace {

constexpr std::size_t most_live_levels = 24;
constexpr std::size_t most_live_options = 24;

/// An option that is only too small stays, because it may do the work at other inputs.
std::vector<const Option*> live_options(const Comparison& comparison, Warnings& warnings) {
  std::vector<const Option*> options = comparison.ranking.options();
  std::erase_if(options, [&](const Option* option) {
    // A workbook cannot replay jobs, so it would rank an option whose waits are too long.
    if (comparison.resolved.settings().limits_waits())
      return !first_with(comparison.ranking.outcomes, &Outcome::option, option)->price;
    return std::ranges::any_of(comparison.resolved.settings().chain(*option),
                               [](const Option* link) { return !link->ruled_out.empty(); });
  });
  if (options.size() <= most_live_options) return options;
  options.resize(most_live_options);
  warn(warnings, "options_left_out",
       fmt::format("The workbook holds only the {} cheapest options.", most_live_options));
  return options;
}

/// Rents, and a demand that is no plain count of GPUs, get an input to change them by even where none is
/// written.
Case live_case(const Comparison& comparison, const std::vector<const Option*>& options, Warnings& warnings) {
  const Case& whole = comparison.resolved;
  const Scenario sized = comparison.ranking.with_sizes_for_wait(whole.settings());
  Scenario scenario = whole.with_merged_levels(most_live_levels).with_levels_as_settings();
  scenario.options.clear();
  for (const Option* link : whole.settings().with_overflows(options)) {
    Section& terms = scenario.options.emplace_back(sized.option(link->name)).terms;
    if (link->is(procured::cloud)) terms.add_default({"price_change_per_year", 0, standard_default()});
  }
  if (whole.has_more_levels_than(most_live_levels)) {
    warn(warnings, "levels_merged",
         fmt::format("The workbook joins near levels of demand into {}, which keeps the total work. Its "
                     "figures differ a little from those of `gputco compare`.",
                     most_live_levels));
  }
  if (whole.has_more_levels_than(most_live_levels) || count_jobs(scenario.top) > 0 ||
      scenario.top.is_scheduled("workload.gpus"))
    scenario.top.add_default({"workload.scale", 1, standard_default()});
  return Case(std::move(scenario));
}

/// Typing into a cell is like writing its key, so the keys are judged with all of them written.
void find_patchable(const Case& whole, const std::vector<const Option*>& options, LiveModel& model) {
  std::vector<PlacedSetting> settings = whole.settings().settings_of(options);
  std::erase_if(settings, [&](const PlacedSetting& placed) { return !model.inputs.contains(placed.path()); });
  const std::vector<Change> changes = unchanged(whole.settings(), settings);
  WhatIf what_if(whole, options);
  what_if.set(changes);
  model.patchable = model.inputs;
  for (const Change& change : changes) {
    if (!what_if.can_patch(change.input) || change.input.field().type.role != Role::estimate)
      model.patchable.erase(change.input.path);
  }
}

}  // namespace

LiveModel live_model(const Case& resolved, Date today) {
  Comparison comparison = compare_options(resolved, Listing::shortlist, Breakdown::totals, today);
  Warnings warnings = comparison.warnings;
  const std::vector<const Option*> options = live_options(comparison, warnings);
  Case live = live_case(comparison, options, warnings);
  LiveModel model{std::move(comparison), std::move(live)};
  model.warnings = std::move(warnings);
  for (const Option* option : options) {
    const Pricer& pricer =
        model.pricers.emplace_back(model.resolved, model.resolved.settings().option(option->name));
    const Totals& totals = pricer.totals();
    const Formula all = totals.npv + totals.upfront + totals.capital + totals.owed_after_horizon +
                        totals.cost_per_gpu_hour + totals.faults + pricer.costing().nodes.value_or(0);
    for (const Formula& read : inputs_of(all)) model.inputs.insert(read->path);
  }
  if (!options.empty()) find_patchable(resolved, options, model);
  return model;
}

}  // namespace gputco
