#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "render/render.hpp"

namespace gputco {
namespace {

constexpr int rows_of_month_chart = 12;
constexpr std::string_view link_marks = "#=+*o%@x";
constexpr char peak_mark = '_';
constexpr std::size_t most_columns_a_month = 6;

/// The last link, which is most often rented by the hour, is the faintest.
char mark_of(const MonthChart& chart, std::size_t layer) {
  return layer > 0 && layer + 1 == chart.layers.size() ? '.' : link_marks[layer % link_marks.size()];
}

char mark_in_month(const MonthChart& chart, std::size_t month, int row, double gpus_a_row) {
  double height = 0;
  for (std::size_t layer = 0; layer < chart.layers.size(); ++layer) {
    height += chart.layers[layer].gpus[month];
    if (height >= (row - 0.5) * gpus_a_row) return mark_of(chart, layer);
  }
  // An underscore lies at the foot of its row.
  return chart.peaks[month] > 0 && std::lround(chart.peaks[month] / gpus_a_row) == row - 1 ? peak_mark : ' ';
}

}  // namespace

std::string render_chart(const MonthChart& chart, const Currency& /*currency*/, std::size_t width) {
  const double gpus_a_row = std::max(std::ranges::max(chart.peaks), 1e-9) / rows_of_month_chart;
  const auto label = [&](int row) { return row % 4 == 0 ? show_number(gpus_a_row * row, 3) : ""; };
  const std::size_t margin = std::max({label(4).size(), label(8).size(), label(rows_of_month_chart).size()});
  const std::size_t months = chart.months.size();
  const std::size_t room = std::max<std::size_t>(width - std::min(width, margin + 4), 24);
  const std::size_t columns = months > room ? room : months * std::min(room / months, most_columns_a_month);

  std::string text;
  for (int row = rows_of_month_chart + 1; row > 0; --row) {
    std::string marks;
    for (std::size_t column = 0; column < columns; ++column)
      marks += mark_in_month(chart, column * months / columns, row, gpus_a_row);
    text += fmt::format("{:>{}} |{}\n", label(row), margin, marks.substr(0, marks.find_last_not_of(' ') + 1));
  }
  std::vector<std::pair<std::size_t, std::string>> ticks;
  const std::size_t months_a_tick = 12 / std::clamp<std::size_t>(columns / months, 1, 4);
  for (std::size_t month = 0; month < months; month += months_a_tick)
    ticks.emplace_back(month * columns / months, chart.months[month]);
  const std::string indent(margin + 2, ' ');
  text += fmt::format("{:>{}} +{}\n{}{}\n", 0, margin, std::string(columns, '-'), indent,
                      render_axis(ticks, room));
  std::string legend;
  for (std::size_t layer = 0; layer < chart.layers.size(); ++layer)
    legend += fmt::format("{} {}   ", mark_of(chart, layer), chart.layers[layer].name);
  return text +
         render_paragraph(fmt::format("{}{} peak   (mean GPUs)", legend, peak_mark), width, indent, indent);
}

}  // namespace gputco
