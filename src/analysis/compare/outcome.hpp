#pragma once

#include "analysis/compare/parts.hpp"
#include "analysis/compare/years.hpp"

namespace gputco {

/// A usual cost line that an option has no price for.
struct UnpricedLine {
  std::string_view id;
  std::optional<bool> in_workload;  ///< For storage, egress and uploads: whether the workload has any.
};

/// One option of a case, priced. It points into the case.
struct Outcome {
  const Option* option = nullptr;
  std::optional<CostSummary> price;  ///< Nothing when it cannot do the work.
  Chain chain;
  std::optional<Waits> waits;           ///< Of a log's jobs, where they queue.
  std::vector<Setting> sizes_for_wait;  ///< See `Pricer::sizes_for_wait`.
  std::string reason;
  bool lacks_fabric = false;              ///< For the largest job that the workload may have.
  bool has_suspect_price = false;         ///< Anywhere along its chain.
  std::optional<double> npv_if_supplied;  ///< Where it is ruled out only because so many GPUs cannot be had.
  std::optional<double> npv_for_small_jobs;  ///< Where it is ruled out only because it has no fabric.
  /// A fleet from the catalog whose smallest size is far beyond the work, as a server is beyond a hobby.
  bool is_oversized = false;
  std::vector<UnpricedLine> left_out;
  std::vector<PlacedSetting> catalog_prices;  ///< The dated prices that its NPV rests on.
  std::vector<Key> us_figures;  ///< The American defaults that it pays, in a scenario set elsewhere.
  Warnings warnings;
  std::vector<Year> years;  ///< Only where they are asked for.

  /// Of an option that is drawn from the catalog: whether the user gave its price, or set a key of it.
  [[nodiscard]] bool is_users_own() const {
    return option->is_from_users_catalog || option->has_written_key();
  }
};

[[nodiscard]] Outcome outcome_of(Pricer& pricer);
/// Spares the replay of a log.
[[nodiscard]] Outcome outcome_without_waits(Pricer& pricer);
/// Enough to rank by: where it can do the work, its price has an NPV and no other figure.
[[nodiscard]] Outcome bare_outcome_of(Pricer& pricer, double largest_job);
[[nodiscard]] Outcome price_option(const Case& resolved, const Option& option);
[[nodiscard]] bool has_suspect_price(const Case& resolved, const Option& option);

/// The warnings of the scenario, of these outcomes and of their prices' age.
[[nodiscard]] Warnings warnings_for(const Case& resolved, std::span<const Outcome> outcomes, Date today);
void warn_of_ruled_out(const Case& resolved, std::span<const Outcome> outcomes, Warnings& warnings);
/// For a result that rests on a replay of the case's log.
void warn_if_arrivals_are_starts(const Case& resolved, Warnings& warnings);
/// A hyperscaler's default quota of GPUs is none, whatever the size. One who names the offer knows that.
void warn_if_quota_is_needed(const Scenario& scenario, const Option& option, Warnings& warnings);
/// Where no job's size is stated, an option without a fabric is priced as if it needed none.
void warn_if_for_separate_jobs(const Case& resolved, const Outcome& outcome, Warnings& warnings);

}  // namespace gputco
