#include <array>

#include "analysis/gate/snapshot.hpp"
#include "analysis/prepare.hpp"
#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "formula/formula.hpp"
#include "report/check_report.hpp"

namespace gputco {
namespace {

/// Each sets the key of the same name under `budget`.
constexpr auto budget_flags = std::to_array<Flag>({
    {"--option", "NAME", "The option in use, or cheapest. Needed where there are several."},
    {"--max-total", "AMOUNT", "Limit the total over the horizon."},
    {"--max-monthly", "AMOUNT", "Limit the dearest month after month 0."},
    {"--max-upfront", "AMOUNT", "Limit month 0."},
    {"--max-cost-per-gpu-hour", "AMOUNT", "Limit the total over the work."},
    {"--max-cost-per-run", "AMOUNT", "Limit one finished run of the workload's dearest job."},
    {"--max-p90", "AMOUNT", "Limit the NPV that nine draws of `risk` in ten stay within."},
    {"--max-payback-months", "N", "Limit the time to pay back."},
    {"--against", "NAME", "The option to pay back against. Without it, the cheapest other rental."},
    {"--max-price-age-days", "N", "Limit the age of the oldest catalog price used."},
    {"--baseline", "FILE", "A saved compare result, or a scenario, to measure an increase from."},
    {"--max-increase", "LIMIT", "Limit the total's increase over it: an amount, or a percentage."},
    covers_flag,
    {"--warn", "LIMIT", "Only warn of this limit, such as max-total, or of all.", true},
});

std::optional<Snapshot> baseline_of(const Scenario& scenario, const ScenarioRequest& request,
                                    Console& console) {
  if (!scenario.top.has("budget.baseline")) return std::nullopt;
  const std::string file = scenario.file_named_by("budget.baseline");
  return take_snapshot({console.files.read_document(file), {}, request.catalog, request.lock_use},
                       console.files, console.catalogs);
}

std::optional<Review> review_of(const Case& resolved, const Option& option, const Arguments& arguments,
                                Date today, Console& console) {
  const Scenario& scenario = resolved.settings();
  ActualsRequest request{.files = arguments.has("--actuals") ? arguments.all("--actuals")
                                                             : scenario.files_named_by("budget.actuals"),
                         .today = today};
  if (request.files.empty()) return std::nullopt;
  refuse_repeated_files(request.files);
  if (scenario.top.has("budget.covers"))
    request.coverage = parse_coverage(scenario.top.text("budget.covers"));
  const PlanInUse plan = plan_in_use(resolved, option);
  return review_plan(plan, read_actuals(request, plan, console.files, *resolved.source()->catalog));
}

BudgetResult check_file(const std::optional<std::string>& file, const Arguments& arguments, Date today,
                        Console& console) {
  ScenarioRequest request = scenario_request(file, arguments, console);
  // A gate must not depend on what one machine happens to have downloaded.
  if (!arguments.has("--downloads")) request.catalog.data_folder.clear();
  add_flags_as_keys(arguments, budget_flags, "budget", request);
  const Case resolved = prepare_case(request, console.files, console.catalogs);
  const std::optional<Snapshot> baseline = baseline_of(resolved.settings(), request, console);
  const Option& option = option_under_budget(resolved);
  return check_budget(resolved, option, baseline, review_of(resolved, option, arguments, today, console),
                      today);
}

std::vector<BudgetResult> check_files(const Arguments& arguments, Date today, Console& console) {
  if (arguments.operands.size() > 1 && arguments.has("--baseline")) {
    throw InputError(arguments.position("--baseline"), "one baseline cannot serve several scenarios",
                     "give each its own, as `baseline` under `budget`");
  }
  if (arguments.operands.size() > 1 && arguments.has("--actuals")) {
    throw InputError(arguments.position("--actuals"), "the same actuals cannot serve several scenarios",
                     "repeat --actuals for each file of actuals, or give each scenario its own, as `actuals` "
                     "under `budget`");
  }
  std::vector<std::optional<std::string>> files(arguments.operands.begin(), arguments.operands.end());
  if (files.empty()) files.emplace_back();
  Problems problems;
  std::vector<BudgetResult> results;
  for (const std::optional<std::string>& file : files) {
    try {
      results.push_back(check_file(file, arguments, today, console));
    } catch (const InputError& error) {
      for (const Problem& problem : error.problems()) {
        const bool placed = files.size() == 1 || problem.where.file == file;
        problems.add(problem.where, problem.cause + (placed ? "" : ", for " + file.value_or("")),
                     problem.fix);
      }
    }
  }
  problems.throw_if_any();
  return results;
}

void annotate(const InputError& error, Console& console) {
  std::vector<Finding> findings;
  for (const Problem& problem : error.problems()) {
    const std::string place =
        problem.where.line > 0 || problem.where.file.empty() ? "" : problem.where.file + ": ";
    findings.push_back(
        {problem.where, "error", place + problem.cause + "; " + problem.fix, Finding::Level::failure});
  }
  console.out(render_github(findings, {}));
}

void run_check(const Arguments& arguments, Console& console) {
  try {
    print_report(check_report(check_files(arguments, date_from(arguments, console), console)), arguments,
                 console);
  } catch (const InputError& error) {
    if (arguments.text("--format") == "github") annotate(error, console);
    throw;
  }
}

}  // namespace

Command check_command() {
  return {"check",
          "Guard a budget",
          {"[FILE...]", 0},
          "Exit with 1 when a scenario is over its budget.",
          "gputco check --gpus 8 --option cheapest --max-total 500k",
          Flags(budget_flags.begin(), budget_flags.end()) +
              Flags{{"--actuals", "FILE",
                     "A bill, a log or monthly totals so far: judge the forecast of `review`.", true},
                    {"--downloads", "", "Use downloaded prices, which check otherwise ignores."}} +
              scenario_flags() + gate_output_flags(),
          run_check};
}

}  // namespace gputco
