#include "report/plan_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/plan/mix.hpp"
#include "base/strings.hpp"
#include "base/units.hpp"
#include "report/chain_report.hpp"
#include "report/flip_phrases.hpp"
#include "report/phrases.hpp"
#include "report/plan_steps.hpp"
#include "report/spending_report.hpp"
#include "report/wait_phrases.hpp"
#include "report/workload_phrases.hpp"
#include "resolve/fabric.hpp"

namespace gputco {
namespace {

bool is_in_use(const PlanPart& part) {
  return part.nodes ? *part.nodes > 0 : part.share_of_work > 0;
}

std::string describe_part(const PlanPart& part, bool alone) {
  const Option& option = *part.option;
  if (!part.nodes)
    return fmt::format("rent {} on {}",
                       alone ? "everything" : show_share(part.share_of_work, 2) + " of the work",
                       called(option));
  std::string_view verb = option.terms.has("existing.market_value_per_node") ? "keep" : "buy";
  if (option.terms.has("lease.per_node_month")) verb = "lease";
  return fmt::format("{} {} of {}", option.procurement() == Procurement::reserved ? "reserve" : verb,
                     show_count(*part.nodes, "node"), called(option));
}

Table part_rows(const Plan& plan) {
  return Table::of(
      "option type catalog_entry nodes capacity_gpus share_of_work utilization total npv_one_more "
      "npv_one_less committed",
      plan.parts, [&](const PlanPart& part) {
        return Cells{part.option->name,
                     part.option->terms.text("type"),
                     Json::text_or_null(part.option->catalog_entry()),
                     part.nodes,
                     part.capacity,
                     part.share_of_work,
                     part.utilization,
                     part.total,
                     part.one_more,
                     part.one_less,
                     part.option->is_committed};
      });
}

std::string against_best_single(const Plan& plan) {
  if (!plan.best_single) return "No option can do it alone.";
  const double npv = plan.best_single->npv;
  const std::string name = called(plan.resolved.settings().option(plan.best_single->name));
  const double saving = npv - plan.price.value().npv;
  if (saving < half_a_cent) return "No mix of options is cheaper than " + name + " as it is written.";
  return fmt::format("In present value that is {} ({}) less than the best single option, {}.",
                     plan.resolved.currency().rounded(saving), show_share(saving / std::abs(npv), 2), name);
}

std::string describe_dates_tried(const Plan& plan) {
  std::string text = "Each option was tried at its earliest date and every " +
                     show_count(plan.every_months, "month") + " after";
  if (!plan.jumps.empty() && plan.every_months > 1) {
    text += fmt::format("{} where demand jumps, as in {}",
                        plan.tries_jumps ? ", and" : ". Without --every, it is also tried",
                        plan.resolved.calendar().name_of(plan.jumps.front()));
  }
  return text + ". Later steps rest on the forecast: plan again before each.";
}

Json plan_json(const Plan& plan) {
  const auto figure = [&](double value) { return plan.price ? Json(value) : Json(); };
  const CostSummary price = plan.price.value_or(CostSummary{});
  const Json single = plan.best_single ? Json::object({{"option", plan.best_single->name},
                                                       {"npv", plan.best_single->npv},
                                                       {"npv_saving", plan.best_single->npv - price.npv}})
                                       : Json();
  return Json::object(
      {{"currency", plan.resolved.currency().code()},
       {"horizon_months", plan.resolved.calendar().horizon_months},
       {"start", start_data(plan.resolved.calendar())},
       {"every_months", plan.every_months > 0 ? Json(plan.every_months) : Json()},
       {"verdict", plan_verdict(plan)},
       {"total", figure(price.total)},
       {"npv", figure(price.npv)},
       {"upfront", figure(price.upfront)},
       {"cost_per_gpu_hour", price.cost_per_gpu_hour},
       {"capital", figure(price.capital)},
       {"owed_after_horizon", figure(price.owed_after_horizon)},
       {"site_kw", figure(plan.site_kw)},
       {"waits", waits_data(plan.waits)},
       {"spend", plan.spending ? spending_data(*plan.spending) : Json()},
       {"mix", part_rows(plan).objects()},
       {"steps", steps_data(plan)},
       {"first_step", first_step_data(plan)},
       {"obstacles", obstacles_data(plan)},
       {"best_single", single},
       {"beyond_supply", plan.beyond_supply ? Json::object({{"option", plan.beyond_supply->name},
                                                            {"npv", plan.beyond_supply->npv}})
                                            : Json()},
       {"every_mix_tried", plan.every_mix_tried}});
}

Blocks plan_blocks(const Plan& plan) {
  if (plan.spending) return spending_blocks(plan);
  Blocks blocks{Verdict{plan_verdict(plan)}};
  if (!plan.price) return blocks;
  if (plan.every_months > 0 && !plan.steps.empty()) add_section(blocks, "Steps", step_list(plan));
  add_section(blocks, describe_workload(plan.resolved), parts_table(plan));
  const bool is_steady = plan.resolved.top().number("workload.growth_per_year") == 0;
  if (plan.every_months > 0 || plan.resolved.settings().has_dated_inputs()) {
    add_section(blocks, "Who serves the demand", month_chart(plan.chain, plan.resolved.calendar()));
  } else {
    add_section(blocks, is_steady ? "Who serves the demand" : "Who serves the first month's demand",
                mix_chart(plan));
  }
  Bullets notes = plan_notes(plan);
  if (plan.every_months == 0 && !is_steady)
    notes.items.emplace_back(
        "Demand changes, so buying or signing in steps may cost less: --every 6m tries that.");
  notes.items.emplace_back("--write FILE saves the plan as a scenario, for `compare` and `explain`.");
  add_section(blocks, "Notes", notes);
  return blocks;
}

}  // namespace

std::string plan_verdict(const Plan& plan) {
  const Scenario& scenario = plan.resolved.settings();
  if (plan.spending) return spending_verdict(plan);
  if (!plan.price) {
    return fmt::format("No mix of these options can do the work{}. {}",
                       has_plan_limits(scenario.top) ? " within the limits" : "", describe_obstacles(plan));
  }
  const Currency currency = scenario.currency();
  const std::string cost =
      fmt::format("{} over {}", currency.rounded(plan.price->total), show_span(scenario.horizon_months()));
  const auto is_chosen = [](const PlanPart& part) { return is_in_use(part) && !part.option->is_committed; };
  const bool alone = std::ranges::count_if(plan.parts, is_in_use) == 1;
  const std::vector<std::string> actions = mapped(
      filtered(plan.parts, is_chosen), [&](const PlanPart& part) { return describe_part(part, alone); });
  std::string text =
      plan.npv_if_waiting
          ? fmt::format("The cheapest plan has {} and costs {}.", show_count(plan.steps.size(), "step"), cost)
          : fmt::format("The cheapest plan is to {}, for {}.",
                        actions.empty() ? "add nothing" : listed(actions), cost);
  if (plan.has_suspect_price) text += " But a price in it is suspect, so check that first.";
  text += " " + against_best_single(plan) + waiting_caveat(plan.resolved, *plan.price, plan.waits);
  if (is_money(plan.price->owed_after_horizon))
    text +=
        fmt::format(" It still owes {} after the horizon.", currency.rounded(plan.price->owed_after_horizon));
  if (plan.npv_if_waiting) text += " " + describe_first_step(plan);
  const std::string delivery = describe_instant_delivery(plan);
  return delivery.empty() ? text : text + " " + delivery;
}

Table parts_table(const Plan& plan) {
  Table table{{{"Option"},
               {"Nodes", Shown::number},
               {"Work", Shown::share},
               {"Busy", Shown::share},
               {"Total", Shown::amount}}};
  const bool has_margins = plan.every_months == 0;
  if (has_margins)
    table.columns.insert(table.columns.end(), {{"One more", Shown::amount}, {"One less", Shown::amount}});
  for (const PlanPart& part : plan.parts) {
    Cells row{title_as_part(*part.option),
              part.nodes,
              part.share_of_work,
              part.utilization,
              part.total,
              part.one_more,
              part.one_less};
    row.resize(table.columns.size());
    table.rows.push_back(std::move(row));
  }
  return table;
}

LoadChart mix_chart(const Plan& plan) {
  LoadChart chart{plan.first_month};
  double capacity = 0;
  std::vector<std::string> rented;
  for (const PlanPart& part : plan.parts) {
    if (part.capacity) chart.layers.push_back({title_of(*part.option), capacity += *part.capacity});
    if (!part.nodes && is_in_use(part)) rented.push_back(title_of(*part.option));
  }
  if (!rented.empty()) chart.layers.push_back({listed(rented), std::numeric_limits<double>::infinity()});
  return chart;
}

void add_notes_on_part(const PlanPart& part, const Section& top, Bullets& notes) {
  const Option& option = *part.option;
  if (!option.ruled_out.empty())
    notes.items.push_back(called(option) + " is ruled out: " + option.ruled_out + ".");
  if (!is_in_use(part)) return;
  if (option.terms.text("gpu") != top.text("workload.gpu")) {
    notes.items.push_back(fmt::format("{} counts one {} as {} x {}.", called(option),
                                      option.terms.text("gpu"), show_number(option.terms.number("speed"), 3),
                                      top.text("workload.gpu")));
  }
  if (has_typical_price(option))
    notes.items.push_back(called(option) +
                          " is the median of published contracts, and no one's offer: get quotes.");
  if (option.procurement() == Procurement::spot) {
    notes.items.push_back(fmt::format("{} is taken to be there {} of the time; --no-spot plans without it.",
                                      called(option), show_share(option.terms.number("availability"))));
  }
  if (part.lacks_fabric)
    notes.items.push_back(fmt::format("{} {}: it suits separate jobs, not large ones.", called(option),
                                      fabric_shortfall(option)));
}

Bullets plan_notes(const Plan& plan) {
  const Currency currency = plan.resolved.currency();
  const Section& top = plan.resolved.top();
  const CostSummary& price = plan.price.value();
  Bullets notes{{fmt::format(
      "NPV is {}, with {} upfront{}.{}", currency.amount(price.npv), currency.amount(price.upfront),
      is_money(price.owed_after_horizon)
          ? " and " + currency.amount(price.owed_after_horizon) + " still owed after the horizon"
          : "",
      plan.every_months == 0 ? " The last two columns show how much it rises with one node more, or one less."
                             : "")}};
  if (price.capital > 0 || plan.site_kw > 0) {
    const auto limit = [&](Key key, const auto& show) {
      return top.has(key) ? " (at most " + show(top.number(key)) + ")" : "";
    };
    std::string needs =
        fmt::format("{} of capital{}", currency.amount(price.capital),
                    limit("plan.max_capital", [&](double most) { return currency.amount(most); }));
    if (plan.site_kw > 0)
      needs += fmt::format(" and {} kW on site{}", show_number(plan.site_kw, 3),
                           limit("plan.max_site_kw", [](double most) { return show_number(most); }));
    notes.items.push_back("It takes " + needs + ".");
  }
  if (const double replacements = plan.chain.replacements(); is_money(replacements)) {
    notes.items.push_back(fmt::format(
        "Replacing hardware that wears out takes {} more, which is in the cost but not in the capital. "
        "`replace: false` retires it instead.",
        currency.amount(replacements)));
  }
  if (const std::optional<SingleOption>& cheaper = plan.beyond_supply)
    notes.items.push_back(describe_if_supplied(cheaper->name, currency.rounded(cheaper->npv) + " in NPV"));
  for (const PlanPart& part : plan.parts) add_notes_on_part(part, top, notes);
  std::vector<std::string> cluster;
  for (const PlanPart& part : plan.parts) {
    if (part.shares_cluster) cluster.push_back(part.option->name);
  }
  if (!cluster.empty())
    notes.items.push_back(listed(cluster) + " count as one cluster for fabric, spares and staff.");
  if (top.has("workload.gpus_per_job"))
    notes.items.push_back("Each fleet holds a job of " +
                          show_count(top.number("workload.gpus_per_job"), "GPU") + ".");
  if (plan.every_months > 0) {
    notes.items.push_back(describe_dates_tried(plan));
  } else {
    notes.items.emplace_back(
        plan.every_mix_tried
            ? "Every mix was tried."
            : "There are too many mixes to try all. No change of a few nodes makes this one cheaper.");
  }
  return notes;
}

Report plan_report(const Plan& plan) {
  return report_of("gputco.plan/1", plan, plan.resolved.currency(), plan.warnings, plan_json, part_rows,
                   plan_blocks);
}

}  // namespace gputco
