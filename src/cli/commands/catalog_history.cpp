#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "report/rent_record_report.hpp"
#include "resolve/defaults.hpp"

namespace gputco {
namespace {

void run_catalog_history(const Arguments& arguments, Console& console) {
  if (arguments.has("--gpu") && !arguments.operands.empty())
    throw InputError(arguments.position("--gpu"), "the GPU is named twice", "name it once");
  const Catalog& catalog = *catalog_from(arguments, console);
  const std::optional<RentKind> kind = arguments.read("--provider-kind", parse_rent_kind);
  const std::string name = first_operand(arguments).value_or(arguments.text("--gpu", usual_gpu));
  const RentRecord record = read_at(arguments.has("--gpu") ? arguments.position("--gpu") : Position(), [&] {
    return rent_record(catalog, catalog.gpu(name), kind, date_from(arguments, console));
  });
  print_report(rent_record_report(record), arguments, console);
}

}  // namespace

Command catalog_history_command() {
  const Flags own{
      {"--gpu", "NAME", "The GPU, which may also stand alone (default H100)."},
      {"--provider-kind", "NAME", "The rents to chart: gpu-cloud (the default), hyperscaler or spot."}};
  return {"catalog history",
          "Prices",
          {"[GPU]", 0, 1},
          "Chart a GPU's past rents, and place today's among them.",
          "gputco catalog history --gpu h100",
          own + catalog_flags() + output_flags(),
          run_catalog_history};
}

}  // namespace gputco
