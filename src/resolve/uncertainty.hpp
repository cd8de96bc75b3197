#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "math/distributions.hpp"
#include "resolve/case.hpp"
#include "scenario/varied_input.hpp"

// A scenario's `uncertainty`.
namespace gputco {

/// One draw moves all of its inputs together.
struct UncertainRange {
  /// What a drawn number does to an input. A factor compounds with a yearly change.
  enum class Effect : std::uint8_t { replaces, multiplies, adds, compounds };

  std::string name;
  std::vector<VariedInput> inputs;
  Distribution distribution;
  Effect effect = Effect::replaces;
  SharedOrigin origin;
  /// Above 0, it is drawn from only this many equally likely values, because each needs a model of its own.
  std::size_t grid_points = 0;
  std::optional<RentKind> rent_kind;  ///< Of a default range that moves the rents of one market.

  /// Within what the input's key allows, and whole where it must be.
  [[nodiscard]] double value_of(const VariedInput& input, double drawn) const {
    if (effect == Effect::multiplies) drawn *= input.current.value_or(0);
    if (effect == Effect::adds) drawn += input.current.value_or(0);
    if (effect == Effect::compounds) drawn = (drawn * (1 + input.current.value_or(0))) - 1;
    const Field& field = input.field();
    return std::clamp(field.is_whole() ? std::round(drawn) : drawn, input.slot.point ? 0 : field.type.least,
                      field.type.most);
  }
};

struct Uncertainty {
  std::vector<UncertainRange> ranges;
  Matrix correlations;  ///< Between the ranges; empty where they are independent.
  bool by_default = false;
};

/// The ranges that are written, or else the default ones. Throws InputError.
[[nodiscard]] Uncertainty uncertainty_of(const Case& resolved, const WrittenRanges& written);
[[nodiscard]] inline Uncertainty uncertainty_of(const Case& resolved) {
  return uncertainty_of(resolved, resolved.settings().uncertainty);
}

/// Of utilization, rents, resale, power and GPUs' speeds, as far as the scenario has them.
[[nodiscard]] std::vector<UncertainRange> default_ranges(const Case& resolved);

}  // namespace gputco
