#include "report/sweep_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "report/phrases.hpp"
#include "report/workload_phrases.hpp"
#include "scenario/values.hpp"

namespace gputco {
namespace {

constexpr std::size_t most_stretches_in_words = 4;
constexpr std::size_t most_option_columns = 4;

std::string axis_value(const SweepAxis& axis, double value, const Currency& currency) {
  if (const std::optional<std::string> date = show_date(axis.field(), value, axis.input.calendar))
    return *date;
  const std::string_view unit = axis.field().type.unit;
  if (unit == "share") return show_share(value, 6);
  return unit.starts_with('$') ? currency.price(value, 6) : show_number(value);
}

std::string point_text(const Sweep& sweep, const SweepPoint& point, const Currency& currency) {
  std::vector<std::string> parts;
  parts.reserve(sweep.axes.size());
  for (std::size_t i = 0; i < sweep.axes.size(); ++i)
    parts.push_back(sweep.axes[i].input.path + "=" + axis_value(sweep.axes[i], point.values[i], currency));
  return listed(parts);
}

/// The options that win any point, those that win most first.
std::vector<std::size_t> sweep_winners(const Sweep& sweep) {
  std::vector<std::size_t> winners;
  for (std::size_t i = 0; i < sweep.options.size(); ++i) {
    if (sweep.points_won(i) > 0) winners.push_back(i);
  }
  std::ranges::stable_sort(winners, std::greater{},
                           [&](std::size_t option) { return sweep.points_won(option); });
  return winners;
}

/// "rent from 10% to 30%", for each run of points that one option wins.
std::vector<std::string> stretches_won(const Sweep& sweep, const Currency& currency) {
  const auto show = [&](const SweepPoint& point) {
    return axis_value(sweep.axes.front(), point.values.front(), currency);
  };
  std::vector<std::string> stretches;
  for (auto first = sweep.points.begin(); first != sweep.points.end();) {
    const std::optional<std::size_t> winner = first->cheapest;
    const auto end = std::find_if(first, sweep.points.end(),
                                  [&](const SweepPoint& point) { return point.cheapest != winner; });
    if (winner)
      stretches.push_back(
          sweep.options[*winner] +
          (end - first == 1 ? " at " + show(*first) : " from " + show(*first) + " to " + show(*(end - 1))));
    first = end;
  }
  return stretches;
}

std::string sweep_verdict(const Sweep& sweep, const Currency& currency) {
  const std::vector<std::size_t> winners = sweep_winners(sweep);
  if (winners.empty()) return "No option can do the work at any point.";
  const std::string points = show_count(sweep.points.size(), "point");
  if (sweep.points_won(winners.front()) == sweep.points.size())
    return fmt::format("{} is cheapest throughout ({}).", sweep.options[winners.front()], points);
  if (sweep.axes.size() == 1) {
    const std::vector<std::string> stretches = stretches_won(sweep, currency);
    if (stretches.size() <= most_stretches_in_words)
      return fmt::format("By {}, the cheapest is {}.", sweep.axes.front().input.path, listed(stretches));
  }
  const std::vector<std::string> parts = mapped(winners, [&](const std::size_t winner) {
    return sweep.options[winner] + " at " + show_fixed(static_cast<double>(sweep.points_won(winner)));
  });
  return fmt::format("Of {}, the cheapest is {}.", points, listed(parts));
}

/// The winners, and then the first of the others, as far as there is room.
Table npv_by_value(const Sweep& sweep, const Currency& currency) {
  std::vector<std::size_t> shown = sweep_winners(sweep);
  for (std::size_t i = 0; i < sweep.options.size(); ++i) {
    if (!includes(shown, i)) shown.push_back(i);
  }
  shown.resize(std::min(shown.size(), most_option_columns));
  Table table{{{"Value"}, {"Cheapest"}}};
  for (const std::size_t option : shown) table.columns.push_back({sweep.options[option], Shown::amount});
  for (const SweepPoint& point : sweep.points) {
    const std::string none = point.fault ? "(not valid)" : "(none can)";
    Cells row{axis_value(sweep.axes.front(), point.values.front(), currency),
              point.cheapest ? sweep.options[*point.cheapest] : none};
    for (const std::size_t option : shown) row.emplace_back(point.costs[option].npv);
    table.rows.push_back(std::move(row));
  }
  return table;
}

/// Why figures are missing, each by its first case.
Bullets missing_figures(const Sweep& sweep, const Currency& currency) {
  Bullets notes;
  const auto add = [&](const std::string& what, auto test, std::size_t option) {
    const auto first = std::ranges::find_if(sweep.points, test);
    if (first == sweep.points.end()) return;
    notes.items.push_back(fmt::format("{} at {}. At {}: {}.", what,
                                      show_count(std::ranges::count_if(sweep.points, test), "point"),
                                      point_text(sweep, *first, currency), first->costs[option].reason));
  };
  add("The scenario is not valid", [](const SweepPoint& point) { return point.fault.has_value(); }, 0);
  for (std::size_t i = 0; i < sweep.options.size() && notes.items.size() <= most_option_columns; ++i)
    add(
        sweep.options[i] + " cannot do the work",
        [&](const SweepPoint& point) { return !point.fault && !point.costs[i].npv; }, i);
  return notes;
}

WinnerMap winner_map_of(const Sweep& sweep, const Currency& currency) {
  const auto labelled = [&](const SweepAxis& axis) {
    WinnerMap::Axis labels{axis.input.path};
    for (const double value : axis.values) labels.values.push_back(axis_value(axis, value, currency));
    return labels;
  };
  WinnerMap map{labelled(sweep.axes.front())};
  if (sweep.axes.size() > 1) map.down = labelled(sweep.axes.back());
  const std::vector<std::size_t> winners = sweep_winners(sweep);
  for (const std::size_t winner : winners) map.legend.push_back(sweep.options[winner]);
  map.rows.resize(std::max<std::size_t>(map.down.values.size(), 1));
  for (std::size_t i = 0; i < sweep.points.size(); ++i) {
    std::optional<std::size_t>& cell = map.rows[i % map.rows.size()].emplace_back();
    if (const std::optional<std::size_t> cheapest = sweep.points[i].cheapest)
      cell = index_in(winners, *cheapest);
  }
  return map;
}

constexpr std::string_view cost_columns =
    "option valid feasible nodes total npv cost_per_gpu_hour cheapest reason";

std::vector<Json> cost_cells(const Sweep& sweep, const SweepPoint& point, std::size_t option) {
  const SweptCost& cost = point.costs[option];
  return {sweep.options[option],
          !point.fault,
          cost.npv.has_value(),
          cost.nodes,
          cost.total,
          cost.npv,
          cost.cost_per_gpu_hour,
          point.cheapest == option,
          Json::text_or_null(cost.reason)};
}

Table sweep_rows(const Sweep& sweep) {
  Table table = Table::with_columns(cost_columns);
  for (const SweepAxis& axis : std::views::reverse(sweep.axes))
    table.columns.insert(table.columns.begin(), {axis.input.path});
  for (const SweepPoint& point : sweep.points) {
    for (std::size_t i = 0; i < sweep.options.size(); ++i) {
      Cells& row = table.rows.emplace_back(cost_cells(sweep, point, i));
      row.insert(row.begin(), point.values.begin(), point.values.end());
    }
  }
  return table;
}

Table long_sweep_rows(const Sweep& sweep) {
  Table table =
      Table::with_columns(fmt::format("input value second_input second_value {} currency", cost_columns));
  const bool has_two = sweep.axes.size() > 1;
  for (const SweepPoint& point : sweep.points) {
    for (std::size_t i = 0; i < sweep.options.size(); ++i) {
      Cells& row = table.rows.emplace_back(cost_cells(sweep, point, i));
      row.insert(row.begin(), {sweep.axes.front().input.path, point.values.front(),
                               has_two ? Json(sweep.axes.back().input.path) : Json(),
                               has_two ? Json(point.values.back()) : Json()});
      row.emplace_back(sweep.resolved.currency().code());
    }
  }
  return table;
}

Json sweep_json(const Sweep& sweep) {
  const Currency currency = sweep.resolved.currency();
  const Json inputs = mapped(sweep.axes, [&](const SweepAxis& axis) {
    return Json::object({{"input", axis.input.path},
                         {"unit", unit_data(axis.field().type.unit, currency)},
                         {"values", axis.values}});
  });
  Table rows = Table::with_columns(fmt::format("values {}", cost_columns));
  for (const SweepPoint& point : sweep.points) {
    for (std::size_t i = 0; i < sweep.options.size(); ++i) {
      Cells& row = rows.rows.emplace_back(cost_cells(sweep, point, i));
      row.insert(row.begin(), Json(point.values));
    }
  }
  Json data = Json::object(
      {{"currency", currency.code()}, {"verdict", sweep_verdict(sweep, currency)}, {"inputs", inputs}});
  data.set("rows", rows.objects());
  return data;
}

Blocks sweep_blocks(const Sweep& sweep) {
  const Currency currency = sweep.resolved.currency();
  Blocks blocks{Verdict{sweep_verdict(sweep, currency)}};
  add_section(blocks, "The cheapest option, in present value", winner_map_of(sweep, currency));
  if (sweep.axes.size() == 1)
    add_section(blocks, "NPV by " + sweep.axes.front().input.path, npv_by_value(sweep, currency));
  add_section(blocks, "Where there is no figure", missing_figures(sweep, currency));
  add_paragraph(blocks,
                fmt::format("Varied from: {}. --format csv gives each point's figures for {}.",
                            describe_workload(sweep.resolved), show_count(sweep.options.size(), "option")));
  return blocks;
}

}  // namespace

Report sweep_report(const Sweep& sweep) {
  Report report = report_of("gputco.sweep/1", sweep, sweep.resolved.currency(), sweep.warnings, sweep_json,
                            sweep_rows, sweep_blocks);
  report.long_rows = [&] { return long_sweep_rows(sweep); };
  return report;
}

}  // namespace gputco
