#include "analysis/compare/years.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace gputco {
namespace {

/// A balance is a difference of sums, and keeps this share of them as noise.
constexpr double balance_noise = 1e-11;

/// What has been paid for but not yet deducted.
Formula carried(const Flow& flow) {
  return flow.cash - flow.deductible;
}

class YearFiller {
 public:
  explicit YearFiller(Evaluator& values) : values_(&values), years_(empty_years(values.horizon_months())) {}

  void sum(double Year::* figure, const Formula& amount) {
    const CashFlow amounts = values_->by_month(amount);
    for (Year& year : years_) {
      year.*figure = total(std::span(amounts)
                               .first(static_cast<std::size_t>(year.last_month) + 1)
                               .subspan(static_cast<std::size_t>(year.first_month)));
    }
  }

  void balance(double Year::* figure, const Formula& change) {
    const CashFlow balances = cumulative(values_->by_month(change));
    const double peak = std::abs(std::ranges::max(balances, {}, [](double one) { return std::abs(one); }));
    for (Year& year : years_) {
      const double left = balances.at(static_cast<std::size_t>(year.last_month));
      year.*figure = std::abs(left) > std::max(negligible_amount, balance_noise * peak) ? left : 0;
    }
  }

  [[nodiscard]] const std::vector<Year>& years() const { return years_; }

 private:
  Evaluator* values_;
  std::vector<Year> years_;
};

}  // namespace

std::vector<Year> empty_years(int horizon_months) {
  std::vector<Year> years(1);
  for (int first = 1; first <= horizon_months; first += 12)
    years.push_back({.number = (first / 12) + 1,
                     .first_month = first,
                     .last_month = std::min(first + 11, horizon_months)});
  return years;
}

std::vector<std::pair<double Year::*, Formula>> cash_by_kind(const Pricer& pricer) {
  const auto cash_of = [&](FlowKind kind) { return pricer.costing().sum_of(kind).cash; };
  return {{&Year::capex, cash_of(FlowKind::asset)},
          {&Year::opex_paid, cash_of(FlowKind::operating)},
          {&Year::loan, cash_of(FlowKind::loan)},
          {&Year::sales, cash_of(FlowKind::sale)},
          {&Year::forgone_sale, cash_of(FlowKind::forgone_sale)},
          {&Year::tax, pricer.totals().tax},
          {&Year::cash, pricer.totals().cash}};
}

std::vector<Year> years_of(Pricer pricer) {
  const Costing& costing = pricer.costing();
  const Flow operating = costing.sum_of(FlowKind::operating);
  const Flow assets = costing.sum_of(FlowKind::asset);
  const Flow sales = costing.sum_of(FlowKind::sale);
  const Flow forgone = costing.sum_of(FlowKind::forgone_sale);
  const Flow loans = costing.sum_of(FlowKind::loan);
  const Totals& totals = pricer.totals();

  YearFiller filler(pricer.values());
  for (const auto& [figure, cash] : cash_by_kind(pricer)) filler.sum(figure, cash);
  filler.sum(&Year::opex, operating.deductible);
  filler.sum(&Year::depreciation, assets.deductible);
  filler.sum(&Year::interest, loans.deductible);
  filler.sum(&Year::loss_on_sales, sales.deductible);
  filler.sum(&Year::forgone_gain, forgone.deductible);
  filler.sum(&Year::expense, costing.sum().deductible + totals.tax);
  filler.balance(&Year::book_value, carried(assets + sales + forgone));
  filler.balance(&Year::prepaid, carried(operating));
  filler.balance(&Year::loan_balance, -carried(loans));
  return filler.years();
}

}  // namespace gputco
