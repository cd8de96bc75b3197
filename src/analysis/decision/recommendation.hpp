#pragma once

#include "analysis/compare/compare.hpp"
#include "analysis/plan/plan.hpp"
#include "analysis/risk/risk.hpp"

// One answer, where `compare`, `risk` and `plan` may each name another. docs/report.md has the rule.
namespace gputco {

struct Recommendation {
  enum class Reason : std::uint8_t {
    cheapest,  ///< At the inputs as they are written.
    likelier,  ///< It is cheapest in more draws than the cheapest option is, and costs less on average.
    safer,     ///< It is cheapest in more draws, and the cheapest option often cannot do the work.
    mix,       ///< A plan of other sizes or dates saves enough.
    only_mix,  ///< No option can do the work within the limits as it is written.
  };
  /// Why a plan that is cheaper than every option is not taken.
  enum class Objection : std::uint8_t {
    none,
    saves_too_little,
    needs_instant_delivery,
    dearer_on_average,
    fails_more_often
  };

  Reason reason = Reason::cheapest;
  Case resolved;    ///< The comparison's, or the plan as a scenario of its own.
  Outcome outcome;  ///< It points into `resolved`.
  bool is_plan = false;
  bool exceeds_supply = false;  ///< It, or an overflow of it, needs more GPUs than the catalog counts on.
  Objection objection = Objection::none;
  std::vector<Year> years;
  double grants = 0;  ///< The years have their capex net of these.
  std::optional<OptionOdds> odds;
};

/// As `plan --usual-lead-times` reads the scenario.
[[nodiscard]] Case with_usual_lead_times(const Case& resolved);

/// The plan as `plan --write` would save it, if it can do the work. Throws InputError.
[[nodiscard]] std::optional<Case> plan_as_scenario(const Plan& plan);
/// The same, where it is cheaper than the winner of the comparison.
[[nodiscard]] std::optional<Case> plan_as_rival(const Plan& plan, const Comparison& comparison);

/// The comparison needs a winner. `rival` is from `plan_as_rival`.
[[nodiscard]] Recommendation recommend(const Comparison& comparison, const std::optional<Risk>& risk,
                                       const std::optional<Plan>& plan, const std::optional<Case>& rival);
/// Where there is no option to take. `plan` is from `plan_as_scenario`.
[[nodiscard]] Recommendation recommend_only_mix(const Case& plan);

}  // namespace gputco
