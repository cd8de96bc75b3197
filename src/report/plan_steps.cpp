#include "report/plan_steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/strings.hpp"
#include "base/units.hpp"
#include "report/phrases.hpp"

namespace gputco {
namespace {

constexpr std::array<std::string_view, 5> obstacle_names{"max_capital", "max_site_kw", "max_nodes", "supply",
                                                         "capacity"};

std::string describe_nodes(const PlanStep& step, StepWords words) {
  const Order<double>& order = step.order;
  const Option& option = *step.option;
  const bool is_server = option.is(procured::onprem) && option.terms.number("gpus_per_node") > 1;
  const std::string nodes = show_count(order.nodes, is_server ? "server" : "node");
  if (words == StepWords::by_option) {
    const bool is_other_entry = order.catalog_entry != option.catalog_entry();
    return fmt::format("{} of {}{}", nodes, called(option),
                       is_other_entry ? " (" + order.catalog_entry + ")" : "");
  }
  const std::string source = has_typical_price(option) ? "at a GPU cloud" : order.catalog_entry;
  return fmt::format("{} with {} x {}{}{}", nodes, show_number(order.gpus_per_node), order.gpu,
                     order.nodes > 1 ? " each" : "", source.empty() ? "" : " (" + source + ")");
}

std::string describe_step(const PlanStep& step, StepWords words = StepWords::by_option) {
  const Order<double>& order = step.order;
  const std::string nodes = describe_nodes(step, words);
  switch (order.way) {
    case Acquisition::keep: return "keep " + nodes;
    case Acquisition::lease: return "lease " + nodes;
    case Acquisition::buy: return "order " + nodes;
    default: return fmt::format("reserve {} for {}", nodes, show_span(order.term_months));
  }
}

/// What else a signature agrees to. A plan's list of steps says only whether a contract renews.
std::string describe_terms(const PlanStep& step, const Calendar& calendar, StepWords words) {
  const Order<double>& order = step.order;
  if (words == StepWords::by_option) return order.renews ? ", and renew" : "";
  const Section& terms = step.option->terms;
  std::string text;
  if (order.way == Acquisition::buy && terms.has("loan.rate"))
    text += fmt::format(", and borrow {} of the price at {} for {}",
                        show_share(1 - terms.number("loan.down_payment")),
                        show_share(terms.number("loan.rate")), show_span(terms.whole("loan.term_months")));
  if (order.way == Acquisition::reserve && terms.number("prepaid") > 0)
    text += fmt::format(", with {} paid in advance", show_share(terms.number("prepaid")));
  if (order.renews)
    text += ". The budget has it renewed from " +
            calendar.name_of(static_cast<int>(order.month) + order.term_months);
  return text;
}

std::string describe_renting(const ChainPart& part, const Scenario& scenario, StepWords words) {
  const Option& option = *part.option;
  const std::string share = show_share(part.share_of_work, 2);
  if (words == StepWords::by_option) return fmt::format("rent {} of the work on {}", share, called(option));
  return fmt::format("rent {} GPUs {} for {} of the work ({})",
                     option.terms.has("gpu") ? option.terms.text("gpu") : scenario.top.text("workload.gpu"),
                     option.is(procured::spot) ? "as spot" : "by the hour", share,
                     option.catalog_entry().empty() ? title_of(option) : std::string(option.catalog_entry()));
}

/// What a link pays for besides its orders.
void add_other_purchases(const ChainPart& part, const std::string& whose, std::vector<Action>& actions) {
  for (std::size_t month = 0; month < part.replacements.size(); ++month) {
    if (is_money(part.replacements[month]))
      actions.push_back(
          {static_cast<int>(month), "replace the worn-out hardware" + whose, part.replacements[month]});
  }
  const Section& terms = part.option->terms;
  for (std::size_t i = 0; i < terms.count("capital[]") && !part.option->is_committed; ++i) {
    actions.push_back({terms.whole("capital[].month", i),
                       fmt::format("pay for {}{}", terms.text("capital[].name", i), whose),
                       terms.number("capital[].price", i)});
  }
}

/// What begins in month 1 is signed on the day of signing.
bool is_now(const PlanStep& step) {
  return step.signed_in() == 0;
}

std::string date_of(const PlanStep& step, const Calendar& calendar) {
  if (is_now(step)) return "now";
  return (step.order.way == Acquisition::reserve ? "from " : "in ") +
         calendar.name_of(static_cast<int>(step.order.month));
}

double committed_by(const std::vector<PlanStep>& steps) {
  return total(mapped(steps, [](const PlanStep& step) { return step.order.commits; }));
}

std::string describe_obstacle(const Obstacle& obstacle, const Case& resolved) {
  const auto beyond = [&](auto show, const std::string& what, std::string_view limit) {
    return fmt::format("it needs {}{}, which is {} more than {} of {}", show(obstacle.needed), what,
                       show(obstacle.needed - obstacle.limit), limit, show(obstacle.limit));
  };
  const auto as_nodes = [](double nodes) { return show_count(nodes, "node"); };
  switch (obstacle.kind) {
    case Obstacle::Kind::capital:
      return beyond([&](double amount) { return resolved.currency().amount(amount); }, " of capital",
                    "the max_capital");
    case Obstacle::Kind::site_kw:
      return beyond([](double kw) { return show_number(kw, 4) + " kW"; },
                    resolved.settings().committed.empty() ? " on site" : " on site with the committed fleets",
                    "the max_site_kw");
    case Obstacle::Kind::max_nodes:
      return beyond(as_nodes, " of " + called(*obstacle.option), "its max_nodes");
    case Obstacle::Kind::supply:
      return beyond(as_nodes, " of " + called(*obstacle.option), "its supply (--any-supply)");
    default:
      return fmt::format("in {} it is {} short, and no option can be bought, reserved or rented to fill that",
                         resolved.calendar().name_of(obstacle.month),
                         show_count(round_up(obstacle.needed - obstacle.limit), "GPU"));
  }
}

}  // namespace

std::string Action::when(const Calendar& calendar) const {
  if (!month) return "As needed";
  return month == 0 ? "Now" : capitalised(calendar.name_of(*month));
}

std::vector<Action> actions_of(const Chain& chain, const Scenario& scenario, StepWords words) {
  std::vector<Action> actions;
  for (PlanStep step : steps_in(chain)) {
    step.option = scenario.find_any(step.option->name);
    actions.push_back({is_now(step) ? 0 : static_cast<int>(step.order.month),
                       describe_step(step, words) + describe_terms(step, scenario.calendar(), words),
                       step.order.commits});
  }
  for (const ChainPart& part : chain.parts)
    add_other_purchases(
        part, words == StepWords::by_option ? " of " + called(*scenario.find_any(part.option->name)) : "",
        actions);
  std::ranges::stable_sort(actions, {}, &Action::month);
  for (const ChainPart& part : chain.parts) {
    if (part.nodes || part.share_of_work <= 0) continue;
    actions.push_back({std::nullopt, describe_renting(part, scenario, words)});
  }
  return actions;
}

Bullets step_list(const Plan& plan) {
  return {mapped(
      actions_of(plan.chain, plan.resolved.settings(), StepWords::by_option), [&](const Action& action) {
        return fmt::format(
            "{}: {}{}.", action.when(plan.resolved.calendar()), action.what,
            action.commits > 0 ? " (" + plan.resolved.currency().rounded(action.commits) + ")" : "");
      })};
}

std::string describe_first_step(const Plan& plan) {
  // Contracts that differ only in whether they renew are one thing to sign.
  std::vector<PlanStep> steps;
  for (const PlanStep& step : plan.first_steps()) {
    PlanStep* alike = first_where(steps, [&](const PlanStep& known) {
      return known.option == step.option && known.order.term_months == step.order.term_months &&
             known.order.catalog_entry == step.order.catalog_entry;
    });
    if (alike == nullptr) {
      steps.push_back(step);
    } else {
      alike->order.nodes += step.order.nodes;
      alike->order.commits += step.order.commits;
    }
  }
  const Currency currency = plan.resolved.currency();
  const std::string text =
      fmt::format("First, {}. That alone commits {}",
                  listed(mapped(steps,
                                [&](const PlanStep& step) {
                                  return describe_step(step) + " " + date_of(step, plan.resolved.calendar());
                                })),
                  currency.rounded(committed_by(steps)));
  const std::string period = show_span(plan.every_months);
  if (!std::isfinite(plan.npv_if_waiting.value()))
    return fmt::format("{}, and it cannot wait {}.", text, period);
  const double cost = *plan.npv_if_waiting - plan.price.value().npv;
  return fmt::format("{}, and waiting {} would cost {}.", text, period,
                     is_money(cost) ? currency.rounded(cost) : "nothing");
}

std::string describe_instant_delivery(const Plan& plan) {
  const PlanStep* step = first_where(plan.steps, [](const PlanStep& one) {
    return one.order.way == Acquisition::buy && one.option->ignores_usual_wait();
  });
  if (step == nullptr) return {};
  return fmt::format(
      "But {} is taken to arrive as it is ordered, where {} is usual: --usual-lead-times plans for the wait.",
      called(*step->option), show_count(step->option->terms.number("usual_lead_time_months"), "month"));
}

std::string describe_obstacles(const Plan& plan) {
  if (plan.obstacles.empty()) return "`gputco compare` says what stops each option.";
  return fmt::format(
      "The nearest one fails because {}.",
      join(mapped(plan.obstacles,
                  [&](const Obstacle& obstacle) { return describe_obstacle(obstacle, plan.resolved); }),
           "; and "));
}

Json steps_data(const Plan& plan) {
  const Calendar& calendar = plan.resolved.calendar();
  std::vector<PlanStep> steps = plan.steps;
  std::ranges::stable_sort(steps, {}, [](const PlanStep& step) { return step.order.month; });
  return mapped(steps, [&](const PlanStep& step) {
    const Order<double>& order = step.order;
    const auto month = static_cast<int>(order.month);
    return Json::object({{"month", month},
                         {"date", calendar.start ? Json(calendar.written(month).text()) : Json()},
                         {"option", step.option->name},
                         {"nodes", order.nodes},
                         {"catalog_entry", Json::text_or_null(order.catalog_entry)},
                         {"term_months", order.term_months > 0 ? Json(order.term_months) : Json()},
                         {"renews", order.renews},
                         {"commits", order.commits}});
  });
}

Json first_step_data(const Plan& plan) {
  if (!plan.npv_if_waiting) return {};
  const std::vector<PlanStep> steps = plan.first_steps();
  const double cost = *plan.npv_if_waiting - plan.price.value().npv;
  return Json::object({{"signed_in_month", steps.front().signed_in()},
                       {"commits", committed_by(steps)},
                       {"npv_cost_of_waiting", std::isfinite(cost) ? Json(cost) : Json()}});
}

Json obstacles_data(const Plan& plan) {
  return mapped(plan.obstacles, [](const Obstacle& obstacle) {
    return Json::object({{"limit", obstacle_names.at(static_cast<std::size_t>(obstacle.kind))},
                         {"option", name_data(obstacle.option)},
                         {"month", obstacle.month > 0 ? Json(obstacle.month) : Json()},
                         {"needed", obstacle.needed},
                         {"allowed", obstacle.limit}});
  });
}

}  // namespace gputco
