#include "report/page/paper.hpp"

#include <fmt/format.h>

#include "base/strings.hpp"
#include "report/chain_report.hpp"
#include "report/compare_notes.hpp"
#include "report/page/advice.hpp"
#include "report/page/precautions.hpp"
#include "report/page/turning_points.hpp"
#include "report/phrases.hpp"
#include "report/plan_steps.hpp"
#include "report/verdict.hpp"
#include "report/yearly_report.hpp"

namespace gputco {
namespace {

// More rows than these would run on to a second page.
constexpr std::size_t most_actions = 6;
constexpr std::size_t most_budget_rows = 7;
constexpr std::size_t most_alternatives = 4;

Json amount_or_blank(double amount) {
  return is_money(amount) ? Json(amount) : Json();
}

Blocks approval_blocks(const Decision& decision) {
  const Recommendation& choice = decision.recommendation.value();
  const Calendar& calendar = choice.resolved.calendar();
  const std::vector<Action> actions =
      actions_of(choice.outcome.chain, decision.comparison.resolved.settings(), StepWords::by_hardware);
  Table table{{{"When"}, {"What"}, {"Commits", Shown::amount}}};
  const std::size_t shown = actions.size() > most_actions ? most_actions - 1 : actions.size();
  for (const Action& action : std::span(actions).first(shown))
    table.rows.push_back({action.when(calendar), capitalised(action.what), amount_or_blank(action.commits)});
  if (const std::span<const Action> later = std::span(actions).subspan(shown); !later.empty()) {
    table.rows.push_back({"Later",
                          show_count(later.size(), "further step") + ", from " + later.front().when(calendar),
                          amount_or_blank(total(mapped(later, &Action::commits)))});
  }
  Blocks blocks{actions.empty() ? Block(Paragraph{"Nothing new is bought, signed or rented."})
                                : Block(table)};
  add_paragraph(blocks, describe_precautions(decision));
  return blocks;
}

/// The years that do not fit are added into the last row.
std::vector<Year> budget_periods(std::vector<Year> years) {
  if (std::ranges::none_of(cash_figures,
                           [&](const YearFigure& one) { return is_money(years.front().*one.value); }))
    years.erase(years.begin());
  for (; years.size() > most_budget_rows; years.pop_back()) {
    Year& earlier = years[years.size() - 2];
    earlier.last_month = years.back().last_month;
    for (const YearFigure& figure : cash_figures) earlier.*figure.value += years.back().*figure.value;
  }
  return years;
}

Table budget_table(const Recommendation& choice) {
  const std::vector<Year> years = budget_periods(choice.years);
  Table table{{{"Period"}}};
  for (const Year& year : years) table.rows.push_back({title_of(year, choice.resolved.calendar())});
  table.rows.push_back({"In all"});
  const auto occurs = [&](const YearFigure& figure) {
    return figure.value != &Year::cash &&
           std::ranges::any_of(years, [&](const Year& year) { return is_money(year.*figure.value); });
  };
  const bool has_parts = std::ranges::count_if(cash_figures, occurs) > 1;
  for (const YearFigure& figure : cash_figures) {
    if (figure.value != &Year::cash && !(has_parts && occurs(figure))) continue;
    table.columns.push_back({std::string(figure.label), Shown::amount});
    for (std::size_t i = 0; i < years.size(); ++i)
      table.rows[i].push_back(amount_or_blank(years[i].*figure.value));
    table.rows.back().emplace_back(total(mapped(years, figure.value)));
  }
  return table;
}

/// The table, and what in it is not paid when it shows.
Blocks budget_blocks(const Recommendation& choice) {
  const int horizon = choice.resolved.calendar().horizon_months;
  double stranded = 0;
  bool has_debt_left = false;
  for (const ChainPart& part : choice.outcome.chain.parts) {
    if (const PartLine* line = first_with(part.lines, &PartLine::id, "stranded_commitment"))
      stranded += line->total;
    has_debt_left =
        has_debt_left || (part.option->terms.has("loan.rate") && !part.orders.empty() &&
                          part.orders.back().month + part.option->terms.number("loan.term_months") > horizon);
  }
  std::vector<std::string> notes;
  if (is_money(stranded))
    notes.push_back(fmt::format("The last period includes {} that a contract makes due after it.",
                                choice.resolved.currency().rounded(stranded)));
  if (has_debt_left)
    notes.emplace_back("The debt that is left at the end counts as repaid in the last period.");
  if (is_money(total(mapped(choice.years, &Year::forgone_sale)))) notes.emplace_back(forgone_sale_note);
  Blocks blocks{budget_table(choice)};
  add_paragraph(blocks, join(notes, " "));
  return blocks;
}

/// Those that the text may name come first, and then the cheapest others.
std::vector<const Outcome*> alternatives_to(const Decision& decision) {
  const Ranking& ranking = decision.comparison.ranking;
  std::vector<const Outcome*> others;
  const auto add = [&](const Outcome* one) {
    if (one != nullptr && one->price && one->option != decision.recommendation.value().outcome.option &&
        !includes(others, one) && others.size() < most_alternatives)
      others.push_back(one);
  };
  add(ranking.cheapest());
  add(ranking.rival());
  if (decision.risk.result && !decision.risk.result->options.empty())
    add(first_with(ranking.outcomes, &Outcome::option,
                   decision.risk.result->options.front().contender.option));
  for (const Outcome& outcome : ranking.outcomes) add(&outcome);
  std::ranges::sort(others);
  return others;
}

std::string describe_those_not_shown(const Decision& decision, std::size_t shown) {
  const Ranking& ranking = decision.comparison.ranking;
  const auto feasible = static_cast<std::size_t>(
      std::ranges::count_if(ranking.outcomes, [](const Outcome& one) { return one.price.has_value(); }));
  const std::size_t dearer = feasible + ranking.unlisted - ranking.unlisted_ruled_out - shown;
  const std::size_t unable = ranking.outcomes.size() - feasible + ranking.unlisted_ruled_out;
  std::vector<std::string> clauses;
  if (dearer > 0) clauses.push_back(show_count(dearer, "dearer option"));
  if (unable > 0) clauses.push_back(show_count(unable, "option") + " that cannot do the work");
  if (!decision.barred.empty())
    clauses.push_back(show_count(decision.barred.size(), "option") + " beyond the limits");
  return clauses.empty() ? "" : " Not shown: " + listed(clauses) + ".";
}

Blocks alternatives_blocks(const Decision& decision) {
  const Recommendation& choice = decision.recommendation.value();
  const std::vector<const Outcome*> others = alternatives_to(decision);
  const Calendar& calendar = choice.resolved.calendar();
  const CostSummary& own = choice.outcome.price.value();
  Table table{{{"Choice"},
               {"What it is"},
               {"Total", Shown::rounded_amount},
               {"NPV", Shown::rounded_amount},
               {"Dearer by", Shown::rounded_amount}}};
  table.rows.push_back({choice.is_plan ? capitalised(recommended_plan) : title_of(*choice.outcome.option),
                        "As above", own.total, own.npv, Json()});
  for (const Outcome* other : others) {
    const CostSummary& price = other->price.value();
    table.rows.push_back({title_of(*other->option), capitalised(describe(*other, calendar)), price.total,
                          price.npv, price.npv - own.npv});
  }
  Blocks blocks{table};
  add_paragraph(blocks, explain_higher_total(choice, others));
  add_paragraph(
      blocks,
      fmt::format("NPV, by which they are ranked, is every payment discounted to today at {} a year{}.{}",
                  show_share(choice.resolved.top().number("finance.discount_rate")),
                  choice.resolved.top().number("finance.tax_rate") > 0 ? ", after tax" : ", before tax",
                  describe_those_not_shown(decision, others.size() + (choice.is_plan ? 0 : 1))));
  return blocks;
}

Blocks changes_blocks(const Decision& decision) {
  const Bullets things = things_that_would_change_it(decision);
  if (things.items.empty()) return {};
  return {things, Paragraph{"Each input moves alone, and every fleet stays at its size."}};
}

Blocks nothing_to_recommend(const Decision& decision) {
  Bullets reasons = barred_notes(decision);
  std::ranges::copy(ruled_out_notes(decision.comparison).items, std::back_inserter(reasons.items));
  return {Verdict{decision.barred.empty() ? verdict_text(decision.comparison)
                                          : "Nothing can do this work within the limits."},
          reasons};
}

}  // namespace

Bullets barred_notes(const Decision& decision) {
  constexpr std::size_t most_named = 5;
  Bullets notes;
  for (const BarredOption& one :
       std::span(decision.barred).first(std::min(decision.barred.size(), most_named)))
    notes.items.push_back(fmt::format("{} has an NPV of {}, but {}.", quoted_title(*one.option),
                                      decision.resolved.currency().rounded(one.npv), one.reason));
  if (decision.barred.size() > most_named)
    notes.items.push_back(fmt::format("The limits also rule out {}.",
                                      show_count(decision.barred.size() - most_named, "dearer option")));
  return notes;
}

std::vector<PageSection> paper_sections(const Decision& decision) {
  if (!decision.recommendation) return {{"recommendation", "Recommendation", nothing_to_recommend(decision)}};
  std::vector<PageSection> sections{
      {"recommendation", "Recommendation", recommendation_blocks(decision)},
      {"approval", "What is to be approved", approval_blocks(decision)},
      {"budget", "The budget by year", budget_blocks(*decision.recommendation)}};
  if (!decision.has_option_to_take()) return sections;
  Blocks changes = changes_blocks(decision);
  if (!decision.warnings.empty())
    add_paragraph(changes, "The appendix ends with " + show_count(decision.warnings.size(), "warning") + ".");
  sections.push_back({"alternatives", "The alternatives", alternatives_blocks(decision)});
  sections.push_back({"changes", "What would change the answer", changes});
  return sections;
}

}  // namespace gputco
