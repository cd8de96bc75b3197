#pragma once

#include "analysis/compare/flips.hpp"
#include "analysis/compare/matchup.hpp"
#include "analysis/compare/outcome.hpp"
#include "analysis/compare/ranking.hpp"
#include "catalog/import/listings.hpp"
#include "resolve/case.hpp"

namespace gputco {

/// The detail that a comparison adds to its totals.
enum class Breakdown : std::uint8_t { totals, monthly, yearly };

struct Assumption {
  PlacedSetting used;
  double swing = 0;  ///< The change in NPV when it is a tenth lower, with the fleet as it is.
};

struct Comparison {
  Case resolved;
  Date as_of;
  Breakdown breakdown = Breakdown::totals;
  Ranking ranking;
  std::optional<PaybackResult> payback;  ///< Between the winner and its rival.
  /// The catalog's inputs that move those two most, largest first.
  std::vector<Assumption> assumptions;
  double largest_job = 0;
  Warnings warnings;
  std::vector<Flip> flips;
  CashFlow discount_factors;  ///< For a monthly breakdown.

  [[nodiscard]] const Flip* flip(FlipKind kind) const { return first_with(flips, &Flip::kind, kind); }
  /// The warnings without those about the catalog's options that are neither the winner nor its rival.
  [[nodiscard]] Warnings main_warnings() const;
  /// The winner, or else its rival, if it may be cheap only because it cannot run one large job.
  [[nodiscard]] const Outcome* contender_without_fabric() const;
};

[[nodiscard]] Comparison compare_options(const Case& resolved, Listing listing, Breakdown breakdown,
                                         Date today);

}  // namespace gputco
