#include "analysis/plan/plan.hpp"
#include "analysis/prepare.hpp"
#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "report/plan_report.hpp"
#include "scenario/writer.hpp"

namespace gputco {
namespace {

/// Each sets the key of the same name under `plan`.
constexpr auto plan_flags = std::to_array<Flag>({
    {"--max-capital", "AMOUNT", "Limit purchases, capital items and first prepayments."},
    {"--spend", "AMOUNT", "With a job log: find the hardware with the shortest waits for so much capital."},
    {"--max-site-kw", "N", "Limit the rated power of owned nodes."},
    {"--usual-lead-times", "", "Let each of the catalog's systems take its usual time to arrive."},
    {"--no-spot", "", "Plan without spot capacity."},
});

void run_plan(const Arguments& arguments, Console& console) {
  check_output_flags(arguments);
  ScenarioRequest request = scenario_request(first_operand(arguments), arguments, console);
  request.is_for_plan = true;
  add_flags_as_keys(arguments, plan_flags, "plan", request);
  if (arguments.has("--every"))
    request.overrides.push_back(
        {"plan.every_months", arguments.text("--every"), arguments.position("--every").file});

  const std::string file = arguments.text("--write");
  if (arguments.has("--write")) console.files.reserve(file, arguments.position("--write"));
  const Case resolved = prepare_case(request, console.files, console.catalogs);
  // `compare -o` is how a baseline is renewed, so only here does it count as an input.
  if (arguments.has("--write") && resolved.top().has("budget.baseline"))
    console.files.protect(resolved.settings().file_named_by("budget.baseline"));
  const Plan plan = plan_capacity(resolved, date_from(arguments, console));
  if (arguments.has("--write")) {
    if (!plan.chosen) throw RunError("there is no plan to write. " + plan_verdict(plan));
    console.files.write(
        file,
        "# From `gputco plan`. The first option is the whole plan: each passes the rest of the work on.\n" +
            scenario_text(plan.chosen->with_levels_as_settings(), file, request.catalog.files));
  }
  print_report(traced_to(resolved.settings(), plan_report(plan)), arguments, console);
}

}  // namespace

Command plan_command() {
  const Flags own{{"--every", "SPAN",
                   "Choose what to order or sign in each period, such as 6m. A scenario with dated inputs "
                   "does so by itself, and 0 stops it."},
                  {"--write", "FILE", "Save the plan as a scenario."}};
  return {"plan",
          "Decide",
          optional_file,
          "Choose how many nodes to own and to reserve, when, and where to burst.",
          "gputco plan --gpu h100 --gpus 64 --utilization 60% --max-capital 1M --no-spot\n  gputco plan "
          "examples/renew-buy-or-wait.yaml --every 3m",
          Flags(plan_flags.begin(), plan_flags.end()) + own + scenario_flags() + output_flags(),
          run_plan};
}

}  // namespace gputco
