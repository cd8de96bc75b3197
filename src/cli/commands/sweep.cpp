#include <fmt/format.h>

#include "analysis/whatif/sweep.hpp"
#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "report/sweep_report.hpp"

namespace gputco {
namespace {

void run_sweep(const Arguments& arguments, Console& console) {
  check_output_flags(arguments);
  const Case resolved = case_from(arguments, console);
  SweepRequest request{.listing = listing_from(arguments)};
  for (const std::string& text : arguments.all("--vary"))
    request.axes.push_back(read_sweep_axis(resolved.settings(), text, {"--vary " + text}));
  const Sweep sweep = [&] {
    Progress progress(console);
    request.progress = [&](double share) { progress.show(fmt::format("Pricing: {:.0f}%", 100 * share)); };
    return sweep_inputs(resolved, request, date_from(arguments, console));
  }();
  print_report(traced_to(resolved.settings(), sweep_report(sweep)), arguments, console);
}

}  // namespace

Command sweep_command() {
  const Flags own{
      {"--vary", "PATH=VALUES", "An input and its values, as FROM:TO:STEP or A,B,C. Once or twice.", true},
      {"--all", "", "List every option drawn from the catalog, not a shortlist and the winners."}};
  return {"sweep",
          "Weigh the odds",
          optional_file,
          "Map which option wins as one or two inputs change.",
          "gputco sweep --gpu h100 --gpus 64 --vary workload.utilization=10%:100%:10%",
          own + scenario_flags() + output_flags(),
          run_sweep};
}

}  // namespace gputco
