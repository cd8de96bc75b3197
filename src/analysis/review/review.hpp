#pragma once

#include "analysis/review/covered_plan.hpp"
#include "math/ledger.hpp"

// A plan, held against what was really used and paid. docs/review.md has the rules.
namespace gputco {

/// A plan's month has 730 hours, as some invoices do. Others go by the calendar.
enum class MonthHours : std::uint8_t { flat, calendar };
[[nodiscard]] std::string_view name_of(MonthHours hours);
/// Throws BadValue.
[[nodiscard]] MonthHours parse_month_hours(std::string_view text);

/// Amounts are those of the lines that the actuals cover, in the hours that they cover.
struct ReviewedMonth {
  int number = 1;
  double share = 1;
  bool has_burst = false;
  double planned_gpu_hours = 0;
  double actual_gpu_hours = 0;
  double planned = 0;
  double expected = 0;  ///< For the real use, at the plan's prices and sizes.
  std::optional<double> actual;

  [[nodiscard]] bool is_partial() const { return share < 1; }
  [[nodiscard]] double volume_effect() const { return expected - planned; }
  [[nodiscard]] std::optional<double> price_effect() const {
    return actual ? std::optional(*actual - expected) : std::nullopt;
  }
  [[nodiscard]] double gap() const { return actual.value_or(expected) - planned; }
};

/// The months reviewed, added up.
struct MonthsSoFar {
  ReviewedMonth sum{.actual = 0};      ///< It has an `actual` only if every month has.
  std::optional<double> price_effect;  ///< Of those that have one.
};

struct Review {
  PlanInUse plan;
  Actuals actuals;
  MonthHours month_hours = MonthHours::flat;
  RentedNodes rented_nodes = RentedNodes::whole;  ///< In the forecast.
  std::vector<ReviewedMonth> months;
  RevisedDemand demand_so_far;  ///< It gives the months their `expected`.
  double demand_ratio = 1;      ///< By which the rest of the plan is scaled.
  CashFlow planned_cash;        ///< These two have every line, after tax.
  CashFlow forecast_cash;
  double forecast_work = 0;  ///< In reference GPU-hours, over the horizon.
  double price_factor = 1;   ///< Actual over expected costs so far.
  /// The forecast if prices, and the shape of the demand, stay as they have been.
  double total_as_so_far = 0;
  std::string obstacle;  ///< Why the plan cannot do the rest of the work at that ratio, if it cannot.
  Warnings warnings;

  [[nodiscard]] int last_month() const { return months.back().number; }
  [[nodiscard]] MonthsSoFar so_far() const;
  /// Whether the months' real levels are known, and count.
  [[nodiscard]] bool shows_levels() const {
    return actuals.shows_levels && month_hours == MonthHours::calendar;
  }
};

/// Without `month_hours`, it goes by what the actuals show.
[[nodiscard]] Review review_plan(PlanInUse plan, Actuals actuals, std::optional<MonthHours> month_hours = {});

}  // namespace gputco
