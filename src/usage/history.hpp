#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "catalog/catalog.hpp"
#include "text/columns.hpp"
#include "text/files.hpp"
#include "text/source.hpp"
#include "usage/job_trace.hpp"
#include "usage/levels.hpp"
#include "usage/timeline.hpp"

// What logs and bills say of the GPUs that were in use.
namespace gputco {

inline constexpr std::string_view uncounted_gpu_rows = "uncounted_gpu_rows";

/// What a file may leave unsaid.
struct UsageOptions {
  std::vector<std::string> columns;  ///< Renamings, or the names of all columns.
  std::string gpu_column;
  std::string time_zone;  ///< Of times that state none, and of the window. Empty for UTC.
  std::optional<Date> from;
  std::optional<Date> to;                 ///< The last day that counts.
  bool accept_bill_without_gpus = false;  ///< For its totals alone.
  /// A bill covers the hours before its first GPU row and after its last, where its other rows show them.
  bool counts_idle_ends = false;
  std::function<void(const ReadProgress&)> on_progress;
  Position time_zone_at;  ///< The flags or keys that gave these two, for errors.
  Position to_at;
};

struct GpuTypeUse {
  std::string name;          ///< As the log has it; empty where it names none.
  const Gpu* gpu = nullptr;  ///< Where the catalog knows it.
  double share_of_gpu = 1;   ///< Less for a MIG slice.
  double gpu_hours = 0;
  std::optional<double> peak_gpus;
};

struct MonthUse {
  std::string name;  ///< "2026-03".
  Instant end = 0;
  double hours = 0;  ///< That the history covers.
  double gpu_hours = 0;
  std::optional<double> peak_gpus;
  std::vector<double> gpu_hours_by_type;  ///< In the order of `History::types`.
};

struct UsageFile {
  std::string name;
  std::string format;
  std::vector<ColumnUse> columns;  ///< Empty for a format that is no table.
};

/// Of job logs. Only jobs that had GPUs and touch the window count.
struct JobCounts {
  std::size_t jobs = 0;
  std::size_t zero_length = 0;
  std::size_t unfinished = 0;
  std::size_t repeats = 0;  ///< Further copies of a job, which were dropped.
};

struct BillSums {
  std::size_t rows = 0;
  double billed = 0;
  double effective = 0;          ///< With commitments spread over their hours. Never to be added to `billed`.
  double unused_commitment = 0;  ///< A part of `effective`.
};

/// What GPU instances cost, against the hours that the bills give them.
struct GpuCost {
  double gpu_hours = 0;
  double effective = 0;

  [[nodiscard]] std::optional<double> per_gpu_hour() const {
    return gpu_hours > 0 ? std::optional(effective / gpu_hours) : std::nullopt;
  }
};

struct BillPart {
  BillSums gpu;  ///< The rows for GPU instances.
  BillSums all;  ///< Those too.
  double gpu_hours = 0;

  [[nodiscard]] GpuCost gpu_cost() const { return {gpu_hours, gpu.effective}; }
};

struct BillTotals : BillPart {
  std::string currency;                    ///< Empty where the bill names none.
  std::map<std::string, BillPart> months;  ///< By "2026-03".
  std::map<std::string, GpuCost, std::less<>>
      gpus;  ///< Without the rows that name no GPU, such as some hosts'.
};

/// In GPU-hours.
struct TelemetryTotals {
  double observed = 0;
  double busy = 0;      ///< With a utilisation above zero. This is what counts as use.
  double weighted = 0;  ///< By utilisation.
};

/// What is known of a history as a whole.
struct UsageSummary {
  std::vector<UsageFile> files;
  std::string first;  ///< "2026-03-01T14:05:09" in the time zone; empty where no hour is covered.
  std::string last;
  double gpu_hours = 0;
  std::optional<double> peak_gpus;  ///< Nothing where the files do not show what ran at the same time.
  std::vector<MonthUse> months;
  std::optional<JobCounts> jobs;
  std::optional<BillTotals> bill;
  std::optional<TelemetryTotals> telemetry;
};

class History {
 public:
  [[nodiscard]] const UsageSummary& summary() const { return summary_; }
  /// Most used first.
  [[nodiscard]] const std::vector<GpuTypeUse>& types() const { return types_; }
  [[nodiscard]] const Warnings& warnings() const { return warnings_; }
  /// The hours that the history covers, without its holes.
  [[nodiscard]] double hours() const { return hours_; }

  /// Rising, without the idle hours, as shares of `hours`. A GPU of each of `types` counts as its weight,
  /// times the factor of its month where there is one for each of the summary's.
  [[nodiscard]] std::vector<DemandLevel> levels(const std::vector<double>& weights,
                                                const std::vector<double>& month_factors = {}) const;
  /// The same for each of the summary's months, as shares of the hours that are covered in it.
  [[nodiscard]] std::vector<std::vector<DemandLevel>> levels_by_month(
      const std::vector<double>& weights) const;
  /// Whether all of the use comes from job logs.
  [[nodiscard]] bool has_only_jobs() const;
  /// The jobs, weighted likewise. Nothing where the files are no job logs.
  [[nodiscard]] std::optional<JobTrace> trace(const std::vector<double>& weights) const;

 private:
  friend class UsageSink;

  /// Above zero while the files were watching. The types' tracks follow it.
  static constexpr std::size_t cover_track = 0;

  UsageSummary summary_;
  std::vector<GpuTypeUse> types_;
  Warnings warnings_;
  double hours_ = 0;
  Timeline timeline_;
  std::size_t tracks_ = 1;
  std::vector<std::size_t> track_of_type_;
  std::vector<JobSize> job_sizes_;  ///< Their parts name tracks.
  std::shared_ptr<const std::vector<JobEntry>> jobs_;

  [[nodiscard]] std::vector<double> by_track(const std::vector<double>& weights) const;
  /// Calls `visit(month, gpus, hours)` for each stretch between two changes, cut at the ends of months.
  template <typename Visit>
  void sweep_by_month(const std::vector<double>& weights, Visit visit) const;
};

/// "-" is standard input, and a path may be a Parquet file or a tar archive. Throws InputError, also where
/// the files count no GPUs at all.
[[nodiscard]] History read_usage(const std::vector<std::string>& paths, Files& files,
                                 const UsageOptions& options, const Catalog& catalog);
/// The same, where `read_other` is offered each file first. Nothing where it takes them all.
[[nodiscard]] std::optional<History> read_usage(const std::vector<std::string>& paths, Files& files,
                                                const UsageOptions& options, const Catalog& catalog,
                                                const std::function<bool(Source&)>& read_other);

}  // namespace gputco
