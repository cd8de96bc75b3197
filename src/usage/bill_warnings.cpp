#include "usage/bill_warnings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/figures.hpp"
#include "base/strings.hpp"
#include "base/units.hpp"
#include "usage/gpu_types.hpp"

namespace gputco {

void warn_of_bill_rows(const BillDoubts& doubts, UsageSink& sink) {
  if (!doubts.uncounted.empty()) {
    UncountedRows sum;
    for (const auto& [reason, rows] : doubts.uncounted)
      sum = {sum.rows + rows.rows, sum.effective + rows.effective};
    const auto dearest = std::ranges::max_element(doubts.uncounted, {},
                                                  [](const auto& entry) { return entry.second.effective; });
    sink.warn(std::string(uncounted_gpu_rows),
              fmt::format("Left out {} that may be for GPUs, costing {}. Of the dearest, {}.",
                          show_count(sum.rows, "row"), show_fixed(sum.effective, 2), dearest->first));
  }
  if (doubts.repeated_gpu_hours > 1e-3) {
    sink.warn("repeated_hours",
              fmt::format("{} GPU-hours repeat a machine's hour and count once. That is usual where a "
                          "commitment covers part of an hour; but if the exports overlap and their rows "
                          "differ, their costs count twice: give only the last version of each month.",
                          show_number(doubts.repeated_gpu_hours, 3)));
  }
  if (doubts.doubtful_gpu_hours > 1e-3) {
    sink.warn(
        "overlapping_bills",
        fmt::format(
            "{} GPU-hours name no single machine, and fall in periods that an earlier file charges too. They "
            "count, which is right for the parts of one export; if the files are two versions of it, give "
            "only the last.",
            show_number(doubts.doubtful_gpu_hours, 3)));
  }
  if (doubts.rows_of_unknown_kind > 0) {
    sink.warn("unknown_charge",
              fmt::format("The kind of charge is not known in {} for GPUs, such as {}. Their cost counts, "
                          "and their hours do not.",
                          show_count(doubts.rows_of_unknown_kind, "row"), in_quotes(doubts.unknown_kind)));
  }
  if (doubts.credits > half_a_cent) {
    sink.warn(
        "credits",
        fmt::format(
            "Credits of {} are taken off the GPU rows, so a GPU-hour will cost more once they are used up.",
            show_fixed(doubts.credits, 2)));
  }
  if (doubts.undated_rows > 0) {
    sink.warn("undated_rows",
              fmt::format("The period of {} cannot be read. Such rows count in the totals only "
                          "when no window is set.",
                          show_count(doubts.undated_rows, "row")));
  }
  if (doubts.rows_without_cost > 0) {
    sink.warn("missing_costs", fmt::format("The cost is empty in {}, so the amounts leave it out.",
                                           show_count(doubts.rows_without_cost, "row")));
  }
  if (doubts.costs_are_whole && doubts.costs_look_rounded) {
    sink.warn(
        "rounded_costs",
        "The effective cost of the GPU rows is rounded to whole amounts. Take rates from the billed cost.");
  }
}

void warn_of_prices_paid(UsageSink& sink) {
  constexpr double times_the_dearest = 3;
  const BillTotals& bill = sink.bill({}, {});
  if (bill.currency != "USD") return;
  for (const auto& [name, cost] : bill.gpus) {
    const Gpu* gpu = gpu_type_named(name, sink.catalog()).gpu;
    double dearest = 0;
    for (const Offer& offer : sink.catalog().offers()) {
      if (gpu != nullptr && offer.gpu == gpu->id) dearest = std::max(dearest, offer.effective_per_gpu_hour());
    }
    const double paid = cost.per_gpu_hour().value_or(0);
    if (dearest == 0 || paid <= times_the_dearest * dearest) continue;
    sink.warn("high_price_paid",
              fmt::format(
                  "A GPU-hour of {} comes to {}, where the catalog's dearest is {}. The bills may hold idle "
                  "commitments, or a fee for hours outside them: export amortized costs, or the whole term.",
                  name, Currency().price(paid), Currency().price(dearest)));
  }
}

}  // namespace gputco
