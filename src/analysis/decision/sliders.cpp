#include "analysis/decision/sliders.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "analysis/decision/held_pricers.hpp"
#include "analysis/whatif/gap_cache.hpp"
#include "analysis/whatif/sensitivity_inputs.hpp"

namespace gputco {
namespace {

constexpr std::size_t most_sliders = 7;
/// A slider reaches this many times as far as an input's usual range, and a threshold is sought twice as far.
constexpr double slider_reach = 2.5;
/// A browser holds them in 8 bytes each, and works most of them out again at each move.
constexpr std::size_t most_page_values = 12'000'000;

/// Whether the input can move alone, in the options and in a plan of them alike.
bool may_slide(const VariedInput& input, const Recommendation& recommendation) {
  return !input.field().is_whole() && input.slot.key != Key("workload.levels[].share") &&
         input.slot.key != Key("parts[].count") && !(recommendation.is_plan && input.slot.purchase);
}

/// The largest part of the cheapest choice's lead over another that the input takes or adds within its usual
/// range.
double weight_of(const Influence& candidate, HeldPricers& pricers, const std::vector<double>& base) {
  const std::size_t cheapest = place_of_cheapest(base).value_or(0);
  const std::vector<double> low = pricers.npvs_at(candidate.input, candidate.low.value, true);
  const std::vector<double> high = pricers.npvs_at(candidate.input, candidate.high.value, true);
  const double own = high[cheapest] - low[cheapest];
  const double margin = (near_tie * std::abs(base[cheapest])) + half_a_cent;
  // An input that moves every choice alike still matters to the budget.
  double weight = std::abs(own) * near_tie / margin;
  for (std::size_t i = 0; i < base.size(); ++i)
    weight = std::max(weight, std::abs(high[i] - low[i] - own) / (base[i] - base[cheapest] + margin));
  return weight;
}

std::vector<Influence> weightiest_first(const HeldOptions& held, const Recommendation& recommendation) {
  std::vector<Influence> candidates = sensitivity_inputs(held.resolved, held.options, {});
  // A plan may use an option that is not ranked as it is written.
  for (Influence& one : recommendation.is_plan
                            ? sensitivity_inputs(recommendation.resolved, {recommendation.outcome.option}, {})
                            : std::vector<Influence>()) {
    const auto is_the_same = [&](const Influence& known) { return known.input.path == one.input.path; };
    const bool is_size = one.input.slot.key == Key("nodes");
    if (!one.input.option.empty() && !is_size && std::ranges::none_of(candidates, is_the_same))
      candidates.push_back(std::move(one));
  }
  std::erase_if(candidates, [&](const Influence& one) { return !may_slide(one.input, recommendation); });
  HeldPricers pricers(held, recommendation, mapped(candidates, &Influence::input));
  const std::vector<double> base = pricers.npvs(true);
  for (Influence& candidate : candidates)
    candidate.swing = pricers.can_follow(candidate.input) ? weight_of(candidate, pricers, base) : 0;
  std::erase_if(candidates, [](const Influence& one) { return !(one.swing > rounding_slack); });
  std::ranges::stable_sort(candidates, std::greater{},
                           [](const Influence& one) { return std::round(one.swing * 1e9); });
  return candidates;
}

/// Writing a key can change more than its number: a written rent sets aside the catalog's upfront. Such an
/// input gets no slider, because the page would not start from the figures of `compare`.
bool keeps_figures(const std::vector<Influence>& inputs, const HeldOptions& held,
                   const Recommendation& recommendation, const std::vector<double>& base) {
  HeldPricers pricers(held, recommendation, mapped(inputs, &Influence::input));
  return std::ranges::all_of(inputs, [&](const Influence& one) { return pricers.can_follow(one.input); }) &&
         std::ranges::equal(pricers.npvs(), base,
                            [](double a, double b) { return !is_money(a - b) && !std::isnan(a); });
}

/// Inputs of one theme say much the same, so that one slider serves for them. Other inputs have none.
enum class Theme : std::uint8_t { none, use, size_of_demand, trend_of_rents };

Theme theme_of(const Influence& influence) {
  const Key key = influence.input.slot.key;
  if (key == Key("price_change_per_year")) return Theme::trend_of_rents;
  if (includes(std::array{Key("workload.utilization"), Key("workload.hours_per_week"),
                          Key("workload.gpu_hours_per_month")},
               key))
    return Theme::use;
  const bool is_size = includes(std::array{Key("workload.gpus"), Key("workload.scale"),
                                           Key("workload.growth_per_year"), Key("workload.levels[].gpus")},
                                key);
  return is_size ? Theme::size_of_demand : Theme::none;
}

std::vector<Influence> choose_inputs(const HeldOptions& held, const Recommendation& recommendation) {
  const std::vector<double> base = HeldPricers(held, recommendation, {}).npvs();
  std::vector<Influence> candidates = weightiest_first(held, recommendation);
  // Whoever approves a purchase asks what happens if the demand is wrong, however little that moves the
  // ranking.
  std::ranges::stable_partition(candidates, [](const Influence& one) {
    return theme_of(one) == Theme::use || theme_of(one) == Theme::size_of_demand;
  });
  std::vector<Influence> chosen;
  for (const Influence& candidate : candidates) {
    if (chosen.size() == most_sliders) break;
    if (theme_of(candidate) != Theme::none && includes(mapped(chosen, theme_of), theme_of(candidate)))
      continue;
    chosen.push_back(candidate);
    if (!keeps_figures(chosen, held, recommendation, base)) chosen.pop_back();
  }
  return chosen;
}

/// Finds one input's threshold and the ends of its slider.
class SliderMaker {
 public:
  SliderMaker(const Influence& influence, HeldPricers& pricers, std::size_t cheapest)
      : influence_(&influence), pricers_(&pricers), cheapest_(cheapest), current_(influence.current) {}

  [[nodiscard]] Slider make() {
    Slider slider{influence_->input};
    const std::array usual{influence_->low.value, influence_->high.value};
    std::array<double, 2> ends{};
    for (std::size_t side = 0; side < usual.size(); ++side) {
      const double farthest = valid_towards(current_ + (2 * slider_reach * (usual.at(side) - current_)));
      const std::optional<Slider::Threshold> found = threshold_towards(farthest, usual.at(side));
      if (found && (!slider.threshold || found->distance < slider.threshold->distance))
        slider.threshold = found;
      const double reach =
          std::max(influence_->own_range ? 1 : slider_reach, found ? 1.2 * found->distance : 0);
      ends.at(side) = std::clamp(current_ + (reach * (usual.at(side) - current_)),
                                 std::min(current_, farthest), std::max(current_, farthest));
      note_cost_at(std::clamp(usual.at(side), std::min(current_, farthest), std::max(current_, farthest)),
                   slider);
    }
    slider.step = round_step(std::abs(ends[1] - ends[0]));
    slider.steps_down =
        static_cast<int>(round_down((current_ - std::min({ends[0], ends[1], current_})) / slider.step));
    slider.steps_up =
        static_cast<int>(round_down((std::max({ends[0], ends[1], current_}) - current_) / slider.step));
    return slider;
  }

 private:
  /// One, two or five times a power of ten, of which about a hundred make up the span.
  [[nodiscard]] double round_step(double span) const {
    const double rough = std::max(span / 100, 1e-9);
    const double power = std::pow(10, std::floor(std::log10(rough)));
    double step = power;
    for (const double factor : {2, 5}) step = factor * power <= rough ? factor * power : step;
    return is_counted(influence_->input.field()) && current_ >= 1 ? std::max(step, 1.0) : step;
  }

  /// As far towards `end` as the scenario stays valid. No price or demand is taken all the way to nothing.
  [[nodiscard]] double valid_towards(double end) {
    constexpr int most_halvings = 4;
    const ValueType& type = influence_->input.field().type;
    end =
        std::clamp(end, std::min(type.least < 0 ? type.least : std::max(type.least, current_ / 10), current_),
                   type.most);
    for (int i = 0; i < most_halvings; ++i, end = std::midpoint(current_, end)) {
      if (pricers_->is_valid_at(influence_->input, end)) return end;
    }
    return current_;
  }

  [[nodiscard]] bool has_flipped_at(double value) {
    return place_of_cheapest(pricers_->npvs_at(influence_->input, value)) != cheapest_;
  }

  [[nodiscard]] std::optional<Slider::Threshold> threshold_towards(double end, double usual) {
    constexpr int points = 10;
    constexpr int halvings = 12;
    for (int point = 1; point <= points && end != current_; ++point) {
      double kept = std::lerp(current_, end, (point - 1.0) / points);
      double flipped = std::lerp(current_, end, static_cast<double>(point) / points);
      if (!has_flipped_at(flipped)) continue;
      for (int i = 0; i < halvings; ++i) {
        const double middle = std::midpoint(kept, flipped);
        (has_flipped_at(middle) ? flipped : kept) = middle;
      }
      if (is_counted(influence_->input.field()))
        flipped = end > current_ ? std::ceil(flipped) : std::floor(flipped);
      if (flipped == 0 || !has_flipped_at(flipped)) continue;
      const std::vector<double> npvs = pricers_->npvs_at(influence_->input, flipped);
      return Slider::Threshold{flipped, place_of_cheapest(npvs), std::isnan(npvs[cheapest_]),
                               (flipped - current_) / (usual - current_)};
    }
    return std::nullopt;
  }

  void note_cost_at(double value, Slider& slider) {
    const double added = pricers_->npvs_at(influence_->input, value).front() - pricers_->npvs().front();
    if (added > slider.npv_at_that_end)
      std::tie(slider.usual_end, slider.npv_at_that_end) = std::pair(value, added);
  }

  const Influence* influence_;
  HeldPricers* pricers_;
  std::size_t cheapest_;
  double current_;
};

LiveChoice list_choice(HeldPricers::Choice& choice, const Option* option, FormulaListing& listing) {
  const Totals& totals = choice.pricer.totals();
  const Remark* waits = first_with(choice.pricer.costing().warnings, &Remark::code, work_waits);
  std::vector<Formula> results{totals.npv, totals.total, totals.faults,
                               waits != nullptr ? waits->applies : Formula(), running_total(totals.cash)};
  const std::size_t first_line = results.size();
  for (const CostLine& line : totals.lines) results.push_back(sum_over_months(line.flow.cash));
  const std::vector<std::size_t> places = listing.add(results, choice.values);
  LiveChoice live{option, places[0], places[1], places[2], places[3], places[4]};
  for (std::size_t i = 0; i < totals.lines.size(); ++i)
    live.lines.push_back({totals.lines[i].id, places[first_line + i]});
  return live;
}

void refuse_too_many_values(const HeldOptions& held) {
  std::size_t values = 0;
  for (const Option* option : held.options) values += Pricer(held.resolved, *option).count_values();
  if (values <= most_page_values) return;
  throw InputError({}, "its levels of demand and its months are too many for a browser to follow",
                   "use `gputco sweep`");
}

}  // namespace

Sliders sliders_for(const Comparison& comparison, const Recommendation& recommendation) {
  Sliders result{hold_options(comparison, recommendation)};
  const HeldOptions& held = result.held;
  refuse_too_many_values(held);
  const std::vector<Influence> inputs = choose_inputs(held, recommendation);
  HeldPricers pricers(held, recommendation, mapped(inputs, &Influence::input));
  result.cheapest = place_of_cheapest(pricers.npvs()).value_or(0);
  for (const Influence& influence : inputs)
    result.sliders.push_back(SliderMaker(influence, pricers, result.cheapest).make());
  result.listing = FormulaListing(mapped(inputs, [](const Influence& one) { return one.input.path; }));
  std::vector<const Option*> options = held.options;
  if (recommendation.is_plan) options.insert(options.begin(), nullptr);
  for (std::size_t i = 0; i < options.size(); ++i)
    result.choices.push_back(list_choice(pricers.choices()[i], options[i], result.listing));
  return result;
}

}  // namespace gputco
