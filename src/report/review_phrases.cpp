#include "report/review_phrases.hpp"

#include <fmt/format.h>

#include "base/strings.hpp"
#include "base/units.hpp"
#include "report/phrases.hpp"

namespace gputco {
namespace {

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
  const auto [sum, by_price] = review.so_far();
  const double planned = sum.planned;
  const double by_use = sum.volume_effect();
  const double gap = by_use + by_price.value_or(0);
  const std::string opening = fmt::format(
      "Up to {}{}, {} is {}", review.months.back().is_partial() ? "part of " : "",
      review.plan.resolved.calendar().name_of(review.last_month()), called(review.plan.chain.front()),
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
  std::string text = "The total will be ";
  if (is_gap(review.demand_ratio - 1, 1))
    text = fmt::format("At {} of the planned demand, the total will be ", show_share(review.demand_ratio));
  if (review.last_month() == review.plan.resolved.calendar().horizon_months) text = "The total came to ";
  text += currency.rounded(forecast) + ", " +
          (is_gap(forecast - planned, planned)
               ? fmt::format("{} the plan's {}", show_gap(forecast - planned, planned, currency),
                             currency.rounded(planned))
               : "as planned");
  if (is_gap(review.total_as_so_far - forecast, 10 * forecast))
    text += fmt::format("; or {} if prices {}stay as they have been",
                        currency.rounded(review.total_as_so_far), review.shows_levels() ? "and peaks " : "");
  return text + ".";
}

std::string describe_advice(const Review& review, const Switching& switching) {
  const Currency currency = review.plan.resolved.currency();
  const Switch* advised = switching.advised();
  const auto how = [&](const Switch& change) {
    return fmt::format("{} ({})", called(*change.option), describe_switch(review, switching, change));
  };
  if (!switching.npv_of_staying) {
    return fmt::format(" But {} cannot do that work, so the total is too low: {}.{}",
                       called(review.plan.chain.front()), review.obstacle,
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
    text = fmt::format(" Stay: from here on, {} would {} {} {}in present value.",
                       best.option->name == review.plan.name() ? "a change of size" : called(*best.option),
                       saving > 0 ? "save only" : "cost", currency.rounded(std::abs(saving)),
                       saving > 0 ? "" : "more ");
  } else {
    text = " Stay: no switch would save anything.";
  }
  return text;
}

/// Where the advice rests on a price or a shape that the actuals put in doubt.
std::string describe_doubts(const Review& review, const std::vector<Switching>& by_shape) {
  const auto choice_of = [&](const Switch* advised) {
    if (advised == nullptr) return std::string("staying");
    return called(*advised->option) +
           (advised->nodes ? " with " + show_count(*advised->nodes, "new node") : "");
  };
  const std::string advice = choice_of(by_shape.front().advised());
  std::string text;
  if (const std::string other = choice_of(by_shape.back().advised()); other != advice) {
    text += fmt::format(
        " But if it is the {} that changed, and not the {}, {} is better: an hourly bill or a log would "
        "tell.",
        by_shape.back().shape == DemandShape::other_hours ? "hours of use" : "number of GPUs",
        by_shape.back().shape == DemandShape::other_hours ? "number of GPUs" : "hours of use", other);
  }
  // The prices of what is signed or bought would follow a switch too.
  if (const std::string other = choice_of(by_shape.front().advised(review.price_factor));
      other != advice && !review.plan.has_link(procured::fleet))
    text += fmt::format(" At the prices paid so far, {} is better.", other);
  return text;
}

std::string describe_coverage(const Review& review) {
  const Actuals& actuals = review.actuals;
  if (!review.so_far().price_effect)
    return "These files show use and no cost, so only the effect of use on running costs is known.";
  if (actuals.are_monthly_totals) {
    constexpr std::array<std::string_view, 3> lines{"rent of GPUs", "running costs",
                                                    "running costs and capital"};
    return fmt::format(
        "Your costs are compared with the plan's {}, before tax on profit; --covers changes that. Its other "
        "lines stay as planned.",
        lines.at(static_cast<std::size_t>(actuals.coverage)));
  }
  return "The bill's GPU instances are compared with the plan's rent, with prepayments spread over their "
         "terms. Its other lines stay as planned" +
         (is_money(actuals.other_charges)
              ? fmt::format(", and the bill's other {} is left out.",
                            review.plan.resolved.currency().rounded(actuals.other_charges))
              : ".");
}

}  // namespace

std::string review_verdict(const Review& review, const std::vector<Switching>& by_shape) {
  return describe_gap_so_far(review) + " " + describe_forecast(review) +
         (by_shape.empty() ? ""
                           : describe_advice(review, by_shape.front()) + describe_doubts(review, by_shape));
}

std::string describe_switch(const Review& review, const Switching& switching, const Switch& change) {
  const Case& resolved = review.plan.resolved;
  std::vector<std::string> steps;
  if (change.sale_value) {
    steps.push_back("sell the hardware, which nets " + resolved.currency().rounded(*change.sale_value));
  } else if (switching.has_hardware) {
    steps.emplace_back("keep the hardware");
  }
  if (change.nodes) {
    steps.push_back(fmt::format("{} from {}", show_count(*change.nodes, "new node"),
                                resolved.calendar().name_of(change.first_month)));
  } else {
    steps.emplace_back(review.plan.chain.front().is(procured::fleet) && !change.sale_value
                           ? "sign no more, and rent the rest"
                           : "rent by the hour");
  }
  return join(steps, "; ");
}

Bullets review_notes(const Review& review, const std::vector<Switching>& by_shape) {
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
  if (review.rented_nodes == RentedNodes::whole && std::ranges::any_of(review.plan.chain, rents_whole_nodes))
    notes.items.emplace_back(
        "A month's GPU-hours scale the planned levels, which rent whole nodes, so the effects move in steps. "
        "An hourly bill shows the real levels.");
  if (std::ranges::any_of(review.months, &ReviewedMonth::has_burst))
    notes.items.emplace_back("Months with a planned burst do not count towards the demand to come.");
  if (by_shape.empty()) return notes;
  const Switching& switching = by_shape.front();
  notes.items.emplace_back(
      "The forecast has the plan's prices, and every fleet and contract at its planned size.");
  if (switching.switches.empty()) return notes;
  notes.items.push_back(
      std::string(review.shows_levels() ? "Staying and switching are priced on the levels of demand so far. "
                                        : "") +
      "A switch has the plan's prices, and no cost of moving: get new quotes." +
      (switching.signed_until
           ? " What is signed is paid until " + calendar.name_of(*switching.signed_until) + " either way."
           : ""));
  if (std::ranges::any_of(switching.switches,
                          [](const Switch& change) { return change.npv && change.sale_value; }))
    notes.items.emplace_back(
        "A sale is at the plan's own value for hardware of that age, after tax and any loan.");
  return notes;
}

}  // namespace gputco
