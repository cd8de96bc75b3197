#include "analysis/review/actuals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/strings.hpp"
#include "base/units.hpp"
#include "resolve/relative_speed.hpp"
#include "text/choices.hpp"
#include "usage/monthly_totals.hpp"

namespace gputco {
namespace {

constexpr Choices<Coverage, 3> coverage_names{"kind of cost", {"rent", "running", "all"}};
constexpr std::size_t most_levels_of_a_month = 128;

/// Throws InputError for a month outside the plan.
ActualMonth month_of_plan(WrittenMonth month, const Calendar& calendar, const Position& where) {
  const int number = calendar.number_of(month).value();
  if (number >= 1 && number <= calendar.horizon_months)
    return {number, 24.0 * calendar.written(number).days()};
  throw InputError(
      where,
      fmt::format("{} is outside the plan, which runs from {} to {}", month.text(), calendar.name_of(1),
                  calendar.name_of(calendar.horizon_months)),
      "check the plan's start, or leave that month out, as `gputco review` does with --from and --to");
}

bool is_in_window(WrittenMonth month, const UsageOptions& options, const Calendar& calendar) {
  const auto number = [&](Date day) { return calendar.number_of(WrittenMonth::of(day)); };
  return (!options.from || calendar.number_of(month) >= number(*options.from)) &&
         (!options.to || calendar.number_of(month) <= number(*options.to));
}

void warn_if_hours_are_another_gpus(const PlanInUse& plan, Warnings& warnings) {
  const Section& own = plan.chain.front().terms;
  const std::string_view reference = plan.resolved.top().text("workload.gpu");
  if (own.number("speed") == 1) return;
  warn(warnings, "reference_hours",
       fmt::format("gpu_hours are read as hours of {}, the plan's reference. If they are those of {}'s {}, "
                   "multiply them by {}.",
                   reference, plan.name(), own.text("gpu"), show_number(own.number("speed"), 3)));
}

/// The days of the current month until today, or nothing where a later month's figures show that it is whole.
std::optional<double> days_of_current_month(const MonthlyTotals& totals, Date today, int current_month,
                                            const Calendar& calendar, Warnings& warnings) {
  const bool is_followed = std::ranges::any_of(totals.rows, [&](const MonthlyTotal& row) {
    return row.gpu_hours > 0 && calendar.number_of(row.month) > current_month;
  });
  warn(
      warnings, "month_not_over",
      fmt::format("{} is taken to {}. A column `days` says how much of it the row covers.",
                  calendar.name_of(current_month),
                  is_followed ? "be whole, because later months have figures" : "run until " + today.text()));
  if (is_followed) return std::nullopt;
  return today.days_since(Date::from_civil(today.year(), today.month(), 1).value()) + 1;
}

Actuals actuals_of_totals(const MonthlyTotals& totals, const ActualsRequest& request, const PlanInUse& plan) {
  const Calendar& calendar = plan.resolved.calendar();
  Actuals actuals{.coverage = request.coverage.value_or(Coverage::running),
                  .are_monthly_totals = true,
                  .warnings = totals.warnings};
  const int current_month = calendar.number_of(WrittenMonth::of(request.today)).value();
  std::vector<std::string> unfilled;
  for (const MonthlyTotal& row : totals.rows) {
    if (!is_in_window(row.month, request.options, calendar)) continue;
    // A spreadsheet often shows 0 for the months to come, which says nothing of their use.
    if (calendar.number_of(row.month) >= current_month && row.gpu_hours == 0) {
      unfilled.push_back(row.month.text());
      continue;
    }
    ActualMonth month = month_of_plan(row.month, calendar, row.where);
    if (first_with(actuals.months, &ActualMonth::number, month.number) != nullptr)
      throw InputError(row.where, calendar.name_of(month.number) + " is given twice",
                       "keep one row a month, with its totals");
    std::optional<double> days = row.days;
    if (!days && month.number == current_month)
      days = days_of_current_month(totals, request.today, current_month, calendar, actuals.warnings);
    month.share = days ? std::min(24 * *days / month.calendar_hours, 1.0) : 1;
    month.gpu_hours = row.gpu_hours;
    month.cost = row.cost;
    actuals.months.push_back(month);
  }
  std::ranges::sort(actuals.months, {}, &ActualMonth::number);
  if (!unfilled.empty()) {
    warn(actuals.warnings, "month_not_filled_in",
         fmt::format("Months that are not over and have no GPU-hours are left out: {}.",
                     join(unfilled, ", ")));
  }
  warn_if_hours_are_another_gpus(plan, actuals.warnings);
  if (const ActualMonth* month =
          first_where(actuals.months, [](const ActualMonth& one) { return !one.cost; })) {
    warn(actuals.warnings, "month_without_cost",
         fmt::format("A month without a cost, such as {}, counts at the plan's prices.",
                     calendar.name_of(month->number)));
  }
  return actuals;
}

/// A GPU that the plan has counts at the plan's own speed for it, and one of no known type as the option's.
std::vector<double> weights_in_plan(const History& history, const PlanInUse& plan, const Catalog& catalog,
                                    Warnings& warnings) {
  const Section& top = plan.resolved.top();
  std::vector<Option> purchases = plan.chain.front().each_purchase();
  for (const Option* link : plan.links())
    std::ranges::copy(link->each_purchase(), std::back_inserter(purchases));
  return mapped(history.types(), [&](const GpuTypeUse& type) {
    const Option* same = first_where(purchases, [&](const Option& one) {
      return type.gpu != nullptr ? one.terms.text("gpu") == type.gpu->id : type.name.empty();
    });
    if (same != nullptr) return type.share_of_gpu * same->terms.number("speed");
    const Gpu& reference =
        *read_at(plan.resolved.settings().where, [&] { return &catalog.gpu(top.text("workload.gpu")); });
    return weights_of({type}, reference, nullptr, kind_of_work(top), warnings).front();
  });
}

void judge_bill(const BillTotals& bill, const ActualsRequest& request, const PlanInUse& plan,
                Warnings& warnings) {
  const Position where{request.files.front()};
  const std::string currency = plan.resolved.currency().code();
  if (bill.currency.empty()) {
    warn(warnings, "no_currency",
         fmt::format("The bill names no currency, and is taken to be in {}.", currency));
  } else if (bill.currency != currency) {
    throw InputError(where, fmt::format("the bill is in {}, and the plan is in {}", bill.currency, currency),
                     fmt::format("export it in {0}, or give a CSV of month,gpu_hours,cost in {0}", currency));
  }
  if (!plan.has_link(procured::cloud)) {
    throw InputError(
        where, fmt::format("{} rents nothing, so a bill covers none of its costs", plan.name()),
        "name the option in use with --option, or give the plan an `overflow` for what was rented");
  }
  if (request.coverage.value_or(Coverage::rent) != Coverage::rent)
    throw InputError(where, "the GPU instances of a bill cover only rent", "leave out --covers");
}

void warn_if_idle_hours_are_hidden(const BillTotals& bill, const PlanInUse& plan, Warnings& warnings) {
  if (!plan.has_link(procured::reserved) || is_money(bill.gpu.unused_commitment)) return;
  warn(warnings, "idle_hours_unknown",
       "The bill shows no unused commitment, so every reserved hour in it counts as use. If some were idle, "
       "give a job log too.");
}

bool is_always_busy(const ActualMonth& month) {
  double busy = 0;
  for (const DemandLevel& level : month.levels) busy += level.share;
  return busy > 1 - 1e-6;
}

/// Files begin and end with some use. Where use comes and goes, less than a day beyond that is taken to be
/// idle.
void set_cover(double hours, ActualMonth& month) {
  // A change of the clocks makes a whole month an hour longer or shorter.
  if (std::abs(hours - month.calendar_hours) == 1 && is_always_busy(month)) month.calendar_hours = hours;
  const bool is_whole = month.calendar_hours - hours < 24 && !is_always_busy(month);
  month.share = is_whole ? 1 : std::min(hours / month.calendar_hours, 1.0);
  for (DemandLevel& level : month.levels) level.share *= hours / (month.share * month.calendar_hours);
}

void warn_of_cost_without_month(const BillTotals& bill, const Currency& currency, Actuals& actuals) {
  double left_out = bill.gpu.effective;
  for (const ActualMonth& month : actuals.months) left_out -= month.cost.value_or(0);
  if (std::abs(left_out) <= 1) return;
  warn(actuals.warnings, std::string(cost_without_month),
       fmt::format("{} of the bill's GPU instances falls in no month of use, and is left out.",
                   currency.amount(left_out)));
}

/// Nothing for a month that the files do not cover, or one without GPUs outside the plan.
std::optional<ActualMonth> month_of_use(const MonthUse& use, const BillPart* billed, const Calendar& calendar,
                                        const Position& where) {
  const WrittenMonth written = WrittenMonth::of(parse_date(use.name));
  const int number = calendar.number_of(written).value();
  const bool is_idle = use.gpu_hours == 0 && (billed == nullptr || !is_money(billed->gpu.effective));
  if (use.hours <= 0 || (is_idle && (number < 1 || number > calendar.horizon_months))) return std::nullopt;
  ActualMonth month = month_of_plan(written, calendar, where);
  if (billed != nullptr) month.cost = billed->gpu.effective;
  return month;
}

/// With `counts_twice`, the bill's hours are taken out of the history's.
void add_months(const History& history, const std::vector<double>& weights, bool counts_twice,
                const Calendar& calendar, Actuals& actuals) {
  const UsageSummary& summary = history.summary();
  std::vector<std::vector<DemandLevel>> levels(summary.months.size());
  if (actuals.shows_levels) levels = history.levels_by_month(weights);
  for (std::size_t i = 0; i < summary.months.size(); ++i) {
    const MonthUse& use = summary.months[i];
    const BillPart* billed = summary.bill && summary.bill->months.contains(use.name)
                                 ? &summary.bill->months.at(use.name)
                                 : nullptr;
    std::optional<ActualMonth> month = month_of_use(use, billed, calendar, {summary.files.front().name});
    if (!month) continue;
    month->gpu_hours = std::inner_product(weights.begin(), weights.end(), use.gpu_hours_by_type.begin(), 0.0);
    if (counts_twice && billed != nullptr && use.gpu_hours > billed->gpu_hours + rounding_slack)
      month->gpu_hours *= 1 - (billed->gpu_hours / use.gpu_hours);
    if (!levels[i].empty()) month->levels = merged_levels(levels[i], most_levels_of_a_month);
    set_cover(use.hours, *month);
    actuals.months.push_back(std::move(*month));
  }
}

Actuals actuals_of_history(const History& history, const ActualsRequest& request, const PlanInUse& plan,
                           const Catalog& catalog) {
  const UsageSummary& summary = history.summary();
  const std::optional<BillTotals>& bill = summary.bill;
  const bool has_log = !bill || summary.gpu_hours > (bill->gpu_hours * (1 + rounding_slack)) + rounding_slack;
  // A log beside a bill is that of the owned nodes or, where there are none, of the billed ones.
  const bool counts_twice = bill && has_log && !plan.has_link(procured::owned);
  Actuals actuals{
      .coverage = bill ? Coverage::rent : Coverage::running,
      .counts_billed_hours = !has_log,
      .shows_levels = summary.peak_gpus && !counts_twice && (has_log || !plan.has_link(procured::owned)),
      .other_charges = bill ? bill->all.effective - bill->gpu.effective : 0,
      .warnings = filtered(history.warnings(),
                           [&](const Warning& one) { return !counts_twice || one.code != "full_cluster"; })};
  if (bill) judge_bill(*bill, request, plan, actuals.warnings);
  if (bill && !has_log) warn_if_idle_hours_are_hidden(*bill, plan, actuals.warnings);
  add_months(history, weights_in_plan(history, plan, catalog, actuals.warnings), counts_twice,
             plan.resolved.calendar(), actuals);
  if (bill) warn_of_cost_without_month(*bill, plan.resolved.currency(), actuals);
  return actuals;
}

}  // namespace

std::string_view name_of(Coverage coverage) {
  return coverage_names.name(coverage);
}

Coverage parse_coverage(std::string_view text) {
  return coverage_names.parse(text);
}

Actuals read_actuals(const ActualsRequest& request, const PlanInUse& plan, Files& files,
                     const Catalog& catalog) {
  UsageOptions options = request.options;
  options.counts_idle_ends = true;
  MonthlyTotals totals;
  std::optional<Position> file_of_totals;
  const std::optional<History> history =
      read_usage(request.files, files, options, catalog, [&](Source& source) {
        if (!read_monthly_totals(source, request.options, plan.resolved.currency(), totals)) return false;
        file_of_totals = {source.name()};
        return true;
      });
  if (history && file_of_totals)
    throw InputError(*file_of_totals, "monthly totals and a bill or a log would count the same use twice",
                     "give one or the other");
  Actuals actuals = history ? actuals_of_history(*history, request, plan, catalog)
                            : actuals_of_totals(totals, request, plan);
  if (actuals.months.empty())
    throw InputError({request.files.front()}, "there is no month to review",
                     "give at least one of the plan's, as in 2027-01,5840,14600");
  return actuals;
}

}  // namespace gputco
