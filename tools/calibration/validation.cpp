#include "calibration/validation.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "base/lists.hpp"
#include "base/parallel.hpp"
#include "base/units.hpp"
#include "calibration/quantile.hpp"

namespace gputco::calibration {
namespace {

/// The measured time over that of 6 x parameters x tokens at the peak.
double time_over_peak(const Measurement& row) {
  return row.seconds_per_token * peak_flops(*row.cluster.gpu, row.recipe.precision).value_or(0) /
         (6 * row.model.active_parameters);
}

/// One efficiency for each GPU, and that of all GPUs for one that the training rows lack.
double baseline_ratio(const Measurement& row, const Measurements& training) {
  std::vector<double> same;
  std::vector<double> all;
  for (const Measurement& other : training) {
    all.push_back(time_over_peak(other));
    if (other.cluster.gpu == row.cluster.gpu) same.push_back(all.back());
  }
  return time_over_peak(row) / quantile(same.empty() ? all : same, 0.5);
}

/// The factor, either way, that holds four fifths of the weight of a tier's rows. A source errs to one side
/// as a whole, and there are too few to tell which side is likelier.
double range_of_tier(const std::vector<Outcome>& outcomes, Efficiency tier) {
  std::vector<std::pair<double, double>> factors;
  double weight_left = 0;
  for (const Outcome& outcome : outcomes) {
    if (outcome.row->efficiency != tier) continue;
    factors.emplace_back(std::max(outcome.ratio, 1 / outcome.ratio), outcome.weight);
    weight_left += 0.8 * outcome.weight;
  }
  std::ranges::sort(factors);
  return std::ranges::find_if(factors, [&](const auto& one) { return (weight_left -= one.second) <= 0; })
      ->first;
}

SpeedConstants with_range_of(SpeedConstants constants, const std::vector<Outcome>& outcomes,
                             const std::string& held_out) {
  const std::vector<Outcome> others =
      filtered(outcomes, [&](const Outcome& one) { return one.row->clean && one.row->group != held_out; });
  if (others.front().row->is_whole_run) {
    constants.typical_low = quantile(mapped(others, &Outcome::ratio), 0.1);
    constants.typical_high = quantile(mapped(others, &Outcome::ratio), 0.9);
    return constants;
  }
  constants.vendor_range = range_of_tier(others, Efficiency::vendor);
  constants.tuned_range = range_of_tier(others, Efficiency::tuned);
  constants.stock_range = range_of_tier(others, Efficiency::typical);
  // A benchmark is no project, whatever its size.
  constants.typical_low = 1 / constants.stock_range;
  constants.typical_high = constants.stock_range;
  return constants;
}

std::vector<std::string> gpus_with_benchmarks(const Measurements& rows) {
  constexpr int fewest_rows = 5;
  std::map<std::string, int> counts;
  for (const Measurement& row : rows) ++counts[row.cluster.gpu->id];
  std::vector<std::string> gpus;
  for (const auto& [gpu, count] : counts) {
    if (count >= fewest_rows) gpus.push_back(gpu);
  }
  return gpus;
}

struct Fold {
  Measurements training;
  SpeedConstants constants;
};

Fold fold_without(const std::string& group, const SpeedConstants& given, std::span<const Unknown> unknowns,
                  const Measurements& rows) {
  Fold fold{.training = training_rows(rows, group)};
  fold.constants = fitted(given, unknowns, fold.training);
  if (!rows.front().is_whole_run) fold.constants.measured_gpus = gpus_with_benchmarks(fold.training);
  return fold;
}

double relative_error(const Measurement& row, double ratio) {
  return (row.is_whole_run ? 1 / ratio : ratio) - 1;
}

Measurement without_batch_or_checkpointing(Measurement row) {
  row.recipe.accumulation.reset();
  row.recipe.checkpointing.reset();
  return row;
}

/// Of one GPU, tier, method, precision and sequence length, on one node or on several, and of much the same
/// size.
bool is_same_set_up(const Measurement& a, const Measurement& b) {
  const auto set_up = [](const Measurement& row) {
    return std::tuple(row.cluster.gpu, row.efficiency, row.recipe.has_adapter(), row.recipe.quantises(),
                      row.recipe.precision, row.recipe.sequence_length, row.model.is_mixture(),
                      row.cluster.gpus > usual_node_gpus, row.cluster.interconnect == Interconnect::ethernet);
  };
  return set_up(a) == set_up(b) &&
         std::abs(std::log(a.model.active_parameters / b.model.active_parameters)) < 0.2;
}

}  // namespace

Validation cross_validated(const SpeedConstants& given, std::span<const Unknown> unknowns,
                           const Measurements& rows) {
  std::map<std::string, Fold> folds{{"", {}}};
  for (const Measurement& row : rows) folds.try_emplace(row.group);
  const std::vector<std::string> groups = mapped(folds, [](const auto& fold) { return fold.first; });
  in_parallel(groups.size(),
              [&](std::size_t i) { folds.at(groups[i]) = fold_without(groups[i], given, unknowns, rows); });
  const SpeedConstants shipped = folds.at("").constants;
  std::vector<Outcome> outcomes;
  for (const Measurement& row : rows) {
    const Fold& fold = folds.at(row.group);
    outcomes.push_back({.row = &row,
                        .weight = weight_of(row, rows),
                        .ratio = time_ratio(row, fold.constants),
                        .bare_ratio = time_ratio(without_batch_or_checkpointing(row), fold.constants),
                        .baseline_ratio = baseline_ratio(row, fold.training),
                        .ratio_when_fitted = time_ratio(row, shipped)});
  }
  for (auto& [group, fold] : folds) fold.constants = with_range_of(fold.constants, outcomes, group);
  for (Outcome& outcome : outcomes) {
    const Speed speed = predicted_speed(*outcome.row, folds[outcome.row->group].constants);
    outcome.in_range = speed.low <= outcome.ratio && outcome.ratio <= speed.high;
  }
  return {with_range_of(shipped, outcomes, ""), outcomes};
}

Disagreement disagreement_of(const Measurements& rows) {
  std::vector<double> gaps;
  const Measurements clean = training_rows(rows);
  for (const Measurement& a : clean) {
    for (const Measurement& b : clean) {
      if (a.group >= b.group || a.efficiency == Efficiency::vendor || !is_same_set_up(a, b)) continue;
      gaps.push_back(std::abs(std::log(time_over_peak(a) / time_over_peak(b))));
    }
  }
  return {gaps.size(), std::exp(quantile(gaps, 0.5)) - 1};
}

Score score_of(const Validation& validation, const std::function<bool(const Measurement&)>& counts) {
  std::vector<Outcome> outcomes = validation.outcomes;
  std::erase_if(outcomes, [&](const Outcome& outcome) { return !counts(*outcome.row); });
  const auto median = [&](double Outcome::* ratio, bool keep_sign) {
    std::vector<double> errors;
    for (const Outcome& outcome : outcomes) {
      const double error = relative_error(*outcome.row, outcome.*ratio);
      errors.push_back(keep_sign ? error : std::abs(error));
    }
    return quantile(errors, 0.5);
  };
  const auto in_range = std::ranges::count(outcomes, true, &Outcome::in_range);
  return {.rows = outcomes.size(),
          .error = median(&Outcome::ratio, false),
          .bias = median(&Outcome::ratio, true),
          .bare_error = median(&Outcome::bare_ratio, false),
          .baseline_error = median(&Outcome::baseline_ratio, false),
          .error_when_fitted = median(&Outcome::ratio_when_fitted, false),
          .share_in_range = static_cast<double>(in_range) / static_cast<double>(outcomes.size())};
}

}  // namespace gputco::calibration
