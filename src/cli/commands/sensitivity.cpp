#include "analysis/whatif/sensitivity.hpp"
#include "base/strings.hpp"
#include "cli/inputs.hpp"
#include "cli/model_flags.hpp"
#include "cli/output.hpp"
#include "report/sensitivity_report.hpp"

namespace gputco {
namespace {

double parse_spread(const std::string& text) {
  const double spread = parse_share(text);
  if (spread > 0 && spread < 1) return spread;
  throw BadValue(in_quotes(text) + " is out of range", "write a share above 0% and below 100%");
}

void run_sensitivity(const Arguments& arguments, Console& console) {
  check_output_flags(arguments);
  SensitivityRequest request;
  request.spread = arguments.read("--spread", parse_spread).value_or(request.spread);
  if (const auto top = whole_number(arguments, "--top", 1, 1000))
    request.most_inputs = static_cast<std::size_t>(*top);
  const Matchup matchup = matchup_from(arguments, console);
  const Sensitivity sensitivity = assess_sensitivity(matchup, request);
  print_report(traced_to(matchup.resolved.settings(), sensitivity_report(sensitivity),
                         mapped(matchup.sides, &Outcome::option)),
               arguments, console);
}

}  // namespace

Command sensitivity_command() {
  const Flags own{between_flag,
                  {"--spread", "SHARE",
                   "How far an input with no range in `uncertainty` moves either way (default 20%)."},
                  {"--top", "N", "How many inputs to show (default 10)."}};
  return {"sensitivity",
          "Weigh the odds",
          optional_file,
          "Find the inputs that matter most, and where each flips the verdict.",
          "gputco sensitivity --gpu h100 --gpus 64 --utilization 70%",
          own + scenario_flags() + output_flags(),
          run_sensitivity};
}

}  // namespace gputco
