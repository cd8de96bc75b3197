#include "cost/fleet.hpp"

#include <fmt/format.h>

#include "base/units.hpp"
#include "cost/settled_use.hpp"
#include "cost/supply.hpp"
#include "resolve/job_size.hpp"
#include "resolve/jobs.hpp"

namespace gputco {
namespace {

/// Edge fleets have the same whole number of nodes at each site.
Formula sites_of(const CostInputs& given) {
  return given.option.procurement() == Procurement::edge ? given.shared.top["workload.sites"] : 1;
}

Formula whole_nodes(const CostInputs& given, const Formula& nodes) {
  const Formula sites = sites_of(given);
  return sites * ceil(nodes / sites);
}

/// Jobs are timed against their deadlines already, so a fleet need not keep pace with the reference GPU.
bool queues_jobs(const CostInputs& given) {
  const Section& top = given.shared.top.settings();
  return count_jobs(top) > 0 && top.count("workload.bursts[]") == 0;
}

Formula least_nodes(const CostInputs& given) {
  const Formula job = stated_job(given.shared.top, given.terms);
  const Formula for_job =
      job.is_literal(0) ? sites_of(given) : sites_of(given) * ceil(job / given.terms["gpus_per_node"]);
  return given.terms.has("min_gpus") ? max(for_job, least_nodes_sold(given.terms)) : for_job;
}

Formula searched_size(const CostInputs& given, Costing& costing) {
  costing.search = sizes_to_search(given);
  return input(costing.search->path, std::string_view("nodes").size(), 1, "nodes",
               derived_by("the size with the lowest NPV"));
}

void warn_of_sizing(const CostInputs& given, const Formula& nodes, const Formula& at_first,
                    const Formula& without_goodput, Costing& costing) {
  const auto count = [](Evaluator& values, const Formula& formula) {
    return show_count(values.value(formula), "node");
  };
  if (given.terms.has("goodput")) {
    costing.warnings.push_back(
        {"goodput_adds_node", nodes > without_goodput, [=](Evaluator& values) {
           return fmt::format("goodput alone raises the fleet from {} to {}. An overflow may cost less.",
                              count(values, without_goodput), count(values, nodes));
         }});
  }
  if (given.option.is(procured::owned) && may_change_over_time(given)) {
    costing.warnings.push_back(
        {"buys_ahead_of_growth", nodes > at_first, [=](Evaluator& values) {
           return fmt::format(
               "it buys {} at once for later demand, though its first month needs "
               "{}. An overflow may cost less, and so may buying in steps (`gputco plan --every 6m`).",
               count(values, nodes), count(values, at_first));
         }});
  }
}

/// Under growth alone, a fleet that the user wrote is sized for its first month's peak, and warns of later
/// work that waits.
Formula must_hold_every_peak(const CostInputs& given) {
  const Scenario& scenario = given.shared.resolved.settings();
  const bool is_drawn_for_growth = scenario.drawn_from_catalog && scenario.must_not_wait() &&
                                   scenario.top.has("workload.growth_per_year") &&
                                   !given.terms.has("overflow");
  return is_drawn_for_growth || !scenario.committed.empty()
             ? 1
             : given.shared.resolved.demand().follows_calendar();
}

/// A saved result and a workbook have no log to replay, so they state the size that was found.
Formula raised_for_waits(const CostInputs& given, const Formula& least, const Formula& first,
                         const Formula& last, Costing& costing) {
  if (given.terms.has("nodes_for_wait") || given.shared.resolved.replayer() == nullptr)
    return named("nodes", "nodes",
                 max(least, sum_over_months(in_month(first, given.terms["nodes_for_wait"]))));
  const std::string name = costing.sizes.empty()
                               ? "nodes_for_wait"
                               : fmt::format("nodes_for_wait_in_term_{}", costing.sizes.size() + 1);
  const Formula nodes =
      input(given.option.prefix() + name, name.size(), 1, "nodes", origin_of_size_for_wait());
  costing.sizes_for_wait.push_back({nodes, least, sites_of(given), first, last});
  return named("nodes", "nodes", max(least, nodes));
}

Formula needed_size(const CostInputs& given, const Formula& first, const Formula& last, Costing& costing) {
  const Formula first_peak =
      named("first_peak", "GPUs", sum_over_months(in_month(first, given.demand.peak())));
  const auto highest = [&](const Formula& monthly) {
    return max_over_months(when(first <= month(), when(month() <= last, monthly)));
  };
  const Formula most_work = named("most_work", "GPU-hours", highest(given.demand.work()));
  const Scenario& scenario = given.shared.resolved.settings();
  const Formula hours =
      hours_per_month * (scenario.may_wait() ? given.shared.top["workload.max_fleet_utilization"] : 1);
  const Formula peak = choice(must_hold_every_peak(given),
                              named("highest_peak", "GPUs", highest(given.demand.peak())), first_peak);
  const auto enough_for = [&](const Formula& gpus, const Formula& work, const Formula& goodput) {
    const Formula for_peak =
        queues_jobs(given) || scenario.may_queue()
            ? least_nodes(given)
            : max(whole_nodes(given, gpus / node_capacity(given.terms, 1)), least_nodes(given));
    return max(for_peak, whole_nodes(given, work / (node_capacity(given.terms, goodput) * hours)));
  };
  const Formula least = enough_for(peak, most_work, given.terms["goodput"]);
  if (scenario.limits_waits()) return raised_for_waits(given, least, first, last, costing);
  const Formula nodes = named("nodes", "nodes", least);
  if (costing.sizes.empty() && (given.terms.has("goodput") || may_change_over_time(given))) {
    const Formula first_work = sum_over_months(in_month(first, given.demand.work()));
    warn_of_sizing(given, nodes, enough_for(first_peak, first_work, given.terms["goodput"]),
                   enough_for(peak, most_work, 1), costing);
  }
  return nodes;
}

/// The GPUs in service at one site. Those of another kind count by the share of a job that they hold.
Formula gpus_for_a_job(const CostInputs& given, const std::vector<Purchase>& purchases) {
  const Formula job = stated_job(given.shared.top, given.terms);
  return sum_over(purchases,
                  [&](const Purchase& one) {
                    return when(one.in_service, one.nodes * one.terms["gpus_per_node"] * job /
                                                    stated_job(given.shared.top, one.terms));
                  }) /
         sites_of(given);
}

/// A fleet that grows may be too small for a job at first, and one that is committed cannot be ruled out.
void judge_job_size(const CostInputs& given, const std::vector<Purchase>& purchases, Costing& costing) {
  const Formula job = stated_job(given.shared.top, given.terms);
  if (job.is_literal(0)) return;
  if (!given.option.has_purchases() && !given.option.is_committed) {
    require_gpus_for_job(given, costing.nodes.value() / sites_of(given) * given.terms["gpus_per_node"],
                         costing);
    return;
  }
  const Formula gpus = gpus_for_a_job(given, purchases);
  if (!given.option.is_committed) require_gpus_for_job(given, max_over_months(gpus), costing);
  const Formula months = sum_over_months(when(gpus > 0, job > gpus + rounding_slack));
  costing.warnings.push_back(
      {below_job_size, months, [=](Evaluator& values) {
         return fmt::format(
             "for {} it has fewer than the {} that one job needs, and is taken to run smaller jobs.",
             show_count(values.value(months), "month"), show_count(values.value(job), "GPU"));
       }});
}

void judge_size(const CostInputs& given, const Formula& nodes_in_service, Costing& costing) {
  if (given.option.is_committed) return;
  if (given.terms.has("max_nodes")) {
    const Formula most = max_over_months(nodes_in_service);
    const Formula quota = given.terms["max_nodes"];
    costing.failures.push_back({over_quota, most > quota, [=](Evaluator& values) {
                                  return fmt::format("it needs {}, and max_nodes is {}",
                                                     show_count(values.value(most), "node"),
                                                     show_number(values.value(quota)));
                                }});
  }
  if (given.terms.has("min_gpus") && given.option.states_size()) {
    const Formula least = least_nodes_sold(given.terms);
    costing.warnings.push_back(
        {below_least_size, max_over_months(when(nodes_in_service > 0, least > nodes_in_service)),
         [=](Evaluator& values) {
           return fmt::format("its price is for {} or more.", show_count(values.value(least), "node"));
         }});
  }
  if (given.takes_overflow()) {
    const Formula utilization = costing.utilization.value();
    costing.warnings.push_back(
        {idle_overflow_fleet, utilization < 0.5, [=](Evaluator& values) {
           return fmt::format(
               "the fleet is busy only {} of the time. Fewer nodes, or renting by the hour, may cost less.",
               show_share(values.value(utilization), 2));
         }});
  }
}

}  // namespace

const SharedOrigin& origin_of_size_for_wait() {
  static const SharedOrigin origin = derived_by("the least size on which the log's jobs meet max_wait_hours");
  return origin;
}

std::vector<Inputs> purchases_of(const Inputs& option) {
  const std::set<std::size_t>& purchases = option.settings().purchases();
  if (purchases.empty()) return {option};
  return mapped(purchases, [&](std::size_t purchase) { return option.of_purchase(purchase); });
}

bool may_change_over_time(const CostInputs& given) {
  const Case& resolved = given.shared.resolved;
  return resolved.top().has("workload.growth_per_year") || !resolved.settings().committed.empty() ||
         !resolved.demand().follows_calendar().is_literal(0);
}

Formula speed_of(const Inputs& terms) {
  return terms["speed"] * terms["network_speed"];
}

Formula node_capacity(const Inputs& terms, const Formula& goodput) {
  return terms["gpus_per_node"] * speed_of(terms) * goodput;
}

FleetSearch sizes_to_search(const CostInputs& given) {
  const Formula for_peak = whole_nodes(
      given, max_over_months(given.demand.peak()) / node_capacity(given.terms, given.terms["goodput"]));
  const std::optional<Formula> supplied = most_nodes_supplied(given);
  return {given.option.prefix() + "nodes", least_nodes(given),
          max(supplied ? min(for_peak, *supplied) : for_peak, least_nodes(given)), sites_of(given)};
}

Formula fleet_size(const CostInputs& given, const Inputs& purchase, const Formula& first, const Formula& last,
                   Costing& costing) {
  Formula nodes = purchase["nodes"];
  if (given.option.has_purchases()) {
    costing.nodes = costing.nodes.value_or(0) + nodes;
    return nodes;
  }
  if (!given.option.settled_sizes.empty()) {
    nodes = given.option.settled_sizes.at(costing.sizes.size());
  } else if (!purchase.has("nodes")) {
    nodes = given.option.overflow().empty() ? needed_size(given, first, last, costing)
                                            : searched_size(given, costing);
  }
  if (!costing.nodes) costing.nodes = nodes;
  costing.sizes.push_back(nodes);
  return nodes;
}

void let_work_wait(const CostInputs& given, const Formula& capacity, const Formula& hours, Costing& costing) {
  const Formula work = given.demand.work();
  const Formula most = capacity * hours;
  const Formula short_by = when(work > most * (1 + rounding_slack), work - most);
  costing.failures.push_back(
      {"too_small", max_over_months(short_by),
       [=, calendar = given.shared.resolved.calendar()](Evaluator& values) {
         int m = 1;
         while (m < values.horizon_months() && values.value(short_by, m) == 0) ++m;
         if (values.value(most, m) == 0) {
           return fmt::format("it has no nodes in {}, which leaves {} GPU-hours undone (add an overflow)",
                              calendar.name_of(m), show_fixed(values.value(work, m)));
         }
         return fmt::format("it can do {} GPU-hours a month, and {} has {} (add nodes or an overflow)",
                            show_fixed(values.value(most, m)), calendar.name_of(m),
                            show_fixed(values.value(work, m)));
       }});
  if (queues_jobs(given) || given.shared.resolved.settings().limits_waits()) return;
  const Formula waiting = ratio(sum_over_months(given.demand.above(capacity).work()),
                                sum_over_months(given.shared.demand.work()));
  costing.warnings.push_back(
      {work_waits, waiting,
       [=](Evaluator& values) {
         return show_share(values.value(waiting), 2) +
                " of the work waits for a free GPU, so jobs finish later.";
       },
       given.shared.resolved.settings().may_wait() ? "" : " Add nodes or an overflow if it cannot wait."});
}

void require_gpus_for_job(const CostInputs& given, const Formula& gpus, Costing& costing) {
  const Formula job = stated_job(given.shared.top, given.terms);
  if (job.is_literal(0)) return;
  costing.failures.push_back({"job_too_large", job > gpus + rounding_slack, [=](Evaluator& values) {
                                return fmt::format("it has {} in one place, and one job needs {}",
                                                   show_count(values.value(gpus), "GPU"),
                                                   show_number(values.value(job)));
                              }});
}

void serve_with_fleet(const CostInputs& given, std::vector<Purchase>& purchases, Costing& costing) {
  const auto per_node = [](const Purchase& one) { return node_capacity(one.terms, one.terms["goodput"]); };
  // A capacity that is the same in every month is worked out once.
  const auto in_service = [](const Purchase& one, const Formula& amount) {
    return when(&*one.in_service == &*running() ? 1 : one.in_service, amount);
  };
  const Formula capacity = costing.capacity = named(
      "capacity", "GPUs",
      sum_over(purchases, [&](const Purchase& one) { return in_service(one, one.nodes * per_node(one)); }));
  if (given.option.settled_use) {
    serve_as_settled(given, capacity, costing);
  } else if (given.passes_on()) {
    costing.served = given.demand.up_to(capacity).work();
    costing.passed_on = given.demand.above(capacity);
  } else {
    costing.served = given.demand.work();
    let_work_wait(given, capacity, hours_per_month, costing);
  }
  const Formula hours_busy = named("hours_busy", "hours", ratio(costing.served, capacity));
  for (Purchase& one : purchases) {
    one.busy_node_hours = named("busy_node_hours", "node-hours",
                                purchases.size() == 1 ? costing.served / per_node(one)
                                                      : when(one.in_service, one.nodes * hours_busy));
  }
  costing.busy_node_hours = sum_over(purchases, &Purchase::busy_node_hours);
  costing.utilization = ratio(sum_over_months(costing.busy_node_hours),
                              sum_over_months(sum_over(purchases, [](const Purchase& one) {
                                return when(one.in_service, one.nodes * hours_per_month);
                              })));
  costing.busy_gpu_hours = sum_over(
      purchases, [](const Purchase& one) { return one.busy_node_hours * one.terms["gpus_per_node"]; });
  costing.gpus_in_service = sum_over(purchases, [&](const Purchase& one) {
    return in_service(one, one.nodes * one.terms["gpus_per_node"]);
  });
  costing.most_gpus = max_over_months(costing.gpus_in_service);
  if (!given.option.settled_use) judge_job_size(given, purchases, costing);
  judge_size(given, sum_over(purchases, [&](const Purchase& one) { return in_service(one, one.nodes); }),
             costing);
}

}  // namespace gputco
