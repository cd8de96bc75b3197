#include "analysis/gate/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/lists.hpp"
#include "cost/pricer.hpp"
#include "resolve/relative_speed.hpp"
#include "scenario/validate.hpp"

namespace gputco {
namespace {

/// Which causes have their new values: one bit each for prices, workload and assumptions.
using NewCauses = unsigned;
constexpr NewCauses all_new = 7;

constexpr NewCauses bit_of(Cause cause) {
  return 1U << static_cast<unsigned>(cause);
}

bool counts_as_price(const Field& field) {
  constexpr std::array<std::string_view, 11> groups{"exchange_rate",
                                                    "price_factor",
                                                    "colocation_change_per_year",
                                                    "discount",
                                                    "managed_premium",
                                                    "price_change_per_year",
                                                    "electricity_change_per_year",
                                                    "price_factor_by_month",
                                                    "egress_per_gb",
                                                    "parts",
                                                    "costs"};
  return field.type.kind == ValueKind::money ||
         std::ranges::any_of(groups, [&](std::string_view group) { return lies_within(field.path, group); });
}

/// The old and new versions of one option, which decide the cause that each changed key counts as.
struct Versions {
  const Option* before;
  const Option* after;
  bool reference_changed;
  bool jobs_changed;
  bool has_same_wait_limit;

  [[nodiscard]] Cause cause_of(const Field& field) const {
    const bool same_thing = before != nullptr && after != nullptr &&
                            before->procurement() == after->procurement() &&
                            before->catalog_entry() == after->catalog_entry() &&
                            before->terms.number("gpus_per_node") == after->terms.number("gpus_per_node");
    if (!same_thing) return Cause::assumptions;
    // Speed is measured against the workload's GPU, on its kind of work.
    if (reference_changed && (field.path == "speed" || field.path.starts_with("gpu"))) return Cause::workload;
    constexpr std::array<std::string_view, 5> from_jobs{"speed", "goodput", "job_gpus", "node_fill",
                                                        "network_speed"};
    if (jobs_changed && includes(from_jobs, field.path)) return Cause::workload;
    if (has_same_wait_limit && field.path == "nodes_for_wait") return Cause::workload;
    return counts_as_price(field) ? Cause::prices : Cause::assumptions;
  }
};

Cause cause_at_top(const Field& field) {
  if (lies_within(field.path, "workload")) return Cause::workload;
  return counts_as_price(field) ? Cause::prices : Cause::assumptions;
}

bool has_job_setting_not_in(const Section& one, const Section& other) {
  return std::ranges::any_of(one.settings(), [&](const Setting& setting) {
    if (!lies_within(setting.field().path, "workload.jobs") && setting.key != Key("workload.gpus_per_job"))
      return false;
    return !other.agrees_with(setting);
  });
}

Versions versions_of(const Scenario& before, const Scenario& after, std::string_view name) {
  return {before.find_any(name), after.find_any(name),
          before.top.text("workload.gpu") != after.top.text("workload.gpu") ||
              kind_of_work(before.top) != kind_of_work(after.top),
          has_job_setting_not_in(before.top, after.top) || has_job_setting_not_in(after.top, before.top),
          before.top.given("requirements.max_wait_hours") == after.top.given("requirements.max_wait_hours")};
}

template <typename CauseOf>
Section mixed_section(const Section& before, const Section& after, NewCauses mix, CauseOf cause_of) {
  Section section;
  for (const Section* side : {&before, &after}) {
    for (const Setting& setting : side->settings()) {
      if (((mix & bit_of(cause_of(setting.field()))) != 0) == (side == &after)) section.add(setting);
    }
  }
  return section;
}

struct MixedTotal {
  std::optional<double> total;  ///< Nothing where the old and new values make no valid scenario together.
  bool feasible = false;
};

/// An option or a committed fleet that only one version has is as that version has it.
Option mixed_option(const Versions& versions, NewCauses mix) {
  const Option& either = versions.after != nullptr ? *versions.after : *versions.before;
  Option option{.name = either.name, .terms = either.terms};
  if (versions.before != nullptr && versions.after != nullptr) {
    option.terms = mixed_section(versions.before->terms, versions.after->terms, mix,
                                 [&](const Field& field) { return versions.cause_of(field); });
  }
  return option;
}

MixedTotal total_at(const Scenario& before, const Scenario& after, const std::string& name, NewCauses mix) {
  Scenario scenario{.top = mixed_section(before.top, after.top, mix, cause_at_top)};
  for (std::string link = name; !link.empty() && scenario.find(link) == nullptr;) {
    if (before.find(link) == nullptr && after.find(link) == nullptr) return {};
    link = scenario.options.emplace_back(mixed_option(versions_of(before, after, link), mix)).overflow();
  }
  for (const Option& fleet : ((mix & bit_of(Cause::assumptions)) != 0 ? after : before).committed)
    scenario.committed.emplace_back(mixed_option(versions_of(before, after, fleet.name), mix)).is_committed =
        true;
  Problems problems;
  validate_top(scenario, problems);
  scenario.for_each_option([&](const Option& option) { validate_option(scenario, option, problems); });
  if (!problems.empty()) return {};
  const Case mixed(std::move(scenario));
  Pricer pricer(mixed);
  const double total = pricer.values().value(pricer.totals().total);
  return {std::isfinite(total) ? std::optional(total) : std::nullopt, pricer.is_feasible()};
}

/// Causes multiply, so a cause's amount depends on which is changed first. It is averaged over the orders
/// (the Shapley value) that pass only through usable scenarios. False when there is none.
template <typename Usable>
bool average_over_orders(const std::array<MixedTotal, 8>& totals, Usable usable,
                         std::array<double, 4>& by_cause) {
  std::array order{Cause::prices, Cause::workload, Cause::assumptions};
  std::array<double, 4> sums{};
  int orders = 0;
  do {
    const std::array<NewCauses, 4> way{0, bit_of(order[0]), bit_of(order[0]) | bit_of(order[1]), all_new};
    if (!std::ranges::all_of(way,
                             [&](NewCauses mix) { return totals.at(mix).total && usable(totals.at(mix)); }))
      continue;
    for (std::size_t i = 0; i < order.size(); ++i) {
      sums.at(static_cast<std::size_t>(order.at(i))) +=
          *totals.at(way.at(i + 1)).total - *totals.at(way.at(i)).total;
    }
    ++orders;
  } while (std::ranges::next_permutation(order).found);
  if (orders > 0) std::ranges::transform(sums, by_cause.begin(), [&](double sum) { return sum / orders; });
  return orders > 0;
}

void split_by_cause(const Snapshot& before, const Snapshot& after, OptionChange& change) {
  auto& [prices, workload, assumptions, method] = change.by_cause;
  if (before.scenario && after.scenario) {
    std::array<MixedTotal, 8> totals;
    for (NewCauses mix = 0; mix <= all_new; ++mix)
      totals.at(mix) = total_at(*before.scenario, *after.scenario, change.name, mix);
    const bool split = average_over_orders(
                           totals, [](const MixedTotal& one) { return one.feasible; }, change.by_cause) ||
                       average_over_orders(totals, [](const MixedTotal&) { return true; }, change.by_cause);
    if (!split && totals.front().total && totals.back().total)
      assumptions = *totals.back().total - *totals.front().total;
  }
  method = change.change.value() - prices - workload - assumptions;
  if (std::abs(method) < half_a_cent) method = 0;
}

std::vector<LineChange> line_changes(const SavedOption& before, const SavedOption& after) {
  auto lines = mapped(after.lines, [](const auto& line) { return LineChange{line.first, 0, line.second}; });
  for (const auto& [id, amount] : before.lines) {
    const auto known = std::ranges::find(lines, id, &LineChange::id);
    (known != lines.end() ? *known : lines.emplace_back(LineChange{id})).before = amount;
  }
  return lines;
}

template <typename CauseOf>
void add_input_changes(const Section& before, const Section& after, const std::string& prefix,
                       CauseOf cause_of, std::vector<InputChange>& changes) {
  const auto add = [&](const Setting& setting, const Setting* old, const Setting* now) {
    const std::string_view key = setting.field().path;
    const bool moves_cost = !lies_within(key, "budget") && key != "name" && key != "label" &&
                            key != "summary" && key != "version" && key != "lock" && key != "catalogs";
    if (moves_cost) changes.push_back({prefix + setting.path(), cause_of(setting.field()), old, now});
  };
  for (const Setting& now : after.settings()) {
    if (!before.agrees_with(now)) add(now, before.find_slot(now), &now);
  }
  for (const Setting& old : before.settings()) {
    if (after.find_slot(old) == nullptr) add(old, &old, nullptr);
  }
}

std::vector<InputChange> input_changes(const Scenario& before, const Scenario& after,
                                       const std::vector<OptionChange>& options) {
  std::vector<InputChange> changes;
  add_input_changes(before.top, after.top, "", cause_at_top, changes);
  std::vector<const Option*> shown;
  for (const OptionChange& option : options) {
    if (const Option* found = after.find(option.name)) shown.push_back(found);
  }
  std::vector<const Option*> links = after.links_of(shown);
  for (const Option& fleet : before.committed) {
    if (after.find_any(fleet.name) == nullptr) links.push_back(&fleet);
  }
  const Section none;
  for (const Option* option : links) {
    const Versions versions = versions_of(before, after, option->name);
    if (versions.before == nullptr && !option->is_committed) continue;
    add_input_changes(
        versions.before != nullptr ? versions.before->terms : none,
        versions.after != nullptr ? versions.after->terms : none, option->prefix(),
        [&](const Field& field) { return versions.cause_of(field); }, changes);
  }
  return changes;
}

}  // namespace

std::optional<double> share_of_change(double before, double change) {
  if (std::abs(change) < half_a_cent) return 0;
  return std::abs(before) < half_a_cent ? std::nullopt : std::optional(change / std::abs(before));
}

ChangeStatus OptionChange::status() const {
  if (before == nullptr) return ChangeStatus::added;
  if (after == nullptr) return ChangeStatus::removed;
  if (!after->total) return before->total ? ChangeStatus::now_infeasible : ChangeStatus::infeasible;
  if (!before->total) return ChangeStatus::now_feasible;
  return is_money(change.value_or(0)) ? ChangeStatus::changed : ChangeStatus::unchanged;
}

Difference difference(Snapshot older, Snapshot newer) {
  Difference result{std::make_shared<const Snapshot>(std::move(older)),
                    std::make_shared<const Snapshot>(std::move(newer))};
  const Snapshot& before = *result.before;
  const Snapshot& after = *result.after;
  if (before.currency != after.currency) {
    throw InputError({before.file},
                     fmt::format("it is in {}, and {} is in {}", before.currency.code(), after.file,
                                 after.currency.code()),
                     "compare like currencies");
  }
  for (const Snapshot* side : {&after, &before}) {
    for (const SavedOption& option : side->options) {
      if (!option.listed || std::ranges::count(result.options, option.name, &OptionChange::name) > 0)
        continue;
      OptionChange& change = result.options.emplace_back(
          OptionChange{option.name, before.find(option.name), after.find(option.name)});
      if (change.before == nullptr || change.after == nullptr || !change.before->total ||
          !change.after->total)
        continue;
      change.change = *change.after->total - *change.before->total;
      change.lines = line_changes(*change.before, *change.after);
      split_by_cause(before, after, change);
      const Option* now = after.scenario ? after.scenario->find(option.name) : nullptr;
      change.is_sized_afresh = change.is_resized() && now != nullptr && !now->states_size();
    }
    if (!side->scenario) {
      warn(result.warnings, "no_inputs",
           side->file + " carries no inputs that this gputco reads, so changes cannot be split by cause.");
    }
  }
  if (before.scenario && after.scenario) {
    result.inputs = input_changes(*before.scenario, *after.scenario, result.options);
    result.limits = limit_changes(*before.scenario, *after.scenario);
  }
  if (before.horizon_months != after.horizon_months) {
    warn(result.warnings, "unlike_horizons",
         fmt::format("The old totals cover {} months, and the new ones {}.", before.horizon_months,
                     after.horizon_months));
  }
  if (after.scenario) warn(result.warnings, after.scenario->warnings);
  return result;
}

}  // namespace gputco
