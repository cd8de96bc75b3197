#include <fmt/format.h>

#include "analysis/risk/risk.hpp"
#include "base/strings.hpp"
#include "cli/inputs.hpp"
#include "cli/model_flags.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "report/backtest_report.hpp"
#include "report/risk_report.hpp"

namespace gputco {
namespace {

/// From "PATH=MIN:MAX" or "PATH=MIN:LIKELY:MAX".
Document range_of_flag(const std::string& text) {
  const std::size_t equals = text.rfind('=');
  const std::vector<std::string> values = split(text.substr(equals + 1), ':');
  if (equals == std::string::npos || values.size() < 2 || values.size() > 3)
    throw InputError({"--range " + text}, "this is not a range", "write PATH=MIN:MAX or PATH=MIN:LIKELY:MAX");
  Node range{.kind = Node::Kind::map, .key = text.substr(0, equals)};
  range.children = {{.key = "min", .text = values.front()}, {.key = "max", .text = values.back()}};
  if (values.size() == 3) range.children.push_back({.key = "likely", .text = values[1]});
  return {"--range " + text, std::move(range)};
}

void run_history(const Arguments& arguments, Console& console) {
  for (const std::string_view flag : {"--range", "--draws", "--seed"}) {
    if (arguments.has(flag))
      warn(console.input_warnings, "unused_flag",
           fmt::format("--history draws nothing, so {} changes nothing.", flag));
  }
  const RentHistory history = arguments.has("--rents")
                                  ? read_rent_history(console.files.open(arguments.text("--rents")))
                                  : builtin_rent_history();
  const Backtest backtest =
      run_backtest(case_from(arguments, console), history, date_from(arguments, console));
  print_report(traced_to(backtest.resolved.settings(), backtest_report(backtest)), arguments, console);
}

void run_risk(const Arguments& arguments, Console& console) {
  check_output_flags(arguments);
  if (arguments.has("--history") || arguments.has("--rents")) {
    run_history(arguments, console);
    return;
  }
  DrawRequest request;
  request.draws = static_cast<std::size_t>(
      whole_number(arguments, "--draws", 1, most_draws).value_or(static_cast<double>(request.draws)));
  request.seed = static_cast<std::uint64_t>(whole_number(arguments, "--seed", 0, 0x1p53).value_or(1));
  request.threads = static_cast<unsigned>(whole_number(arguments, "--threads", 1, 256).value_or(0));
  const Case resolved = case_from(arguments, console);
  WrittenRanges ranges = resolved.settings().uncertainty;
  for (const std::string& range : arguments.all("--range")) restate_range(ranges, range_of_flag(range));
  const Risk risk = [&] {
    Progress progress(console);
    request.progress = [&](double share) { progress.show(fmt::format("Drawing: {:.0f}%", 100 * share)); };
    return assess_risk(resolved, uncertainty_of(resolved, ranges), request, date_from(arguments, console));
  }();
  print_report(traced_to(resolved.settings(), risk_report(risk)), arguments, console);
}

}  // namespace

Command risk_command() {
  const Flags own{
      {"--range", "PATH=MIN:MAX", "An uncertain input, beside the scenario's; or PATH=MIN:LIKELY:MAX.", true},
      {"--draws", "N", "How many to draw (default 100,000)."},
      {"--seed", "N", "The same seed gives the same result (default 1)."},
      {"--threads", "N", "Without it, one for each core. It never changes the result."},
      {"--history", "", "In place of draws, replay the decision through every past path of rents."},
      {"--rents", "FILE", "The same, through your own history: a CSV of gpu,kind,quarter,usd_per_gpu_hour."},
  };
  return {"risk",
          "Weigh the odds",
          optional_file,
          "Find how likely each option is to be cheapest when inputs are uncertain.",
          "gputco risk --gpu h100 --gpus 64 --range workload.utilization=40%:70%:85%",
          own + scenario_flags() + output_flags(),
          run_risk};
}

}  // namespace gputco
