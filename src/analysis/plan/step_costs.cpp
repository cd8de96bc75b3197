#include "analysis/plan/step_costs.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "base/units.hpp"
#include "cost/fleet.hpp"

namespace gputco {
namespace {

constexpr double most_columns = 2048;
constexpr std::string_view capacity_path = "plan.capacity";

/// Large enough to be past the first server, which needs no fabric and no room.
int probed_size(const FleetChoice& fleet) {
  constexpr int least_size = 16;
  return std::max(fleet.most, least_size);
}

double sum_in_service(const CashFlow& amounts, const Step& step) {
  return total(std::span(amounts)
                   .first(static_cast<std::size_t>(step.last_month) + 1)
                   .subspan(static_cast<std::size_t>(step.first_month)));
}

Option alone(Option option) {
  option.terms.remove("overflow");
  return option;
}

}  // namespace

StepCosts::Probe::Probe(const StepCosts& costs, const Step& step, const Demand& demand)
    : option_(std::make_unique<const Option>(alone(costs.choices().option_with(step.fleet, {{step, 1}})))),
      nodes_a_step_(costs.choices().fleets[step.fleet]->nodes_a_step),
      costing_(cost_of_serving(costs.shared(), *option_, demand)),
      present_value_(after_tax(costs.shared(), costing_.sum()) * costs.shared().discount_factor),
      values_(costs.shared().horizon_months, costs.shared().resolved.demand().levels()) {}

CashFlow StepCosts::Probe::present_values(int size) {
  values_.set(option_->prefix() + "purchases[0].nodes", size * nodes_a_step_);
  return values_.by_month(present_value_);
}

StepCosts::StepCosts(const Case& base, const StepChoices& choices) : choices_(&choices), shared_(base) {
  const Commitments commitments(shared_);
  Evaluator values(shared_.horizon_months, base.demand().levels());
  demand_ = commitments.rest;
  // A level that has no hours needs no GPUs.
  peaks_ =
      values.by_month(when(running(), peak_of(mapped(demand_.slices(), [](const DemandSlice& slice) {
                             return DemandSlice{when(slice.hours > rounding_slack, slice.gpus), slice.hours};
                           }))));
  committed_kw_ =
      values.by_month(sum_over(commitments.fleets, [](const auto& fleet) { return fleet->site_kw; }));

  for (std::size_t fleet = 0; fleet < choices.fleets.size(); ++fleet) add_site(fleet);
  for (const Step& step : choices.steps) add_step(step);
  for (std::size_t quote = 0; quote < choices.quotes.size(); ++quote) add_work(quote);
  merit_order_.resize(choices.fleets.size());
  std::iota(merit_order_.begin(), merit_order_.end(), 0);
  std::ranges::stable_sort(merit_order_, {}, [&](std::size_t fleet) {
    return work_[first_with(choices.steps, &Step::fleet, fleet)->quote].back();
  });
}

/// The step with as many months in service as its quote allows.
Step StepCosts::longest_like(const Step& step) const {
  Step longest = step;
  longest.renews = step.renews || !is_owned_already(choices_->quotes[step.quote].terms);
  return longest;
}

void StepCosts::add_site(std::size_t fleet) {
  const std::vector<Step> steps =
      filtered(choices_->steps, [&](const Step& step) { return step.fleet == fleet; });
  const Step first = std::ranges::min(steps, {}, &Step::first_month);
  Site& site = sites_.emplace_back(Site{Probe(*this, longest_like(first), {}), first.first_month});
  const int size = probed_size(*choices_->fleets[fleet]);
  site.unit = site.probe.present_values(2 * size);
  std::ranges::transform(site.unit, site.probe.present_values(size), site.unit.begin(),
                         [&](double twice, double once) { return (twice - once) / size; });
}

const CashFlow& StepCosts::of_site(std::size_t fleet, int size) {
  // A site's own costs change slowly with its size, so large sizes that agree in their first bits share them.
  constexpr int bits = 9;
  const int shift = std::max(static_cast<int>(std::bit_width(static_cast<unsigned>(size))) - bits, 0);
  const std::size_t place =
      (static_cast<std::size_t>(shift) << bits) + static_cast<std::size_t>(size >> shift);
  Site& site = sites_[fleet];
  if (place < site.by_size.size() && !site.by_size[place].empty()) return site.by_size[place];

  size = size >> shift << shift;
  CashFlow amounts = site.probe.present_values(size);
  std::ranges::transform(amounts, site.unit, amounts.begin(),
                         [&](double all, double unit) { return all - (unit * size); });
  // Spares and fabric are paid for before service begins. The size in the last month is that of all
  // purchases.
  if (choices_->fleets[fleet]->option->is(procured::owned))
    amounts.back() += total(std::span(amounts).first(static_cast<std::size_t>(site.first_month)));
  site.by_size.resize(std::max(site.by_size.size(), place + 1));
  return site.by_size[place] = std::move(amounts);
}

void StepCosts::add_step(const Step& step) {
  const FleetChoice& fleet = *choices_->fleets[step.fleet];
  const int size = probed_size(fleet);
  Probe probe(*this, step, {});
  const double npv_of_twice = total(probe.present_values(2 * size));
  const double capital_of_twice = probe.value(&Costing::capital);
  const double npv = total(probe.present_values(size));
  const double capital = probe.value(&Costing::capital);
  StepCost cost{.npv = {(2 * npv) - npv_of_twice - sum_in_service(of_site(step.fleet, size), step),
                        (npv_of_twice - npv) / size},
                .capital = {(2 * capital) - capital_of_twice, (capital_of_twice - capital) / size},
                .kw = probe.value(&Costing::site_kw) / size,
                .gpus = probe.value(&Costing::capacity) / size};

  const Section& terms = choices_->quotes[step.quote].terms;
  cost.least =
      std::max(static_cast<int>(round_up(terms.number("min_gpus") / terms.number("gpus_per_node"))), 1);
  const double peak = std::ranges::max(std::span(peaks_)
                                           .first(static_cast<std::size_t>(step.last_month) + 1)
                                           .subspan(static_cast<std::size_t>(step.first_month)));
  const double for_peak =
      std::min(round_up(peak / cost.gpus), Key("nodes").field().type.most / fleet.nodes_a_step);
  cost.most = peak > 0 ? std::max({static_cast<int>(for_peak), cost.least, fleet.least}) : 0;
  // There are only so many of the nodes that are owned already.
  if (is_owned_already(terms))
    cost.most = std::min(cost.most, static_cast<int>(terms.number("nodes") / fleet.nodes_a_step));
  steps_.push_back(cost);
}

void StepCosts::add_work(std::size_t quote) {
  const Step* earliest = first_with(choices_->steps, &Step::quote, quote);
  const Step step = longest_like(*earliest);
  const Demand served =
      demand_.up_to(of_step(static_cast<std::size_t>(earliest - choices_->steps.data())).gpus);
  const CashFlow hours =
      Evaluator(shared_.horizon_months, shared_.resolved.demand().levels()).by_month(served.work());
  CashFlow amounts = Probe(*this, step, served).present_values(1);
  const CashFlow idle = Probe(*this, step, {}).present_values(1);
  for (std::size_t m = 0; m < amounts.size(); ++m) {
    const double cost = amounts[m] - idle[m];
    amounts[m] =
        std::cmp_greater_equal(m, step.first_month) && hours[m] > 0 && std::abs(cost) > negligible_amount
            ? cost / hours[m]
            : 0;
  }
  work_.push_back(std::move(amounts));
}

OverflowCosts::OverflowCosts(const StepCosts& costs, const BurstChain& burst)
    : shared_(costs.shared().resolved.with_options(chained({}, burst))),
      values_(shared_.horizon_months, shared_.resolved.demand().levels()),
      needed_(costs.peaks()) {
  const Demand rest =
      costs.demand().above(input(std::string(capacity_path), 1, 0, "GPUs", standard_default()));
  const double peak = std::ranges::max(costs.peaks());
  // With a power of two, served GPUs lie on the grid.
  spacing_ = std::exp2(std::ceil(std::log2(std::max(peak, 1.0) / most_columns)));
  columns_.resize(static_cast<std::size_t>(peak / spacing_) + 3);
  work_ = rest.work();
  if (burst.empty()) return;

  const Costing rental = cost_of_serving(shared_, shared_.resolved.options().front(), rest);
  present_value_ = after_tax(shared_, rental.sum()) * shared_.discount_factor;
  const Formula faults = sum_of_all(mapped(rental.failures, &Remark::applies));
  const auto fails = [&](std::size_t place) {
    values_.set(capacity_path, static_cast<double>(place) * spacing_);
    return values_.value(faults) != 0;
  };
  // A limit on supply holds in every month, so the most that can be rented in the busiest can be in any.
  std::size_t enough = columns_.size() - 1;
  for (std::size_t least = 0; least < enough;) {
    const std::size_t middle = (least + enough) / 2;
    if (fails(middle)) {
      least = middle + 1;
    } else {
      enough = middle;
    }
  }
  const double rentable = std::max(peak - (static_cast<double>(enough) * spacing_), 0.0);
  for (double& gpus : needed_) gpus -= rentable;
}

const std::vector<OverflowCosts::Overflow>& OverflowCosts::column(std::size_t place) {
  std::vector<Overflow>& months = columns_[place];
  if (!months.empty()) return months;
  values_.set(capacity_path, static_cast<double>(place) * spacing_);
  std::ranges::transform(values_.by_month(work_), values_.by_month(present_value_),
                         std::back_inserter(months),
                         [](double work, double npv) { return Overflow{work, npv}; });
  return months;
}

OverflowCosts::Overflow OverflowCosts::above(double gpus, int month) {
  const double at = std::min(gpus / spacing_, static_cast<double>(columns_.size() - 1));
  const auto place = static_cast<std::size_t>(at);
  const double past = at - static_cast<double>(place);
  const Overflow low = column(place)[static_cast<std::size_t>(month)];
  if (past == 0) return low;
  const Overflow high = column(place + 1)[static_cast<std::size_t>(month)];
  return {low.work + ((high.work - low.work) * past), low.npv + ((high.npv - low.npv) * past)};
}

}  // namespace gputco
