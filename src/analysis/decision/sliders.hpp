#pragma once

#include "analysis/decision/held_options.hpp"
#include "formula/listing.hpp"

// The inputs that matter most to a decision, and the formulas with which a page follows them.
namespace gputco {

struct Slider {
  /// The nearest value at which the cheapest choice is another.
  struct Threshold {
    double value = 0;
    std::optional<std::size_t> winner;  ///< Its place among the choices; nothing where none can do the work.
    bool by_failure = false;            ///< The cheapest cannot do the work from here on.
    double distance = 0;                ///< In multiples of the input's usual range on that side.
  };

  VariedInput input;
  double step = 1;  ///< Its values lie whole steps from the current one.
  int steps_down = 0;
  int steps_up = 0;
  std::optional<Threshold> threshold;
  double usual_end = 0;        ///< The end of its usual range that is dearer for the recommendation,
  double npv_at_that_end = 0;  ///< and what that adds to its NPV.
};

/// An option, or the recommended plan, by the places of its results in the listing.
struct LiveChoice {
  struct Line {
    std::string id;
    std::size_t total = 0;
  };

  const Option* option = nullptr;  ///< Null for the plan.
  std::size_t npv = 0;
  std::size_t total = 0;
  std::size_t faults = 0;
  std::size_t waiting = 0;  ///< The share of the work that waits for a free GPU.
  std::size_t spent = 0;    ///< So far, in each month.
  std::vector<Line> lines;
};

struct Sliders {
  HeldOptions held;
  std::vector<Slider> sliders;      ///< Those of the demand, and then the most telling first.
  std::vector<LiveChoice> choices;  ///< The recommended one first.
  std::size_t cheapest = 0;         ///< Its place among them, at the current values.
  FormulaListing listing;
};

/// Throws InputError where the formulas are too large for a page.
[[nodiscard]] Sliders sliders_for(const Comparison& comparison, const Recommendation& recommendation);

}  // namespace gputco
