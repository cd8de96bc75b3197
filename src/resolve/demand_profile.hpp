#pragma once

#include "base/calendar.hpp"
#include "scenario/section.hpp"
#include "usage/levels.hpp"

namespace gputco {

/// Levels of demand that are numbers and no settings: a log's, or many levels joined into fewer.
struct LevelTable {
  std::vector<DemandLevel> levels;
  SharedOrigin origin;
  bool is_as_submitted = false;  ///< Of a log's jobs, as if none had waited.
};

/// Reference GPUs wanted for some hours of each month, at each demand level. Only the sums over levels are
/// kept out of month 0, so that a demand that never changes is worked out once and not for each month.
struct DemandSlice {
  Formula gpus;
  Formula hours;
};

/// A planned demand as it turned out, or is now expected. The lists begin with month 0.
struct RevisedDemand {
  std::vector<double> factors;                   ///< Of the GPUs of each planned level.
  std::vector<std::vector<DemandLevel>> levels;  ///< Beside those, so the factor of a month with any is 0.
  std::vector<double> hour_factors;  ///< Of the hours of each planned level. Empty where they stay.
};

/// The most GPUs that any of the slices wants at once in the month.
[[nodiscard]] Formula peak_of(const std::vector<DemandSlice>& slices);

/// The reference GPUs that are wanted, and for how many hours, in each month at each level. Whichever way the
/// workload is written, costs and analyses read it from here.
class DemandProfile {
 public:
  /// The table, if there is one, stands in for the workload that `top` describes.
  DemandProfile(Section top, const Calendar& calendar, std::optional<LevelTable> table);

  /// Jobs and fleets that are sized by `design_peak` keep their planned sizes.
  [[nodiscard]] DemandProfile revised(const RevisedDemand& revision) const;

  /// They share no hours. There is one, unless bursts or one-off runs also fill hours that are otherwise
  /// idle.
  [[nodiscard]] const std::vector<DemandSlice>& slices() const { return slices_; }
  [[nodiscard]] std::size_t levels() const { return levels_; }
  /// What `scale`, growth and a log's pattern make of the stated levels in each month.
  [[nodiscard]] const Formula& factor() const { return factor_; }
  /// The GPUs that bursts want in all hours of the month.
  [[nodiscard]] const Formula& bursts() const { return bursts_; }
  /// 1 where it has bursts, one-off runs or a schedule that is not level, and else 0. Growth does not count.
  [[nodiscard]] const Formula& follows_calendar() const { return follows_calendar_; }
  /// What a job may span: the first month's peak, or the greatest where the demand follows a calendar.
  [[nodiscard]] const Formula& design_peak() const { return design_peak_; }

  /// One month as numbers, rising. That reads every number of the workload.
  [[nodiscard]] std::vector<DemandLevel> in_month(int month) const;
  /// `design_peak` as a number. That reads only the numbers that set how many GPUs are wanted.
  [[nodiscard]] double design_peak_gpus() const;

  /// The levels of the log or of `workload.levels`, before `scale` and growth. Empty for another workload.
  [[nodiscard]] std::vector<DemandLevel> stated_levels() const;
  [[nodiscard]] std::size_t count_stated_levels() const {
    return table_ ? table_->levels.size() : top_.count("workload.levels[]");
  }
  [[nodiscard]] const std::optional<LevelTable>& table() const { return table_; }

 private:
  Section top_;
  int horizon_months_;
  std::optional<LevelTable> table_;
  std::vector<DemandSlice> slices_;
  Formula factor_;
  Formula bursts_;
  Formula follows_calendar_;
  Formula design_peak_;
  std::size_t levels_ = 1;
};

}  // namespace gputco
