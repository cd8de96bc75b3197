#include "report/rent_record_report.hpp"

#include <fmt/format.h>

#include "report/phrases.hpp"

namespace gputco {
namespace {

std::string record_verdict(const RentRecord& record) {
  return describe_record(record.kinds.front(), "The catalog's median today");
}

Json rent_record_json(const RentRecord& record) {
  return Json::object({{"currency", Currency().code()},
                       {"gpu", record.gpu->id},
                       {"verdict", record_verdict(record)},
                       {"series", mapped(record.kinds, record_data)}});
}

/// `risk --rents` reads this table.
Table rent_rows(const RentRecord& record) {
  Table table = Table::with_columns("gpu kind quarter usd_per_gpu_hour");
  for (const auto& [series, today] : record.kinds) {
    for (std::size_t i = 0; i < series->rents.size(); ++i)
      table.rows.push_back(
          {series->gpu, name_of(series->kind), series->quarter_at(i).text(), series->rents[i]});
  }
  return table;
}

Table rents_by_quarter(const RentRecord& record) {
  Table table{{{"Quarter"}}};
  Cells today{"catalog"};
  Quarter first = record.kinds.front().series->first;
  Quarter last = first;
  for (const auto& [series, rent] : record.kinds) {
    table.columns.push_back({std::string(name_of(series->kind)), Shown::price});
    today.emplace_back(rent);
    first = std::min(first, series->first);
    last = std::max(last, series->last());
  }
  for (Quarter quarter = first; quarter <= last; ++quarter.count) {
    Cells& row = table.rows.emplace_back(1, quarter.text());
    for (const RentInRecord& kind : record.kinds)
      row.push_back(kind.series->from(quarter).empty() ? Json() : Json(kind.series->from(quarter).front()));
  }
  table.rows.push_back(std::move(today));
  return table;
}

Blocks rent_record_blocks(const RentRecord& record) {
  Blocks blocks{Verdict{record_verdict(record)}, record_chart(record.kinds.front(), "the catalog today")};
  add_section(blocks, "A GPU-hour of " + record.gpu->id, rents_by_quarter(record));
  add_paragraph(
      blocks,
      "The index follows the posted prices of the same providers from quarter to quarter, and spot at AWS. "
      "One quarter can be off by 10 to 25%. The catalog's figure is the median of each provider's cheapest "
      "offer, among other providers. `gputco risk --history` replays a decision through these paths.");
  return blocks;
}

}  // namespace

std::string describe_record(const RentInRecord& record, std::string_view rent_name) {
  const RentSeries& series = *record.series;
  const Currency dollars;
  const auto rent_at = [&](std::size_t place) {
    return fmt::format("{} in {}", dollars.price(series.rents[place]), series.quarter_at(place).text());
  };
  const std::size_t quarters = series.rents.size();
  std::string text = fmt::format(
      "The {} rented {}{} for {}. Since {}, its low was {} and its high {}.", short_gpu_name(series.gpu),
      series.kind == RentKind::spot ? "" : "on demand ", describe_market(series.kind), rent_at(quarters - 1),
      series.first.text(), rent_at(record.place_of_low()), rent_at(record.place_of_high()));
  if (!record.rent) return text;
  const std::size_t dearer = record.count_dearer_quarters();
  const std::size_t beaten = dearer > 0 ? dearer : quarters;
  return text + fmt::format(" {}, {}, is {} the rent of {} {} quarters.", rent_name,
                            dollars.price(*record.rent), dearer > 0 ? "below" : "at or above",
                            beaten == quarters ? "all" : fmt::format("{} of those", beaten), quarters);
}

LineChart record_chart(const RentInRecord& record, std::string rent_name, double exchange_rate) {
  const RentSeries& series = *record.series;
  LineChart chart{.across = "Quarter", .up = "A GPU-hour", .unit = "a GPU-hour", .starts_at_zero = false};
  if (record.rent)
    chart.lines.push_back({std::move(rent_name),
                           std::vector(series.rents.size(), std::optional(*record.rent * exchange_rate))});
  chart.lines.push_back(
      {"rents " + std::string(describe_market(series.kind)),
       mapped(series.rents, [&](double rent) { return std::optional(rent * exchange_rate); })});
  for (std::size_t i = 0; i < series.rents.size(); ++i) {
    chart.steps.push_back({static_cast<double>(i), series.quarter_at(i).text()});
    if (series.quarter_at(i).count % 4 == 0) chart.ticks.push_back(chart.steps.back());
  }
  return chart;
}

Json record_data(const RentInRecord& record) {
  const RentSeries& series = *record.series;
  Json quarters = Json::list();
  for (std::size_t i = 0; i < series.rents.size(); ++i)
    quarters.push(
        Json::object({{"quarter", series.quarter_at(i).text()}, {"usd_per_gpu_hour", series.rents[i]}}));
  return Json::object({{"kind", name_of(series.kind)},
                       {"usd_per_gpu_hour", record.rent},
                       {"dearer_quarters", record.rent ? Json(record.count_dearer_quarters()) : Json()},
                       {"quarters", quarters}});
}

Report rent_record_report(const RentRecord& record) {
  return report_of("gputco.history/1", record, {}, record.warnings, rent_record_json, rent_rows,
                   rent_record_blocks);
}

}  // namespace gputco
