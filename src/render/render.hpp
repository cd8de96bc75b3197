#pragma once

#include <string>
#include <string_view>

#include "report/report.hpp"

// Renderers format a report. They never calculate.
namespace gputco {

struct Terminal {
  std::size_t width = 80;
  bool colour = false;
  bool interactive = false;
};

[[nodiscard]] std::string render_table(const Report& report, const Terminal& terminal);
[[nodiscard]] std::string render_markdown(const Report& report);
[[nodiscard]] std::string render_json(const Report& report);
[[nodiscard]] std::string render_json(const Json& data);
[[nodiscard]] std::string render_json_in_one_line(const Json& data);
[[nodiscard]] std::string render_csv(const Table& table);
[[nodiscard]] std::string render_junit(const std::vector<Finding>& findings);
[[nodiscard]] std::string render_github(const std::vector<Finding>& findings, const Warnings& warnings);

/// GitHub's runner obeys a line of a log that starts with "::", and "##[" anywhere. A backslash makes both
/// text.
[[nodiscard]] std::string without_ci_commands(std::string_view text);
/// Lines of text, the first after `lead` and the others after `indent`.
[[nodiscard]] std::string render_paragraph(std::string_view text, std::size_t width,
                                           std::string_view lead = {}, std::string_view indent = {});
[[nodiscard]] std::string render_chart(const LineChart& chart, const Currency& currency, std::size_t width);
[[nodiscard]] std::string render_chart(const LoadChart& chart, const Currency& currency, std::size_t width);
[[nodiscard]] std::string render_chart(const MonthChart& chart, const Currency& currency, std::size_t width);
[[nodiscard]] std::string render_chart(const WaitChart& chart, const Currency& currency, std::size_t width);
[[nodiscard]] std::string render_chart(const Histograms& chart, const Currency& currency, std::size_t width);
[[nodiscard]] std::string render_chart(const Tornado& chart, const Currency& currency, std::size_t width);
[[nodiscard]] std::string render_chart(const WinnerMap& chart, const Currency& currency, std::size_t width);

/// The labels that have room, each beginning at its column.
[[nodiscard]] std::string render_axis(const std::vector<std::pair<std::size_t, std::string>>& labels,
                                      std::size_t width);

[[nodiscard]] std::string render_grid(const Table& table, const Currency& currency, const Terminal& terminal);
[[nodiscard]] std::string in_bold(const std::string& text, const Terminal& terminal);

}  // namespace gputco
