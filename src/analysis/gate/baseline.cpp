#include "analysis/gate/baseline.hpp"

#include <array>

#include "base/strings.hpp"

namespace gputco {

std::string option_in_use_before(const Scenario* before, const std::vector<std::string>& names,
                                 const Spend& now) {
  const Scenario& scenario = now.resolved.settings();
  const Setting* named = scenario.top.find("budget.option");
  std::array choices{std::string(before != nullptr ? before->top.text("budget.option") : ""),
                     named != nullptr ? named->text : now.option().name};
  if (scenario.top.is_from_flag("budget.option")) std::ranges::reverse(choices);
  for (const std::string& name : choices) {
    if (name == "cheapest" || includes(names, name)) return name;
  }
  const std::vector<std::string> gone = filtered(
      names, [&](const std::string& name) { return names.size() == 1 || scenario.find(name) == nullptr; });
  return gone.size() == 1 ? gone.front() : "";
}

Baseline baseline_in(const Snapshot& snapshot, const Spend& now) {
  const std::string name = option_in_use_before(snapshot.scenario ? &*snapshot.scenario : nullptr,
                                                mapped(snapshot.options, &SavedOption::name), now);
  const SavedOption* option = name == "cheapest" ? &snapshot.options.at(0) : snapshot.find(name);
  if (option == nullptr) return {snapshot.file, snapshot.currency, snapshot.horizon_months};
  if (!option->total) {
    throw InputError({snapshot.file}, "the baseline has no total for the option " + in_quotes(option->name),
                     "save a baseline in which it can do the work");
  }
  return {snapshot.file, snapshot.currency, snapshot.horizon_months, option->name, option->total};
}

Baseline baseline_of(const Spend& before, std::string source) {
  return {std::move(source),
          before.resolved.currency(),
          before.resolved.calendar().horizon_months,
          before.option().name,
          before.average_total,
          before.average_total ? "" : before.option().name + " could not do the work"};
}

}  // namespace gputco
