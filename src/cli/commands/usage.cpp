#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/workload_flags.hpp"
#include "report/usage_report.hpp"

namespace gputco {
namespace {

History history_from(const Arguments& arguments, const Catalog& catalog, Console& console) {
  refuse_repeated_files(arguments.operands);
  Progress progress(console);
  UsageOptions options = usage_options_from(arguments);
  options.accept_bill_without_gpus = true;
  options.on_progress = [&](const ReadProgress& read) { progress.show(read); };
  return read_usage(arguments.operands, console.files, options, catalog);
}

void run_usage(const Arguments& arguments, Console& console) {
  check_output_flags(arguments);
  Warnings of_prices;  // No price is used here.
  const Catalog& catalog = *console.catalogs.get(catalog_request(arguments), console.files, of_prices);
  print_report(usage_report(history_from(arguments, catalog, console), arguments.text("--timezone", "UTC"),
                            arguments.has("--explain")),
               arguments, console);
}

}  // namespace

Command usage_command() {
  const Flags flags = log_flags() + Flags{{"--explain", "", "Show how each column was understood."}};
  return {"usage",
          "Decide",
          {"FILE...", 1},
          "Tell how many GPUs were really used, from job logs, bills or telemetry.",
          "gputco usage examples/usage-sacct.txt",
          flags + catalog_flags() + output_flags(),
          run_usage};
}

}  // namespace gputco
