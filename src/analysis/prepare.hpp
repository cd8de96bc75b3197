#pragma once

#include "cost/pricer.hpp"
#include "resolve/load.hpp"

namespace gputco {

/// Loads and resolves a scenario, refuses one that is too large to price, and chooses where the fleets that
/// were drawn from the catalog overflow to. Every analysis starts from such a case.
[[nodiscard]] Case prepare_case(const ScenarioRequest& request, Files& files, CatalogCache& catalogs);
[[nodiscard]] Case prepare_case(const std::shared_ptr<const LoadedScenario>& loaded);

/// Whether fleets overflow to whichever on-demand offer is cheapest: they do where options are drawn from the
/// catalog for a demand of several levels, unless the work may wait.
[[nodiscard]] bool overflows_to_cheapest(const Case& resolved);

/// When the fleets that are drawn from the catalog start: the first month in which the committed ones leave
/// any work, or, for fleets that can rent until then, over half of it. Without committed fleets, month 1.
class StartOfDrawnFleets {
 public:
  explicit StartOfDrawnFleets(const Case& resolved);

  /// As `Pricer::set`.
  bool set(std::string_view path, double value) { return values_.set(path, value); }
  [[nodiscard]] int month();

 private:
  Formula share_left_;
  bool can_rent_;
  Evaluator values_;
};

[[nodiscard]] Case with_drawn_fleets_from(const Case& resolved, int start);
[[nodiscard]] PricerSet on_demand_pricers(const Case& resolved);
/// The place of the first least NPV. Nothing where all are NaN.
[[nodiscard]] std::optional<std::size_t> place_of_cheapest(std::span<const double> npvs);
/// Empty where none can do the work.
[[nodiscard]] std::string name_of_cheapest(PricerSet& pricers);
/// Every fleet that has no overflow written overflows to `cheapest`. If that is empty, it overflows to the
/// `deepest_rental`, or else to nothing.
[[nodiscard]] Case with_overflow_to(const Case& resolved, const std::string& cheapest);

/// Throws InputError, before any work is done, where pricing these options so many times is past the limit.
void refuse_too_much_work(const Case& resolved, const std::vector<const Option*>& options, double times);

}  // namespace gputco
