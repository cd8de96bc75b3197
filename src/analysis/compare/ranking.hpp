#pragma once

#include "analysis/compare/outcome.hpp"
#include "base/lists.hpp"

namespace gputco {

/// No input of a forecast is known to within this share, so a smaller lead decides nothing.
inline constexpr double near_tie = 0.02;

struct Ranking {
  std::vector<Outcome> outcomes;  ///< By NPV, then those that cannot do the work.
  std::size_t unlisted = 0;       ///< Options from the catalog that did not make the shortlist.
  std::size_t unlisted_ruled_out = 0;
  const Option* oversized_system = nullptr;  ///< The cheapest owned option that is oversized, listed or not.
  /// What could be rented until a purchase arrives: the cheapest on demand, even if not so many can be had.
  const Option* stopgap = nullptr;

  /// The cheapest feasible outcome that passes the test, or null.
  template <typename Test>
  [[nodiscard]] const Outcome* cheapest(Test test) const {
    return first_where(outcomes, [&](const Outcome& one) { return one.price && test(one); });
  }
  [[nodiscard]] const Outcome* cheapest(Procurements set = procured::any) const {
    return cheapest([set](const Outcome& outcome) { return outcome.option->is(set); });
  }
  [[nodiscard]] const Outcome* runner_up() const {
    return outcomes.size() > 1 && outcomes[1].price ? &outcomes[1] : nullptr;
  }
  /// Of the options that are ruled out, the one with the least such NPV, if that would beat the winner.
  [[nodiscard]] const Outcome* cheapest_by(std::optional<double> Outcome::* npv) const;
  /// What the cheapest option is held against: the cheapest rental if it is owned, the cheapest owned option
  /// if it is rented, and failing that the runner-up. An oversized option is passed over.
  [[nodiscard]] const Outcome* rival() const;
  /// What an option pays back against unless another is named: the cheapest other rental.
  [[nodiscard]] const Outcome* rental_other_than(const Option& own) const;
  /// The scenario with the sizes that were found for a limit on waits, so that it can be priced without its
  /// log.
  [[nodiscard]] Scenario with_sizes_for_wait(Scenario scenario) const;
  [[nodiscard]] std::vector<const Option*> options() const { return mapped(outcomes, &Outcome::option); }
};

/// A shortlist holds every option that a verdict can name, so that the verdict is the same for both listings.
enum class Listing : std::uint8_t { shortlist, all };

[[nodiscard]] Ranking rank_options(const Case& resolved, Listing listing);

}  // namespace gputco
