#include "analysis/review/plan_in_use.hpp"

#include <fmt/format.h>

#include "analysis/compare/ranking.hpp"
#include "analysis/prepare.hpp"
#include "scenario/saved.hpp"

namespace gputco {
namespace {

void require_start(const Case& resolved) {
  if (resolved.calendar().start) return;
  throw InputError(
      resolved.settings().where, "the plan has no start, so real months cannot be matched to its own",
      resolved.source() ? "add its first month, as in start: 2027-01"
                        : "save it again with its first month, as with `gputco compare --start 2027-01`");
}

/// `ranked` are those that can do the work, cheapest first.
PlanInUse plan_among(const Case& resolved, const std::vector<const Option*>& ranked, std::string name,
                     Position named_at) {
  const Scenario& scenario = resolved.settings();
  if (name.empty())
    std::tie(name, named_at) =
        std::pair(std::string(scenario.top.text("budget.option")), scenario.position("budget.option"));
  const bool is_named = !name.empty() && (name != "cheapest" || scenario.find(name) != nullptr);
  if (!is_named && ranked.empty())
    throw InputError(scenario.where, "no option of the plan can do the work", "`gputco compare` says why");
  const Option& option = is_named ? scenario.option(name, named_at) : *ranked.front();
  PlanInUse plan = plan_in_use(resolved, option);
  plan.rivals = filtered(ranked, [&](const Option* other) { return other != &option; });
  if (name.empty() && !plan.rivals.empty()) {
    warn(plan.warnings, "option_assumed",
         fmt::format("{} is taken to be in use, since it was the cheapest. --option names another.",
                     option.name));
  }
  return plan;
}

void warn_if_prices_float(const Option& option, PlanInUse& plan) {
  if (!plan.resolved.settings().pinned_by.empty()) return;
  Pricer pricer(plan.resolved, option);
  if (outcome_without_waits(pricer).catalog_prices.empty()) return;
  warn(plan.warnings, "plan_not_pinned",
       "The plan is priced from today's catalog, which may have changed since it was made. Keep it with "
       "`gputco lock`, or as the JSON of `gputco compare`.");
}

/// A fleet keeps the size that was saved, whatever this version would give it.
Case case_of_saved(const Snapshot& saved) {
  if (!saved.scenario) {
    throw InputError({saved.file}, "the saved result carries no inputs that this gputco reads",
                     "give the scenario that it came from");
  }
  const Case as_saved(*saved.scenario);
  std::vector<Option> options = as_saved.options();
  for (Option& option : options) {
    const SavedOption* figures = saved.find(option.name);
    if (figures == nullptr || !figures->nodes || option.states_size()) continue;
    if (Pricer(as_saved, as_saved.settings().option(option.name)).costing().sizes.size() == 1)
      option.settled_sizes = {*figures->nodes};
  }
  return as_saved.with_options(std::move(options));
}

PlanInUse plan_of_saved(const Snapshot& saved, const std::string& name, const Position& named_at) {
  const Case resolved = case_of_saved(saved);
  std::vector<const Option*> ranked;
  for (const SavedOption& figures : saved.options) {
    const Option* option = resolved.settings().find(figures.name);
    if (figures.total && option != nullptr) ranked.push_back(option);
  }
  PlanInUse plan = plan_among(resolved, ranked, name, named_at);
  const SavedOption* figures = saved.find(plan.name());
  Pricer pricer(resolved, resolved.settings().option(plan.name()));
  const double total = pricer.values().value(pricer.totals().total);
  if (figures != nullptr && figures->total && std::abs(total - *figures->total) > 1) {
    warn(plan.warnings, "repriced",
         fmt::format("The saved total is {}, and its inputs now give {}. The review goes by the latter.",
                     saved.currency.amount(*figures->total), saved.currency.amount(total)));
  }
  return plan;
}

}  // namespace

std::vector<const Option*> PlanInUse::links() const {
  std::vector<const Option*> all = pointers_to(resolved.settings().committed);
  for (const Option& link : chain) all.push_back(&link);
  return all;
}

bool PlanInUse::has_link(Procurements set) const {
  return std::ranges::any_of(links(), [&](const Option* link) { return link->is(set); });
}

PlanInUse plan_in_use(const Case& resolved, const Option& option) {
  require_start(resolved);
  Pricer pricer(resolved, option);
  if (!pricer.is_feasible()) {
    throw InputError(option.where,
                     fmt::format("{} cannot do the planned work: {}", option.name, pricer.reason()),
                     "name the option that is in use with --option");
  }
  return {resolved, pricer.settled_chain()};
}

PlanInUse read_plan_in_use(const ScenarioRequest& request, const std::string& name, const Position& named_at,
                           Files& files, CatalogCache& catalogs) {
  if (is_saved_result(request.document.value()))
    return plan_of_saved(read_saved_result(*request.document), name, named_at);
  const Case resolved = prepare_case(request, files, catalogs);
  require_start(resolved);
  const auto can_do_work = [](const Outcome& outcome) { return outcome.price.has_value(); };
  const Ranking ranking{filtered(rank_options(resolved, Listing::shortlist).outcomes, can_do_work)};
  PlanInUse plan = plan_among(resolved, ranking.options(), name, named_at);
  warn(plan.warnings, resolved.settings().warnings);
  warn_if_prices_float(resolved.settings().option(plan.name()), plan);
  return plan;
}

}  // namespace gputco
