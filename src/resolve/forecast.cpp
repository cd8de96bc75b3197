#include "resolve/forecast.hpp"

#include <fmt/format.h>

#include "base/strings.hpp"
#include "scenario/values.hpp"
#include "text/columns.hpp"
#include "text/month_column.hpp"
#include "text/scalars.hpp"

namespace gputco {
namespace {

class ForecastReader {
 public:
  ForecastReader(CsvReader& rows, Scenario& scenario)
      : rows_(&rows), scenario_(&scenario), columns_(rows.header()) {}

  void read() {
    const Position header = rows_->position();
    if (!gpus_)
      throw InputError(header, "the forecast has no column of GPUs", "give it the header month,gpus");
    if (use_ && (scenario_->top.has("workload.utilization") ||
                 scenario_->top.rival_of("workload.utilization") != nullptr)) {
      throw InputError(header, "both the forecast and the workload say how much the GPUs are used",
                       "remove the column, or else the key or the flag");
    }
    warn_of_unknown_columns(columns_.account(header, is_column_of_notes), header.file,
                            "A forecast has month, gpus and, if it varies, utilization.",
                            scenario_->warnings);
    const DayOrder order = day_order_of_months(*rows_, month_);
    while (rows_->next()) {
      if (!is_row_of_totals(*rows_)) read_at(rows_->position(), [&] { read_row(order); });
    }
    if (months_.empty())
      throw InputError(header, "the forecast has no rows", "add one for each month, as 2027-01,96");
    if (const WrittenMonth first = std::ranges::min(months_, {}, &WrittenMonth::count); first.is_date)
      scenario_->top.add_default(
          text_setting("start", first.text(), derived_by("the forecast's first month")));
  }

 private:
  void read_row(DayOrder order) {
    const CsvReader& row = *rows_;
    const WrittenMonth month = month_in_cell(row[month_], order);
    if (includes(months_, month))
      throw BadValue("the forecast gives " + month.text() + " twice",
                     "keep one row a month, with all of its GPUs");
    if (months_.size() == most_list_items)
      throw BadValue(fmt::format("the forecast has more rows than the limit of {}", most_list_items),
                     "keep those of the horizon");
    refuse_cell_after_header(row);
    months_.push_back(month);
    add_point("workload.gpus", month, gpus_, parse_number);
    if (use_) add_point("workload.utilization", month, use_, parse_share);
  }

  void add_point(Key key, WrittenMonth month, ColumnIndex column,
                 double (*parse)(std::string_view, DecimalMark)) {
    const std::string_view cell = (*rows_)[column];
    if (cell.empty()) {
      throw BadValue(fmt::format("{} has no {}", month.text(), rows_->header().titles().at(column.value())),
                     "fill the cell in, or remove the row for a straight line between its neighbours");
    }
    Setting point =
        parse_point({.key = key, .point = month}, show_exact(parse(cell, rows_->decimal_mark())), {});
    point.origin = written_at(rows_->position());
    scenario_->top.add(std::move(point));
  }

  CsvReader* rows_;
  Scenario* scenario_;
  ColumnFinder columns_;
  ColumnIndex month_ = columns_.take("the month", {"month", "date", "period"});
  ColumnIndex gpus_ =
      columns_.take("the GPUs", {"gpus", "gpu_count", "num_gpus", "gpus_needed", "gpu_demand", "demand"});
  ColumnIndex use_ = columns_.take("the utilization", {"utilization", "utilisation"});
  std::vector<WrittenMonth> months_;
};

}  // namespace

void read_forecast(Scenario& scenario, Files& files) {
  // Beside another kind of workload it is refused later, with both lines.
  if (!scenario.top.has("workload.forecast") || scenario.top.rival_of("workload.forecast") != nullptr) return;
  const Position named_at = scenario.position("workload.forecast");
  const std::vector<std::string> names = scenario.files_named_by("workload.forecast");
  if (names.size() != 1) throw InputError(named_at, "a forecast is one file", "name one");
  Source source = files.open(names.front());
  std::optional<CsvReader> rows = CsvReader::open(source, [](const Header& header) {
    return header.names().size() > 1 && header.find({"month", "date", "period"});
  });
  if (!rows) {
    throw InputError({source.name(), 1}, "the forecast has no column of months",
                     "give it the header month,gpus, and a row for each month");
  }
  scenario.top.remove("workload.forecast");
  ForecastReader(*rows, scenario).read();
}

}  // namespace gputco
