#include "analysis/shared_cluster/queue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <map>

#include "analysis/compare/outcome.hpp"
#include "base/parallel.hpp"
#include "base/units.hpp"
#include "resolve/job_size.hpp"
#include "resolve/usage.hpp"

namespace gputco {
namespace {

/// Where no sizes are asked for, so many jobs are replayed in all: about a second's work.
constexpr double jobs_replayed_unasked = 1e7;
constexpr double fewest_sizes_unasked = 16;
constexpr double most_sizes_unasked = 128;
/// The share that spills in a month is interpolated between replays of so many months.
constexpr std::size_t most_months_replayed = 4;

double demand_per_gpu(const QueueLoad& load) {
  return load.demand_factor / load.pool.gpus;
}

class QueueStudier {
 public:
  QueueStudier(const Case& resolved, const Option& option, const QueueQuestion& question)
      : resolved_(&resolved), option_(&option), question_(&question), replayer_(resolved.replayer()) {}

  /// Nothing stands for the size that the option states.
  [[nodiscard]] std::vector<std::optional<double>> sizes_to_try() const {
    if (!question_->nodes && (option_->has_purchases() || option_->is_existing())) return {std::nullopt};
    if (option_->has_purchases()) {
      throw InputError(question_->nodes_at, option_->name + " lists purchases, so it has no one size to vary",
                       "leave out --nodes to replay it as it is written, or name an option with `nodes`");
    }
    const NodeRange range = question_->nodes ? *question_->nodes : usual_range();
    const auto steps = static_cast<int>(round_down((range.most - range.least) / range.step));
    std::vector<std::optional<double>> sizes;
    for (int i = 0; i <= steps; ++i) sizes.emplace_back(range.least + (i * range.step));
    if (!question_->nodes)
      sizes.insert(sizes.end(), {range.most, option_->terms.given("nodes").value_or(range.most)});
    std::ranges::sort(sizes);
    sizes.erase(std::ranges::unique(sizes).begin(), sizes.end());
    return sizes;
  }

  [[nodiscard]] QueuedSize at(std::optional<double> nodes) const {
    QueuedFleet alone(*resolved_, *option_, nodes);
    const int month = alone.busiest_month();
    QueuedSize size{alone.nodes(), alone.gpus(), month, alone.load_in(month).value()};
    size.keeps_up = alone.work_over_capacity() <= 1 + rounding_slack;
    const std::shared_ptr<const JobStream> jobs = replayer_->stream(size.load.demand_factor);
    const Replay replayed = replay(*jobs, size.load.pool, question_->rules);
    size.figures = figures_of(*jobs, replayed);
    add_costs(alone.pricer(), size);
    if (!question_->rules.burst_after_hours) return size;

    size.without_burst = {waits_of(*jobs, replay(*jobs, size.load.pool, {question_->rules.policy})),
                          size.total, size.npv};
    const Spill spill{spilled_by_month(alone, size), levels_of_overflow(*jobs, replayed)};
    add_costs(QueuedFleet(*resolved_, *option_, nodes, spill).pricer(), size);
    return size;
  }

 private:
  static void add_costs(Pricer& pricer, QueuedSize& size) {
    size.total = pricer.values().value(pricer.totals().total);
    size.npv = pricer.npv();
    size.capital = pricer.values().value(pricer.totals().capital);
    size.obstacle = pricer.reason();
  }

  [[nodiscard]] NodeRange usual_range() const {
    const double per_node = option_->terms.number("gpus_per_node");
    const double unit = option_->is(procured::edge) ? resolved_->top().number("workload.sites") : 1;
    QueuedFleet smallest(*resolved_, *option_, unit);
    const QueueLoad load = smallest.load_in(smallest.busiest_month()).value();
    const auto nodes_to_add = [&](double gpus) {
      return unit * std::max(round_up(gpus / per_node / unit), 0.0);
    };
    const std::shared_ptr<const JobStream> jobs = replayer_->stream(load.demand_factor);
    // With an overflow, a fleet that cannot keep up by itself may well be the best.
    const double least = unit + nodes_to_add((smallest.work_over_capacity() * load.pool.gpus /
                                              (question_->rules.burst_after_hours ? 2 : 1)) -
                                             load.pool.gpus);
    const double without_waits = gpus_without_waits(*jobs, load.pool);
    // Bursts take their GPUs out of the pool, and may have taken all of the smallest fleet's.
    const double for_bursts =
        smallest.pricer().values().value(max_over_months(resolved_->demand().bursts())) / load.pool.speed;
    const double most = std::max(unit + nodes_to_add(without_waits + for_bursts - load.pool.gpus), least);
    const double count = std::clamp(jobs_replayed_unasked / static_cast<double>(jobs->jobs.size() + 1),
                                    fewest_sizes_unasked, most_sizes_unasked);
    return {least, most, unit * std::max(round_up((most - least) / unit / count), 1.0)};
  }

  [[nodiscard]] std::vector<double> spilled_by_month(QueuedFleet& fleet, const QueuedSize& size) const {
    const auto share_of = [](const QueueFigures& figures) {
      return figures.gpu_hours > 0 ? figures.burst_gpu_hours / figures.gpu_hours : 0;
    };
    std::vector<std::optional<QueueLoad>> months;
    std::map<double, QueueLoad> loads;
    for (int month = 0; month <= resolved_->calendar().horizon_months; ++month) {
      if (const std::optional<QueueLoad> load = months.emplace_back(fleet.load_in(month)))
        loads.emplace(demand_per_gpu(*load), *load);
    }
    std::map<double, double> shares{{demand_per_gpu(size.load), share_of(size.figures)}};
    for (std::size_t i = 0; i < most_months_replayed; ++i) {
      const std::size_t place = i * (loads.size() - 1) / (most_months_replayed - 1);
      const auto& [pressure, load] = *std::next(loads.begin(), static_cast<std::ptrdiff_t>(place));
      if (shares.contains(pressure)) continue;
      const std::shared_ptr<const JobStream> jobs = replayer_->stream(load.demand_factor);
      shares[pressure] = share_of(figures_of(*jobs, replay(*jobs, load.pool, question_->rules)));
    }
    return mapped(months, [&](const std::optional<QueueLoad>& load) {
      if (!load) return 0.0;
      const auto above = shares.lower_bound(demand_per_gpu(*load));
      if (above == shares.begin()) return above->second;
      const auto below = std::prev(above);
      return std::lerp(below->second, above->second,
                       (demand_per_gpu(*load) - below->first) / (above->first - below->first));
    });
  }

  const Case* resolved_;
  const Option* option_;
  const QueueQuestion* question_;
  const Replayer* replayer_;
};

void refuse_burst_without_overflow(const Case& resolved, const Option& option,
                                   const QueueQuestion& question) {
  if (!question.rules.burst_after_hours) return;
  if (option.overflow().empty()) {
    throw InputError(
        question.burst_at, option.name + " has no overflow for jobs to leave for",
        fmt::format("name a rental in its `overflow`, as with --set {}overflow=NAME", option.prefix()));
  }
  for (const Option* link : resolved.settings().chain(option)) {
    if (link->ruled_out.empty()) continue;
    throw InputError(link->where,
                     fmt::format("the overflow {} is ruled out: {}", link->name, link->ruled_out),
                     "mend that, or name another overflow");
  }
}

void choose_sizes(QueueStudy& study) {
  const auto cost_by_time = [](const QueuedSize& size) {
    return size.total * (size.figures.mean_run_hours + size.figures.waits.mean);
  };
  const std::optional<double> limit = study.resolved.top().given("requirements.max_wait_hours");
  const double job = converted_job(study.resolved.top(), *study.option,
                                   study.resolved.top().number("workload.gpus_per_job"));
  for (std::size_t i = 0; i < study.sizes.size(); ++i) {
    const QueuedSize& size = study.sizes[i];
    if (!size.does_the_work()) continue;
    if (!study.knee || cost_by_time(size) < cost_by_time(study.sizes[*study.knee])) study.knee = i;
    if (!study.least_within_limit && limit && size.figures.waits.p90 <= *limit && size.gpus >= job)
      study.least_within_limit = i;
  }
}

void hold_against_log(const QueueQuestion& question, QueueStudy& study) {
  const JobTrace& trace = study.resolved.replayer()->trace();
  const std::optional<Waits> logged = logged_waits(trace);
  if (logged && logged->longest > 0) study.logged = logged;
  if (!question.gpus_installed) return;
  if (!study.logged) {
    warn(study.warnings, "no_real_waits",
         "No job of the log waited, or it does not say when they were submitted, so --gpus-installed has "
         "nothing to compare the replay with.");
    return;
  }
  const JobStream jobs(trace.in_physical_gpus(), 1);
  study.installed = {*question.gpus_installed,
                     waits_of(jobs, replay(jobs, {*question.gpus_installed}, {question.rules.policy}))};
}

/// Those of the size that the verdict names.
void add_warnings_of_costs(const QueueQuestion& question, Date today, QueueStudy& study) {
  const Option& option = *study.option;
  const QueuedSize& named = study.sizes.at(study.least_within_limit.value_or(study.knee.value_or(0)));
  QueuedFleet fleet(study.resolved, option,
                    option.has_purchases() ? std::nullopt : std::optional(named.nodes),
                    question.rules.burst_after_hours ? std::optional(Spill{}) : std::nullopt);
  const Outcome outcome = outcome_without_waits(fleet.pricer());
  warn(study.warnings, warnings_for(study.resolved, {&outcome, 1}, today));
  const Option& last = *study.resolved.settings().chain(option).back();
  if (question.rules.burst_after_hours &&
      (last.terms.has("max_nodes") || last.is(procured::fleet) ||
       (last.terms.has("availability") && !last.falls_back_on_demand()))) {
    warn(study.warnings, "overflow_is_limited",
         fmt::format("A job that leaves is taken to start at once, but {} cannot always take it. Real waits "
                     "would be longer.",
                     last.name));
  }
  if (option.is_existing() && study.sizes.back().nodes > option.terms.number("nodes")) {
    warn(study.warnings, "beyond_existing",
         fmt::format("{} has {}. Further ones are priced at their market value too.", option.name,
                     show_count(option.terms.number("nodes"), "node")));
  }
}

}  // namespace

QueueStudy study_queue(const Case& resolved, const QueueQuestion& question, Date today) {
  if (resolved.replayer() == nullptr)
    throw InputError({lack_of_jobs(resolved.settings(), "`queue`", resolved.settings().where)});
  const Option& option = chosen_fleet(resolved, question.option, question.option_at);
  refuse_burst_without_overflow(resolved, option, question);
  const QueueStudier studier(resolved, option, question);
  const std::vector<std::optional<double>> sizes = studier.sizes_to_try();
  QueueStudy study{resolved, &option, question.rules, std::vector<QueuedSize>(sizes.size())};
  std::atomic<std::size_t> done = 0;
  in_parallel(sizes.size(), 0, [&](std::size_t i, bool in_calling_thread) {
    study.sizes[i] = studier.at(sizes[i]);
    ++done;
    if (in_calling_thread && question.progress) question.progress(done, sizes.size());
  });
  study.begins_at_least_size = !question.nodes;
  choose_sizes(study);
  add_warnings_of_costs(question, today, study);
  warn_if_arrivals_are_starts(resolved, study.warnings);
  hold_against_log(question, study);
  return study;
}

}  // namespace gputco
