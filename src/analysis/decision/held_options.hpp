#pragma once

#include "analysis/decision/recommendation.hpp"
#include "scenario/reader.hpp"

namespace gputco {

/// The options that a page's sliders follow, with each choice that gputco made for them written down as a
/// flag would: the size of a fleet, and for the catalog's fleets their overflow and their start.
struct HeldOptions {
  Case resolved;
  std::vector<const Option*> options;  ///< The recommended option first, unless a plan is recommended.
  std::vector<Override> holds;
  /// Those with a fleet that no one size describes, such as a contract that is resized at each renewal.
  std::vector<const Option*> resized;
  std::size_t left_out = 0;  ///< Further options that can do the work.
};

/// Throws InputError.
[[nodiscard]] HeldOptions hold_options(const Comparison& comparison, const Recommendation& recommendation);

}  // namespace gputco
