#include "usage/charges.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/figures.hpp"
#include "base/strings.hpp"

namespace gputco {
namespace {

/// A month's storage may be one row, even in a bill that stops in the middle of that month.
bool shows_cover(const BillItem& item, Period period, const UsageOptions& options) {
  constexpr double longest_day = 25;
  return !options.counts_idle_ends || item.kind != BillItem::Kind::other || period.hours() <= longest_day;
}

Period spanning(const std::optional<Period>& known, Period added) {
  return known ? Period{std::min(known->start, added.start), std::max(known->end, added.end)} : added;
}

/// A scale set, a training job or a workspace has one id for many machines.
bool names_one_machine(std::string_view resource) {
  if (resource.empty() || resource.starts_with("i-")) return !resource.empty();
  const std::string id = lower_case(resource);
  return std::ranges::none_of(
      std::initializer_list<std::string_view>{"scalesets", "sagemaker", "/workspaces/", "/batchaccounts/",
                                              "reservation"},
      [&](std::string_view pool) { return contains(id, pool); });
}

bool is_known_not_to_be_use(std::string_view kind) {
  return mentions(lower_case(kind),
                  {"fee", "tax", "credit", "refund", "discount", "negation", "purchase", "adjustment"});
}

void require_use(const Charge& charge, const std::optional<Period>& period, CsvReader& row,
                 const Clock& utc) {
  if (!period || period->hours() == 0) {
    // Parsing the times again throws the error that says which of them cannot be read.
    for (const std::string_view time : {charge.start, charge.is_daily ? charge.start : charge.end})
      (void)utc.parse(time, row.day_order());
    throw BadValue(fmt::format("{} to {} is not a period", in_quotes(charge.start), in_quotes(charge.end)),
                   "write times as 2026-03-01T14:00:00Z, the end after the start");
  }
  if (charge.quantity.empty()) throw BadValue("this GPU row has no quantity", "export every column");
}

}  // namespace

std::optional<Period> Charges::period_of(const Charge& charge, CsvReader& row) const {
  const auto time = [&](std::string_view text) {
    const std::optional<Instant> plain = utc_.read(text);
    if (plain) return *plain;
    const DayOrder order = row.day_order();
    return utc_.parse(text, charge.is_daily && order == DayOrder::unsettled ? DayOrder::month_first : order);
  };
  try {
    const Instant start = time(charge.start);
    const Period period{start, charge.is_daily ? start + seconds_per_day : time(charge.end)};
    return period.start >= 0 && period.end >= period.start ? std::optional(period) : std::nullopt;
  } catch (const BadValue&) {
    return std::nullopt;
  }
}

void Charges::add(const Charge& charge, CsvReader& row, UsageSink& sink) {
  using Kind = BillItem::Kind;
  if (row.size() < row.header().names().size()) {
    throw BadValue(fmt::format("this row has {} of the {} columns", row.size(), row.header().names().size()),
                   "download the file again if it was cut off");
  }
  const BillItem& item = items_.find(charge.item, sink.catalog());
  const bool is_use = charge.is_usage && !charge.is_unused;
  const std::optional<Period> period = period_of(charge, row);
  double gpu_hours = 0;
  if (is_use && item.kind == Kind::running && !(charge.is_correction && charge.quantity.empty())) {
    require_use(charge, period, row, utc_);
    gpu_hours = add_hours(charge, item, *period, bill_number(charge.quantity, row.decimal_mark()), sink);
  }
  if (item.kind == Kind::running && !charge.is_usage && !is_known_not_to_be_use(charge.kind) &&
      doubts_.rows_of_unknown_kind++ == 0)
    doubts_.unknown_kind = charge.kind;
  const bool is_free = charge.is_usage && !charge.lacks_cost && charge.billed == 0 && charge.effective == 0;
  if (period && is_free && !charge.is_correction) {
    const bool is_idle = item.kind == Kind::idle && !charge.quantity.empty();
    blocks_.add_free_hours(
        item.gpu, *period,
        is_idle ? bill_number(charge.quantity, row.decimal_mark()) * item.hours_per_unit * item.gpus
                : gpu_hours,
        is_idle);
  }
  if (period && charge.is_usage && !charge.is_correction && shows_cover(item, *period, sink.options()))
    file_span_ = spanning(file_span_, *period);
  if (!period) ++doubts_.undated_rows;
  if (charge.currency != currency_) {
    std::ignore = sink.bill(charge.currency, row.position());
    currency_ = charge.currency;
  }
  add_cost(charge, item, period, gpu_hours, sink);
}

void Charges::add_cost(const Charge& charge, const BillItem& item, const std::optional<Period>& period,
                       double gpu_hours, UsageSink& sink) {
  using Kind = BillItem::Kind;
  const bool is_unused = charge.is_unused || (charge.is_usage && item.kind == Kind::idle);
  BillEntry entry{
      period, {1, charge.billed, charge.effective, is_unused ? charge.effective : 0}, {}, gpu_hours};
  if (period && item.is_of_a_block && (item.kind == Kind::cost_only || !charge.is_usage) &&
      charge.effective != 0 && !is_unused)
    blocks_.add_fee(item.gpu, {*period, std::exchange(entry.sums.effective, 0),
                               plain_number(charge.quantity).value_or(0) * item.hours_per_unit * item.gpus});
  const double share = BillLedger::share_of(period, sink);
  if (share == 0) return;
  if (charge.lacks_cost) ++doubts_.rows_without_cost;
  if (item.kind == Kind::uncountable && charge.is_usage && !charge.is_unused) {
    constexpr std::size_t most_reasons = 1000;
    UncountedRows& rows =
        doubts_.uncounted[doubts_.uncounted.size() < most_reasons ? item.fault
                                                                  : doubts_.uncounted.begin()->first];
    ++rows.rows;
    rows.effective += share * charge.effective;
  } else if (item.kind != Kind::other && (item.kind != Kind::uncountable || item.gpus > 0)) {
    entry.gpu = item.gpu;
    if (charge.is_credit) doubts_.credits -= share * charge.effective;
  }
  ledger_.enter(entry, sink);
}

double Charges::add_hours(const Charge& charge, const BillItem& item, Period period, double quantity,
                          UsageSink& sink) {
  const double stated = quantity * item.hours_per_unit;
  if (std::abs(stated) * item.gpus > most_gpus_in_row * period.hours())
    throw BadValue(in_quotes(charge.quantity) + " cannot be the hours of this period", "check the row");
  const bool is_capped = item.is_machine && !charge.is_correction && stated > 0 && stated <= period.hours() &&
                         names_one_machine(charge.resource);
  const double hours = is_capped ? machines_.take(charge.resource, item.gpu, period, stated) : stated;
  doubts_.repeated_gpu_hours += (stated - hours) * item.gpus * sink.share_in_window(period);
  PeriodUse& use = gpu_hours_[{period.start, period.end, sink.type(item.gpu)}];
  use.gpu_hours += hours * item.gpus;
  use.first_file = std::min(use.first_file, files_read_);
  if (!is_capped && stated > 0 && use.first_file < files_read_)
    doubts_.doubtful_gpu_hours += hours * item.gpus * sink.share_in_window(period);
  file_has_gpus_ = true;
  doubts_.costs_are_whole = doubts_.costs_are_whole && charge.effective == std::round(charge.effective);
  doubts_.costs_look_rounded = doubts_.costs_look_rounded || (charge.effective != charge.billed &&
                                                              charge.effective == std::round(charge.billed));
  return hours * item.gpus;
}

void Charges::end_file(const std::string& file, UsageSink& sink) {
  (void)sink.bill({}, {file});
  if (file_span_) file_spans_.push_back(*file_span_);
  if (!file_has_gpus_) files_without_gpus_.push_back(file);
  file_span_.reset();
  file_has_gpus_ = false;
  ++files_read_;
}

void Charges::finish(UsageSink& sink) {
  std::optional<Period> gpu_use;
  double longest_hours = 0;
  double taken_back = 0;
  for (const auto& [key, use] : gpu_hours_) {
    const auto [start, end, type] = key;
    const double gpu_hours = use.gpu_hours;
    const Period period{start, end};
    if (gpu_hours < 0) taken_back -= gpu_hours * sink.share_in_window(period);
    if (gpu_hours <= 0) continue;
    sink.add_span(type, period, gpu_hours / period.hours());
    gpu_use = spanning(gpu_use, period);
    if (sink.share_in_window(period) > 0) longest_hours = std::max(longest_hours, period.hours());
  }
  if (gpu_use) cover_bills(*gpu_use, sink);
  // An export comes in parts, and many of them may hold no GPU.
  if (!gpu_use && !files_without_gpus_.empty()) {
    sink.lacks_gpus({{files_without_gpus_.front()},
                     doubts_.uncounted.empty()
                         ? "no row is for the use of a GPU instance"
                         : "its GPU rows cannot be counted: " + doubts_.uncounted.begin()->first,
                     "export the account that runs the GPUs, with every column"});
  }
  if (longest_hours > 1) {
    sink.deny_concurrency();
    sink.warn("coarse_bill",
              fmt::format("Rows of up to {} hours hide the peaks: their use is spread evenly, so "
                          "demand looks steadier than it was. Export hourly rows.",
                          show_number(longest_hours, 3)));
  }
  if (taken_back > 1e-6) {
    sink.warn("unmatched_corrections",
              fmt::format("Corrections take back {} GPU-hours that these files do not charge. Their cost "
                          "counts and their hours do not: add the bill that they correct.",
                          show_number(taken_back, 3)));
  }
  blocks_.settle(ledger_, sink);
  warn_of_bill_rows(doubts_, sink);
  if (gpu_use) warn_of_prices_paid(sink);
}

/// The history runs from the first GPU row to the last, unless the window asks for more of the bill.
void Charges::cover_bills(Period gpu_use, UsageSink& sink) const {
  const UsageOptions& options = sink.options();
  const Period wanted{options.from || options.counts_idle_ends ? 0 : gpu_use.start,
                      options.to || options.counts_idle_ends ? latest_instant : gpu_use.end};
  Period whole = gpu_use;
  for (const Period& span : file_spans_) {
    sink.cover({std::max(span.start, wanted.start), std::min(span.end, wanted.end)});
    whole = spanning(whole, span);
  }
  whole = sink.cut_to_window(whole);
  const Period counted{std::max(whole.start, wanted.start), std::min(whole.end, wanted.end)};
  constexpr double least_share = 0.95;
  if (counted.hours() >= least_share * whole.hours()) return;
  sink.warn(
      "idle_ends",
      fmt::format("The bill covers {} hours, but the mean is over the {} from its first GPU row to its "
                  "last. To count the idle ends, set the window from {} to {}.",
                  show_number(whole.hours(), 3), show_number(counted.hours(), 3),
                  sink.clock().date_of(whole.start).text(), sink.clock().date_of(whole.end - 1).text()));
}

}  // namespace gputco
