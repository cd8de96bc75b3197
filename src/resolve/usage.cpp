#include "resolve/usage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/figures.hpp"
#include "base/strings.hpp"
#include "base/units.hpp"
#include "resolve/relative_speed.hpp"
#include "text/scalars.hpp"
#include "usage/history.hpp"
#include "usage/slurm.hpp"

namespace gputco {
namespace {

constexpr double hours_of_a_fair_sample = 28 * 24;

UsageOptions usage_options_of(const Scenario& scenario) {
  const Section& top = scenario.top;
  UsageOptions options{.columns = top.list("workload.usage_columns"),
                       .gpu_column = std::string(top.text("workload.usage_gpu_column")),
                       .time_zone = std::string(top.text("workload.usage_timezone")),
                       .time_zone_at = scenario.position("workload.usage_timezone"),
                       .to_at = scenario.position("workload.usage_to")};
  if (top.has("workload.usage_from")) options.from = parse_date(top.text("workload.usage_from"));
  if (top.has("workload.usage_to"))
    options.to = read_at(options.to_at, [&] { return parse_last_day(top.text("workload.usage_to")); });
  return options;
}

const Gpu& named_gpu(const Scenario& scenario, Key key, const Catalog& catalog) {
  return *read_at(scenario.position(key), [&] { return &catalog.gpu(scenario.top.text(key)); });
}

const Gpu& reference_of(Scenario& scenario, const History& history, const Gpu* untyped,
                        const Catalog& catalog) {
  if (!scenario.top.has("workload.gpu")) {
    const Gpu* most_used = history.types().front().gpu != nullptr ? history.types().front().gpu : untyped;
    if (most_used == nullptr) {
      throw InputError(scenario.position("workload.usage"),
                       "the log does not name a GPU that the catalog knows", "add workload.gpu, or --gpu");
    }
    scenario.top.add(
        text_setting("workload.gpu", most_used->id, derived_by("the GPU that the log has most of")));
  }
  return named_gpu(scenario, "workload.gpu", catalog);
}

std::vector<LoggedMonth> months_of(const History& history, const std::vector<double>& weights) {
  return mapped(history.summary().months, [&](const MonthUse& use) {
    const double gpu_hours =
        std::inner_product(weights.begin(), weights.end(), use.gpu_hours_by_type.begin(), 0.0);
    // A row for each month may be read as samples that are evenly apart, which blurs a few days of each.
    constexpr double nearly_level = 0.8;
    return LoggedMonth{WrittenMonth::of(parse_date(use.name)), use.hours,
                       use.hours > 0 ? gpu_hours / use.hours : 0,
                       use.peak_gpus && use.gpu_hours >= nearly_level * *use.peak_gpus * use.hours};
  });
}

/// With each month scaled to the log's mean, so that the changes between months are not counted twice.
std::vector<DemandLevel> levels_of_a_mean_month(const History& history, const std::vector<double>& weights,
                                                const std::vector<LoggedMonth>& months) {
  double mean = 0;
  for (const LoggedMonth& one : months) mean += one.mean_gpus * one.hours / history.hours();
  return history.levels(weights, mapped(months, [&](const LoggedMonth& one) {
                          return one.mean_gpus > 0 ? mean / one.mean_gpus : 0;
                        }));
}

}  // namespace

std::vector<double> weights_of(const std::vector<GpuTypeUse>& types, const Gpu& reference, const Gpu* untyped,
                               WorkKind kind, Warnings& warnings) {
  std::vector<double> weights;
  std::vector<std::string> converted;
  for (const GpuTypeUse& type : types) {
    const Gpu* gpu = type.gpu != nullptr ? type.gpu : untyped;
    const std::optional<double> speed = gpu != nullptr ? gpu->speed(kind) : std::nullopt;
    const std::optional<double> reference_speed = reference.speed(kind);
    const bool known = speed && reference_speed;
    weights.push_back(type.share_of_gpu * (known ? *speed / *reference_speed : 1));
    if (known && weights.back() != 1) {
      converted.push_back(
          fmt::format("{} as {}", type.name.empty() ? gpu->id : type.name, show_number(weights.back(), 2)));
    } else if (!known && gpu != &reference && (!type.name.empty() || types.size() > 1 || gpu != nullptr)) {
      warn(warnings, "unconverted_gpu",
           fmt::format(
               "{} GPU-hours of the log are on {}, whose speed is not known. Each counts as one {}; set {}.",
               show_fixed(type.gpu_hours),
               type.name.empty() ? "GPUs of no stated type" : in_quotes(type.name), reference.id,
               gpu == nullptr ? "workload.usage_gpu to a GPU like it" : "its speed in a catalog"));
    }
  }
  if (!converted.empty()) {
    warn(warnings, "converted_gpus",
         fmt::format("The log's GPUs count by the catalog's speeds, in {}: {}.", reference.id,
                     listed(converted)));
  }
  return weights;
}

LoggedDemand read_logged_demand(Scenario& scenario, Files& files, const Catalog& catalog) {
  Section& top = scenario.top;
  // Beside another kind of workload it is refused, without reading what may be a very large file.
  if (!top.has("workload.usage") || top.rival_of("workload.usage") != nullptr) return {};
  const History history =
      read_usage(scenario.files_named_by("workload.usage"), files, usage_options_of(scenario), catalog);
  if (history.types().empty() || history.types().front().gpu_hours <= 0) {
    throw InputError(scenario.position("workload.usage"), "the log shows no GPU in use",
                     "`gputco usage` says what it holds");
  }
  const Gpu* untyped =
      top.has("workload.usage_gpu") ? &named_gpu(scenario, "workload.usage_gpu", catalog) : nullptr;
  const Gpu& reference = reference_of(scenario, history, untyped, catalog);
  warn(scenario.warnings, history.warnings());
  const std::vector<double> weights =
      weights_of(history.types(), reference, untyped, kind_of_work(scenario.top), scenario.warnings);
  const std::vector<LoggedMonth> months = months_of(history, weights);
  const bool keeps_pattern =
      top.truth("workload.usage_trend") == true || top.truth("workload.usage_seasons") == true;
  const std::vector<DemandLevel> levels =
      keeps_pattern ? levels_of_a_mean_month(history, weights, months) : history.levels(weights);
  const std::string source =
      fmt::format("{} hours of {}", show_fixed(history.hours()), listed(top.list("workload.usage")));
  const std::string joined = levels.size() > most_list_items ? ", with near levels joined at their mean" : "";
  LoggedDemand log{LevelTable{merged_levels(levels, most_list_items), derived_by(source + joined)}};
  if (std::optional<JobTrace> trace = history.trace(weights)) {
    if (const std::optional<double> job = trace->gpus_at_percentile(large_job_share)) {
      top.add_default({"workload.gpus_per_job", std::max(1.0, round_up(*job)),
                       derived_by("the 90th percentile of the log's job sizes, weighted by GPU-hours")});
    }
    // Jobs that are only a part of the demand would seem to have the fleet to themselves.
    if (history.has_only_jobs()) log.replayer = std::make_shared<const Replayer>(std::move(*trace));
  }
  if (keeps_pattern) {
    log.pattern = fit_pattern(months, scenario);
    log.pattern->mean_of_levels = std::max(mean_gpus(levels), rounding_slack);
    const WrittenMonth next{log.pattern->last_month.count + 1, true};
    top.add_default(text_setting("start", next.text(), derived_by("the month after the log")));
  } else {
    warn_if_flattened(months, scenario.warnings);
  }
  if (levels.empty()) log.levels->levels.emplace_back();
  if (history.hours() < hours_of_a_fair_sample) {
    warn(scenario.warnings, "short_log", fmt::format("Only {} stand for the whole horizon.", source));
  }
  return log;
}

std::optional<LevelTable> LoggedDemand::levels_for(const Section& top) const {
  if (!levels || !replayer || !top.has("requirements.max_wait_hours")) return levels;
  const std::optional<Waits> waits = logged_waits(replayer->trace());
  if (!waits || waits->p90 == 0 || waits->p90 <= top.number("requirements.max_wait_hours")) return levels;
  std::vector<DemandLevel> submitted = levels_at_arrival(*replayer->stream(1));
  // The work stays the log's. Where it took more hours than the log covers, more of it runs at once.
  const double log_hours = mean_gpus(submitted) / mean_gpus(levels->levels);
  double busy_hours = 0;
  for (const DemandLevel& level : submitted) busy_hours += level.share;
  const double hours = std::max(log_hours, busy_hours);
  for (DemandLevel& level : submitted) level = {level.gpus * hours / log_hours, level.share / hours};
  return LevelTable{
      merged_levels(submitted, most_list_items),
      derived_by("the log's jobs from their submission, since they waited beyond max_wait_hours"), true};
}

Problem lack_of_jobs(const Scenario& scenario, std::string_view what, const Position& asked_at) {
  const std::string exports = fmt::format(
      "a CSV of submit,start,end,gpus, PBS's accounting log, or the output of: {}", sacct_export_command);
  if (!scenario.top.has("workload.usage")) {
    return {asked_at, fmt::format("{} needs a log of jobs, and the workload has none", what),
            fmt::format("give one as --usage or workload.usage: {}", exports)};
  }
  return {scenario.position("workload.usage"),
          fmt::format("{} needs a log of jobs, and a bill or a time series does not say when each job came",
                      what),
          fmt::format("give only the scheduler's records of jobs: {}", exports)};
}

}  // namespace gputco
