#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/review/review.hpp"
#include "resolve/case.hpp"
#include "scenario/saved.hpp"

namespace gputco {

struct LimitResult {
  std::string name;  ///< The key under `budget`, or "feasible".
  Position where;    ///< Of the limit, or of the option where a flag gave the limit.
  std::string_view unit;
  std::optional<double> limit;
  std::optional<double> actual;  ///< Nothing where there is no such figure, which never passes.
  bool passed = false;
  bool only_warns = false;
  std::string note;
};

struct BudgetResult {
  std::string file;
  std::string option;
  Currency currency;
  std::vector<LimitResult> limits;
  Warnings warnings;

  [[nodiscard]] bool passed() const;
};

/// The option that `budget` names. Throws InputError where it names none, or gives no limit.
[[nodiscard]] const Option& option_under_budget(const Case& resolved);

/// Judges it against the scenario's `budget`, by the forecast of its review if there is one. Whatever leaves
/// a limit unjudged throws InputError.
[[nodiscard]] BudgetResult check_budget(const Case& resolved, const Option& option,
                                        const std::optional<Snapshot>& baseline,
                                        const std::optional<Review>& review, Date today);

}  // namespace gputco
