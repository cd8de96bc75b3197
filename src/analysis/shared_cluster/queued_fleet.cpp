#include "analysis/shared_cluster/queued_fleet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.hpp"
#include "base/units.hpp"
#include "cost/fleet.hpp"

namespace gputco {
namespace {

/// Each is sized for a queue, so that no rental's supply decides the choice.
const Option* cheapest_system(const Case& resolved) {
  Scenario scenario = resolved.settings();
  scenario.top.remove("requirements.max_wait_hours");
  scenario.top.add({"workload.may_wait", 1, standard_default()});
  std::erase_if(scenario.options, [](const Option& option) { return !option.is(procured::owned); });
  for (Option& option : scenario.options) option.terms.remove("overflow");
  const Case queued(std::move(scenario), resolved.source());
  std::optional<std::tuple<bool, bool, double, std::string>> best;
  for (const Option& option : queued.options()) {
    Pricer pricer(queued, option);
    if (!pricer.is_feasible() && !pricer.fails_only_for(beyond_supply)) continue;
    const std::tuple merit(option.terms.text("gpu") != resolved.top().text("workload.gpu"),
                           !pricer.is_feasible(), pricer.npv(), option.name);
    if (!best || merit < *best) best = merit;
  }
  return best ? resolved.settings().find(std::get<std::string>(*best)) : nullptr;
}

const Option& only_fleet(const Case& resolved) {
  const Scenario& scenario = resolved.settings();
  const std::vector<const Option*> fleets =
      pointers_to(scenario.options, [](const Option& option) { return option.is(procured::fleet); });
  const Option* system = scenario.drawn_from_catalog ? cheapest_system(resolved) : nullptr;
  if (system != nullptr) return *system;
  if (fleets.size() == 1) return *fleets.front();
  if (fleets.empty() || scenario.drawn_from_catalog) {
    throw InputError(scenario.where, "no option is a fleet that can do the work",
                     "write one that is owned or reserved, as in options: {own: {system: hgx-h100}}");
  }
  throw InputError(scenario.where, "several options are fleets: " + listed(mapped(fleets, &Option::name)),
                   "name one with --option");
}

Pricer pricer_of_first(const Case& chain) {
  return Pricer(chain);
}

Pricer queued_pricer(const Case& resolved, const Option& option, std::optional<double> nodes,
                     const std::optional<Spill>& spill) {
  if (!spill) {
    Pricer alone = pricer_of_first(settled_fleet(resolved, option, nodes, {}, false));
    const Formula is_ever_absent = max_over_months(when(running(), alone.costing().capacity <= 0));
    if (option.overflow().empty() || alone.values().value(is_ever_absent) == 0) return alone;
  }
  return pricer_of_first(settled_fleet(resolved, option, nodes, {.spill = spill.value_or(Spill{})}, true));
}

}  // namespace

const Option& chosen_fleet(const Case& resolved, const std::string& name, const Position& asked_at) {
  const Option& option = name.empty() ? only_fleet(resolved) : resolved.settings().option(name, asked_at);
  if (!option.is(procured::fleet)) {
    throw InputError(asked_at, option.name + " is rented by the hour, so it has no fixed number of GPUs",
                     "name an option that is owned or reserved");
  }
  if (!option.ruled_out.empty()) {
    throw InputError(option.where, fmt::format("{} is ruled out: {}", option.name, option.ruled_out),
                     "mend that, or name another with --option");
  }
  return option;
}

Case settled_fleet(const Case& resolved, const Option& option, std::optional<double> nodes, SettledUse use,
                   bool keeps_overflow) {
  std::vector<Option> links =
      mapped(resolved.settings().chain(option), [](const Option* link) { return *link; });
  if (!keeps_overflow) {
    links.resize(1);
    links.front().terms.remove("overflow");
  }
  for (std::size_t i = 0; i < links.size(); ++i) {
    links[i].terms.remove("rank");
    if (i > 0) links[i].terms.add({"rank", 0, standard_default()});
  }
  if (nodes) links.front().terms.replace({"nodes", *nodes, derived_by("the size that is tried")});
  links.front().settled_use = std::move(use);
  return resolved.with_options(std::move(links));
}

QueuedFleet::QueuedFleet(const Case& resolved, const Option& option, std::optional<double> nodes,
                         const std::optional<Spill>& spill)
    : pricer_(queued_pricer(resolved, option, nodes, spill)),
      pool_(JobPool::without_overflow(pricer_.shared(), pricer_.costing())) {}

int QueuedFleet::busiest_month() {
  const std::optional<int> month = pool_.busiest_month(pricer_.values(), 1, pricer_.shared().horizon_months);
  if (month) return *month;
  throw InputError(pricer_.option().where,
                   pricer_.option().name + " has no GPU in service within the horizon", "check its dates");
}

double QueuedFleet::work_over_capacity() {
  const Costing& own = pricer_.costing();
  const Formula capacity =
      own.capacity + sum_over(own.committed, [](const auto& fleet) { return fleet->capacity; });
  return pricer_.values().value(
      max_over_months(when(own.capacity > 0, pricer_.shared().demand.work() / (capacity * hours_per_month))));
}

}  // namespace gputco
