#pragma once

#include <optional>
#include <vector>

#include "analysis/risk/draw_pricer.hpp"
#include "analysis/risk/simulation.hpp"
#include "resolve/uncertainty.hpp"

namespace gputco {

inline constexpr std::string_view merged_for_draws =
    "Near levels of demand are joined at their mean for the draws, which keeps the total work.";

/// Of an option's NPV, over the draws in which it can do the work.
struct NpvSpread {
  double mean = 0;
  double p10 = 0;
  double p50 = 0;
  double p90 = 0;
  double regret = 0;  ///< The mean of what it costs above each draw's cheapest.
  std::vector<std::size_t> histogram;
};

struct OptionOdds {
  Contender contender;
  double base_npv = 0;
  std::optional<double> nodes;
  std::optional<NpvSpread> spread;
  double cheapest = 0;  ///< Shares of all draws. Options that tie share the win.
  double cheapest_error = 0;
  double cannot_deliver = 0;
  std::optional<double> pays_back;
};

struct Risk {
  Case resolved;
  Uncertainty uncertainty;
  std::size_t draws = 0;
  std::uint64_t seed = 0;
  std::vector<OptionOdds> options;  ///< Likeliest to be cheapest first.

  /// Of the plan that was drawn beside them. Its `cheapest` and its regret are against all the options.
  std::optional<OptionOdds> plan;

  double none_delivers = 0;
  /// The even bins of every histogram span this, and the outer two take in all beyond it.
  double histogram_from = 0;
  double histogram_to = 0;
  bool levels_merged = false;
  Warnings warnings;
};

/// Of the scenario's ranked options, or of the shortlist of the catalog's. `plan` is a chain of those options
/// at other sizes and dates, which is priced in the same draws and leaves their odds as they are. Throws
/// InputError.
[[nodiscard]] Risk assess_risk(const Case& resolved, Uncertainty uncertainty, const DrawRequest& request,
                               Date today, const Case* plan = nullptr);

/// The 90th percentile of an option's NPV. A draw in which it cannot do the work counts as infinitely dear.
[[nodiscard]] std::optional<double> npv_at_risk(const Case& resolved, const Option& option);

}  // namespace gputco
