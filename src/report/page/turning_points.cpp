#include "report/page/turning_points.hpp"

#include <fmt/format.h>

#include <set>

#include "analysis/whatif/gap_cache.hpp"
#include "base/strings.hpp"
#include "report/page/advice.hpp"
#include "report/phrases.hpp"

namespace gputco {
namespace {

constexpr std::size_t things_shown = 3;
constexpr std::string_view demand_subject = "demand";

std::string_view subject_of(const VariedInput& input) {
  const Field& field = input.field();
  if (!field.of_option() && lies_within(field.path, "workload")) return demand_subject;
  const bool is_of_rent =
      contains(field.type.unit, "-hour") || input.slot.key == Key("price_change_per_year");
  return is_of_rent ? "rent" : field.path;
}

std::string recent_prices_note(const Slider& slider, const Scenario& scenario) {
  if (slider.input.slot.key != Key("price_per_node")) return {};
  const auto recent = recent_prices(scenario, *scenario.find_any(slider.input.option));
  const double value = slider.threshold.value().value;
  if (!recent || value < recent->first || value > recent->second) return {};
  return fmt::format(" That lies within recent prices of {} to {}.",
                     scenario.currency().rounded(recent->first), scenario.currency().rounded(recent->second));
}

std::string describe_threshold(const Slider& slider, const Decision& decision) {
  const Sliders& sliders = decision.sliders.result.value();
  const Scenario& scenario = sliders.held.resolved.settings();
  const Slider::Threshold& threshold = slider.threshold.value();
  const auto name = [&](std::size_t place) {
    const Option* option = sliders.choices.at(place).option;
    return option != nullptr ? quoted_title(*option) : std::string(recommended_plan);
  };
  const double current = slider.input.current.value_or(0);
  std::string result =
      threshold.winner ? name(*threshold.winner) + " is cheapest" : "no option can do the work at its size";
  if (threshold.winner && threshold.by_failure)
    result = fmt::format("{} cannot do all the work, and {}", name(sliders.cheapest), result);
  const bool rises = threshold.value > current;
  const std::string value = show_in_words(slider.input, threshold.value, scenario);
  const std::string beyond = is_counted(slider.input.field()) ? value + (rises ? " or more" : " or less")
                                                              : (rises ? "above " : "below ") + value;
  return fmt::format("If the {} is {} (now {}), {}.{}", title_of(slider.input, scenario), beyond,
                     show_in_words(slider.input, current, scenario, false), result,
                     recent_prices_note(slider, scenario));
}

/// Two thresholds on one subject in favour of one choice mostly say the same thing.
std::pair<std::string_view, std::optional<std::size_t>> gist_of(const Slider& slider) {
  const std::string_view subject = subject_of(slider.input);
  return {subject, slider.threshold && subject != demand_subject ? slider.threshold->winner : std::nullopt};
}

std::string describe_dearer_end(const Slider& slider, const Scenario& scenario) {
  return fmt::format("If the {} is {} (now {}), the answer stands, and its NPV rises by {}.",
                     title_of(slider.input, scenario),
                     show_in_words(slider.input, slider.usual_end, scenario),
                     show_in_words(slider.input, slider.input.current.value_or(0), scenario, false),
                     scenario.currency().rounded(slider.npv_at_that_end));
}

}  // namespace

const Flip* likely_delay(const Decision& decision) {
  const Flip* late = decision.comparison.flip(FlipKind::lead_time);
  const auto is_cheapest = [&](const ChainPart& part) {
    return part.option->name == decision.comparison.ranking.cheapest()->option->name;
  };
  return late != nullptr && late->is_within_usual &&
                 std::ranges::any_of(decision.recommendation.value().outcome.chain.parts, is_cheapest)
             ? late
             : nullptr;
}

const Slider* fragile_input(const Decision& decision) {
  if (!decision.sliders.result) return nullptr;
  const auto is_drawn = [&](const VariedInput& input) {
    return std::ranges::any_of(decision.risk.result.value().uncertainty.ranges,
                               [&](const UncertainRange& range) {
                                 return std::ranges::any_of(range.inputs, [&](const VariedInput& one) {
                                   return one.option == input.option && subject_of(one) == subject_of(input);
                                 });
                               });
  };
  const std::vector<const Slider*> fragile =
      pointers_to(decision.sliders.result->sliders, [&](const Slider& one) {
        return one.threshold && one.threshold->distance <= 1 && !is_drawn(one.input);
      });
  return fragile.empty() ? nullptr : std::ranges::min(fragile, {}, [](const Slider* one) {
    return one->threshold.value().distance;
  });
}

Bullets things_that_would_change_it(const Decision& decision) {
  Bullets things;
  if (const Flip* late = likely_delay(decision)) {
    const Option& bought = *decision.comparison.ranking.cheapest()->option;
    things.items.push_back(fmt::format(
        "If the hardware takes {} or more to arrive, where {} is usual, {} is cheaper than {}.",
        show_count(late->value.value(), "month"), show_number(bought.terms.number("usual_lead_time_months")),
        quoted_title(*late->option), quoted_title(bought)));
  }
  if (!decision.sliders.result) return things;
  const Sliders& sliders = *decision.sliders.result;
  std::vector<const Slider*> telling = pointers_to(
      sliders.sliders, [](const Slider& one) { return one.threshold || is_money(one.npv_at_that_end); });
  std::ranges::stable_sort(telling, {}, [](const Slider* one) {
    return one->threshold ? std::pair(0, one->threshold->distance) : std::pair(1, -one->npv_at_that_end);
  });
  std::set<std::pair<std::string_view, std::optional<std::size_t>>> subjects;
  std::vector<const Slider*> repeats;
  std::erase_if(telling, [&](const Slider* one) {
    const bool is_repeat = !subjects.insert(gist_of(*one)).second;
    if (is_repeat) repeats.push_back(one);
    return is_repeat;
  });
  telling.insert(telling.end(), repeats.begin(), repeats.end());
  std::ranges::stable_partition(telling, [](const Slider* one) { return one->threshold.has_value(); });
  for (const Slider* slider : telling) {
    if (things.items.size() == things_shown) break;
    things.items.push_back(slider->threshold
                               ? describe_threshold(*slider, decision)
                               : describe_dearer_end(*slider, sliders.held.resolved.settings()));
  }
  return things;
}

}  // namespace gputco
