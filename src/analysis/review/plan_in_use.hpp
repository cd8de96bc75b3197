#pragma once

#include "resolve/case.hpp"
#include "resolve/load.hpp"

namespace gputco {

/// The option of a plan that was carried out.
struct PlanInUse {
  Case resolved;
  /// The option and its overflows, with every fleet at its planned size.
  std::vector<Option> chain;
  std::vector<const Option*> rivals;  ///< The other options that `compare` lists and that can do the work.
  Warnings warnings;

  [[nodiscard]] const std::string& name() const { return chain.front().name; }
  /// The committed fleets, and then the chain.
  [[nodiscard]] std::vector<const Option*> links() const;
  [[nodiscard]] bool has_link(Procurements set) const;
};

/// Throws InputError where the plan has no start, or the option cannot do the work.
[[nodiscard]] PlanInUse plan_in_use(const Case& resolved, const Option& option);
/// Of the request's document, which is a scenario or a saved `compare` result. Without a name, the option is
/// that of its `budget`, or else its cheapest.
[[nodiscard]] PlanInUse read_plan_in_use(const ScenarioRequest& request, const std::string& name,
                                         const Position& named_at, Files& files, CatalogCache& catalogs);

}  // namespace gputco
