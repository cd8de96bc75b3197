#include "report/queue_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/strings.hpp"
#include "report/phrases.hpp"
#include "report/queue_phrases.hpp"
#include "report/wait_phrases.hpp"
#include "report/workload_phrases.hpp"

namespace gputco {
namespace {

/// A longer list of sizes is thinned for people.
constexpr std::size_t most_sizes_listed = 12;
constexpr std::size_t sizes_spread_evenly = 7;

Table size_rows(const QueueStudy& study) {
  return Table::of(
      "nodes gpus mean_wait_hours p50_wait_hours p90_wait_hours max_wait_hours utilization oversize_jobs "
      "burst_gpu_hours total npv capital keeps_up obstacle is_knee pool_gpus month demand_factor jobs "
      "gpu_hours "
      "span_hours mean_run_hours burst_jobs",
      study.sizes, [&](const QueuedSize& size) {
        const QueueFigures& figures = size.figures;
        return Cells{size.nodes,
                     size.gpus,
                     figures.waits.mean,
                     figures.waits.p50,
                     figures.waits.p90,
                     figures.waits.longest,
                     figures.utilization,
                     figures.oversize_jobs,
                     figures.burst_gpu_hours,
                     size.total,
                     size.npv,
                     size.capital,
                     size.keeps_up,
                     Json::text_or_null(size.obstacle),
                     study.knee && &size == &study.sizes[*study.knee],
                     size.load.pool.gpus,
                     size.month,
                     size.load.demand_factor,
                     figures.waits.jobs,
                     figures.gpu_hours,
                     figures.span_hours,
                     figures.mean_run_hours,
                     figures.burst_jobs};
      });
}

Json band_data(const BandOfWaits& band) {
  Json data = Json::object({{"fewest_gpus", band.fewest_gpus},
                            {"most_gpus", band.most_gpus},
                            {"jobs", band.waits.jobs},
                            {"share_of_work", band.share_of_work}});
  data.merge(waits_data(band.waits));
  return data;
}

Json queue_json(const QueueStudy& study) {
  const Json rows = size_rows(study).objects();
  Json sizes = Json::list();
  for (std::size_t i = 0; i < study.sizes.size(); ++i) {
    const QueuedSize& size = study.sizes[i];
    Json without_burst;
    if (size.without_burst) {
      without_burst = waits_data(size.without_burst->waits);
      without_burst.merge(
          Json::object({{"total", size.without_burst->total}, {"npv", size.without_burst->npv}}));
    }
    Json data = rows.items()[i];
    data.set("by_job_size", mapped(size.figures.by_job_size, band_data));
    data.set("without_burst", std::move(without_burst));
    sizes.push(std::move(data));
  }
  const auto nodes_at = [&](std::optional<std::size_t> place) {
    return place ? Json(study.sizes[*place].nodes) : Json();
  };
  return Json::object({{"currency", study.resolved.currency().code()},
                       {"horizon_months", study.resolved.calendar().horizon_months},
                       {"option", study.option->name},
                       {"gpu", study.option->terms.text("gpu")},
                       {"policy", name_of(study.rules.policy)},
                       {"burst_after_hours", study.rules.burst_after_hours},
                       {"verdict", queue_verdict(study)},
                       {"knee_nodes", nodes_at(study.knee)},
                       {"least_nodes_within_limit", nodes_at(study.least_within_limit)},
                       {"logged_waits", waits_data(study.logged)},
                       {"gpus_installed", study.installed ? Json(study.installed->gpus) : Json()},
                       {"replayed_waits", study.installed ? waits_data(study.installed->waits) : Json()},
                       {"sizes", std::move(sizes)}});
}

std::string marks_of(const QueueStudy& study, std::size_t place) {
  const QueuedSize& size = study.sizes[place];
  std::vector<std::string> marks;
  if (!size.does_the_work()) marks.emplace_back("too small");
  if (place == study.knee && study.sizes.size() > 1) marks.emplace_back("knee");
  if (place == study.least_within_limit) marks.emplace_back("limit");
  if (study.option->terms.given("nodes") == size.nodes && study.sizes.size() > 1)
    marks.emplace_back("written");
  return join(marks, ", ");
}

/// The ends and the marked sizes, and some between the first and the one at which few jobs still wait.
std::set<std::size_t> telling_sizes(const QueueStudy& study) {
  const std::vector<QueuedSize>& sizes = study.sizes;
  const auto place_of_first = [&](auto test) {
    return std::min(static_cast<std::size_t>(std::ranges::find_if(sizes, test) - sizes.begin()),
                    sizes.size() - 1);
  };
  const std::size_t first = place_of_first(&QueuedSize::does_the_work);
  const std::size_t calm =
      std::max(place_of_first([](const QueuedSize& size) { return size.figures.waits.p90 == 0; }), first);
  std::set<std::size_t> places{0, sizes.size() - 1, study.knee.value_or(0),
                               study.least_within_limit.value_or(0),
                               place_of_first([&](const QueuedSize& size) {
                                 return study.option->terms.given("nodes") == size.nodes;
                               })};
  const std::size_t from = study.knee ? first : 0;
  for (std::size_t i = 0; i < sizes_spread_evenly; ++i)
    places.insert(from + (i * (calm - from) / (sizes_spread_evenly - 1)));
  return places;
}

Table waits_by_fleet_size(const QueueStudy& study, bool lists_every_size) {
  const bool bursts = study.rules.burst_after_hours.has_value();
  Table table{{{"Nodes", Shown::number}, {"GPUs", Shown::number}, {"Total", Shown::rounded_amount}}};
  if (bursts) {
    table.columns.insert(table.columns.end(), {{"Rented", Shown::share},
                                               {"P90 wait", Shown::number},
                                               {"Total, no renting", Shown::rounded_amount},
                                               {"P90 wait", Shown::number},
                                               {""}});
  } else {
    table.columns.insert(table.columns.end(), {{"Busy", Shown::share},
                                               {"Mean wait", Shown::number},
                                               {"Median", Shown::number},
                                               {"P90", Shown::number},
                                               {""}});
  }
  const std::set<std::size_t> telling = telling_sizes(study);
  for (std::size_t i = 0; i < study.sizes.size(); ++i) {
    if (!lists_every_size && study.sizes.size() > most_sizes_listed && !telling.contains(i)) continue;
    const QueuedSize& size = study.sizes[i];
    const QueueFigures& figures = size.figures;
    Cells& row = table.rows.emplace_back(Cells{size.nodes, size.gpus, size.total});
    if (!bursts) {
      row.insert(row.end(), {figures.utilization, show_wait(figures.waits.mean), show_wait(figures.waits.p50),
                             show_wait(figures.waits.p90)});
    } else {
      row.insert(row.end(), {figures.burst_gpu_hours / figures.gpu_hours, show_wait(figures.waits.p90),
                             size.keeps_up ? Json(size.without_burst->total) : Json(),
                             size.keeps_up ? show_wait(size.without_burst->waits.p90) : "too small"});
    }
    row.emplace_back(marks_of(study, i));
  }
  return table;
}

/// Up to a little beyond the size at which the waits leave the chart.
WaitChart wait_chart_of(const QueueStudy& study) {
  WaitChart chart;
  std::size_t needed = 0;
  for (std::size_t i = 0; i < study.sizes.size(); ++i) {
    const QueuedSize& size = study.sizes[i];
    if (!size.does_the_work()) continue;
    // With an overflow, a smaller fleet may cost more as well as wait longer.
    while (!chart.points.empty() && chart.points.back().cost > size.total && !chart.points.back().is_knee)
      chart.points.pop_back();
    chart.points.push_back({size.total, size.figures.waits.mean, size.figures.waits.p90, i == study.knee});
    if (size.figures.waits.p90 > 0 || i == study.knee) needed = chart.points.size();
  }
  chart.points.resize(std::min(chart.points.size(), std::max(needed + (needed / 3) + 1, most_sizes_listed)));
  return chart;
}

Cells with_waits(Cells row, const Waits& waits) {
  row.insert(row.end(),
             {show_wait(waits.mean), show_wait(waits.p50), show_wait(waits.p90), show_wait(waits.longest)});
  return row;
}

Table with_columns_of_waits(std::vector<Column> columns) {
  for (const char* title : {"Mean wait", "Median", "P90", "Longest"})
    columns.push_back({title, Shown::number});
  return {std::move(columns)};
}

Table waits_by_size_of_job(const QueuedSize& size) {
  Table table = with_columns_of_waits({{"GPUs"}, {"Jobs", Shown::number}, {"Work", Shown::share}});
  for (const BandOfWaits& band : size.figures.by_job_size) {
    const std::string fewest = show_number(band.fewest_gpus);
    const std::string most = show_number(band.most_gpus);
    table.rows.push_back(with_waits(
        {fewest == most ? most : fmt::format("{} to {}", fewest, most), band.waits.jobs, band.share_of_work},
        band.waits));
  }
  return table;
}

Blocks queue_blocks(const QueueStudy& study, bool lists_every_size) {
  Blocks blocks{Verdict{queue_verdict(study)}};
  const Table sizes = waits_by_fleet_size(study, lists_every_size);
  add_section(blocks, describe_workload(study.resolved), sizes);
  std::vector<std::string> legend;
  if (study.rules.burst_after_hours) legend.emplace_back("Alone is without the overflow.");
  if (!std::ranges::all_of(study.sizes, &QueuedSize::does_the_work))
    legend.emplace_back("A fleet that is too small leaves work undone, and its waits grow without end.");
  if (sizes.rows.size() < study.sizes.size())
    legend.push_back(fmt::format("--all lists all {} sizes.", study.sizes.size()));
  add_paragraph(blocks, join(legend, " "));
  if (const WaitChart chart = wait_chart_of(study); chart.points.size() > 2)
    add_section(blocks, "Waiting against total cost", chart);
  const QueuedSize& featured = featured_size(study);
  add_section(blocks, "Waits by size of job, on " + show_count(featured.nodes, "node"),
              waits_by_size_of_job(featured));
  if (study.installed) {
    Table table = with_columns_of_waits({{"Waits"}});
    table.rows = {with_waits({"Real"}, study.logged.value()),
                  with_waits({"Replayed"}, study.installed->waits)};
    add_section(
        blocks,
        fmt::format("The log as it is, on the {} installed", show_count(study.installed->gpus, "GPU")),
        table);
    add_paragraph(blocks, describe_trust(*study.logged, study.installed->waits));
  }
  add_section(blocks, "It rests on", queue_notes(study));
  return blocks;
}

}  // namespace

Report queue_report(const QueueStudy& study, bool lists_every_size) {
  return {"gputco.queue/1",
          study.resolved.currency(),
          study.warnings,
          [&] { return queue_json(study); },
          [&] { return size_rows(study); },
          [&study, lists_every_size] { return queue_blocks(study, lists_every_size); }};
}

}  // namespace gputco
