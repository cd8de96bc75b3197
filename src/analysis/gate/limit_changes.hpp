#pragma once

#include <optional>
#include <vector>

#include "scenario/scenario.hpp"

namespace gputco {

/// A key under `budget` that two versions of a scenario state differently.
struct LimitChange {
  Key key;
  std::optional<Setting> before;
  std::optional<Setting> after;

  [[nodiscard]] std::string name() const { return name_under_budget(key); }
  /// Whether the gate may now pass what it would have failed.
  [[nodiscard]] bool is_looser() const;
  /// "max_total is raised from $560,000 to $5,600,000".
  [[nodiscard]] std::string text(const Currency& old_currency, const Currency& currency) const;

  [[nodiscard]] static std::string name_under_budget(Key key);
};

[[nodiscard]] std::vector<LimitChange> limit_changes(const Scenario& before, const Scenario& after);

}  // namespace gputco
