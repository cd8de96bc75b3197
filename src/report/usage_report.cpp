#include "report/usage_report.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "queue/waits.hpp"
#include "report/bill_report.hpp"
#include "report/wait_phrases.hpp"

namespace gputco {
namespace {

constexpr std::array usage_percentiles{10, 25, 50, 75, 90, 95, 99};
constexpr std::size_t most_listed_levels = 200;

/// For a table: whole numbers, unless they are small.
Json tabled(std::optional<double> value) {
  if (!value) return {};
  if (std::abs(*value) >= 100) return std::round(*value);
  const double scale = std::abs(*value) >= 1 ? 10 : 1000;
  return std::round(*value * scale) / scale;
}

std::optional<double> usage_ratio(double part, std::optional<double> whole) {
  return whole && *whole > 0 ? std::optional(part / *whole) : std::nullopt;
}

Json catalog_id_of(const GpuTypeUse& type) {
  return type.gpu != nullptr ? Json(type.gpu->id) : Json();
}

std::string reading_of(const ColumnUse& column) {
  if (column.kind == ColumnUse::Kind::used) return column.meaning;
  return column.kind == ColumnUse::Kind::harmless ? "not needed" : "NOT UNDERSTOOD";
}

/// Files with the same columns share a table.
void add_column_tables(const std::vector<UsageFile>& files, Blocks& blocks) {
  std::vector<std::vector<std::string>> shown;
  for (const UsageFile& file : files) {
    const std::vector<std::string> titles = mapped(file.columns, &ColumnUse::title);
    if (includes(shown, titles)) continue;
    shown.push_back(titles);
    Table table{{{"Column"}, {"Read as"}}};
    for (const ColumnUse& column : file.columns) table.rows.push_back({column.title, reading_of(column)});
    add_section(blocks, fmt::format("{}: {}", file.name, file.format), table);
    if (titles.empty())
      add_paragraph(blocks, fmt::format("{} has no columns: its format says what each value is.", file.name));
  }
}

Json columns_data(const UsageFile& file) {
  constexpr std::array<std::string_view, 3> kinds{"used", "harmless", "unknown"};
  Table table = Table::with_columns("name status meaning");
  for (const ColumnUse& column : file.columns)
    table.rows.push_back(
        {column.title, kinds.at(static_cast<std::size_t>(column.kind)), Json::text_or_null(column.meaning)});
  return table.objects();
}

class UsageReport {
 public:
  UsageReport(const History& history, const std::string& time_zone, bool explains_columns)
      : history_(&history),
        explains_columns_(explains_columns),
        summary_(&history.summary()),
        time_zone_(&time_zone),
        mean_(usage_ratio(summary_->gpu_hours, history.hours())) {
    if (summary_->peak_gpus) levels_ = history.levels(std::vector<double>(history.types().size(), 1));
    if (summary_->bill && !summary_->bill->currency.empty()) currency_ = Currency(summary_->bill->currency);
  }

  [[nodiscard]] Report build() const {
    return {"gputco.usage/1",
            currency_,
            history_->warnings(),
            [*this] { return data(); },
            [*this] { return csv_rows(); },
            [*this] { return document(); }};
  }

  [[nodiscard]] Blocks document() const {
    Blocks blocks{Verdict{verdict()}, Paragraph{basis()}};
    if (explains_columns_) {
      add_column_tables(summary_->files, blocks);
      return blocks;
    }
    if (!levels_.empty()) {
      blocks.emplace_back(LoadChart{merged_levels(levels_, most_listed_levels), {}});
      blocks.emplace_back(percentile_table());
    }
    if (summary_->bill) add_bill_tables(*summary_->bill, blocks);
    const std::vector<GpuTypeUse>& types = history_->types();
    if (types.size() > 1 || (types.size() == 1 && !types[0].name.empty())) blocks.emplace_back(type_table());
    if (summary_->months.size() > 1) blocks.emplace_back(month_table());
    return blocks;
  }

 private:
  [[nodiscard]] double percentile(int percent) const { return gpus_enough_for(levels_, percent / 100.0); }

  [[nodiscard]] std::optional<JobTrace> trace() const {
    return history_->trace(std::vector<double>(history_->types().size(), 1));
  }

  [[nodiscard]] std::optional<Waits> real_waits() const {
    const std::optional<JobTrace> jobs = trace();
    return jobs ? logged_waits(*jobs) : std::nullopt;
  }

  [[nodiscard]] std::string span() const {
    const double hours = history_->hours();
    if (hours < 1) return show_number(hours * 60, 2) + " minutes";
    return hours < 72 ? show_number(hours, 3) + (hours == 1 ? " hour" : " hours")
                      : show_fixed(hours / 24) + " days";
  }

  [[nodiscard]] std::string verdict() const {
    std::string text = "No row of the bill is for the hours of a GPU instance that the catalog knows.";
    if (mean_) {
      text = fmt::format("{} GPU-hours in {}: a mean of {} GPUs", show_number(summary_->gpu_hours, 3), span(),
                         show_number(*mean_, 3));
      if (const std::optional<double> used = usage_ratio(*mean_, summary_->peak_gpus)) {
        const std::string peak = show_number(summary_->peak_gpus.value_or(0), 3);
        text += fmt::format(", and a peak of {}. A fleet of {} would be {} used", peak, peak,
                            show_share(*used, 2));
        if (percentile(90) > 0 && percentile(90) < summary_->peak_gpus)
          text += fmt::format("; {} would be enough for 90% of the hours", show_number(percentile(90), 3));
      }
      text += ".";
    }
    return summary_->bill ? text + bill_verdict(*summary_->bill, currency_) : text;
  }

  [[nodiscard]] std::string basis() const {
    std::vector<std::string> formats;
    for (const UsageFile& file : summary_->files) {
      if (!includes(formats, file.format)) formats.push_back(file.format);
    }
    std::string text = "Read as " + listed(formats);
    if (mean_)
      text += fmt::format(", from {} to {} ({})", summary_->first.substr(0, 10), summary_->last.substr(0, 10),
                          *time_zone_);
    text += ".";
    if (const std::optional<JobCounts>& jobs = summary_->jobs) {
      text += fmt::format(" {} had GPUs", show_count(jobs->jobs, "job"));
      if (jobs->unfinished > 0)
        text += fmt::format(", {} still running", show_fixed(static_cast<double>(jobs->unfinished)));
      text += ". A GPU counts while it is allocated, busy or not.";
      if (const std::optional<Waits> waits = real_waits(); waits && waits->longest > 0)
        text += fmt::format(" The mean wait was {}: {}.", show_wait(waits->mean), describe_waits(*waits));
      if (jobs->repeats > 0)
        text += fmt::format(" Dropped: {}.", show_count(jobs->repeats, "repeated record"));
    }
    if (const std::optional<TelemetryTotals>& seen = summary_->telemetry) {
      text += fmt::format(
          " A GPU counts while its utilisation is above zero: {} of the {} GPU-hours observed. Weighted by "
          "utilisation they come to {}. The hours for which jobs held the GPUs may be more.",
          show_number(seen->busy, 3), show_number(seen->observed, 3), show_number(seen->weighted, 3));
    }
    if (mean_ && !summary_->peak_gpus)
      text += " These rows do not show what ran at the same time, so there is no peak.";
    return text;
  }

  [[nodiscard]] Table percentile_table() const {
    Table table{{{"Share of hours"}}, {{"GPUs at most"}}};
    for (const int percent : usage_percentiles) {
      table.columns.push_back({fmt::format("{}%", percent), Shown::number});
      table.rows[0].push_back(tabled(percentile(percent)));
    }
    return table;
  }

  [[nodiscard]] Table type_table() const {
    Table table{{{"GPU type"},
                 {"In the catalog"},
                 {"GPU-hours", Shown::number},
                 {"Share", Shown::share},
                 {"Peak", Shown::number}}};
    for (const GpuTypeUse& type : history_->types()) {
      std::string known = type.gpu != nullptr ? type.gpu->id : "unknown";
      if (type.share_of_gpu < 1) known += ", " + show_share(type.share_of_gpu, 2);
      table.rows.push_back({type.name.empty() ? "(not named)" : type.name, known, tabled(type.gpu_hours),
                            usage_ratio(type.gpu_hours, summary_->gpu_hours), tabled(type.peak_gpus)});
    }
    return table;
  }

  [[nodiscard]] Table month_table() const {
    Table table = Table::with_titles("Month", Shown::number, {"Hours", "GPU-hours", "Mean", "Peak"});
    for (const MonthUse& month : summary_->months) {
      table.rows.push_back({month.name, tabled(month.hours), tabled(month.gpu_hours),
                            tabled(usage_ratio(month.gpu_hours, month.hours)), tabled(month.peak_gpus)});
    }
    return table;
  }

  [[nodiscard]] Table csv_rows() const {
    Table table = Table::with_columns("month type gpu hours gpu_hours mean_gpus");
    for (const MonthUse& month : summary_->months) {
      for (std::size_t i = 0; i < history_->types().size(); ++i) {
        const GpuTypeUse& type = history_->types()[i];
        table.rows.push_back({month.name, Json::text_or_null(type.name), catalog_id_of(type), month.hours,
                              month.gpu_hours_by_type[i],
                              usage_ratio(month.gpu_hours_by_type[i], month.hours)});
      }
    }
    return table;
  }

  [[nodiscard]] Json data() const {
    const std::optional<JobCounts>& jobs = summary_->jobs;
    Json result = Json::object({{"jobs", jobs ? Json(jobs->jobs) : Json()},
                                {"gpu_hours", summary_->gpu_hours},
                                {"peak_gpus", summary_->peak_gpus},
                                {"mean_gpus", mean_},
                                {"hours", history_->hours()},
                                {"first", Json::text_or_null(summary_->first)},
                                {"last", Json::text_or_null(summary_->last)},
                                {"timezone", *time_zone_}});
    Json percentiles = Json::object({});
    for (const int percent : usage_percentiles)
      percentiles.set(fmt::format("p{}", percent), percentile(percent));
    result.set("percentiles", summary_->peak_gpus ? percentiles : Json());
    add_details(result);
    add_lists(result);
    return result;
  }

  void add_details(Json& result) const {
    const std::optional<JobCounts>& jobs = summary_->jobs;
    const std::optional<JobTrace> trace = this->trace();
    const std::optional<BillTotals>& bill = summary_->bill;
    const std::optional<TelemetryTotals>& seen = summary_->telemetry;
    result.set("job_log",
               !jobs ? Json()
                     : Json::object({{"zero_length", jobs->zero_length},
                                     {"unfinished", jobs->unfinished},
                                     {"repeats", jobs->repeats},
                                     {"large_job_gpus",
                                      trace ? trace->gpus_at_percentile(large_job_share) : std::nullopt}}));
    result.set("waits", waits_data(real_waits()));
    result.set("bill", bill ? bill_data(*bill) : Json());
    result.set("telemetry", !seen ? Json()
                                  : Json::object({{"measure", "busy"},
                                                  {"observed_gpu_hours", seen->observed},
                                                  {"busy_gpu_hours", seen->busy},
                                                  {"weighted_gpu_hours", seen->weighted}}));
  }

  void add_lists(Json& result) const {
    Table files = Table::with_columns("name format columns");
    for (const UsageFile& file : summary_->files)
      files.rows.push_back({file.name, file.format, explains_columns_ ? columns_data(file) : Json()});
    Table types = Table::with_columns("name gpu share_of_gpu gpu_hours peak_gpus");
    for (const GpuTypeUse& type : history_->types())
      types.rows.push_back({Json::text_or_null(type.name), catalog_id_of(type), type.share_of_gpu,
                            type.gpu_hours, type.peak_gpus});
    Table months = Table::with_columns("month hours gpu_hours mean_gpus peak_gpus");
    for (const MonthUse& month : summary_->months)
      months.rows.push_back({month.name, month.hours, month.gpu_hours,
                             usage_ratio(month.gpu_hours, month.hours), month.peak_gpus});
    Table levels = Table::with_columns("gpus share");
    for (const DemandLevel& level : merged_levels(levels_, most_listed_levels))
      levels.rows.push_back({level.gpus, level.share});
    result.set("files", files.objects());
    result.set("types", types.objects());
    result.set("months", months.objects());
    result.set("levels", levels.objects());
  }

  const History* history_;
  bool explains_columns_;
  const UsageSummary* summary_;
  const std::string* time_zone_;
  std::optional<double> mean_;
  std::vector<DemandLevel> levels_;
  Currency currency_;
};

}  // namespace

Report usage_report(const History& history, const std::string& time_zone, bool explains_columns) {
  return UsageReport(history, time_zone, explains_columns).build();
}

}  // namespace gputco
