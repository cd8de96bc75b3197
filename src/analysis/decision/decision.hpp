#pragma once

#include "analysis/compare/compare.hpp"
#include "analysis/decision/barred_options.hpp"
#include "analysis/decision/sliders.hpp"
#include "analysis/plan/plan.hpp"
#include "analysis/risk/risk.hpp"
#include "analysis/whatif/sensitivity.hpp"

namespace gputco {

/// For the analyses of a decision that price its demand many times over.
inline constexpr std::size_t most_decision_levels = 16;

/// The NPVs of a few options as their use changes.
struct UseCurves {
  VariedInput input;  ///< The utilization, the hours a week or the scale of the demand.
  double most = 0;
  std::vector<double> values;  ///< Even steps up to `most`, and the current value.
  std::vector<const Option*> options;
  std::vector<std::vector<std::optional<double>>>
      npvs;  ///< By option and value; nothing where it cannot do the work.
};

/// An analysis that does not suit the scenario has no result, and may say why.
template <typename Result>
struct Attempt {
  std::optional<Result> result;
  std::string refusal;
};

/// Every analysis that bears on one decision.
struct Decision {
  Case resolved;
  std::vector<BarredOption> barred;
  Comparison comparison;  ///< Without the barred options, unless that would leave none.
  Attempt<UseCurves> use;
  Attempt<Sensitivity> sensitivity;
  Attempt<Risk> risk;
  Attempt<Plan> plan;
  std::optional<Case> rival_plan;  ///< See `plan_as_rival`.
  std::optional<Recommendation>
      recommendation;  ///< Nothing where neither an option nor a plan can do the work.
  Attempt<Sliders> sliders;
  Warnings warnings;

  [[nodiscard]] bool are_all_barred() const { return barred.size() == resolved.ranked_options().size(); }
  [[nodiscard]] bool has_option_to_take() const {
    return comparison.ranking.cheapest() != nullptr && !are_all_barred();
  }
  /// Whether the plan has anything to add: it is a rival or the only hope, or the demand is a log or has
  /// dates.
  [[nodiscard]] bool shows_plan() const {
    return rival_plan || !has_option_to_take() || comparison.resolved.top().has("workload.usage") ||
           months_between_steps(comparison.resolved) > 0;
  }
};

/// Only the analyses that the recommendation rests on.
[[nodiscard]] Decision decide(const Case& resolved, Date today);
[[nodiscard]] Decision study_decision(const Case& resolved, Date today);

}  // namespace gputco
