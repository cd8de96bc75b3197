#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/gate/baseline.hpp"

namespace gputco {

/// One test of a gate.
struct Check {
  enum class Kind : std::uint8_t {
    limit,
    limit_without_baseline,  ///< An increase that cannot be measured, since what it is of is new.
    feasibility,
    warning,  ///< One that counts as a failure.
  };

  Kind kind = Kind::limit;
  std::string name;  ///< The key under `budget`, "feasible", or the warning's code.
  Position where;    ///< Of the limit, or of the option where a flag gave the limit.
  std::string_view unit;
  std::optional<double> limit;
  std::optional<double> actual;  ///< A limit never passes without one.
  bool passed = false;
  bool only_warns = false;
  std::string note;

  [[nodiscard]] bool fails() const { return !passed && !only_warns; }
};

/// The checks of one scenario, or of the company, and the warnings that did not become checks.
struct Judgement {
  std::vector<Check> checks;
  Warnings warnings;

  [[nodiscard]] bool passed() const { return std::ranges::none_of(checks, &Check::fails); }
  /// Turns each warning into a failure at `where`, unless its code is allowed. So too the limits that only
  /// warn.
  void make_strict(const std::vector<std::string>& allowed, const Position& where);
};

inline constexpr std::string_view company_limit_name = "max_company_total";

/// Whether a check or a warning is among those of `warn` or `allow`, written with dashes or underscores.
[[nodiscard]] bool is_among(std::string_view name, const std::vector<std::string>& names);
/// A figure that is at its limit but for floating point is within it.
[[nodiscard]] bool is_within_limit(double actual, double limit);
[[nodiscard]] std::size_t count_limits(const Scenario& scenario);

/// What the job that runs the gate says, over what any scenario does.
struct GateRules {
  std::vector<std::string> allowed;  ///< Checks and warnings that fail nothing.
  bool flags_are_firm = false;       ///< A scenario's own `warn` does not soften a limit that a flag gives.
  Date today;
};

inline constexpr std::string_view limit_loosened = "limit_loosened";

/// Judges the spend against its scenario's `budget`. `warnings` are those of the baseline. Whatever leaves
/// a limit unjudged throws InputError.
[[nodiscard]] Judgement check_budget(const Spend& spend, const std::optional<Baseline>& baseline,
                                     const GateRules& rules, const Warnings& warnings);

}  // namespace gputco
