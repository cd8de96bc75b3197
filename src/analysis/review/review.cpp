#include "analysis/review/review.hpp"

#include <fmt/format.h>

#include "analysis/review/demand_fit.hpp"
#include "base/strings.hpp"
#include "base/units.hpp"
#include "cost/fleet.hpp"
#include "cost/pricer.hpp"
#include "text/choices.hpp"

namespace gputco {
namespace {

constexpr Choices<MonthHours, 2> month_hours_names{"length of a month", {"730", "calendar"}};

/// The plan's figures at some demand that the actuals can be held against, for each month of 730 hours.
struct CoveredFigures {
  CashFlow gpu_hours;
  CashFlow cost;
  CashFlow hourly_cost;  ///< The part of it that grows with the hours of a month.
};

Formula billed_gpu_hours(const SharedInputs& shared, const Costing& link) {
  const Inputs terms = shared.inputs_of(*link.option);
  if (link.option->is(procured::hourly))
    return link.busy_node_hours * terms["gpus_per_node"] * terms["speed"];
  return link.option->is(procured::reserved) ? link.served / (terms["goodput"] * terms["network_speed"]) : 0;
}

Formula capital_cash(const Costing& costing) {
  return costing.sum_of(FlowKind::asset).cash + costing.sum_of(FlowKind::sale).cash +
         costing.sum_of(FlowKind::loan).cash;
}

class Reviewer {
 public:
  Reviewer(const PlanInUse& plan, const Actuals& actuals)
      : plan_(&plan),
        actuals_(&actuals),
        settled_(plan.resolved.with_options(plan.chain)),
        planned_(figures_at(demand_at(1))),
        bursts_(Evaluator(settled_.calendar().horizon_months, 1).by_month(settled_.demand().bursts())) {}

  /// The months, and the demand that gives their `expected`.
  [[nodiscard]] std::pair<std::vector<ReviewedMonth>, RevisedDemand> hold_months(MonthHours hours) const {
    const std::vector<ActualMonth>& months = actuals_->months;
    const std::vector<double> targets =
        mapped(months, [&](const ActualMonth& month) { return month.gpu_hours / length_of(month, hours); });
    const auto real_demand = [&](const std::vector<double>& factors) {
      RevisedDemand demand = demand_at(1);
      for (std::size_t i = 0; i < months.size(); ++i) {
        std::vector<DemandLevel>& levels = demand.levels[place_of(months[i])] = levels_of(months[i], hours);
        for (DemandLevel& level : levels) level.gpus *= factors[i];
        demand.factors[place_of(months[i])] = levels.empty() ? factors[i] : 0;
      }
      return demand;
    };
    const auto hours_at = [&](const std::vector<double>& factors) {
      const CashFlow gpu_hours = gpu_hours_at(real_demand(factors));
      return mapped(months, [&](const ActualMonth& month) { return gpu_hours[place_of(month)]; });
    };
    const std::vector<double> guesses = mapped(months, [&](const ActualMonth& month) {
      return levels_of(month, hours).empty() ? guess_factor(month.gpu_hours, planned_gpu_hours(month, hours))
                                             : 1;
    });
    RevisedDemand demand = real_demand(fit_demand_factors(hours_at, guesses, targets));
    const CoveredFigures expected = figures_at(demand);
    return {mapped(months,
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
      const CashFlow gpu_hours = gpu_hours_at(demand_at(ratio.front()));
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

  /// The forecast is the plan's cash, with the gaps so far and those that the ratio will bring.
  void add_forecast(Review& review) const {
    Pricer planned = pricer_at(demand_at(1));
    const double net_of_tax = 1 - planned.values().value(planned.shared().top["finance.tax_rate"]);
    review.forecast_cash = review.planned_cash = planned.values().by_month(planned.totals().cash);
    double actual = 0;
    double expected = 0;
    for (const ReviewedMonth& month : review.months) {
      review.forecast_cash[static_cast<std::size_t>(month.number)] += month.gap() * net_of_tax;
      actual += month.actual.value_or(0);
      expected += month.actual ? month.expected : 0;
    }
    const auto last = static_cast<std::size_t>(review.last_month());
    std::fill(review.demand.factors.begin() + review.last_month() + 1, review.demand.factors.end(),
              review.demand_ratio);
    CashFlow to_come = figures_at(review.demand).cost;
    to_come[last] = figures_at(demand_at(review.demand_ratio)).cost[last];
    CashFlow drift(to_come.size());
    for (std::size_t month = last; month < to_come.size(); ++month) {
      const double share = month == last ? 1 - review.months.back().share : 1;
      review.forecast_cash[month] += share * (to_come[month] - planned_.cost[month]) * net_of_tax;
      drift[month] = is_money(expected) ? share * to_come[month] * ((actual / expected) - 1) * net_of_tax : 0;
    }
    if (is_money(expected) && actuals_->coverage != Coverage::all) review.price_drift = std::move(drift);
    Pricer revised = pricer_at(review.demand);
    review.forecast_work = revised.values().value(revised.totals().work);
    review.obstacle = pricer_at(review.demand_to_come()).reason();
  }

  /// Whether monthly totals include a purchase is for the user to say.
  void warn_of_capital_left_out(Review& review) const {
    if (!actuals_->are_monthly_totals || actuals_->coverage != Coverage::running) return;
    Pricer planned = pricer_at(demand_at(1));
    const CashFlow capital = planned.values().by_month(capital_cash(planned.costing()));
    const ActualMonth* month = first_where(
        actuals_->months, [&](const ActualMonth& one) { return is_money(capital[place_of(one)]); });
    if (month == nullptr) return;
    warn(review.warnings, "capital_left_out",
         fmt::format("The plan has {} for hardware or a loan in {}, which is no running cost. If your costs "
                     "include it, add --covers all.",
                     settled_.currency().rounded(capital[place_of(*month)]),
                     settled_.calendar().name_of(month->number)));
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

  [[nodiscard]] RevisedDemand demand_at(double factor) const {
    const auto months = static_cast<std::size_t>(settled_.calendar().horizon_months) + 1;
    return {std::vector(months, factor), std::vector<std::vector<DemandLevel>>(months)};
  }

  [[nodiscard]] Pricer pricer_at(const RevisedDemand& demand) const {
    const Case revised = settled_.with_demand(demand);
    return {revised, revised.options().front()};
  }

  [[nodiscard]] CashFlow gpu_hours_of(Pricer& pricer) const {
    const auto billed = [&](const Costing* link) { return billed_gpu_hours(pricer.shared(), *link); };
    return pricer.values().by_month(actuals_->counts_billed_hours ? sum_over(pricer.costing().links(), billed)
                                                                  : pricer.shared().demand.work());
  }

  [[nodiscard]] CashFlow gpu_hours_at(const RevisedDemand& demand) const {
    Pricer pricer = pricer_at(demand);
    return gpu_hours_of(pricer);
  }

  [[nodiscard]] CoveredFigures figures_at(const RevisedDemand& demand) const {
    Pricer pricer = pricer_at(demand);
    const Costing& costing = pricer.costing();
    Formula cost = sum_over(costing.links(), &Costing::rent);
    Formula hourly = cost;
    if (actuals_->coverage != Coverage::rent) {
      cost = costing.sum_of(FlowKind::operating).cash +
             (actuals_->coverage == Coverage::all ? capital_cash(costing) : 0);
      hourly = sum_over(costing.links(), [&](const Costing* link) {
        return link->hourly_cash * (link->option->is(procured::cloud)
                                        ? 1 + pricer.shared().inputs_of(*link->option)["sales_tax"]
                                        : 1);
      });
    }
    return {gpu_hours_of(pricer), pricer.values().by_month(cost), pricer.values().by_month(hourly)};
  }

  const PlanInUse* plan_;
  const Actuals* actuals_;
  Case settled_;
  CoveredFigures planned_;
  CashFlow bursts_;
  CashFlow planned_work_ = Evaluator(settled_.calendar().horizon_months, settled_.demand().levels())
                               .by_month(SharedInputs(settled_).demand.work());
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

RevisedDemand Review::demand_to_come() const {
  RevisedDemand rest{std::vector(demand.factors.size(), demand_ratio)};
  std::fill_n(rest.factors.begin(), last_month() + 1, 0);
  return rest;
}

Review review_plan(PlanInUse plan, Actuals actuals, std::optional<MonthHours> month_hours) {
  Review review{std::move(plan), std::move(actuals)};
  const Reviewer reviewer(review.plan, review.actuals);
  review.month_hours =
      month_hours.value_or(review.actuals.are_monthly_totals ? MonthHours::flat : MonthHours::calendar);
  std::tie(review.months, review.demand) = reviewer.hold_months(review.month_hours);
  if (!month_hours) {
    // A fit by chance is rare, so it takes one in every other month to overrule the usual length.
    const MonthHours other = review.month_hours == MonthHours::flat ? MonthHours::calendar : MonthHours::flat;
    auto held = reviewer.hold_months(other);
    if (count_exact_fits(held.first) >= count_exact_fits(review.months) + ((review.months.size() + 1) / 2)) {
      review.month_hours = other;
      std::tie(review.months, review.demand) = std::move(held);
    }
  }
  review.demand_ratio = reviewer.demand_ratio(review.month_hours);
  reviewer.add_forecast(review);
  warn(review.warnings, review.plan.warnings);
  warn(review.warnings, review.actuals.warnings);
  reviewer.warn_of_capital_left_out(review);
  warn_of_missing_months(review);
  return review;
}

}  // namespace gputco
