#pragma once

#include <span>

#include "analysis/decision/held_options.hpp"
#include "analysis/whatif/what_if.hpp"

namespace gputco {

/// The formulas of the held options, after those of a recommended plan, with some inputs written so that
/// other values can be patched into them. It searches for no size and replays no log, just as a page cannot.
class HeldPricers {
 public:
  struct Choice {
    Pricer pricer;
    Evaluator values;
  };

  /// Throws InputError where the scenario is not valid with these inputs written.
  HeldPricers(const HeldOptions& held, const Recommendation& recommendation,
              const std::vector<VariedInput>& inputs);

  /// Whether the formulas give what `compare --set` does for any value of the input.
  [[nodiscard]] bool can_follow(const VariedInput& input) const;
  [[nodiscard]] bool is_valid_at(const VariedInput& input, double value);
  /// With that one input at another value. Without `even_if_failing`, NaN for a choice that cannot do the
  /// work.
  [[nodiscard]] std::vector<double> npvs_at(const VariedInput& input, double value,
                                            bool even_if_failing = false);
  [[nodiscard]] std::vector<double> npvs(bool even_if_failing = false);
  [[nodiscard]] std::span<Choice> choices() { return choices_; }

 private:
  struct Model {
    WhatIf what_if;
    std::vector<Change> unchanged;
  };

  void add_model(const Case& resolved, const std::vector<const Option*>& options,
                 const std::vector<VariedInput>& inputs);

  std::vector<Model> models_;
  std::vector<Choice> choices_;
  std::vector<std::string> unfollowed_;  ///< Paths.
};

}  // namespace gputco
