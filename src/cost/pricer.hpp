#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "cost/costing.hpp"
#include "cost/job_pool.hpp"
#include "math/ledger.hpp"

namespace gputco {

/// With an NPV beyond this, an option counts as unable to do the work, so that no infinity reaches a result.
inline constexpr double largest_cost = 1e30;

[[nodiscard]] Formula after_tax(const SharedInputs& shared, const Flow& flow);

/// The figures of one option, as formulas.
struct Totals {
  std::vector<CostLine> lines;  ///< With tax.
  Formula tax;
  Formula cash;
  Formula present_value;
  Formula total;
  Formula npv;
  Formula overflow_npv;  ///< The part of it that is passed on, for a fleet whose size is sought.
  Formula upfront;
  Formula capital;
  Formula owed_after_horizon;
  Formula site_kw;  ///< In the month that has most.
  Formula work;     ///< Reference GPU-hours over the horizon.
  Formula cost_per_gpu_hour;
  std::vector<Formula> cost_per_run;  ///< For each of the workload's jobs.
  Formula faults;                     ///< Not 0 where it cannot do the work.
  Formula payback_cash;               ///< As if there were no loans, and without the sales at the horizon.
};

/// What an option that can do the work costs.
struct CostSummary {
  Ledger ledger;
  double total = 0;
  double npv = 0;
  double upfront = 0;
  double monthly = 0;  ///< The mean of months 1 to the horizon, before anything is sold.
  double upfront_without_loans =
      0;               ///< Payback leaves loans out, so this says who has something to pay back.
  double capital = 0;  ///< To be approved: see `Costing::capital`.
  double owed_after_horizon = 0;
  std::optional<double> cost_per_gpu_hour;
  std::vector<double> cost_per_run;
  std::optional<double> nodes;
  std::optional<double> utilization;
  std::optional<double> energy_kwh;
  std::optional<double> co2_kg;
  std::optional<bool> energy_is_partial;  ///< Whether some of the work runs where the draw is unknown.
  bool is_resold = false;                 ///< Whether selling hardware brings anything in.
  bool is_refreshed = false;              ///< Whether its hardware is replaced within the horizon.
  bool buys_network = false;
  bool pays_for_room = false;
  bool pays_staff = false;
  bool pays_for_overflow = false;
  std::string waiting;    ///< A sentence on the work that waits, where any does.
  CashFlow payback_cash;  ///< Without loans and the sales at the horizon.
  CashFlow discounted_payback_cash;
  CashFlow cash_without_loans;  ///< After tax, as if purchases were paid for outright.
};

/// Evaluates one option of a case, again and again as inputs change.
class Pricer {
 public:
  /// `option` is one of the case's.
  Pricer(const Case& resolved, const Option& option);
  /// Of a case whose options are one chain, which its first heads.
  explicit Pricer(const Case& chain) : Pricer(chain, chain.options().front()) {}

  /// Gives an input of the formulas another value, and tells whether they have it. Analyses go through
  /// `WhatIf`, which knows when that is all that a change does.
  bool set(std::string_view path, double value);

  [[nodiscard]] bool is_feasible();
  /// Whether it cannot do the work, and every reason has this code. Its NPV then says what it would cost.
  [[nodiscard]] bool fails_only_for(std::string_view code);
  /// Why it cannot do the work.
  [[nodiscard]] std::string reason();
  [[nodiscard]] double npv() { return values().value(totals_.npv); }
  /// NaN where it cannot do the work.
  [[nodiscard]] double feasible_npv() { return is_feasible() ? npv() : NAN; }
  [[nodiscard]] CostSummary price();
  /// A sentence on the work that waits, or nothing where none does.
  [[nodiscard]] std::string waiting();
  /// How long the jobs of a log wait in the busiest month. Nothing where they never queue, or there is no
  /// log.
  [[nodiscard]] std::optional<Waits> waits();
  /// The sizes that it has found for a limit on waits, as settings of `nodes_for_wait`.
  [[nodiscard]] std::vector<Setting> sizes_for_wait();
  [[nodiscard]] Warnings warnings();
  /// The option and its overflows, with every fleet held at the sizes that it has here.
  [[nodiscard]] std::vector<Option> settled_chain();

  [[nodiscard]] const Option& option() const { return *costing_.option; }
  [[nodiscard]] const SharedInputs& shared() const { return shared_; }
  [[nodiscard]] const Costing& costing() const { return costing_; }
  [[nodiscard]] const Totals& totals() const { return totals_; }
  /// With the fleet at its best size.
  [[nodiscard]] Evaluator& values();
  /// The values that one pricing works out. Throws InputError past the evaluator's limit.
  [[nodiscard]] std::size_t count_values() {
    return values_.values_needed_with(totals_.npv + totals_.faults);
  }
  void forget_values() { values_.forget(); }

 private:
  [[nodiscard]] const Remark* failure();
  [[nodiscard]] std::optional<QueueLoad> busiest_load();
  [[nodiscard]] bool exceeds_wait_limit();
  void size_fleet(const FleetSearch& search);

  SharedInputs shared_;
  Costing costing_;
  Totals totals_;
  std::optional<JobPool> pool_;
  Evaluator values_;
  bool sized_ = false;
};

/// The pricers of several options. Where they would hold too many values together, only the latest keeps its
/// own.
class PricerSet {
 public:
  void add(const Case& resolved, const Option& option);
  [[nodiscard]] std::size_t size() const { return pricers_.size(); }
  [[nodiscard]] Pricer& operator[](std::size_t index);
  /// As `Pricer::set`, for all of them.
  bool set(std::string_view path, double value);

 private:
  std::vector<Pricer> pricers_;
  std::size_t values_ = 0;
  std::size_t latest_ = 0;
};

}  // namespace gputco
