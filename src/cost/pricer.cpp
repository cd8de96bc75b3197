#include "cost/pricer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>

#include "base/lists.hpp"
#include "cost/energy.hpp"
#include "cost/fleet.hpp"
#include "resolve/job_loads.hpp"

namespace gputco {
namespace {

/// The sizes that one search tries at most. Only a fleet of millions of nodes, or one whose cost barely
/// depends on its size, reaches that.
constexpr int most_trials = 2000;
constexpr double largest_search = 1e15;

Totals totals_of(const SharedInputs& shared, const Costing& costing) {
  const Formula tax_rate = shared.top["finance.tax_rate"];
  const Flow all = costing.sum();
  const Formula tax = tax_rate.is_literal(0) ? 0 : -(tax_rate * named("deductible", "$", all.deductible));
  Costing taxed{.lines = costing.lines, .later_lines = costing.later_lines};
  taxed.add("tax", {tax, 0});

  Totals totals{.lines = std::move(taxed.lines),
                .tax = tax,
                .cash = named("cash", "$", all.cash + cost_line("tax", tax))};
  totals.total = named("total", "$", sum_over_months(totals.cash));
  totals.present_value = totals.cash * shared.discount_factor;
  totals.npv = named("npv", "$", sum_over_months(totals.present_value));
  if (costing.search && costing.overflow)
    totals.overflow_npv = sum_over_months(after_tax(shared, costing.overflow_flow) * shared.discount_factor);
  totals.upfront = named(
      "upfront", "$", sum_over_months(in_month(0, totals.cash - after_tax(shared, costing.outside_upfront))));
  totals.capital = named("capital_to_approve", "$", costing.capital);
  totals.owed_after_horizon = named("owed_after_horizon", "$", costing.owed_after_horizon);
  totals.site_kw = max_over_months(costing.site_kw);
  totals.work = named("all_work", "GPU-hours", sum_over_months(shared.demand.work()));
  totals.cost_per_gpu_hour = named("cost_per_gpu_hour", "$/GPU-hour", ratio(totals.total, totals.work));
  totals.cost_per_run = costs_per_run(shared.top, totals.cost_per_gpu_hour);
  totals.payback_cash = totals.cash - after_tax(shared, costing.outside_payback);
  for (const Remark& failure : costing.failures)
    totals.faults = totals.faults + named(failure.code, "", failure.applies);
  return totals;
}

}  // namespace

Formula after_tax(const SharedInputs& shared, const Flow& flow) {
  return flow.cash - shared.top["finance.tax_rate"] * flow.deductible;
}

Pricer::Pricer(const Case& resolved, const Option& option)
    : shared_(resolved),
      costing_(cost_option(shared_, option)),
      totals_(totals_of(shared_, costing_)),
      pool_(JobPool::of(shared_, costing_)),
      values_(shared_.horizon_months, resolved.demand().levels()) {}

bool Pricer::set(std::string_view path, double value) {
  const bool matters = values_.set(path, value);
  sized_ = sized_ && !matters;
  return matters;
}

Evaluator& Pricer::values() {
  if (!sized_ && costing_.search) size_fleet(*costing_.search);
  if (!sized_ && pool_ && !costing_.sizes_for_wait.empty()) {
    for (const SizeForWait& size : costing_.sizes_for_wait) values_.set(size.nodes->path, 1);
    // More nodes would not mend a missing fabric, and the reason would not name their count.
    const Remark* fabric = first_with(costing_.failures, &Remark::code, no_fabric);
    if (fabric == nullptr || values_.value(fabric->applies) == 0)
      size_for_waits(shared_, costing_, *pool_, values_);
  }
  sized_ = true;
  return values_;
}

std::optional<QueueLoad> Pricer::busiest_load() {
  return pool_ ? pool_->busiest_load(values_, 1, shared_.horizon_months) : std::nullopt;
}

bool Pricer::exceeds_wait_limit() {
  if (!shared_.resolved.settings().limits_waits() || option().settled_use) return false;
  const std::optional<QueueLoad> load = busiest_load();
  return load && !shared_.resolved.replayer()->meets(
                     *load, values_.value(shared_.top["requirements.max_wait_hours"]));
}

std::optional<Waits> Pricer::waits() {
  std::ignore = values();
  const std::optional<QueueLoad> load = busiest_load();
  return load ? std::optional(shared_.resolved.replayer()->waits(*load)) : std::nullopt;
}

std::vector<Setting> Pricer::sizes_for_wait() {
  return mapped(costing_.sizes_for_wait, [&](const SizeForWait& size) {
    Setting setting("nodes_for_wait", values().value(size.nodes), origin_of_size_for_wait());
    if (costing_.sizes_for_wait.size() == 1) return setting;
    setting.point_month = static_cast<int>(values_.value(size.first_month));
    setting.point = shared_.resolved.calendar().written(setting.point_month);
    return setting;
  });
}

const Remark* Pricer::failure() {
  return first_where(costing_.failures,
                     [&](const Remark& remark) { return values_.value(remark.applies) != 0; });
}

/// A fleet's own cost rises with its size and its overflow's falls, so no size between two that were tried
/// costs less than the smaller one's own part and the larger one's overflow. Only spans that may hold a
/// saving are split.
void Pricer::size_fleet(const FleetSearch& search) {
  struct SizeProbe {
    double size = 0;
    double own = 0;
    double overflow = 0;
    bool overflow_fails = false;
  };
  const double step = values_.value(search.step);
  const double most = values_.value(search.most) / step;
  double best = most;
  double least_npv = std::numeric_limits<double>::infinity();
  const auto beats_best = [&](double npv, double size) {
    return npv < least_npv - negligible_amount || (npv <= least_npv + negligible_amount && size < best);
  };
  const auto trial = [&](double size) {
    values_.set(search.path, size * step);
    const double npv = values_.value(totals_.npv);
    const Remark* fault = failure();
    const bool is_too_small = fault != nullptr ? fault->code != over_quota : exceeds_wait_limit();
    if (fault == nullptr && !is_too_small && beats_best(npv, size))
      std::tie(least_npv, best) = std::pair(npv, size);
    const double overflow = values_.value(totals_.overflow_npv);
    return SizeProbe{size, npv - overflow, overflow, is_too_small};
  };
  std::deque<std::pair<SizeProbe, SizeProbe>> spans;
  if (most < largest_search) spans.emplace_back(trial(values_.value(search.least) / step), trial(most));
  for (int left = most_trials; !spans.empty() && left > 0; spans.pop_front()) {
    const auto [low, high] = spans.front();
    if (high.size - low.size < 2 || high.overflow_fails || !beats_best(low.own + high.overflow, low.size))
      continue;
    const SizeProbe middle = trial(std::floor((low.size + high.size) / 2));
    spans.emplace_back(low, middle);
    spans.emplace_back(middle, high);
    --left;
  }
  values_.set(search.path, best * step);
}

bool Pricer::is_feasible() {
  return std::abs(npv()) < largest_cost && failure() == nullptr && !exceeds_wait_limit();
}

bool Pricer::fails_only_for(std::string_view code) {
  return !is_feasible() && std::abs(npv()) < largest_cost &&
         std::ranges::all_of(
             costing_.failures,
             [&](const Remark& remark) {
               return remark.code == code || values_.value(remark.applies) == 0;
             }) &&
         !exceeds_wait_limit();
}

std::string Pricer::reason() {
  if (is_feasible()) return {};
  if (const Remark* found = failure()) return found->text(values_);
  if (std::abs(npv()) < largest_cost) {
    return fmt::format("one job in ten waits {} or more, and the limit is {} (add nodes or an overflow)",
                       show_wait(waits().value().p90),
                       show_wait(values_.value(shared_.top["requirements.max_wait_hours"])));
  }
  return "its cost is too large to compute (check the rates of growth)";
}

CostSummary Pricer::price() {
  Evaluator& values = this->values();
  CostSummary price{
      .total = values.value(totals_.total), .npv = npv(), .upfront = values.value(totals_.upfront)};
  for (const CostLine& line : totals_.lines) {
    CashFlow amounts = values.by_month(line.flow.cash);
    if (is_ever_paid(amounts)) price.ledger.lines.push_back({line.id, std::move(amounts)});
  }
  price.ledger.cash = values.by_month(totals_.cash);
  price.is_resold = is_ever_paid(values.by_month(costing_.sales));
  price.is_refreshed = values.value(max_over_months(costing_.refreshes)) != 0;
  price.buys_network = values.value(costing_.network) != 0;
  price.pays_for_room = values.value(max_over_months(costing_.room)) != 0;
  price.pays_staff = values.value(max_over_months(costing_.staff_fte)) != 0;
  price.capital = values.value(totals_.capital);
  price.owed_after_horizon = values.value(totals_.owed_after_horizon);
  price.pays_for_overflow = is_ever_paid(values.by_month(costing_.passed_on_cash));
  price.waiting = waiting();
  price.payback_cash = values.by_month(totals_.payback_cash);
  price.discounted_payback_cash = values.by_month(totals_.payback_cash * shared_.discount_factor);
  price.cash_without_loans =
      values.by_month(totals_.cash - after_tax(shared_, costing_.sum_of(FlowKind::loan)));
  price.upfront_without_loans =
      price.upfront - price.ledger.cash.front() + values.value(totals_.payback_cash, 0);
  const double sales = values.value(sum_over_months(costing_.sales));
  price.monthly = (price.total - price.ledger.cash.front() - sales) / values.horizon_months();
  if (values.value(totals_.work) > 0) price.cost_per_gpu_hour = values.value(totals_.cost_per_gpu_hour);
  for (const Formula& cost : totals_.cost_per_run) price.cost_per_run.push_back(values.value(cost));
  if (costing_.nodes) price.nodes = values.value(*costing_.nodes);
  if (costing_.utilization) price.utilization = values.value(*costing_.utilization);
  const Energy energy = energy_of(costing_);
  if (energy.kwh) {
    price.energy_kwh = values.value(*energy.kwh);
    price.energy_is_partial = values.value(energy.unmetered_work) > negligible_amount;
  }
  if (energy.co2_kg) price.co2_kg = values.value(*energy.co2_kg);
  return price;
}

std::string Pricer::waiting() {
  const auto found = std::ranges::find_if(costing_.warnings, [&](const Remark& remark) {
    return remark.code == work_waits && values().value(remark.applies) != 0;
  });
  return found != costing_.warnings.end() ? found->text(values_) : "";
}

Warnings Pricer::warnings() {
  Warnings found;
  const auto add = [&](const Costing& link) {
    for (const Remark& remark : link.warnings) {
      if (values().value(remark.applies) != 0)
        warn(found, std::string(remark.code),
             link.option->name + ": " + remark.text(values_).append(remark.advice));
    }
  };
  for (const auto& fleet : costing_.committed) add(*fleet);
  add(costing_);
  return found;
}

std::vector<Option> Pricer::settled_chain() {
  std::vector<Option> links;
  for (const Costing* link = &costing_; link != nullptr; link = link->overflow.get()) {
    links.emplace_back(*link->option).settled_sizes =
        mapped(link->sizes, [&](const Formula& size) { return values().value(size); });
  }
  return links;
}

void PricerSet::add(const Case& resolved, const Option& option) {
  values_ += pricers_.emplace_back(resolved, option).count_values();
}

Pricer& PricerSet::operator[](std::size_t index) {
  if (values_ > most_evaluator_values && index != latest_) pricers_[latest_].forget_values();
  latest_ = index;
  return pricers_.at(index);
}

bool PricerSet::set(std::string_view path, double value) {
  bool matters = false;
  for (Pricer& pricer : pricers_) matters = pricer.set(path, value) || matters;
  return matters;
}

}  // namespace gputco
