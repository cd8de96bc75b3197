#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/workload_flags.hpp"
#include "report/review_report.hpp"

namespace gputco {
namespace {

Actuals actuals_from(const Arguments& arguments, const PlanInUse& plan, Console& console) {
  ActualsRequest request{{arguments.operands.begin() + 1, arguments.operands.end()},
                         usage_options_from(arguments),
                         arguments.read("--covers", parse_coverage),
                         date_from(arguments, console)};
  refuse_repeated_files(request.files);
  const std::shared_ptr<const LoadedScenario>& source = plan.resolved.source();
  const std::shared_ptr<const Catalog> catalog = source ? source->catalog : catalog_from(arguments, console);
  Progress progress(console);
  request.options.on_progress = [&](const ReadProgress& read) { progress.show(read); };
  return read_actuals(request, plan, console.files, *catalog);
}

void run_review(const Arguments& arguments, Console& console) {
  check_output_flags(arguments);
  const std::optional<MonthHours> month_hours = arguments.read("--month-hours", parse_month_hours);
  const ScenarioRequest request{
      console.files.read_document(arguments.operands.front()), {}, catalog_request(arguments)};
  const PlanInUse plan = read_plan_in_use(request, arguments.text("--option"), arguments.position("--option"),
                                          console.files, console.catalogs);
  const Review review = review_plan(plan, actuals_from(arguments, plan, console), month_hours);
  const std::vector<Switching> switching = weigh_switching(review);
  print_report(traced_to(plan.resolved.settings(), review_report(review, switching), plan.links()), arguments,
               console);
}

}  // namespace

Command review_command() {
  const Flags own{
      {"--option", "NAME", "The option in use. Without it, that of the plan's budget, or its cheapest."},
      covers_flag,
      {"--month-hours", "NAME", "730, as the plan has, or calendar. Without it, what the actuals show."}};
  return {"review",
          "Guard a budget",
          {"PLAN ACTUALS...", 2},
          "Compare bills or logs with a plan, forecast its total, and say whether to switch.",
          "gputco review examples/signed.yaml examples/signed-actuals.csv",
          own + log_flags() + catalog_flags() + output_flags(),
          run_review};
}

}  // namespace gputco
