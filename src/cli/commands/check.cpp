#include <array>
#include <utility>

#include "analysis/gate/gate.hpp"
#include "base/strings.hpp"
#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "report/check_report.hpp"

namespace gputco {
namespace {

/// Each sets the key of the same name under `budget`.
constexpr auto budget_flags = std::to_array<Flag>({
    {"--option", "NAME", "The option in use, or cheapest. Needed where there are several."},
    {"--max-total", "AMOUNT", "Limit the total over the horizon."},
    {"--max-cash", "AMOUNT", "Limit all that is paid out, before resale, grants and tax savings."},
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
    {"--actuals", "FILE", "A bill, a log or monthly totals so far: judge the forecast of `review`.", true},
    covers_flag,
    {"--warn", "LIMIT", "Only warn of this limit, such as max-total, or of all.", true},
    {"--strict", "", "Fail on every warning, and on the limits that only warn."},
});

GateRequest gate_request(const Arguments& arguments, Console& console) {
  const auto words_of = [&](std::string_view flag) { return split(join(arguments.all(flag), ","), ','); };
  GateRequest request{.operands = arguments.operands,
                      .scenario = request_of_flags(arguments, console),
                      .baseline_ref = arguments.text("--baseline-ref"),
                      .baseline_ref_at = arguments.position("--baseline-ref"),
                      .company_limit = arguments.text("--max-company-total"),
                      .company_limit_at = arguments.position("--max-company-total"),
                      .is_strict = arguments.has("--strict"),
                      .warned = words_of("--warn"),
                      .allowed = words_of("--allow"),
                      .warnings = std::exchange(console.input_warnings, {}),
                      .today = date_from(arguments, console)};
  if (request.operands.empty() && file_exists(std::string(default_scenario_file)))
    request.operands.emplace_back(default_scenario_file);
  // A gate must not depend on what one machine happens to have downloaded.
  if (!arguments.has("--downloads")) request.scenario.catalog.data_folder.clear();
  add_flags_as_keys(arguments, budget_flags, "budget", request.scenario);
  return request;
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
    const Gate gate = run_gate(gate_request(arguments, console), console.files, console.catalogs);
    print_report(check_report(gate, detail_from(arguments)), arguments, console);
  } catch (const InputError& error) {
    if (arguments.text("--format") == "github") annotate(error, console);
    throw;
  }
}

}  // namespace

Command check_command() {
  const Flags own{
      {"--baseline-ref", "COMMIT", "Read each scenario's baseline from this git branch, tag or commit."},
      {"--max-company-total", "AMOUNT", "Limit the sum of all the scenarios' totals."},
      {"--allow", "CODE", "Never fail on this warning or limit, such as stale_price.", true},
      {"--downloads", "", "Use downloaded prices, which check otherwise ignores."},
      {details_flag.name, "", "With several scenarios, add every check of each."}};
  return {"check",
          "Guard a budget",
          {"[FILE|FOLDER...]", 0},
          "Exit with 1 when a scenario is over its budget.",
          "gputco check --gpus 8 --option cheapest --max-total 500k",
          Flags(budget_flags.begin(), budget_flags.end()) + own + scenario_flags() + gate_output_flags(),
          run_check};
}

}  // namespace gputco
