#pragma once

#include "cli/command.hpp"
#include "report/report.hpp"
#include "report/screen.hpp"
#include "report/tidy.hpp"

namespace gputco {

/// --format, --json, --tidy and -o.
[[nodiscard]] const Flags& output_flags();
/// The same, with the formats of CI systems.
[[nodiscard]] const Flags& gate_output_flags();

inline constexpr Flag tidy_flag{
    "--tidy", "", "CSV in long rows, whose columns never depend on the inputs, with the scenario and dates."};
inline constexpr Flag details_flag{"--details", "", "Add the cost lines, all assumptions and their sources."};
[[nodiscard]] Detail detail_from(const Arguments& arguments);

/// Throws InputError now, for a command that would otherwise find a bad --format only after long work.
void check_output_flags(const Arguments& arguments);
/// Writes the report in the format asked for, then its warnings to standard error. A finding that is a
/// failure sets the exit status.
void print_report(Report report, const Arguments& arguments, Console& console);
/// To the file named by -o, whole or not at all, or else to standard output.
void print_text(std::string_view text, const Arguments& arguments, Console& console);
void print_warnings(const Warnings& warnings, Console& console);
void print_problems(const std::vector<Problem>& problems, Console& console);

}  // namespace gputco
