#include "analysis/review/review.hpp"

#include <fmt/format.h>

#include "analysis/review/demand_fit.hpp"
#include "analysis/review/forecast.hpp"
#include "base/units.hpp"
#include "text/choices.hpp"

namespace gputco {
namespace {

constexpr Choices<MonthHours, 2> month_hours_names{"length of a month", {"730", "calendar"}};

struct HeldMonths {
  MonthHours hours = MonthHours::flat;
  std::vector<ReviewedMonth> months;
  RevisedDemand demand;
};

class Reviewer {
 public:
  Reviewer(const PlanInUse& plan, const Actuals& actuals, RentedNodes nodes)
      : plan_(&plan), actuals_(&actuals), covered_(plan, actuals, nodes) {
    Pricer planned = covered_.pricer_at(covered_.demand_at(1));
    planned_ = covered_.figures_of(planned);
    bursts_ = planned.values().by_month(plan.resolved.demand().bursts());
    planned_work_ = planned.values().by_month(planned.shared().demand.work());
  }

  [[nodiscard]] HeldMonths hold_months(MonthHours hours) const {
    const std::vector<ActualMonth>& months = actuals_->months;
    const std::vector<double> targets =
        mapped(months, [&](const ActualMonth& month) { return month.gpu_hours / length_of(month, hours); });
    const auto real_demand = [&](const std::vector<double>& factors) {
      RevisedDemand demand = covered_.demand_at(1);
      for (std::size_t i = 0; i < months.size(); ++i) {
        std::vector<DemandLevel>& levels = demand.levels[place_of(months[i])] = levels_of(months[i], hours);
        for (DemandLevel& level : levels) level.gpus *= factors[i];
        demand.factors[place_of(months[i])] = levels.empty() ? factors[i] : 0;
      }
      return demand;
    };
    const auto hours_at = [&](const std::vector<double>& factors) {
      const CashFlow gpu_hours = covered_.gpu_hours_at(real_demand(factors));
      return mapped(months, [&](const ActualMonth& month) { return gpu_hours[place_of(month)]; });
    };
    const std::vector<double> guesses = mapped(months, [&](const ActualMonth& month) {
      return levels_of(month, hours).empty() ? guess_factor(month.gpu_hours, planned_gpu_hours(month, hours))
                                             : 1;
    });
    RevisedDemand demand = real_demand(fit_demand_factors(hours_at, guesses, targets));
    const CoveredFigures expected = covered_.figures_at(demand);
    return {hours,
            mapped(months,
                   [&](const ActualMonth& month) {
                     return ReviewedMonth{month.number,
                                          month.share,
                                          bursts_[place_of(month)] > 0,
                                          planned_gpu_hours(month, hours),
                                          month.gpu_hours,
                                          cost_in(planned_, month, hours),
                                          cost_in(expected, month, hours),
                                          month.cost};
                   }),
            std::move(demand)};
  }

  /// Actual over planned GPU-hours, as a factor of the demand.
  [[nodiscard]] double demand_ratio(MonthHours hours) const {
    const auto sum_without_bursts = [&](auto gpu_hours_in) {
      double sum = 0;
      for (const ActualMonth& month : actuals_->months)
        sum += bursts_[place_of(month)] > 0 ? 0 : gpu_hours_in(month);
      return sum;
    };
    const auto hours_at = [&](const std::vector<double>& ratio) {
      const CashFlow gpu_hours = covered_.gpu_hours_at(covered_.demand_at(ratio.front()));
      return std::vector{sum_without_bursts(
          [&](const ActualMonth& month) { return gpu_hours[place_of(month)] * length_of(month, hours); })};
    };
    if (sum_without_bursts([&](const ActualMonth& month) { return planned_work_[place_of(month)]; }) == 0)
      return 1;
    const double actual = sum_without_bursts(std::mem_fn(&ActualMonth::gpu_hours));
    const double planned =
        sum_without_bursts([&](const ActualMonth& month) { return planned_gpu_hours(month, hours); });
    return fit_demand_factors(hours_at, {guess_factor(actual, planned)}, {actual}).front();
  }

 private:
  [[nodiscard]] static std::size_t place_of(const ActualMonth& month) {
    return static_cast<std::size_t>(month.number);
  }

  /// The covered hours, in months of the plan.
  [[nodiscard]] static double length_of(const ActualMonth& month, MonthHours hours) {
    return month.share * (hours == MonthHours::calendar ? month.calendar_hours / hours_per_month : 1);
  }

  [[nodiscard]] static double cost_in(const CoveredFigures& figures, const ActualMonth& month,
                                      MonthHours hours) {
    const double hourly = figures.hourly_cost[place_of(month)];
    return (hourly * length_of(month, hours)) + ((figures.cost[place_of(month)] - hourly) * month.share);
  }

  [[nodiscard]] double planned_gpu_hours(const ActualMonth& month, MonthHours hours) const {
    return planned_.gpu_hours[place_of(month)] * length_of(month, hours);
  }

  /// Empty where the planned levels are scaled. Use in a month that has none is taken to be steady.
  [[nodiscard]] std::vector<DemandLevel> levels_of(const ActualMonth& month, MonthHours hours) const {
    if (!month.levels.empty() && hours == MonthHours::calendar) return month.levels;
    if (planned_work_[place_of(month)] > 0 || month.gpu_hours == 0) return {};
    return {{month.gpu_hours / length_of(month, hours) / hours_per_month, 1}};
  }

  /// What is rented beside owned nodes is out of proportion to the demand.
  [[nodiscard]] double guess_factor(double actual, double planned) const {
    return planned <= 0 || (actuals_->counts_billed_hours && plan_->has_link(procured::owned))
               ? 1
               : actual / planned;
  }

  const PlanInUse* plan_;
  const Actuals* actuals_;
  CoveredPlan covered_;
  CoveredFigures planned_;
  CashFlow bursts_;
  CashFlow planned_work_;
};

/// How often use or price is exactly as planned, or exactly as far from it as in the month before.
std::size_t count_exact_fits(const std::vector<ReviewedMonth>& months) {
  constexpr double rounding_of_a_bill = 2e-4;
  std::size_t fits = 0;
  std::array<double, 2> before{};
  for (const ReviewedMonth& month : months) {
    const std::array ratios{month.actual_gpu_hours / month.planned_gpu_hours,
                            month.actual.value_or(NAN) / month.expected};
    for (std::size_t i = 0; i < ratios.size(); ++i) {
      for (const double usual : {1.0, before.at(i)})
        fits += std::abs((ratios.at(i) / usual) - 1) < rounding_of_a_bill ? 1U : 0U;
    }
    before = ratios;
  }
  return fits;
}

HeldMonths hold_months(const Reviewer& reviewer, const Actuals& actuals, std::optional<MonthHours> asked) {
  const MonthHours usual = actuals.are_monthly_totals ? MonthHours::flat : MonthHours::calendar;
  HeldMonths held = reviewer.hold_months(asked.value_or(usual));
  if (asked) return held;
  HeldMonths other =
      reviewer.hold_months(usual == MonthHours::flat ? MonthHours::calendar : MonthHours::flat);
  // The other length of a month overrules the usual one only if it matches the actual hours exactly in at
  // least half the months more, since a single match may be chance.
  return count_exact_fits(other.months) >= count_exact_fits(held.months) + ((held.months.size() + 1) / 2)
             ? other
             : held;
}

/// Whether most of what would be called an effect of price is only the rounding to whole nodes.
bool rounding_misleads(const HeldMonths& whole, const HeldMonths& as_full) {
  const auto misfit = [](const HeldMonths& held) {
    double sum = 0;
    for (const ReviewedMonth& month : held.months) sum += std::abs(month.price_effect().value_or(0));
    return sum;
  };
  constexpr double clearly_closer = 3;
  return misfit(whole) > (clearly_closer * misfit(as_full)) + 1;
}

/// Whether monthly totals include a purchase is for the user to say.
void warn_of_capital_left_out(Review& review) {
  if (!review.actuals.are_monthly_totals || review.actuals.coverage != Coverage::running) return;
  Pricer planned(review.plan.resolved.with_options(review.plan.chain));
  const Formula capital = capital_cash(planned.costing());
  for (const ReviewedMonth& month : review.months) {
    const double amount = planned.values().value(capital, month.number);
    if (!is_money(amount)) continue;
    warn(review.warnings, "capital_left_out",
         fmt::format("The plan has {} for hardware or a loan in {}, which is no running cost. If your costs "
                     "include it, add --covers all.",
                     review.plan.resolved.currency().rounded(amount),
                     review.plan.resolved.calendar().name_of(month.number)));
    return;
  }
}

void warn_of_missing_months(Review& review) {
  std::vector<std::string> missing;
  for (int month = 1; month < review.last_month(); ++month) {
    if (first_with(review.months, &ReviewedMonth::number, month) == nullptr)
      missing.push_back(review.plan.resolved.calendar().name_of(month));
  }
  if (missing.empty()) return;
  warn(review.warnings, "months_missing",
       fmt::format("The forecast takes {} without actuals as planned, the first being {}.",
                   show_count(missing.size(), "earlier month"), missing.front()));
}

}  // namespace

std::string_view name_of(MonthHours hours) {
  return month_hours_names.name(hours);
}

MonthHours parse_month_hours(std::string_view text) {
  return month_hours_names.parse(text);
}

MonthsSoFar Review::so_far() const {
  MonthsSoFar all;
  for (const ReviewedMonth& month : months) {
    for (const auto figure : {&ReviewedMonth::planned_gpu_hours, &ReviewedMonth::actual_gpu_hours,
                              &ReviewedMonth::planned, &ReviewedMonth::expected})
      all.sum.*figure += month.*figure;
    all.sum.actual =
        all.sum.actual && month.actual ? std::optional(*all.sum.actual + *month.actual) : std::nullopt;
    if (const std::optional<double> effect = month.price_effect())
      all.price_effect = all.price_effect.value_or(0) + *effect;
  }
  return all;
}

Review review_plan(PlanInUse plan, Actuals actuals, std::optional<MonthHours> month_hours) {
  Review review{std::move(plan), std::move(actuals)};
  const Reviewer whole(review.plan, review.actuals, RentedNodes::whole);
  const Reviewer as_full(review.plan, review.actuals, RentedNodes::as_full_as_planned);
  HeldMonths held = hold_months(review.actuals.shows_levels ? whole : as_full, review.actuals, month_hours);
  review.rented_nodes = RentedNodes::as_full_as_planned;
  if (review.actuals.are_monthly_totals) {
    if (HeldMonths rounded = hold_months(whole, review.actuals, month_hours);
        !rounding_misleads(rounded, held))
      std::tie(held, review.rented_nodes) = std::pair(std::move(rounded), RentedNodes::whole);
  }
  review.month_hours = held.hours;
  review.months = std::move(held.months);
  review.demand_so_far = std::move(held.demand);
  review.demand_ratio = as_full.demand_ratio(review.month_hours);
  add_forecast(review);
  warn(review.warnings, review.plan.warnings);
  warn(review.warnings, review.actuals.warnings);
  warn_of_capital_left_out(review);
  warn_of_missing_months(review);
  return review;
}

}  // namespace gputco
