#include "analysis/whatif/sensitivity.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/prepare.hpp"
#include "analysis/whatif/gap_cache.hpp"
#include "analysis/whatif/sensitivity_inputs.hpp"
#include "base/parallel.hpp"
#include "math/roots.hpp"

namespace gputco {
namespace {

/// The inputs are shared out in this many runs, each on one model, because building a model takes longer than
/// trying an input on it.
constexpr std::size_t runs_of_inputs = 4;

/// Tries the values of one input.
class InfluenceProbe {
 public:
  InfluenceProbe(WhatIf& what_if, const Sensitivity& base, Influence& influence)
      : base_(&base),
        influence_(&influence),
        whole_(is_counted(influence.input.field())),
        gaps_(what_if, influence.input) {}

  void price_ends() {
    double least = base_->gap;
    double most = base_->gap;
    for (Influence::End* end : {&influence_->low, &influence_->high}) {
      end->value = valid_towards(end->value);
      for (std::size_t i = 0; i < base_->matchup.sides.size(); ++i) {
        if (!delivers(i, end->value)) end->unable.push_back(base_->matchup.pair().at(i));
      }
      if (!end->unable.empty()) continue;
      const double gap = gaps_.gap(end->value);
      end->gap = gap;
      least = std::min(least, gap);
      most = std::max(most, gap);
    }
    influence_->swing = most - least;
  }

  /// Searches outward from the current value on both sides at once, until neither can hold a nearer flip.
  void find_flip() {
    const double current = influence_->current;
    const auto distance = [&](double value) { return std::abs(value - current); };
    std::vector<double> grid = search_grid(base_->matchup.resolved, influence_->input);
    gaps_.survey(base_->matchup.resolved, base_->matchup.pair(), grid);
    grid.insert(grid.end(), {influence_->low.value, influence_->high.value});
    std::ranges::stable_sort(grid, {}, distance);
    std::array<double, 2> reached{current, current};
    std::optional<Influence::Flip>& nearest = influence_->flip;
    for (const double value : grid) {
      double& last = reached.at(value > current ? 1 : 0);
      if (value == current || (nearest && distance(last) >= distance(nearest->value))) continue;
      if (is_flipped(value)) {
        const Influence::Flip flip = flip_between(last, value);
        if (!nearest || distance(flip.value) < distance(nearest->value)) nearest = flip;
      }
      last = value;
    }
  }

 private:
  [[nodiscard]] bool delivers(std::size_t option, double value) {
    return !std::isnan(gaps_.npv(option, value));
  }
  [[nodiscard]] std::size_t winner() const { return base_->gap < 0 ? 0 : 1; }

  [[nodiscard]] bool is_flipped(double value) {
    return delivers(1 - winner(), value) && (!delivers(winner(), value) || gaps_.gap(value) * base_->gap < 0);
  }

  /// The value nearest to `inside` at which `holds`, which does at `outside`, starts to.
  template <typename Test>
  [[nodiscard]] double edge(double inside, double outside, Test holds) const {
    // A downward search is mirrored, so that the value found lies on the side where the test holds.
    const double sign = outside > inside ? 1 : -1;
    const std::array span{sign * inside, sign * outside};
    const std::vector<SignChange> changes =
        sign_changes([&](double value) { return holds(sign * value) ? 1.0 : -1.0; }, span,
                     whole_ && inside == std::floor(inside) && outside == std::floor(outside));
    return changes.empty() ? outside : sign * changes.front().at;
  }

  [[nodiscard]] Influence::Flip flip_between(double kept, double flipped) {
    if (!whole_) gaps_.close_in(kept, flipped, [&](double at) { return is_flipped(at); });
    const double value = edge(kept, flipped, [&](double at) { return is_flipped(at); });
    return {value, !delivers(winner(), value)};
  }

  /// An end stops where the scenario would cease to be valid, as when levels would sum to over 100%.
  [[nodiscard]] double valid_towards(double end) {
    const auto is_valid = [&](double value) { return gaps_.is_valid(value); };
    if (is_valid(end)) return end;
    // Often no other value is valid at all, as for the term of a catalog's price, and halving would be slow
    // to tell.
    const double current = influence_->current;
    return is_valid(current + (whole_ ? std::copysign(1, end - current) : (end - current) * 1e-6))
               ? edge(end, current, is_valid)
               : current;
  }

  const Sensitivity* base_;
  Influence* influence_;
  bool whole_;

  GapCache gaps_;
};

bool fails_at_an_end(const Influence& influence) {
  return !influence.low.gap || !influence.high.gap;
}

}  // namespace

Sensitivity assess_sensitivity(Matchup matchup, const SensitivityRequest& request) {
  const double gap = matchup.sides[0].price.value().npv - matchup.sides[1].price.value().npv;
  Sensitivity result{std::move(matchup), request, is_money(gap) ? gap : 0};
  const Case& resolved = result.matchup.resolved;
  const std::vector<const Option*> pair{result.matchup.sides[0].option, result.matchup.sides[1].option};

  std::vector<Influence> all = sensitivity_inputs(resolved, pair, request);
  // Most inputs touch only a few values, so only those whose flips are sought count towards the work.
  double pricings = 0;
  for (std::size_t i = 0; i < std::min(all.size(), request.most_inputs); ++i)
    pricings += pricings_in_a_search(resolved, all[i].input);
  refuse_too_much_work(resolved, pair, pricings);
  in_parallel(runs_of_inputs, 0, [&](std::size_t run, bool) {
    WhatIf what_if(resolved, pair);
    for (std::size_t i = run; i < all.size(); i += runs_of_inputs)
      InfluenceProbe(what_if, result, all[i]).price_ends();
  });
  std::erase_if(all, [](const Influence& one) { return !is_money(one.swing) && !fails_at_an_end(one); });
  // Swings are compared in whole cents, so that floating-point error cannot reorder equal ones.
  std::ranges::stable_sort(all, std::greater{},
                           [](const Influence& one) { return std::round(one.swing * 100); });
  result.inputs_that_matter = all.size();
  for (Influence& influence : all) {
    if (result.influences.size() >= request.most_inputs && !fails_at_an_end(influence)) continue;
    result.influences.push_back(std::move(influence));
  }
  in_parallel(result.gap == 0 ? 0 : runs_of_inputs, 0, [&](std::size_t run, bool) {
    WhatIf what_if(resolved, pair);
    for (std::size_t i = run; i < result.influences.size(); i += runs_of_inputs)
      InfluenceProbe(what_if, result, result.influences[i]).find_flip();
  });
  return result;
}

}  // namespace gputco
