#include "analysis/decision/held_pricers.hpp"

#include <cmath>

namespace gputco {

HeldPricers::HeldPricers(const HeldOptions& held, const Recommendation& recommendation,
                         const std::vector<VariedInput>& inputs) {
  if (recommendation.is_plan) add_model(recommendation.resolved, {recommendation.outcome.option}, inputs);
  add_model(held.resolved, held.options, inputs);
}

void HeldPricers::add_model(const Case& resolved, const std::vector<const Option*>& options,
                            const std::vector<VariedInput>& inputs) {
  Model& model = models_.emplace_back(Model{WhatIf(resolved, options)});
  const std::vector<const Option*> links = resolved.settings().links_of(options);
  for (const VariedInput& input : inputs) {
    if (input.option.empty() || includes(links, resolved.settings().find_any(input.option)))
      model.unchanged.push_back({input, input.current.value_or(0)});
  }
  model.what_if.set(model.unchanged);
  for (const Change& change : model.unchanged) {
    if (!model.what_if.can_patch(change.input)) unfollowed_.push_back(change.input.path);
  }
  for (std::size_t i = 0; i < options.size(); ++i) {
    Pricer& pricer = model.what_if.pricer(i);
    const Evaluator& values = pricer.values();
    choices_.push_back({pricer, values});
  }
}

bool HeldPricers::can_follow(const VariedInput& input) const {
  return !includes(unfollowed_, input.path);
}

bool HeldPricers::is_valid_at(const VariedInput& input, double value) {
  return std::ranges::all_of(models_, [&](Model& model) {
    std::vector<Change> changes = model.unchanged;
    for (Change& change : changes) change.value = change.input.path == input.path ? value : change.value;
    return model.what_if.try_set(changes);
  });
}

std::vector<double> HeldPricers::npvs(bool even_if_failing) {
  return mapped(choices_, [&](Choice& choice) {
    const Totals& totals = choice.pricer.totals();
    return even_if_failing || choice.values.value(totals.faults) == 0 ? choice.values.value(totals.npv)
                                                                      : std::nan("");
  });
}

std::vector<double> HeldPricers::npvs_at(const VariedInput& input, double value, bool even_if_failing) {
  for (Choice& choice : choices_) choice.values.set(input.path, value);
  std::vector<double> found = npvs(even_if_failing);
  for (Choice& choice : choices_) choice.values.set(input.path, input.current.value_or(0));
  return found;
}

}  // namespace gputco
