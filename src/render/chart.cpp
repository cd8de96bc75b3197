#include <fmt/format.h>

#include <algorithm>

#include "render/render.hpp"
#include "text/unicode.hpp"

namespace gputco {
namespace {

constexpr int chart_rows = 11;
constexpr std::string_view markers = "#o+*";

double amount_at(const std::vector<std::optional<double>>& amounts, double month) {
  const auto before = std::min(static_cast<std::size_t>(month), amounts.size() - 2);
  return std::lerp(amounts[before].value_or(0), amounts[before + 1].value_or(0),
                   month - static_cast<double>(before));
}

}  // namespace

std::string render_axis(const std::vector<std::pair<std::size_t, std::string>>& labels, std::size_t width) {
  std::string axis;
  for (const auto& [column, label] : labels) {
    if ((axis.empty() || column > axis.size()) && column + label.size() <= width)
      axis.append(column - axis.size(), ' ').append(label);
  }
  return axis;
}

std::string render_chart(const LineChart& chart, const Currency& currency, std::size_t width) {
  double low = chart.starts_at_zero ? 0 : chart.lines.front().amounts.front().value_or(0);
  double high = low + 1e-9;
  for (const LineChart::Line& line : chart.lines) {
    low = std::min(low, std::ranges::min(line.amounts).value_or(0));
    high = std::max(high, std::ranges::max(line.amounts).value_or(0));
  }
  const auto label = [&](int row) {
    return row % 5 == 0 ? currency.rounded(std::lerp(high, low, row / (chart_rows - 1.0))) : "";
  };
  const std::size_t margin =
      std::max({display_width(label(0)), display_width(label(5)), display_width(label(10))});
  const std::size_t columns = std::max<std::size_t>(width - std::min(width, margin + 6), 12);
  const std::size_t months = chart.lines.front().amounts.size() - 1;
  const double columns_a_month = static_cast<double>(columns - 1) / static_cast<double>(months);

  std::vector<std::string> rows(chart_rows, std::string(columns, ' '));
  const auto plot = [&](const LineChart::Line& series, double month, char marker) {
    const long row = std::lround((high - amount_at(series.amounts, month)) / (high - low) * (chart_rows - 1));
    rows.at(static_cast<std::size_t>(row))
        .at(static_cast<std::size_t>(std::lround(month * columns_a_month))) = marker;
  };
  std::string legend;
  for (std::size_t i = 0; i < chart.lines.size(); ++i) {
    const char marker = markers[i % markers.size()];
    for (std::size_t column = 0; column < columns; ++column)
      plot(chart.lines[i], static_cast<double>(column) / columns_a_month, marker);
    legend += fmt::format("{} {}   ", marker, chart.lines[i].name);
  }
  if (chart.mark) plot(chart.lines.front(), chart.mark->at, 'X');

  std::string text;
  for (int row = 0; row < chart_rows; ++row) {
    const std::string& marks = rows[static_cast<std::size_t>(row)];
    text += std::string(margin - display_width(label(row)), ' ') + label(row) + " |" +
            marks.substr(0, marks.find_last_not_of(' ') + 1) + "\n";
  }
  const std::string indent(margin + 2, ' ');
  const auto at_column = [&](const LineChart::Step& tick) {
    return std::pair(static_cast<std::size_t>(tick.at) * (columns - 1) / months, tick.label);
  };
  text += indent.substr(1) + "+" + std::string(columns, '-') + "\n" + indent +
          render_axis(mapped(chart.ticks, at_column), columns + 4) + "\n";
  return text + render_paragraph(
                    legend + (chart.mark ? "X " + chart.mark_name + "   " : "") + "(" + chart.unit + ")",
                    width, indent, indent);
}

}  // namespace gputco
