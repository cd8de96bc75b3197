#include "analysis/compare/compare.hpp"

#include "base/strings.hpp"
#include "catalog/gpu_descriptions.hpp"
#include "catalog/reader.hpp"
#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "report/compare_report.hpp"

namespace gputco {
namespace {

Breakdown breakdown_from(const Arguments& arguments) {
  const bool is_by_month = arguments.has("--monthly") || arguments.has(tidy_flag.name);
  if (!arguments.has("--yearly")) return is_by_month ? Breakdown::monthly : Breakdown::totals;
  if (arguments.has("--monthly"))
    throw InputError({}, "--yearly and --monthly are two views of the same cash", "keep one of the two");
  return Breakdown::yearly;
}

/// `compare h100` means --gpu, and `compare 8xh100` --gpus too, where no file has that name.
Arguments with_gpu_operand_as_flag(Arguments arguments) {
  const std::optional<std::string> word = first_operand(arguments);
  if (!word || arguments.has("--gpu") || contains(*word, ".") || file_exists(*word)) return arguments;
  const auto [name, count] = counted_gpu(*word);
  if (!names_gpus(builtin_catalog(false), name) || (count && arguments.has("--gpus"))) return arguments;
  arguments.operands.clear();
  arguments.flags["--gpu"] = {name};
  if (count) arguments.flags["--gpus"] = {show_exact(*count)};
  return arguments;
}

void run_compare(const Arguments& typed, Console& console) {
  const Arguments arguments = with_gpu_operand_as_flag(typed);
  const Breakdown breakdown = breakdown_from(arguments);
  const Comparison comparison = compare_options(case_from(arguments, console), listing_from(arguments),
                                                breakdown, date_from(arguments, console));
  const Detail detail = breakdown == Breakdown::totals ? detail_from(arguments) : Detail::full;
  print_report(traced_to(comparison.resolved.settings(),
                         compare_report(comparison, listing_from(arguments), detail, console.input_warnings)),
               arguments, console);
}

}  // namespace

Command compare_command() {
  const Flags own{details_flag,
                  {"--all", "", "List every option, and why any is ruled out."},
                  {"--monthly", "", "Add the cash flow, month by month."},
                  {"--yearly", "", "Add the cash and the books, year by year, and the IRR."}};
  return {"compare",
          "Decide",
          optional_file,
          "Rank every way of getting the work done by what it costs.",
          "gputco compare --gpu h100 --gpus 64 --utilization 70% --horizon 3y",
          own + scenario_flags() + output_flags(),
          run_compare};
}

}  // namespace gputco
