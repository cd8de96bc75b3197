#include "analysis/whatif/breakeven.hpp"
#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "report/breakeven_report.hpp"

namespace gputco {
namespace {

void run_breakeven(const Arguments& arguments, Console& console) {
  check_output_flags(arguments);
  const Matchup matchup = matchup_from(arguments, console);
  const Breakeven breakeven = find_breakevens(matchup, arguments.all("--solve"));
  print_report(traced_to(matchup.resolved.settings(), breakeven_report(breakeven),
                         mapped(matchup.sides, &Outcome::option)),
               arguments, console);
}

}  // namespace

Command breakeven_command() {
  const Flags own{between_flag,
                  {"--solve", "PATH",
                   "A numeric input to find the break-evens of. Without it: use, rent and GPU count.", true}};
  return {"breakeven",
          "Decide",
          optional_file,
          "Find when, and from what use, rent or size, one option beats another.",
          "gputco breakeven --gpu rtx5090 --hours-per-week 10",
          own + scenario_flags() + output_flags(),
          run_breakeven};
}

}  // namespace gputco
