#include "analysis/whatif/sensitivity_inputs.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/whatif/gap_cache.hpp"
#include "base/lists.hpp"
#include "resolve/uncertainty.hpp"

namespace gputco {
namespace {

/// With more levels or points than this, workload.scale stands for them all.
constexpr std::size_t most_levels_tried = 8;

/// Gives the inputs of the formulas, the spans of months, and a few keys that matter even when absent.
std::map<std::string, VariedInput> inputs_that_may_matter(const Case& resolved,
                                                          const std::vector<const Option*>& options) {
  const Scenario& scenario = resolved.settings();
  std::vector<PlacedSetting> settings = scenario.settings_of(options);
  std::erase_if(settings,
                [](const PlacedSetting& one) { return one.setting->field().type.kind != ValueKind::months; });
  for (const Option* option : options) {
    const std::vector<PlacedSetting> read =
        scenario.settings_behind(Pricer(resolved, *option).totals().npv, *option);
    settings.insert(settings.end(), read.begin(), read.end());
  }
  std::map<std::string, VariedInput> inputs;
  for (const PlacedSetting& placed : settings) {
    const Setting& setting = *placed.setting;
    // What is committed is signed, and so cannot turn out otherwise.
    if (placed.option != nullptr && placed.option->is_committed) continue;
    const bool is_one_of_many =
        (KeyGroup("workload.levels").has(setting.key) && resolved.has_more_levels_than(most_levels_tried)) ||
        (setting.key == Key("workload.gpus") && scenario.top.points(setting.key).size() > most_levels_tried);
    VariedInput input = varied_input(scenario, placed);
    if (setting.field().type.role == Role::estimate && !is_one_of_many && !input.is_catalog_tier(scenario))
      inputs.emplace(placed.path(), std::move(input));
  }
  const auto add = [&](const std::string& path) {
    inputs.emplace(path, varied_input(scenario, path, scenario.where));
  };
  add("finance.discount_rate");
  add("workload.growth_per_year");
  if ((!scenario.top.has("workload.gpus") || scenario.top.is_scheduled("workload.gpus")) &&
      !scenario.top.is_scheduled("workload.scale"))
    add("workload.scale");
  for (const Option* link : scenario.with_overflows(options)) {
    if (link->is(procured::cloud)) add(link->prefix() + "price_change_per_year");
  }
  return inputs;
}

Influence with_default_range(const VariedInput& input, const SensitivityRequest& request) {
  const ValueType& type = input.field().type;
  const double current = input.current.value_or(0);
  const bool in_points = type.kind == ValueKind::share && (type.least < 0 || current == 0);
  double step = in_points ? request.points() : current * request.spread;
  if (is_counted(input.field()) && current >= 1) step = std::max(std::round(step), 1.0);
  const double least = is_counted(input.field()) ? std::min(std::ceil(type.least), current) : type.least;
  return {input, current, false, {std::max(current - step, least)}, {std::min(current + step, type.most)}};
}

}  // namespace

std::vector<Influence> sensitivity_inputs(const Case& resolved, const std::vector<const Option*>& options,
                                          const SensitivityRequest& request) {
  const Scenario& scenario = resolved.settings();
  const std::vector<const Option*> links = scenario.links_of(options);
  std::map<std::string, VariedInput> others = inputs_that_may_matter(resolved, options);
  std::vector<Influence> found;
  const Uncertainty uncertainty = scenario.uncertainty.empty() ? Uncertainty() : uncertainty_of(resolved);
  for (const UncertainRange& range : uncertainty.ranges) {
    for (const VariedInput& input : range.inputs) {
      if (!input.current || (!input.option.empty() && !includes(links, scenario.find_any(input.option))))
        continue;
      found.push_back({input,
                       *input.current,
                       true,
                       {range.value_of(input, range.distribution.low)},
                       {range.value_of(input, range.distribution.high)}});
      std::erase_if(others, [&](const auto& entry) { return entry.second.overlaps(input); });
    }
  }
  for (const auto& [path, input] : others) found.push_back(with_default_range(input, request));
  return found;
}

}  // namespace gputco
