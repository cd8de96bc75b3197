#include "analysis/shared_cluster/recharge.hpp"

#include "analysis/shared_cluster/queued_fleet.hpp"
#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "report/recharge_report.hpp"

namespace gputco {
namespace {

void run_recharge(const Arguments& arguments, Console& console) {
  check_output_flags(arguments);
  const Case resolved = case_from(arguments, console);
  const Option& fleet = chosen_fleet(resolved, arguments.text("--option"), arguments.position("--option"));
  const Recharge recharge = work_out_recharge(resolved, fleet, date_from(arguments, console));
  print_report(traced_to(resolved.settings(), recharge_report(recharge)), arguments, console);
}

}  // namespace

Command recharge_command() {
  return {"recharge",
          "Share a cluster",
          optional_file,
          "Work out what to charge for an hour of a fleet's own GPUs.",
          "gputco recharge examples/university.yaml --option cluster",
          Flags{fleet_flag} + scenario_flags() + output_flags(),
          run_recharge};
}

}  // namespace gputco
