#include "resolve/demand_profile.hpp"

#include <algorithm>
#include <set>

#include "base/lists.hpp"
#include "base/units.hpp"
#include "formula/evaluator.hpp"
#include "formula/explanation.hpp"
#include "resolve/job_loads.hpp"
#include "resolve/jobs.hpp"
#include "scenario/dates.hpp"

namespace gputco {
namespace {

Formula share_of_hours(const Inputs& top) {
  if (top.has("workload.hours_per_week")) return top["workload.hours_per_week"] / hours_per_week;
  if (top.has("workload.gpu_hours_per_month"))
    return top["workload.gpu_hours_per_month"] / (top["workload.gpus"] * hours_per_month);
  return top["workload.utilization"];
}

struct LevelFormulas {
  Formula gpus;
  Formula shares;
  std::size_t count = 0;
};

LevelFormulas levels_of_table(const std::vector<DemandLevel>& levels) {
  return {level_table(mapped(levels, &DemandLevel::gpus)), level_table(mapped(levels, &DemandLevel::share)),
          levels.size()};
}

LevelFormulas levels_as_written(const Inputs& top) {
  std::vector<Formula> gpus;
  std::vector<Formula> shares;
  for (std::size_t i = 0; i < top.settings().count("workload.levels[]"); ++i) {
    gpus.push_back(top.at("workload.levels[].gpus", i));
    shares.push_back(top.at("workload.levels[].share", i));
  }
  if (count_jobs(top.settings()) > 0) {
    const std::vector<JobLoad> jobs = filtered(job_loads(top), std::not_fn(&JobLoad::is_one_off));
    if (jobs.empty()) return {0, 0, 1};
    Formula busy;
    for (const JobLoad& job : jobs)
      busy = busy + shares.emplace_back(job.gpu_hours / (job.gpus * hours_per_month));
    // Jobs take turns, and run side by side only where the month is too short for that.
    const Formula abreast = named("runs_abreast", "runs", max(ceil(busy), 1));
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      gpus.push_back(jobs[i].gpus * abreast);
      shares[i] = shares[i] / abreast;
    }
  }
  if (gpus.empty()) {
    gpus.push_back(top["workload.gpus"]);
    shares.push_back(share_of_hours(top));
  }
  return {by_level(gpus), by_level(shares), gpus.size()};
}

Formula burst_gpus(const Inputs& top, const Calendar& calendar) {
  std::vector<Formula> bursts;
  for (std::size_t i = 0; i < top.settings().count("workload.bursts[]"); ++i) {
    const std::vector<int> months = months_of_burst(top.settings(), i);
    const Formula calendar_month = month_of_year(calendar);
    const Formula in_season =
        months.empty() ? 1 : sum_of_all(mapped(months, [&](int one) { return equals(calendar_month, one); }));
    bursts.push_back(in_span(top, "workload.bursts[].from", "workload.bursts[].until", i,
                             when(in_season, top.at("workload.bursts[].gpus", i))));
  }
  return named("burst_gpus", "GPUs", when(running(), sum_of_all(bursts)));
}

/// The bursts and the one-off runs come on top of the regular demand, whatever it wants in their hours.
std::vector<DemandSlice> with_extra_demand(const DemandSlice& regular, const Formula& bursts,
                                           const std::vector<DemandSlice>& runs) {
  const Formula idle_hours =
      named("idle_hours", "hours", max(hours_per_month - sum_over_levels(regular.hours), 0));
  std::vector<DemandSlice> slices;
  const auto add = [&](const Formula& extra_gpus, const Formula& share) {
    if (!regular.hours.is_literal(0)) slices.push_back({regular.gpus + extra_gpus, regular.hours * share});
    if (!extra_gpus.is_literal(0))
      slices.push_back({extra_gpus, (regular.hours.is_literal(0) ? hours_per_month : idle_hours) * share});
  };
  Formula share_with_runs;
  for (const DemandSlice& run : runs) {
    add(run.gpus + bursts, run.hours / hours_per_month);
    share_with_runs = share_with_runs + run.hours / hours_per_month;
  }
  add(bursts, runs.empty() ? 1 : max(1 - share_with_runs, 0));
  return slices;
}

}  // namespace

Formula peak_of(const std::vector<DemandSlice>& slices) {
  Formula most;
  for (const DemandSlice& slice : slices)
    most = most.is_literal(0) ? max_over_levels(slice.gpus) : max(most, max_over_levels(slice.gpus));
  return most;
}

DemandProfile::DemandProfile(Section top, const Calendar& calendar, std::optional<LevelTable> table)
    : top_(std::move(top)), horizon_months_(calendar.horizon_months), table_(std::move(table)) {
  const Inputs inputs(top_, "");
  const LevelFormulas wanted = table_ ? levels_of_table(table_->levels) : levels_as_written(inputs);
  factor_ = inputs["workload.scale"] * inputs["workload.usage_factor"] *
            yearly_change(inputs["workload.growth_per_year"]);
  const DemandSlice regular{named("gpus_wanted", "GPUs", wanted.gpus * factor_),
                            named("hours_wanted", "hours", wanted.shares * hours_per_month)};
  bursts_ = burst_gpus(inputs, calendar);
  const std::vector<DemandSlice> runs = one_off_slices(inputs);
  const bool has_extra_demand = !bursts_.is_literal(0) || !runs.empty();
  slices_ = has_extra_demand ? with_extra_demand(regular, bursts_, runs) : std::vector{regular};
  levels_ = wanted.count;

  const Formula schedules = inputs.varies("workload.gpus") + inputs.varies("workload.utilization") +
                            inputs.varies("workload.scale") + inputs.varies("workload.usage_factor");
  if (has_extra_demand) {
    follows_calendar_ = 1;
  } else if (!schedules.is_literal(0)) {
    follows_calendar_ = named("demand_varies", "", schedules > 0);
  }
  const Formula peak = peak_of(slices_);
  design_peak_ = choice(follows_calendar_, max_over_months(peak), sum_over_months(gputco::in_month(1, peak)));
}

DemandProfile DemandProfile::revised(const RevisedDemand& revision) const {
  DemandProfile profile = *this;
  const Formula factor = month_table(revision.factors);
  const Formula hour_factor = revision.hour_factors.empty() ? 1 : month_table(revision.hour_factors);
  profile.factor_ = factor_ * factor * hour_factor;
  for (DemandSlice& slice : profile.slices_) slice = {slice.gpus * factor, slice.hours * hour_factor};
  std::size_t most_levels = 0;
  for (const std::vector<DemandLevel>& levels : revision.levels)
    most_levels = std::max(most_levels, levels.size());
  for (std::size_t i = 0; i < most_levels; ++i) {
    const auto by_month = [&](double DemandLevel::* figure) {
      return month_table(mapped(revision.levels, [&](const std::vector<DemandLevel>& levels) {
        return i < levels.size() ? levels[i].*figure : 0;
      }));
    };
    profile.slices_.push_back(
        {by_month(&DemandLevel::gpus), by_month(&DemandLevel::share) * hours_per_month});
  }
  return profile;
}

std::vector<DemandLevel> DemandProfile::in_month(int month) const {
  for (const Setting& setting : top_.settings()) {
    if (KeyGroup("workload").has(setting.key)) std::ignore = setting.number();
  }
  Evaluator values(month, levels_);
  std::vector<DemandLevel> wanted;
  for (const auto& [gpus, hours] : slices_) {
    for (std::size_t i = 0; i < (gpus->per_level || hours->per_level ? levels_ : 1); ++i)
      wanted.push_back({values.value(gpus, month, i), values.value(hours, month, i) / hours_per_month});
  }
  std::ranges::sort(wanted, {}, &DemandLevel::gpus);
  return wanted;
}

double DemandProfile::design_peak_gpus() const {
  std::set<std::string_view> paths;
  for (const Formula& input : inputs_of(design_peak_)) paths.insert(input->path);
  for (const Setting& setting : top_.settings()) {
    if (paths.contains(setting.path())) std::ignore = setting.number();
  }
  return Evaluator(follows_calendar_.is_literal(0) ? 1 : horizon_months_, levels_).value(design_peak_);
}

std::vector<DemandLevel> DemandProfile::stated_levels() const {
  if (table_) return table_->levels;
  std::vector<DemandLevel> stated(count_stated_levels());
  for (std::size_t i = 0; i < stated.size(); ++i)
    stated[i] = {top_.number("workload.levels[].gpus", i), top_.number("workload.levels[].share", i)};
  return stated;
}

}  // namespace gputco
