#include "report/page/advice.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/strings.hpp"
#include "report/chain_report.hpp"
#include "report/page/turning_points.hpp"
#include "report/phrases.hpp"
#include "report/verdict.hpp"

namespace gputco {
namespace {

using Reason = Recommendation::Reason;
using Objection = Recommendation::Objection;

double sum_of_years(const Recommendation& choice, double Year::* figure) {
  return total(mapped(choice.years, figure));
}

std::string describe_action(const Recommendation& choice) {
  const Option& option = *choice.outcome.option;
  const std::string action = describe(choice.outcome, choice.resolved.calendar());
  // Without an entry of the catalog, only the option's title says whose offer is meant.
  if (!option.terms.has("label") && !option.catalog_entry().empty()) return capitalised(action) + ".";
  return fmt::format("{}{}: {}.", choice.is_plan ? "On the terms of " : "", quoted_title(option), action);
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
    text += fmt::format(" A renewal runs past that time, and would commit a further {}.",
                        currency.rounded(price.owed_after_horizon));
  return text;
}

std::string_view degree_of_certainty(const Decision& decision, double chance) {
  if (likely_delay(decision) != nullptr)
    return "This holds only if the hardware arrives sooner than is usual. If it arrives at once,";
  if (chance >= 0.85 && fragile_input(decision) == nullptr) return "This is a clear choice:";
  return chance >= 0.6 ? "This is probably the right choice:" : "This is a close call:";
}

std::string_view describe_lack_of_rivals(const Decision& decision) {
  if (decision.resolved.ranked_options().size() < 2) return "No other option was compared.";
  return decision.barred.empty() ? "No other option can do the work."
                                 : "No other option can do the work within the limits.";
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
          ? fmt::format("{} It was priced in {}.", describe_lack_of_rivals(decision), futures)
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
  if (decision.rival_plan) {
    const double saving = npv - decision.plan.result.value().price.value().npv;
    others.push_back(fmt::format("a plan with other sizes, dates or overflow for {} saves {} ({}) in NPV",
                                 describe_fleets_of_plan(decision), currency.rounded(saving),
                                 show_share(saving / std::abs(npv), 2)));
  }
  if (others.empty()) return {};
  return fmt::format("Of the {}options as they are written, {} is the cheapest, but {}. Take {}, because {}.",
                     decision.barred.empty() ? "" : "allowed ", quoted_title(*cheapest.option),
                     join(others, "; and "),
                     choice.is_plan ? "the plan above" : quoted_title(*choice.outcome.option),
                     reason_to_take(choice, differs_in_odds));
}

/// Empty unless an option that breaks a limit would be cheaper.
std::string describe_cheapest_barred(const Decision& decision) {
  if (decision.barred.empty()) return {};
  const BarredOption& barred = decision.barred.front();
  const double saving = decision.recommendation.value().outcome.price.value().npv - barred.npv;
  if (saving < half_a_cent) return {};
  return fmt::format("As it is written, {} would cost {} less in NPV, but {}.", quoted_title(*barred.option),
                     decision.resolved.currency().rounded(saving), barred.reason);
}

}  // namespace

Blocks recommendation_blocks(const Decision& decision) {
  const Recommendation& choice = decision.recommendation.value();
  Blocks blocks{Verdict{describe_action(choice)}, Paragraph{describe_request(choice)}};
  if (choice.reason == Reason::only_mix) {
    add_paragraph(blocks, fmt::format("No option can do the work{} as it is written, but this mix of them "
                                      "can. For its odds, save it with "
                                      "`gputco plan --write`, and report on that file.",
                                      decision.barred.empty() ? "" : " within the limits"));
  } else {
    add_paragraph(blocks, describe_certainty(decision));
    add_paragraph(blocks, reconcile(decision));
    add_paragraph(blocks, std::string(trimmed(no_rental_caveat(decision.comparison))));
  }
  add_paragraph(blocks, describe_cheapest_barred(decision));
  return blocks;
}

std::string describe_departure_from_ranking(const Decision& decision) {
  if (!decision.recommendation)
    return decision.barred.empty() ? "" : "Nothing can do the work within the limits under `plan`.";
  const Recommendation& choice = decision.recommendation.value();
  const std::string barred = describe_cheapest_barred(decision);
  if (choice.reason == Reason::cheapest && barred.empty()) return {};
  return fmt::format(
      "This table ranks the options as they are written. The page of `gputco report` also weighs risk, "
      "limits and mixes, "
      "and recommends another choice, for {} in all. {}",
      choice.resolved.currency().rounded(choice.outcome.price.value().total), describe_action(choice));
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

}  // namespace gputco
