#include <algorithm>
#include <array>
#include <cmath>

#include "render/render.hpp"
#include "text/unicode.hpp"

namespace gputco {
namespace {

struct WaitRow {
  double hours;
  std::string_view label;
};

/// Waits span many orders of magnitude, so each row is a few times the one below it.
constexpr auto wait_rows = std::to_array<WaitRow>({{0, "none"},
                                                   {1.0 / 60, "1 minute"},
                                                   {5.0 / 60, "5 minutes"},
                                                   {20.0 / 60, "20 minutes"},
                                                   {1, "1 hour"},
                                                   {3, "3 hours"},
                                                   {8, "8 hours"},
                                                   {24, "1 day"},
                                                   {72, "3 days"},
                                                   {240, "10 days"},
                                                   {720, "30 days"},
                                                   {2400, "100 days"},
                                                   {8760, "1 year"}});

/// The row that is nearest by ratio.
std::size_t row_of_wait(double hours) {
  std::size_t row = hours > 0 ? 1 : 0;
  while (row > 0 && row + 1 < wait_rows.size() &&
         hours > std::sqrt(wait_rows.at(row).hours * wait_rows.at(row + 1).hours))
    ++row;
  return row;
}

}  // namespace

std::string render_chart(const WaitChart& chart, const Currency& currency, std::size_t width) {
  constexpr std::size_t margin = 10;
  const std::size_t columns = std::max<std::size_t>(width - std::min(width, margin + 8), 20);
  const auto [least, most] = std::ranges::minmax(mapped(chart.points, &WaitChart::Point::cost));
  std::vector<std::string> rows(wait_rows.size(), std::string(columns, ' '));
  const auto plot = [&, low = least, span = most - least](double cost, double hours, char marker) {
    const double across = span > 0 ? (cost - low) / span * static_cast<double>(columns - 1) : 0;
    rows.at(row_of_wait(hours)).at(static_cast<std::size_t>(std::lround(across))) = marker;
  };
  for (const WaitChart::Point& point : chart.points) plot(point.cost, point.mean_hours, 'o');
  for (const WaitChart::Point& point : chart.points) plot(point.cost, point.p90_hours, '#');
  const WaitChart::Point* knee = first_where(chart.points, &WaitChart::Point::is_knee);
  if (knee != nullptr) plot(knee->cost, knee->p90_hours, 'K');

  const auto is_used = [](const std::string& row) { return row.find_first_not_of(' ') != std::string::npos; };
  const auto lowest = static_cast<std::size_t>(std::ranges::find_if(rows, is_used) - rows.begin());
  while (!is_used(rows.back())) rows.pop_back();
  std::string text;
  for (std::size_t row = rows.size(); row-- > lowest;) {
    const std::string_view label = wait_rows.at(row).label;
    text.append(margin - label.size(), ' ').append(label).append(" |");
    text.append(rows[row].substr(0, rows[row].find_last_not_of(' ') + 1)).append("\n");
  }
  const std::string from = currency.rounded(least);
  const std::string to = currency.rounded(most);
  const std::string indent(margin + 2, ' ');
  const std::size_t gap = columns - std::min(columns - 1, display_width(from) + display_width(to));
  return text + indent.substr(1) + "+" + std::string(columns, '-') + "\n" + indent + from +
         std::string(gap, ' ') + to + "\n" +
         render_paragraph(std::string("# P90   o mean") + (knee != nullptr ? "   K knee" : ""), width, indent,
                          indent);
}

}  // namespace gputco
