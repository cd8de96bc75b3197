#pragma once

#include "analysis/review/actuals.hpp"
#include "cost/pricer.hpp"

namespace gputco {

/// A tenth more GPUs than fill a node take two whole nodes, where a tenth more hours take a tenth more rent.
enum class RentedNodes : std::uint8_t { whole, as_full_as_planned };

/// For each month of 730 hours, from month 0.
struct CoveredFigures {
  CashFlow gpu_hours;
  CashFlow cost;
  CashFlow hourly_cost;  ///< The part of it that grows with the hours of a month.
};

/// What some actuals can show of a plan, at any demand.
class CoveredPlan {
 public:
  CoveredPlan(const PlanInUse& plan, const Actuals& actuals, RentedNodes nodes);

  /// The planned demand, times the factor in every month.
  [[nodiscard]] RevisedDemand demand_at(double factor) const;
  [[nodiscard]] Pricer pricer_at(const RevisedDemand& demand) const;
  [[nodiscard]] CashFlow gpu_hours_at(const RevisedDemand& demand) const;
  [[nodiscard]] CoveredFigures figures_at(const RevisedDemand& demand) const;
  /// The pricer must come from `pricer_at`.
  [[nodiscard]] CoveredFigures figures_of(Pricer& pricer) const;

 private:
  [[nodiscard]] CashFlow gpu_hours_of(Pricer& pricer) const;

  Case settled_;
  Coverage coverage_;
  bool counts_billed_hours_;
};

/// Hardware, its resale and its loans.
[[nodiscard]] Formula capital_cash(const Costing& costing);

}  // namespace gputco
