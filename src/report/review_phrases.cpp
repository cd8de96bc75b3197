#include "report/review_phrases.hpp"

#include <fmt/format.h>

#include "base/strings.hpp"
#include "base/units.hpp"
#include "report/phrases.hpp"

namespace gputco {
namespace {

/// An assumption: a smaller saving is within the error of a forecast, and not worth a move.
constexpr double least_saving_advised = 0.02;

/// A gap that a bill's rounding could make is none.
bool is_gap(double gap, double base) {
  return std::abs(gap) > std::max(5e-4 * std::abs(base), half_a_cent);
}

/// "$12k (4.1%) over".
std::string show_gap(double gap, double base, const Currency& currency) {
  return fmt::format("{}{} {}", currency.rounded(std::abs(gap)),
                     base > 0 ? " (" + show_share(std::abs(gap) / base, 2) + ")" : "",
                     gap > 0 ? "over" : "under");
}

std::string describe_gap_so_far(const Review& review) {
  const Currency currency = review.plan.resolved.currency();
  double planned = 0;
  double by_use = 0;
  std::optional<double> by_price;
  for (const ReviewedMonth& month : review.months) {
    planned += month.planned;
    by_use += month.volume_effect();
    if (const std::optional<double> effect = month.price_effect()) by_price = by_price.value_or(0) + *effect;
  }
  const double gap = by_use + by_price.value_or(0);
  const std::string opening =
      fmt::format("Up to {}{}, {} is {}", review.months.back().is_partial() ? "part of " : "",
                  review.plan.resolved.calendar().name_of(review.last_month()), review.plan.name(),
                  is_gap(gap, planned) ? show_gap(gap, planned, currency) + " plan" : "on plan");
  if (!by_price) return opening + ", going by its use at the plan's prices.";
  std::vector<std::string> causes;
  for (const auto& [cause, amount] : {std::pair("use", by_use), std::pair("price", *by_price)}) {
    if (is_gap(amount, planned))
      causes.push_back(
          fmt::format("{} {} {}", cause, amount > 0 ? "added" : "saved", currency.rounded(std::abs(amount))));
  }
  return opening + (causes.empty() ? "" : ": " + listed(causes)) + ".";
}

std::string describe_forecast(const Review& review) {
  const Currency currency = review.plan.resolved.currency();
  const double planned = total(review.planned_cash);
  const double forecast = total(review.forecast_cash);
  const bool is_over = review.last_month() == review.plan.resolved.calendar().horizon_months;
  std::string text =
      is_over ? "The total came to "
      : is_gap(review.demand_ratio - 1, 1)
          ? fmt::format("At {} of the planned demand, the total will be ", show_share(review.demand_ratio))
          : "The total will be ";
  text += currency.rounded(forecast) + ", " +
          (is_gap(forecast - planned, planned)
               ? fmt::format("{} the plan's {}", show_gap(forecast - planned, planned, currency),
                             currency.rounded(planned))
               : "as planned");
  if (const std::optional<double> drifted = review.forecast_at_actual_prices();
      drifted && is_gap(*drifted - forecast, 10 * forecast))
    text += fmt::format("; or {} if prices stay as they have been", currency.rounded(*drifted));
  return text + ".";
}

std::string describe_advice(const Review& review, const Switching& switching) {
  const Currency currency = review.plan.resolved.currency();
  const Switch* advised = advised_switch(switching);
  const auto how = [&](const Switch& change) {
    const std::string steps = describe_switch(review, change);
    return change.option->name + (steps.empty() ? "" : " (" + steps + ")");
  };
  if (!switching.npv_of_staying) {
    return fmt::format(" But {} cannot do that work, so the total is too low: {}.{}", review.plan.name(),
                       review.obstacle,
                       advised != nullptr ? " The cheapest way to do it is " + how(*advised) + "." : "");
  }
  if (switching.switches.empty()) return {};
  const Switch& best = switching.switches.front();
  if (!best.npv) return " Stay: no other option can take over.";
  const double saving = *switching.npv_of_staying - *best.npv;
  std::string text;
  if (advised != nullptr) {
    text = fmt::format(" {} {}: from here on, that saves {} in present value.",
                       best.option->name == review.plan.name() ? "Change the size of" : "Switch to",
                       how(best), currency.rounded(saving));
  } else if (is_gap(saving, *switching.npv_of_staying)) {
    text = fmt::format(" Stay: from here on, {} would {} {} {}in present value.", best.option->name,
                       saving > 0 ? "save only" : "cost", currency.rounded(std::abs(saving)),
                       saving > 0 ? "" : "more ");
  } else {
    text = " Stay: no switch would save anything.";
  }
  // Prices of what is signed or bought would follow a switch too.
  const double drifted = *switching.npv_of_staying + switching.npv_of_price_drift.value_or(0);
  if (!review.plan.has_link(procured::fleet) &&
      (drifted - *best.npv > least_saving_advised * drifted) != (advised != nullptr))
    text += fmt::format(" At the prices paid so far, {} is the better choice.",
                        advised != nullptr ? "staying" : best.option->name);
  return text;
}

std::string describe_coverage(const Review& review) {
  const Actuals& actuals = review.actuals;
  if (std::ranges::none_of(review.months,
                           [](const ReviewedMonth& month) { return month.actual.has_value(); }))
    return "These files show use and no cost, so only the effect of use on running costs is known.";
  if (actuals.are_monthly_totals) {
    constexpr std::array<std::string_view, 3> lines{"rent of GPUs", "running costs",
                                                    "running costs and capital"};
    return fmt::format(
        "Your costs are held against the plan's {}, before tax on profit; --covers changes that. Its other "
        "lines stay as planned.",
        lines.at(static_cast<std::size_t>(actuals.coverage)));
  }
  return "The bill's GPU instances are held against the plan's rent, with prepayments spread over their "
         "terms. Its other lines stay as planned" +
         (is_money(actuals.other_charges)
              ? fmt::format(", and the bill's other {} is left out.",
                            review.plan.resolved.currency().rounded(actuals.other_charges))
              : ".");
}

}  // namespace

std::string review_verdict(const Review& review, const std::optional<Switching>& switching) {
  return describe_gap_so_far(review) + " " + describe_forecast(review) +
         (switching ? describe_advice(review, *switching) : "");
}

const Switch* advised_switch(const Switching& switching) {
  if (switching.switches.empty()) return nullptr;
  const Switch& best = switching.switches.front();
  const std::optional<double>& staying = switching.npv_of_staying;
  return best.npv &&
                 (!staying || *staying - *best.npv > std::max(least_saving_advised * std::abs(*staying), 1.0))
             ? &best
             : nullptr;
}

std::string describe_switch(const Review& review, const Switch& change) {
  const Case& resolved = review.plan.resolved;
  std::vector<std::string> steps;
  if (change.sale_value)
    steps.push_back("sell the hardware for " + resolved.currency().rounded(*change.sale_value));
  if (change.nodes)
    steps.push_back(fmt::format("{} from {}", show_count(*change.nodes, "new node"),
                                resolved.calendar().name_of(change.first_month)));
  return join(steps, "; ");
}

Bullets review_notes(const Review& review, const std::optional<Switching>& switching) {
  const Calendar& calendar = review.plan.resolved.calendar();
  Bullets notes{{describe_coverage(review), review.month_hours == MonthHours::flat
                                                ? "Each month is planned at 730 hours, so a short one may "
                                                  "show less use; --month-hours calendar goes by its days."
                                                : "Each month is planned for the hours of its days; "
                                                  "--month-hours 730 gives the plan's own figures."}};
  if (review.actuals.counts_billed_hours && review.plan.has_link(procured::owned))
    notes.items.emplace_back(
        "GPU-hours are the rented ones. The whole demand is inferred from them; a log of the owned nodes "
        "would show it.");
  const auto rents_whole_nodes = [](const Option& link) {
    return link.is(procured::hourly) && link.terms.number("gpus_per_node") > 1;
  };
  if (review.actuals.are_monthly_totals && std::ranges::any_of(review.plan.chain, rents_whole_nodes))
    notes.items.emplace_back(
        "A month's GPU-hours scale the planned levels, which rent whole nodes, so its split is rough. An "
        "hourly bill shows the real levels.");
  if (std::ranges::any_of(review.months, &ReviewedMonth::has_burst))
    notes.items.emplace_back("Months with a planned burst do not count towards the demand to come.");
  if (!switching) return notes;
  notes.items.emplace_back(
      "The forecast has the plan's prices, and every fleet and contract at its planned size.");
  if (switching->switches.empty()) return notes;
  notes.items.push_back(
      "A switch has the plan's prices too, and no cost of moving: get new quotes." +
      (switching->signed_until
           ? " What is signed is paid until " + calendar.name_of(*switching->signed_until) + " either way."
           : ""));
  if (std::ranges::any_of(switching->switches,
                          [](const Switch& change) { return change.npv && change.sale_value; }))
    notes.items.emplace_back(
        "A sale is at the plan's own value for hardware of that age, after tax and any loan.");
  return notes;
}

}  // namespace gputco
