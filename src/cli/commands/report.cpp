
#include "base/strings.hpp"
#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "render/html/html.hpp"
#include "render/xlsx.hpp"
#include "report/page/decision_page.hpp"
#include "report/workbook/decision.hpp"

namespace gputco {
namespace {

/// Otherwise it is a web page.
bool is_workbook_wanted(const Arguments& arguments, const Console& console) {
  const std::string file = lower_case(arguments.text("--output", "-"));
  const std::string wanted = lower_case(arguments.text("--format", file.substr(file.rfind('.') + 1)));
  if (wanted == "pdf") {
    throw InputError(
        arguments.position(arguments.has("--format") ? "--format" : "--output"),
        "gputco writes no PDF itself, but its page is laid out for printing",
        "write -o decision.html, open it in a browser, and choose Print, then Save as PDF; or run "
        "`chromium --headless --no-pdf-header-footer --print-to-pdf=decision.pdf decision.html`");
  }
  if ((wanted != "xlsx" && wanted != "html" && wanted != "htm") ||
      (file == "-" && (console.terminal.interactive || console.take_report))) {
    throw InputError({}, "a report is a workbook or a web page, and needs a file",
                     "add -o decision.xlsx or -o decision.html");
  }
  return wanted == "xlsx";
}

void run_report(const Arguments& arguments, Console& console) {
  const bool is_workbook = is_workbook_wanted(arguments, console);
  const Case resolved = case_from(arguments, console);
  print_warnings(console.input_warnings, console);
  if (is_workbook) {
    LiveModel model = live_model(resolved, date_from(arguments, console));
    print_text(render_xlsx(decision_workbook(model, decide(resolved, date_from(arguments, console)))),
               arguments, console);
    print_warnings(model.warnings, console);
  } else {
    const Decision decision = study_decision(resolved, date_from(arguments, console));
    print_text(render_html(decision_page(decision)), arguments, console);
    print_warnings(decision.warnings, console);
  }
}

}  // namespace

Command report_command() {
  const Flags own{
      {"--format", "FORMAT", "xlsx or html. Without it, the one that the output file's name implies."},
      output_flags().back()};
  return {"report",
          "Decide",
          optional_file,
          "Write a board paper with sliders, or a workbook with live formulas.",
          "gputco report --gpu h100 --gpus 64 --utilization 70% -o decision.xlsx",
          own + scenario_flags(),
          run_report};
}

}  // namespace gputco
