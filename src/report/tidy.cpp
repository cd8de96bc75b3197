#include "report/tidy.hpp"

#include "analysis/stale_prices.hpp"

namespace gputco {
namespace {

/// The first of these columns that the table has.
std::optional<std::size_t> column_among(const Table& table, std::initializer_list<std::string_view> names) {
  const std::vector<std::string> titles = mapped(table.columns, &Column::title);
  for (const std::string_view name : names) {
    if (includes(titles, name)) return index_in(titles, name);
  }
  return std::nullopt;
}

Json date_cell(const std::optional<Date>& date) {
  return date ? Json(date->text()) : Json();
}

/// Of a month that is given by its number, or as 2027-03.
Json first_day_of(const Json& month, const Calendar& calendar) {
  if (month.kind() == Json::Kind::text) return month.text() + "-01";
  if (month.kind() != Json::Kind::number || !calendar.start) return {};
  return calendar.written(static_cast<int>(month.number())).text() + "-01";
}

}  // namespace

Report traced_to(const Scenario& scenario, Report report, const std::vector<const Option*>& options) {
  const std::string name(scenario.top.has("name") ? scenario.top.text("name") : scenario.where.file);
  Provenance& provenance = report.provenance;
  provenance = {.of_all = {name}, .calendar = scenario.calendar()};
  scenario.for_each_option([&](const Option& option) {
    provenance.by_subject[option.name] = {name, date_of_prices(scenario, option)};
  });
  std::optional<Date>& oldest = provenance.of_all.prices_date;
  for (const Option* option : options) {
    if (const std::optional<Date> date = date_of_prices(scenario, *option))
      oldest = std::min(*date, oldest.value_or(*date));
  }
  return report;
}

Table tidy_table(Report& report, Date today) {
  Table table = report.long_rows ? report.long_rows() : report.rows();
  const Provenance& provenance = report.provenance;
  const std::optional<std::size_t> subject = column_among(table, {"file", "option", "name"});
  const std::optional<std::size_t> month = column_among(table, {"month", "first_month"});
  for (Cells& row : table.rows) {
    const auto own = provenance.by_subject.find(subject ? row[*subject].text() : "");
    const Provenance::Source& source = own != provenance.by_subject.end() ? own->second : provenance.of_all;
    if (month) row.push_back(first_day_of(row[*month], provenance.calendar));
    if (month && row[*month].kind() == Json::Kind::number && !provenance.calendar.start)
      warn(report.warnings, "no_start",
           "The column date is empty, because there is no start. Add one, as in --start 2027-01.");
    row.insert(row.begin(),
               {Json::text_or_null(source.scenario), today.text(), date_cell(source.prices_date)});
  }
  table.columns.insert(table.columns.begin(), {{"scenario"}, {"run_date"}, {"prices_date"}});
  if (month) table.columns.push_back({"date"});
  return table;
}

}  // namespace gputco
