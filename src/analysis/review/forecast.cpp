#include "analysis/review/forecast.hpp"

#include "analysis/review/demand_ahead.hpp"
#include "base/units.hpp"

namespace gputco {
namespace {

double price_factor_of(const Review& review) {
  double actual = 0;
  double expected = 0;
  for (const ReviewedMonth& month : review.months) {
    actual += month.actual.value_or(0);
    expected += month.actual ? month.expected : 0;
  }
  // What was paid for hardware says nothing of the prices to come.
  return is_money(expected) && review.actuals.coverage != Coverage::all ? actual / expected : 1;
}

}  // namespace

void add_forecast(Review& review) {
  const CoveredPlan covered(review.plan, review.actuals, review.rented_nodes);
  Pricer planned = covered.pricer_at(covered.demand_at(1));
  const double net_of_tax = 1 - planned.values().value(planned.shared().top["finance.tax_rate"]);
  review.forecast_cash = review.planned_cash = planned.values().by_month(planned.totals().cash);
  for (const ReviewedMonth& month : review.months)
    review.forecast_cash[static_cast<std::size_t>(month.number)] += month.gap() * net_of_tax;
  review.price_factor = price_factor_of(review);

  const auto last = static_cast<std::size_t>(review.last_month());
  const RevisedDemand demand = demand_in_shape(review, DemandShape::other_gpus);
  const CashFlow as_planned = covered.figures_of(planned).cost;
  Pricer revised = covered.pricer_at(demand);
  CashFlow scaled = covered.figures_of(revised).cost;
  CashFlow as_so_far = review.shows_levels()
                           ? CoveredPlan(review.plan, review.actuals, RentedNodes::whole)
                                 .figures_at(demand_in_shape(review, DemandShape::as_so_far))
                                 .cost
                           : scaled;
  as_so_far[last] = scaled[last] = covered.figures_at(covered.demand_at(review.demand_ratio)).cost[last];
  double drift = 0;
  for (std::size_t month = last; month < scaled.size(); ++month) {
    const double share_left = month == last ? 1 - review.months.back().share : 1;
    review.forecast_cash[month] += share_left * (scaled[month] - as_planned[month]) * net_of_tax;
    drift += share_left * ((as_so_far[month] * review.price_factor) - scaled[month]) * net_of_tax;
  }
  review.total_as_so_far = total(review.forecast_cash) + drift;
  review.forecast_work = revised.values().value(revised.totals().work);
  review.obstacle = covered.pricer_at(demand_after(review.last_month(), demand)).reason();
}

}  // namespace gputco
