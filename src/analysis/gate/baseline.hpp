#pragma once

#include "analysis/gate/spend.hpp"
#include "scenario/saved.hpp"

namespace gputco {

/// What a scenario's option in use cost before, to measure an increase from.
struct Baseline {
  std::string source;  ///< Its file, and its commit if it is from git.
  Currency currency;
  int horizon_months = 0;
  std::string option;           ///< Empty where the baseline has none to compare with.
  std::optional<double> total;  ///< See `Spend::average_total`.
  std::string obstacle;         ///< Why there is no total, unless the scenario or its option is new.
};

/// A scenario that switches or renames its option is held against the one that was in use. This gives its
/// name among the earlier `names`, or "cheapest", or nothing where that cannot be told.
[[nodiscard]] std::string option_in_use_before(const Scenario* before, const std::vector<std::string>& names,
                                               const Spend& now);

/// Throws InputError where that option has no total.
[[nodiscard]] Baseline baseline_in(const Snapshot& snapshot, const Spend& now);
[[nodiscard]] Baseline baseline_of(const Spend& before, std::string source);

}  // namespace gputco
