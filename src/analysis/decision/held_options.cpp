#include "analysis/decision/held_options.hpp"

#include <map>
#include <set>

#include "analysis/prepare.hpp"

namespace gputco {
namespace {

constexpr std::size_t most_options_held = 8;

std::vector<const Option*> options_to_follow(const Ranking& ranking, const Recommendation& recommendation) {
  std::vector<const Option*> options;
  const auto add = [&](const Outcome* outcome) {
    if (outcome != nullptr && outcome->price && !includes(options, outcome->option))
      options.push_back(outcome->option);
  };
  if (!recommendation.is_plan) add(&recommendation.outcome);
  add(ranking.cheapest());
  add(ranking.rival());
  for (const Outcome& outcome : ranking.outcomes) add(&outcome);
  return options;
}

Override hold(const Option& option, std::string_view key, const std::string& value) {
  const std::string path = option.prefix() + std::string(key);
  return {path, value, "--set " + path + "=" + value, true};
}

void hold_derived_choices(const Option& link, std::vector<Override>& holds) {
  for (const Key key : {Key("overflow"), Key("from"), Key("order_month")}) {
    const Setting* setting = link.terms.find(key);
    if (setting == nullptr || setting->origin->kind != Origin::Kind::derived) continue;
    holds.push_back(
        hold(link, key.field().path, setting->text.empty() ? show_exact(setting->number()) : setting->text));
  }
}

}  // namespace

HeldOptions hold_options(const Comparison& comparison, const Recommendation& recommendation) {
  const Case& base = comparison.resolved;
  const Ranking& ranking = comparison.ranking;
  std::vector<const Option*> options = options_to_follow(ranking, recommendation);
  const std::size_t feasible = options.size() + ranking.unlisted - ranking.unlisted_ruled_out;
  options.resize(std::min(options.size(), most_options_held));

  // One fleet may take the overflow of several options, at a size of its own for each.
  std::map<std::string, std::set<double>> sizes;
  for (const Option* option : options) {
    for (const Option& link : Pricer(base, *option).settled_chain())
      sizes[link.name].insert(link.settled_sizes.begin(), link.settled_sizes.end());
  }
  std::vector<Override> holds;
  for (const Option* link : base.settings().with_overflows(options)) {
    if (!link->states_size() && sizes[link->name].size() == 1)
      holds.push_back(hold(*link, "nodes", show_exact(*sizes[link->name].begin())));
    hold_derived_choices(*link, holds);
  }

  auto loaded = std::make_shared<LoadedScenario>(*base.source());
  loaded->option_overrides.insert(loaded->option_overrides.end(), holds.begin(), holds.end());
  HeldOptions held{.resolved = prepare_case(loaded), .holds = holds, .left_out = feasible - options.size()};
  const Scenario& scenario = held.resolved.settings();
  held.options = mapped(options, [&](const Option* option) { return &scenario.option(option->name); });
  held.resized = filtered(scenario.with_overflows(held.options), [](const Option* link) {
    return link->is(procured::fleet) && !link->states_size();
  });
  return held;
}

}  // namespace gputco
