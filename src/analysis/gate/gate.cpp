#include "analysis/gate/gate.hpp"

#include <fmt/format.h>

#include "analysis/gate/company.hpp"
#include "analysis/gate/earlier_scenarios.hpp"
#include "analysis/gate/snapshot.hpp"
#include "analysis/prepare.hpp"

namespace gputco {
namespace {

class GateKeeper {
 public:
  GateKeeper(const GateRequest& request, Files& files, CatalogCache& catalogs)
      : request_(&request), files_(&files), catalogs_(&catalogs) {}

  [[nodiscard]] Gate run() {
    const std::vector<std::string>& operands = request_->operands;
    const std::vector<CandidateFile> candidates = candidate_files(operands);
    FoundScenarios found = find_scenarios(candidates, *files_);
    refuse_flags_of_one_scenario(found.scenarios.size());
    if (!request_->baseline_ref.empty()) earlier_.emplace(*request_, candidates, found.scenarios);
    Gate gate{.passed_over = found.passed_over,
              .baseline_ref = request_->baseline_ref,
              .is_of_many = operands.size() > 1 || earlier_ || !request_->company_limit.empty() ||
                            std::ranges::any_of(operands, is_folder)};
    gate.scenarios = operands.empty() ? std::vector{check(request_->scenario)} : check_each(found.scenarios);
    for (EarlierScenarios::Version& gone :
         earlier_ ? earlier_->deleted() : std::vector<EarlierScenarios::Version>())
      gate.scenarios.push_back(
          {.before = std::move(gone.priced), .judgement = {.warnings = std::move(gone.warnings)}});
    if (gate.scenarios.empty()) {
      throw InputError(
          {operands.front()}, "there is no scenario to check here",
          "name a folder with YAML or JSON files that have a `workload`, or the files themselves");
    }
    gate.company = company_of(gate.scenarios, shared_, *request_);
    return gate;
  }

 private:
  void refuse_flags_of_one_scenario(std::size_t scenarios) const {
    const std::vector<Override>& flags = request_->scenario.overrides;
    const Override* baseline = first_with(flags, &Override::path, "budget.baseline");
    if (baseline != nullptr && !request_->baseline_ref.empty())
      throw InputError({baseline->flag}, "--baseline-ref gives the baseline already", "keep one of the two");
    if (scenarios < 2) return;
    if (baseline != nullptr) {
      throw InputError({baseline->flag}, "one baseline cannot serve several scenarios",
                       "use --baseline-ref, or give each its own, as `baseline` under `budget`");
    }
    if (const Override* actuals = first_with(flags, &Override::path, "budget.actuals")) {
      throw InputError(
          {actuals->flag}, "the same actuals cannot serve several scenarios",
          "repeat --actuals for each file of actuals, or give each scenario its own, as `actuals` "
          "under `budget`");
    }
  }

  [[nodiscard]] std::vector<CheckedScenario> check_each(const std::vector<FoundScenario>& scenarios) {
    Problems problems;
    std::vector<CheckedScenario> results;
    for (const auto& [file, name] : scenarios) {
      try {
        ScenarioRequest request = request_->scenario;
        request.document = files_->read_document(file);
        results.push_back(check(request));
      } catch (const InputError& error) {
        add_problems_of(file, error, scenarios.size() == 1, problems);
      }
    }
    problems.throw_if_any();
    return results;
  }

  /// A fault in a shared file is reported once, and names the first scenario that meets it.
  void add_problems_of(const std::string& file, const InputError& error, bool is_alone, Problems& problems) {
    for (const Problem& problem : error.problems()) {
      if (problem.where.line > 0 && !reported_.insert(problem.where.text() + problem.cause).second) continue;
      const bool is_placed = is_alone || problem.where.file == file;
      problems.add(problem.where, problem.cause + (is_placed ? "" : ", for " + file), problem.fix);
    }
  }

  void require_limits(const Scenario& scenario) const {
    if (count_limits(scenario) == 0 && request_->company_limit.empty()) {
      throw InputError(scenario.where, "no limit is given, so there is nothing to check",
                       "add budget: {max_total: ...} to the scenario, or a flag such as --max-total");
    }
    if (scenario.top.has("budget.baseline") && !scenario.top.has("budget.max_increase")) {
      throw InputError(scenario.position("budget.baseline"),
                       "a baseline is given, and no limit on the increase",
                       "add --max-increase, such as 10%");
    }
  }

  [[nodiscard]] CheckedScenario check(const ScenarioRequest& request) {
    const Case resolved = prepare_case(request, *files_, *catalogs_);
    const Scenario& scenario = resolved.settings();
    require_limits(scenario);
    const Spend spend = spend_of(resolved, scenario.top.text("budget.option"), request_->today, *files_);
    note_what_is_shared(spend);
    CheckedScenario result{.now = priced_version_of(spend)};
    Warnings warnings;
    std::optional<Baseline> baseline;
    if (earlier_) baseline = compare_with_commit(spend, result, warnings);
    // A baseline that the scenario names is the approved one, from which small steps cannot creep away. The
    // job's own limit on the increase is always held against the commit.
    if (scenario.top.has("budget.baseline") &&
        !(earlier_ && scenario.top.is_from_flag("budget.max_increase"))) {
      const Document document = files_->read_document(scenario.file_named_by("budget.baseline"));
      baseline = baseline_in(
          take_snapshot({document, {}, request.catalog, request.lock_use}, *files_, *catalogs_), spend);
    }
    if (baseline && !baseline->total && baseline->obstacle.empty() && count_limits(scenario) == 1 &&
        scenario.top.has("budget.max_increase") && request_->company_limit.empty()) {
      warn(warnings, "new_without_limit",
           spend.option().name + " is new, so max_increase cannot judge it, and it has no other limit.");
    }
    result.judgement =
        check_budget(spend, baseline, {request_->allowed, earlier_.has_value(), request_->today}, warnings);
    return result;
  }

  [[nodiscard]] Baseline compare_with_commit(const Spend& spend, CheckedScenario& result,
                                             Warnings& warnings) {
    const std::optional<EarlierScenarios::Version> version = earlier_.value().version_of(spend);
    if (!version) return {};
    result.before = version->priced;
    warnings = version->warnings;
    if (!version->settings) return version->baseline;
    if (const std::string& lock = version->settings->pinned_by;
        !lock.empty() && spend.resolved.settings().pinned_by.empty() &&
        request_->scenario.lock_use == LockUse::follow) {
      warn(warnings, "lock_lost",
           fmt::format(
               "{} pinned its prices at {}, and nothing does now. Move the lock file with the scenario.",
               lock, request_->baseline_ref));
    }
    const auto is_in_file = [](const LimitChange& change) {
      return !change.after || change.after->origin->kind != Origin::Kind::flag;
    };
    result.limit_changes = filtered(limit_changes(*version->settings, spend.resolved.settings()), is_in_file);
    for (const LimitChange& change : filtered(result.limit_changes, &LimitChange::is_looser)) {
      warn(warnings, std::string(limit_loosened),
           fmt::format("The gate is looser than at {}: {}.", request_->baseline_ref,
                       change.text(version->settings->currency(), spend.resolved.currency())));
    }
    return version->baseline;
  }

  /// Each scenario counts the whole of a committed fleet, a credit or a grant, even one that others take over
  /// too.
  void note_what_is_shared(const Spend& spend) {
    const Scenario& scenario = spend.resolved.settings();
    const auto note = [&](const Position& where, const std::string& what, bool understates) {
      if (where.line == 0 ||
          counted_.insert(fmt::format("{}:{}:{}", real_path(where.file), where.line, what)).second)
        return;
      const SharedAmount amount{fmt::format("{} ({}:{})", what, where.file, where.line), understates};
      if (first_with(shared_, &SharedAmount::what, amount.what) == nullptr) shared_.push_back(amount);
    };
    for (const Option& fleet : scenario.committed)
      note(fleet.where, "the committed fleet " + fleet.name, false);
    for (const Option* link : scenario.links_of({&spend.option()})) {
      for (const Key key : {Key("credits"), Key("grant")}) {
        if (link->terms.number(key) > 0)
          note(link->terms.find(key)->origin->where,
               fmt::format("the {} of {}", key.field().path, link->name), true);
      }
    }
  }

  const GateRequest* request_;
  Files* files_;
  CatalogCache* catalogs_;
  std::optional<EarlierScenarios> earlier_;
  std::set<std::string> reported_;
  std::set<std::string> counted_;
  std::vector<SharedAmount> shared_;
};

}  // namespace

std::optional<double> CheckedScenario::change() const {
  if ((now && !now->total) || (before && !before->total)) return std::nullopt;
  if (now && before && (now->currency != before->currency || now->horizon_months != before->horizon_months))
    return std::nullopt;
  return (now ? now->total.value_or(0) : 0) - (before ? before->total.value_or(0) : 0);
}

bool Gate::passed() const {
  return company.judgement.passed() &&
         std::ranges::all_of(scenarios, [](const CheckedScenario& one) { return one.judgement.passed(); });
}

Gate run_gate(const GateRequest& request, Files& files, CatalogCache& catalogs) {
  return GateKeeper(request, files, catalogs).run();
}

}  // namespace gputco
