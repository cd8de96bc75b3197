#include <cmath>

#include "base/strings.hpp"
#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "report/explain_report.hpp"
#include "scenario/discovery.hpp"

namespace gputco {
namespace {

void run_explain(const Arguments& arguments, Console& console) {
  const std::vector<std::string>& operands = arguments.operands;
  if (operands.size() == 1 && is_named_like_scenario(operands.back())) {
    throw InputError({}, "explain needs an option after the file",
                     "write gputco explain " + operands.back() + " OPTION[.LINE]");
  }
  const Case resolved =
      case_from(operands.size() == 2 ? std::optional(operands.front()) : std::nullopt, arguments, console);
  const int horizon = resolved.calendar().horizon_months;
  const std::optional<int> month = arguments.read("--month", [&](const std::string& text) {
    const std::optional<int> number = resolved.calendar().number_of(parse_month(text));
    if (!number || *number < 0 || *number > horizon) {
      throw BadValue(
          "the horizon has no such month",
          "write a whole number from 0 to " + std::to_string(horizon) +
              (resolved.calendar().start ? ", or a date up to " + resolved.calendar().written(horizon).text()
                                         : ""));
    }
    return *number;
  });
  const ExplainedCost explained =
      explain_cost(resolved, operands.back(), month, date_from(arguments, console));
  print_report(
      traced_to(explained.resolved.settings(), explain_report(explained), {explained.outcome.option}),
      arguments, console);
}

}  // namespace

Command explain_command() {
  const Flags own{{"--month", "MONTH",
                   "Show the values of this month, by its number or its date. Without it, the first in which "
                   "the line is charged."}};
  return {"explain",
          "Decide",
          {"[FILE] OPTION[.LINE]", 1, 2},
          "Show a cost's formula, its values and where each input came from.",
          "gputco explain --gpus 64 own-hgx-h100.power",
          own + scenario_flags() + output_flags(),
          run_explain};
}

}  // namespace gputco
