#include "report/page/advice.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>

#include "analysis/whatif/gap_cache.hpp"
#include "base/strings.hpp"
#include "report/chain_report.hpp"
#include "report/phrases.hpp"
#include "report/verdict.hpp"

namespace gputco {
namespace {

using Reason = Recommendation::Reason;
using Objection = Recommendation::Objection;

constexpr std::size_t things_shown = 3;

double sum_of_years(const Recommendation& choice, double Year::* figure) {
  return total(mapped(choice.years, figure));
}

std::string describe_action(const Recommendation& choice) {
  const Option& option = *choice.outcome.option;
  const std::string action = describe(choice.outcome, choice.resolved.calendar());
  // Without an entry of the catalog, only the option's title says whose offer is meant.
  const bool needs_title = !choice.is_plan && (option.terms.has("label") || option.catalog_entry().empty());
  return (needs_title ? quoted_title(option) + ": " + action : capitalised(action)) + ".";
}

std::string describe_request(const Recommendation& choice) {
  const Currency currency = choice.resolved.currency();
  std::vector<std::string> parts;
  double paid = 0;
  for (const auto& [figure, purpose] :
       {std::pair(&Year::capex, "for hardware"), std::pair(&Year::opex_paid, "of rent and running costs"),
        std::pair(&Year::loan, "of interest")}) {
    const double amount = sum_of_years(choice, figure);
    paid += amount;
    if (is_money(amount)) parts.push_back(currency.rounded(amount) + " " + purpose);
  }
  std::string text = fmt::format("This asks for {} over {}{}.", currency.rounded(paid),
                                 show_span(choice.resolved.calendar().horizon_months),
                                 parts.size() > 1 ? ": " + listed(parts) : "");
  if (is_money(choice.grants))
    text += fmt::format(" A grant pays for a further {} of hardware.", currency.rounded(choice.grants));
  const CostSummary& price = choice.outcome.price.value();
  double committed = 0;
  for (const ChainPart& part : choice.outcome.chain.parts) {
    for (const PartLine& line : part.lines)
      committed += part.option->is_committed && line.id != "tax" && line.id != "forgone_sale"
                       ? std::max(line.total, 0.0)
                       : 0;
  }
  if (is_money(committed))
    text +=
        fmt::format(" Capacity that is committed already takes {} of the sum.", currency.rounded(committed));
  std::vector<std::string> returns;
  for (const auto& [figure, what] :
       {std::pair(&Year::sales, "resale"), std::pair(&Year::tax, "tax"),
        std::pair(&Year::forgone_sale, "the value of the hardware that is kept")}) {
    if (is_money(sum_of_years(choice, figure))) returns.emplace_back(what);
  }
  if (!returns.empty())
    text += fmt::format(" Counting {}, the total is {}.", listed(returns), currency.rounded(price.total));
  if (is_money(price.owed_after_horizon))
    text += fmt::format(" A further {} is owed after that time.", currency.rounded(price.owed_after_horizon));
  return text;
}

/// The wait at which the cheapest option loses, if that is within its usual lead time and the recommendation
/// buys it.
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

constexpr std::string_view demand_subject = "demand";

std::string_view subject_of(const VariedInput& input) {
  const Field& field = input.field();
  if (!field.of_option() && lies_within(field.path, "workload")) return demand_subject;
  const bool is_of_rent =
      contains(field.type.unit, "-hour") || input.slot.key == Key("price_change_per_year");
  return is_of_rent ? "rent" : field.path;
}

/// An input that changes the answer within its usual range, and that the odds say nothing of because no draw
/// moves it.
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

std::string_view degree_of_certainty(const Decision& decision, double chance) {
  if (decision.recommendation.value().reason == Reason::limits) return "With the limits left aside,";
  if (likely_delay(decision) != nullptr)
    return "This holds only if the hardware arrives sooner than is usual. If it arrives at once,";
  if (chance >= 0.85 && fragile_input(decision) == nullptr) return "This is a clear choice:";
  return chance >= 0.6 ? "This is probably the right choice:" : "This is a close call:";
}

std::string describe_certainty(const Decision& decision) {
  const Recommendation& choice = decision.recommendation.value();
  if (!choice.odds || !choice.odds->spread) return "How sure this is could not be simulated.";
  const Risk& risk = decision.risk.result.value();
  const OptionOdds& odds = *choice.odds;
  const Currency currency = choice.resolved.currency();
  const std::string futures = fmt::format("{} simulated futures, on {} ranges for the uncertain inputs",
                                          show_number(static_cast<double>(risk.draws)),
                                          risk.uncertainty.by_default ? "gputco's default" : "the author's");
  std::string text =
      risk.options.size() + (choice.is_plan ? 1 : 0) < 2
          ? fmt::format("No other option can do the work. It was priced in {}.", futures)
          : fmt::format("{} it is the cheapest in {} of {}.", degree_of_certainty(decision, odds.cheapest),
                        show_chance(odds.cheapest), futures);
  const std::string low = currency.rounded(odds.spread->p10);
  const std::string high = currency.rounded(odds.spread->p90);
  if (low != high)
    text += fmt::format(" In four of five, its cost in today's money (NPV) is {} to {}.", low, high);
  if (odds.cannot_deliver > 0)
    text += fmt::format(" In {} of them it cannot do all the work.", show_chance(odds.cannot_deliver));
  if (const Slider* fragile = fragile_input(decision))
    text += fmt::format(" The simulation does not vary the {}, where a small error would change the answer.",
                        title_of(fragile->input, decision.sliders.result.value().held.resolved.settings()));
  return text;
}

std::string_view reason_to_take(const Recommendation& choice, bool differs_in_odds) {
  switch (choice.reason) {
    case Reason::likelier: return "it wins more often, and also costs less on average";
    case Reason::safer: return "the cheaper one too often cannot do the work";
    case Reason::mix: return "its saving is large enough to count on";
    case Reason::limits: return "it is the cheapest within the limits that were set";
    default: break;
  }
  if (choice.objection == Objection::dearer_on_average)
    return "in the simulated futures that plan costs more on average";
  if (choice.objection == Objection::needs_instant_delivery)
    return "that plan has its hardware arrive at once, and the usual wait would take its saving away";
  if (choice.objection == Objection::fails_more_often) return "that plan too often cannot do the work";
  return differs_in_odds ? "the likelier winner costs more on average, or cannot do the work more often"
                         : "so small a saving is within the error of the inputs";
}

std::string describe_fleets_of_plan(const Decision& decision) {
  const std::vector<PlanPart> fleets = filtered(decision.plan.result.value().parts, [](const PlanPart& part) {
    return part.nodes > 0 && !part.option->is_committed;
  });
  if (fleets.empty()) return "the rentals";
  if (fleets.size() == 1 &&
      fleets.front().option->name == decision.comparison.ranking.cheapest()->option->name)
    return "it";
  return listed(mapped(fleets, [](const PlanPart& part) { return quoted_title(*part.option); }));
}

/// Empty where `compare`, `risk` and `plan` agree.
std::string reconcile(const Decision& decision) {
  const Recommendation& choice = decision.recommendation.value();
  const Currency currency = choice.resolved.currency();
  const Outcome& cheapest = *decision.comparison.ranking.cheapest();
  const double npv = cheapest.price.value().npv;
  std::vector<std::string> others;
  const std::vector<OptionOdds> odds =
      decision.risk.result ? decision.risk.result->options : std::vector<OptionOdds>();
  const OptionOdds* own =
      first_where(odds, [&](const OptionOdds& one) { return one.contender.option == cheapest.option; });
  const bool differs_in_odds = own != nullptr && odds.front().cheapest > own->cheapest;
  if (differs_in_odds) {
    others.push_back(fmt::format("{} is the cheapest option most often, in {} of the futures against {}",
                                 quoted_title(*odds.front().contender.option),
                                 show_chance(odds.front().cheapest), show_chance(own->cheapest)));
  }
  if (choice.reason == Reason::limits) {
    others.emplace_back("it breaks a limit on capital, power or spot capacity");
  } else if (decision.rival_plan) {
    const double saving = npv - decision.plan.result.value().price.value().npv;
    others.push_back(fmt::format("a plan with other sizes, dates or overflow for {} saves {} ({}) in NPV",
                                 describe_fleets_of_plan(decision), currency.rounded(saving),
                                 show_share(saving / std::abs(npv), 2)));
  }
  if (others.empty()) return {};
  return fmt::format("Of the options as they are written, {} is the cheapest, but {}. Take {}, because {}.",
                     quoted_title(*cheapest.option), join(others, "; and "),
                     choice.is_plan ? "the plan above" : quoted_title(*choice.outcome.option),
                     reason_to_take(choice, differs_in_odds));
}

/// The first link that calls for one of these speaks for the rest.
enum class Precaution : std::uint8_t { suspect_price, supply, quote, speed, delivery, steadiness, fabric };

void add_precautions(const Option& link, const Scenario& scenario, std::map<Precaution, std::string>& steps) {
  const Section& terms = link.terms;
  const auto add = [&](Precaution kind, std::string step) { steps.try_emplace(kind, std::move(step)); };
  if (link.has_suspect_price)
    add(Precaution::suspect_price, "check the price of " + quoted_title(link) + ", which looks wrong");
  if (has_typical_price(link)) {
    add(Precaution::quote,
        "get quotes, since the rent is a median of published contracts and no one's offer");
  } else if (link.main_price() != nullptr && !link.main_price()->origin->is_written() &&
             !link.is_from_users_catalog) {
    add(Precaution::quote, link.is(procured::owned)
                               ? "get a quote for the hardware, which is priced from the catalog"
                               : "confirm the rent, which is a list price");
  }
  if (terms.has("speed") && !terms.is_written("speed") &&
      terms.text("gpu") != scenario.top.text("workload.gpu")) {
    add(Precaution::speed,
        fmt::format("measure your own job, since one {} is counted as {} x {}",
                    short_gpu_name(terms.text("gpu")), show_number(terms.number("speed"), 3),
                    short_gpu_name(scenario.top.text("workload.gpu"))));
  }
  if (link.ignores_usual_wait())
    add(Precaution::delivery, "ask for a delivery date, since no wait is priced and " +
                                  show_count(terms.number("usual_lead_time_months"), "month") + " is usual");
  if (link.is_unsteady())
    add(Precaution::steadiness, "make sure that the work can rely on spot or marketplace capacity");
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

Blocks recommendation_blocks(const Decision& decision) {
  const Recommendation& choice = decision.recommendation.value();
  Blocks blocks{Verdict{describe_action(choice)}, Paragraph{describe_request(choice)},
                Paragraph{describe_certainty(decision)}};
  add_paragraph(blocks, reconcile(decision));
  add_paragraph(blocks, std::string(trimmed(no_rental_caveat(decision.comparison))));
  return blocks;
}

std::string describe_precautions(const Decision& decision) {
  const Recommendation& choice = decision.recommendation.value();
  const Scenario& scenario = decision.comparison.resolved.settings();
  std::map<Precaution, std::string> steps;
  // A plan has its prices and speeds from the options, which know where those came from.
  for (const ChainPart& part : choice.outcome.chain.parts) {
    if (!part.option->is_committed && (part.nodes || part.share_of_work > 0))
      add_precautions(*scenario.find_any(part.option->name), scenario, steps);
  }
  if (choice.exceeds_supply)
    steps.emplace(Precaution::supply,
                  "confirm the supply, since this needs more GPUs at once than can usually be had");
  if (choice.outcome.lacks_fabric)
    steps.emplace(Precaution::fabric, "make sure that no job needs a fast network between nodes");
  const std::string& waiting = choice.outcome.price.value().waiting;
  return std::string(trimmed(
      (steps.empty() ? ""
                     : "Before committing, " +
                           join(mapped(steps, [](const auto& step) { return step.second; }), "; ") + ". ") +
      waiting));
}

std::string explain_higher_total(const Recommendation& choice, const std::vector<const Outcome*>& others) {
  const CostSummary& own = choice.outcome.price.value();
  const auto* found = first_where(others, [&](const Outcome* one) {
    return one->price.value().total < own.total - half_a_cent && one->price.value().npv > own.npv;
  });
  if (found == nullptr) return {};
  const CostSummary& other = (*found)->price.value();
  const Currency currency = choice.resolved.currency();
  const auto paid_early = [](const CostSummary& price) {
    return total(std::span(price.ledger.cash).first((price.ledger.cash.size() + 1) / 2));
  };
  return fmt::format(
      "The total of {} is {} lower, but it pays earlier: {} in the first half of the period, against {}.{} "
      "With money discounted at {} a year, that makes it the dearer of the two.",
      quoted_title(*(*found)->option), currency.rounded(own.total - other.total),
      currency.rounded(paid_early(other)), currency.rounded(paid_early(own)),
      other.is_resold ? " Its resale comes back only at the end." : "",
      show_share(choice.resolved.top().number("finance.discount_rate")));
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
  for (const Slider* slider : telling) {
    if (things.items.size() == things_shown) break;
    things.items.push_back(slider->threshold
                               ? describe_threshold(*slider, decision)
                               : describe_dearer_end(*slider, sliders.held.resolved.settings()));
  }
  return things;
}

}  // namespace gputco
