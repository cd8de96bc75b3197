#include "analysis/decision/barred_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/plan/mix.hpp"
#include "analysis/prepare.hpp"
#include "base/figures.hpp"

namespace gputco {
namespace {

/// Empty where it keeps to every limit.
std::string broken_limit(Pricer& pricer, const Case& resolved) {
  const Section& top = resolved.top();
  const auto is_spot = [](const Option* link) { return link->is(procured::spot); };
  if (top.truth("plan.no_spot") == true &&
      std::ranges::any_of(resolved.settings().chain(pricer.option()), is_spot))
    return "it uses spot capacity, which is not allowed";
  if (is_within_limits(pricer)) return {};
  const double capital = pricer.values().value(pricer.totals().capital);
  if (const std::optional<double> most = top.given("plan.max_capital"); most && capital > *most)
    return fmt::format("it needs {} of capital, and the limit is {}", resolved.currency().rounded(capital),
                       resolved.currency().rounded(*most));
  return fmt::format("it needs {} kW on site, and the limit is {}",
                     show_number(pricer.values().value(pricer.totals().site_kw), 4),
                     show_number(top.number("plan.max_site_kw")));
}

}  // namespace

std::vector<BarredOption> barred_options(const Case& resolved) {
  std::vector<BarredOption> barred;
  if (!has_plan_limits(resolved.top())) return barred;
  for (const Option* option : resolved.ranked_options()) {
    Pricer pricer(resolved, *option);
    if (!pricer.is_feasible()) continue;
    if (std::string reason = broken_limit(pricer, resolved); !reason.empty())
      barred.push_back({option, pricer.npv(), std::move(reason)});
  }
  std::ranges::stable_sort(barred, {}, &BarredOption::npv);
  return barred;
}

Case without_ranking(const std::vector<BarredOption>& barred, const Case& resolved) {
  auto loaded = std::make_shared<LoadedScenario>(*resolved.source());
  for (const BarredOption& one : barred)
    loaded->option_overrides.push_back({one.option->prefix() + "rank", "false", "a limit under plan", true});
  return prepare_case(loaded);
}

}  // namespace gputco
