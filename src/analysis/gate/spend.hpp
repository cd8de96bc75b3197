#pragma once

#include "analysis/compare/outcome.hpp"
#include "analysis/review/review.hpp"

namespace gputco {

/// What the option in use costs, as a budget counts it: by the forecast of its review if it has one, and
/// otherwise in whole runs.
struct Spend {
  Case resolved;
  Outcome outcome;  ///< It points into `resolved`.
  std::optional<Review> review;
  std::string whole_runs;  ///< See `WholeRuns::note`.
  /// Paid out before resale, grants and tax savings come back. The forgone sale of nodes that are owned
  /// already is no payment.
  double gross_cash = 0;
  /// The total without whole runs, as a saved `compare` result has it. An increase is measured on this.
  std::optional<double> average_total;

  [[nodiscard]] const Option& option() const { return *outcome.option; }
  [[nodiscard]] std::optional<double> total() const {
    return outcome.price ? std::optional(outcome.price->total) : std::nullopt;
  }
};

/// `name` is an option's, "cheapest", or empty for the only one. Throws InputError where there is no such
/// option, or a price is missing.
[[nodiscard]] Spend spend_of(const Case& resolved, std::string_view name, Date today, Files& files);

}  // namespace gputco
