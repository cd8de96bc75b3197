#include "analysis/gate/snapshot.hpp"
#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "report/diff_report.hpp"

namespace gputco {
namespace {

void run_diff(const Arguments& arguments, Console& console) {
  // No price's age is judged here, yet a bad date is still an error.
  std::ignore = date_from(arguments, console);
  const ScenarioRequest newer = scenario_request(arguments.operands.back(), arguments, console);
  Snapshot before =
      take_snapshot({console.files.read_document(arguments.operands.front()), {}, newer.catalog},
                    console.files, console.catalogs);
  Snapshot after = take_snapshot(newer, console.files, console.catalogs);
  const Difference changes = difference(std::move(before), std::move(after));
  const std::optional<Scenario>& scenario = changes.after->scenario;
  print_report(scenario ? traced_to(*scenario, diff_report(changes)) : diff_report(changes), arguments,
               console);
}

}  // namespace

Command diff_command() {
  return {"diff",
          "Guard a budget",
          {"OLD NEW", 2, 2},
          "Show what changed between two scenarios or saved results, and why.",
          "gputco init\n  gputco diff gputco.yaml gputco.yaml --gpus 32",
          scenario_flags() + output_flags(),
          run_diff};
}

}  // namespace gputco
