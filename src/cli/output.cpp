#include "cli/output.hpp"

#include <fmt/format.h>

#include <array>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "cli/inputs.hpp"
#include "text/unicode.hpp"

namespace gputco {
namespace {

struct Format {
  std::string_view name;
  std::string_view extension;
  std::string (*render)(const Report&, const Terminal&);
  bool for_gates = false;
};

constexpr auto formats = std::to_array<Format>({
    {"table", ".txt", render_table},
    {"json", ".json", [](const Report& report, const Terminal&) { return render_json(report); }},
    {"csv", ".csv", [](const Report& report, const Terminal&) { return render_csv(report.rows()); }},
    {"markdown", ".md", [](const Report& report, const Terminal&) { return render_markdown(report); }},
    {"junit", ".xml",
     [](const Report& report, const Terminal&) { return render_junit(report.findings.value()); }, true},
    {"github", ".github",
     [](const Report& report, const Terminal&) {
       return render_github(report.findings.value(), report.warnings);
     },
     true},
});

constexpr Flag json_flag{"--json", "", "The same as --format json."};

bool goes_to_file(const Arguments& arguments) {
  return arguments.text("--output", "-") != "-";
}

const Format& chosen_format(const Arguments& arguments, bool is_gate) {
  const std::string_view implied = arguments.has(tidy_flag.name) ? "csv" : "";
  const std::string wanted =
      lower_case(arguments.text("--format", arguments.has("--json") ? "json" : implied));
  if (arguments.has(tidy_flag.name) && wanted != "csv")
    throw InputError(arguments.position(tidy_flag.name), "tidy rows are CSV", "remove the other format");
  if (arguments.has("--json") && wanted != "json")
    throw InputError(arguments.position("--format"), "--json asks for another format", "keep one of the two");
  const std::string file = lower_case(arguments.text("--output"));
  std::vector<std::string> names;
  for (const Format& format : formats) {
    if (format.for_gates && !is_gate) continue;
    if (wanted.empty() ? file.ends_with(format.extension)
                       : wanted == format.name || wanted == format.extension.substr(1))
      return format;
    names.emplace_back(format.name);
  }
  for (const std::string_view ending : {".xlsx", ".xls", ".ods", ".html", ".pdf"}) {
    if (wanted.empty() && file.ends_with(ending)) {
      throw InputError(arguments.position("--output"), "this command does not write that kind of file",
                       "end its name in .csv, .json, .md or .txt; `gputco report` writes .xlsx and .html");
    }
  }
  if (wanted.empty()) return formats.front();
  throw InputError(arguments.position("--format"), "there is no such format", suggest(wanted, names));
}

std::string tinted(std::string_view word, int colour, const Terminal& terminal) {
  return terminal.colour ? fmt::format("\x1b[1;{}m{}\x1b[0m", colour, word) : std::string(word);
}

}  // namespace

const Flags& output_flags() {
  static const Flags flags{
      {"--format", "FORMAT",
       "table, json, csv or markdown. Without it, the one that the output file's name implies, or table."},
      json_flag,
      tidy_flag,
      {"--output", "FILE", "Write to this file, whole or not at all.", false, "-o"},
  };
  return flags;
}

const Flags& gate_output_flags() {
  static const Flags flags{
      {"--format", "FORMAT", "table, json, csv, markdown, junit (XML) or github (annotations)."},
      json_flag,
      tidy_flag,
      output_flags().back()};
  return flags;
}

Detail detail_from(const Arguments& arguments) {
  return arguments.has(details_flag.name) ? Detail::full : Detail::brief;
}

void check_output_flags(const Arguments& arguments) {
  static_cast<void>(chosen_format(arguments, false));
}

void print_text(std::string_view text, const Arguments& arguments, Console& console) {
  if (!goes_to_file(arguments)) {
    console.out(text);
    return;
  }
  console.files.write(arguments.text("--output"), text);
}

void print_report(Report report, const Arguments& arguments, Console& console) {
  const Format& format = chosen_format(arguments, report.findings.has_value());
  if (arguments.has(tidy_flag.name)) report.rows = ready(tidy_table(report, date_from(arguments, console)));
  if (report.warnings_for_people && format.name == "table" && !console.take_report)
    report.warnings = *report.warnings_for_people;
  report.warnings.insert(report.warnings.begin(), console.input_warnings.begin(),
                         console.input_warnings.end());
  if (report.findings && first_with(*report.findings, &Finding::level, Finding::Level::failure) != nullptr)
    console.status = ExitStatus::gate_breached;
  if (console.take_report) console.take_report(report);
  if (console.take_report && !goes_to_file(arguments)) return;
  print_text(format.render(report, goes_to_file(arguments) ? Terminal{} : console.terminal), arguments,
             console);
  if (!report.warnings.empty() && format.name == "table" && !goes_to_file(arguments)) console.err("\n");
  print_warnings(report.warnings, console);
}

void print_warnings(const Warnings& warnings, Console& console) {
  constexpr std::string_view lead = "warning:";
  warn(console.warnings, warnings);
  for (const Warning& warning : warnings) {
    const std::string text =
        render_paragraph(warning.message, console.error_terminal.width, std::string(lead) + " ", "  ");
    console.err(tinted(lead, 33, console.error_terminal) + without_ci_commands(text).substr(lead.size()));
  }
}

// An error is not wrapped: editors and scripts read it by the line.
void print_problems(const std::vector<Problem>& problems, Console& console) {
  for (const Problem& problem : problems) {
    const std::string where = problem.where.file.empty() ? "" : printable(problem.where.text()) + ": ";
    const std::string fix = problem.fix.empty() ? "" : fmt::format("  fix: {}\n", printable(problem.fix));
    console.err(without_ci_commands(fmt::format(
        "{}{} {}\n{}", where, tinted("error:", 31, console.error_terminal), printable(problem.cause), fix)));
  }
}

}  // namespace gputco
