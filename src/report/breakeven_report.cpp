#include "report/breakeven_report.hpp"

#include <fmt/format.h>

#include "analysis/compare/outcome.hpp"
#include "base/lists.hpp"
#include "base/strings.hpp"
#include "report/chain_report.hpp"
#include "report/irr_phrases.hpp"
#include "report/phrases.hpp"
#include "report/workload_phrases.hpp"
#include "scenario/values.hpp"

namespace gputco {
namespace {

constexpr std::size_t most_ranges_in_words = 12;

class SolutionWriter {
 public:
  SolutionWriter(const Solution& solution, const Case& resolved)
      : solution_(&solution),
        title_(
            capitalised(title_of(varied_input(resolved.settings(), solution.path, {}), resolved.settings()))),
        currency_(resolved.currency()),
        calendar_(resolved.calendar()) {}

  [[nodiscard]] std::string text() const {
    const Solution& solution = *solution_;
    std::string text = title_ + (solution.current ? " (now " + show(*solution.current) + "): " : ": ");
    if (solution.crossings.empty()) {
      text += never();
    } else {
      text += solution.crossings.size() == 1 ? once() : several();
    }
    for (const Gap& gap : solution.gaps) {
      text += fmt::format(" {} cannot do the work {}.", called(*gap.option),
                          range(gap.from, gap.to, gap.to == solution.to));
    }
    return text;
  }

 private:
  [[nodiscard]] std::string show(double value) const {
    if (const std::optional<std::string> date = show_date(*solution_->field, value, calendar_)) return *date;
    const std::string_view unit = solution_->field->type.unit;
    return unit == "share" ? show_share(value) : show_quantity(value, unit, currency_);
  }

  [[nodiscard]] std::string range(double from, double to, bool to_the_end) const {
    if (from == to) return "at " + show(from);
    if (to_the_end && to != solution_->field->type.most && !solution_->whole)
      return "from " + show(from) + " up";
    return fmt::format("from {} to {}",
                       show_date(*solution_->field, from, calendar_)
                           .value_or(solution_->whole ? show_number(from) : show(from)),
                       show(to));
  }

  [[nodiscard]] std::string never() const {
    const Solution& solution = *solution_;
    const std::string searched = range(solution.from, solution.to, false);
    if (solution.cheaper_throughout == nullptr)
      return fmt::format("never. Neither is cheaper throughout, and their costs do not cross {}.", searched);
    return fmt::format("never. {} is cheaper {}{}.", called(*solution.cheaper_throughout), searched,
                       solution.gaps.empty() ? "" : ", wherever both can do the work");
  }

  [[nodiscard]] std::string once() const {
    const Crossing& crossing = solution_->crossings.front();
    return fmt::format("{} is cheaper {} {}, and {} below.", called(*crossing.cheaper_above),
                       solution_->whole ? "from" : "above", show(crossing.value),
                       called(*crossing.cheaper_below));
  }

  [[nodiscard]] std::string several() const {
    const std::vector<Crossing>& crossings = solution_->crossings;
    const Crossing& last = crossings.back();
    std::vector<std::string> ranges;
    for (std::size_t i = 0; i < crossings.size(); ++i) {
      if (crossings[i].cheaper_below != last.cheaper_below) continue;
      ranges.push_back(range(i == 0 ? solution_->from : crossings[i - 1].value,
                             crossings[i].value - (solution_->whole ? 1 : 0), false));
    }
    if (ranges.size() > most_ranges_in_words) {
      const std::size_t more = ranges.size() - most_ranges_in_words;
      ranges.erase(ranges.begin() + most_ranges_in_words - 1, ranges.end() - 1);
      ranges.insert(ranges.end() - 1, fmt::format("in {} more ranges (CSV and JSON list them)", more));
    }
    if (solution_->whole) {
      for (std::size_t i = 0; i + 1 < ranges.size(); ++i)
        ranges[i] = replaced(ranges[i], fmt::format(" {}", solution_->field->type.unit), "");
    }
    return fmt::format("the order changes {} times. {} is cheaper {}; {} elsewhere up to {}.",
                       crossings.size(), called(*last.cheaper_below), listed(ranges),
                       called(*last.cheaper_above), show(solution_->to));
  }

  const Solution* solution_;
  std::string title_;
  Currency currency_;
  Calendar calendar_;
};

Json solution_data(const Solution& solution, const Currency& currency) {
  const Json crossings = mapped(solution.crossings, [&](const Crossing& crossing) {
    return Json::object({{"value", crossing.value},
                         {"cheaper_below", crossing.cheaper_below->name},
                         {"cheaper_above", crossing.cheaper_above->name}});
  });
  const Json gaps = mapped(solution.gaps, [&](const Gap& gap) {
    return Json::object({{"option", gap.option->name}, {"from", gap.from}, {"to", gap.to}});
  });
  return Json::object({{"input", solution.path},
                       {"unit", unit_data(solution.field->type.unit, currency)},
                       {"current", solution.current},
                       {"searched_from", solution.from},
                       {"searched_to", solution.to},
                       {"crossings", crossings},
                       {"cheaper_throughout", name_data(solution.cheaper_throughout)},
                       {"cannot_deliver", gaps}});
}

Table breakeven_rows(const Breakeven& breakeven) {
  const PaybackResult& result = breakeven.payback;
  const Pair pair = result.pair;
  Table table = Table::with_columns("input unit current value cheaper_below cheaper_above");
  for (const auto& [name, payback] : {std::pair("payback_months", result.plain),
                                      std::pair("discounted_payback_months", result.discounted)}) {
    table.rows.push_back(
        {name, "months", {}, payback.months, pair[1]->name, pair.at(payback.months ? 0 : 1)->name});
  }
  for (const Solution& solution : breakeven.solutions) {
    const std::string unit = unit_code(solution.field->type.unit, breakeven.matchup.resolved.currency());
    const Json always = name_data(solution.cheaper_throughout);
    if (solution.crossings.empty())
      table.rows.push_back({solution.path, unit, solution.current, {}, always, always});
    for (const Crossing& crossing : solution.crossings) {
      table.rows.push_back({solution.path, unit, solution.current, crossing.value,
                            crossing.cheaper_below->name, crossing.cheaper_above->name});
    }
  }
  return table;
}

Json breakeven_json(const Breakeven& breakeven) {
  const Case& resolved = breakeven.matchup.resolved;
  const PaybackResult& payback = breakeven.payback;
  const Json solved = mapped(breakeven.solutions, [&](const Solution& solution) {
    return solution_data(solution, resolved.currency());
  });
  Json options = Json::list();
  for (const Outcome& side : breakeven.matchup.sides) {
    const CostSummary& price = side.price.value();
    options.push(Json::object({{"name", side.option->name},
                               {"upfront", price.upfront},
                               {"total", price.total},
                               {"npv", price.npv},
                               {"cumulative_by_month", cumulative(price.payback_cash)}}));
  }
  Json data = Json::object({{"currency", resolved.currency().code()},
                            {"horizon_months", resolved.calendar().horizon_months},
                            {"between", std::vector{payback.pair[0]->name, payback.pair[1]->name}},
                            {"payback_months", payback.plain.months},
                            {"discounted_payback_months", payback.discounted.months},
                            {"solved", solved},
                            {"options", options}});
  add_irr_data(payback, data);
  return data;
}

/// Where the user has named the inputs, their break-evens come before the payback.
Blocks breakeven_answer(const Breakeven& breakeven) {
  const Case& resolved = breakeven.matchup.resolved;
  const Pair pair = breakeven.payback.pair;
  const std::string payback = describe_payback(resolved, breakeven.payback);
  const std::string irr = describe_irr(resolved.settings(), breakeven.payback);
  Bullets sentences;
  for (const Solution& solution : breakeven.solutions)
    sentences.items.push_back(SolutionWriter(solution, resolved).text());
  Blocks blocks;
  if (breakeven.were_inputs_named) {
    for (const std::string& sentence : sentences.items) blocks.emplace_back(Verdict{sentence});
    add_paragraph(blocks, payback + " " + irr);
    return blocks;
  }
  for (const Option* option : pair) {
    if (option->terms.has("on_demand_price_per_node_hour"))
      sentences.items.push_back(called(*option) +
                                "'s spot price never counts for more than its on-demand price.");
  }
  blocks = {Verdict{payback}, Paragraph{irr}};
  add_section(blocks, "Break-evens in present value, one input at a time", sentences);
  if (pair[0]->is(procured::fleet) && pair[1]->is(procured::fleet)) {
    add_paragraph(blocks,
                  "Both are paid for busy or idle, so use matters little here. To see from what use a fleet "
                  "pays, name an option rented by the hour in --between.");
  }
  add_paragraph(blocks, two_of_many(resolved));
  return blocks;
}

Blocks breakeven_blocks(const Breakeven& breakeven) {
  Blocks blocks = breakeven_answer(breakeven);
  Table sides{{{"Option"}, {"What"}, {"Upfront", Shown::amount}, {"NPV", Shown::amount}}};
  for (const Outcome& side : breakeven.matchup.sides) {
    const CostSummary& price = side.price.value();
    sides.rows.push_back({title_of(*side.option), describe(side, breakeven.matchup.resolved.calendar()),
                          price.upfront, price.npv});
  }
  add_section(blocks, describe_workload(breakeven.matchup.resolved), sides);
  add_section(blocks, "Cumulative cost, without loans or the final resale",
              payback_chart(breakeven.payback, breakeven.matchup.resolved.calendar()));
  return blocks;
}

}  // namespace

Report breakeven_report(const Breakeven& breakeven) {
  const Matchup& matchup = breakeven.matchup;
  return report_of("gputco.breakeven/1", breakeven, matchup.resolved.currency(), matchup.warnings,
                   breakeven_json, breakeven_rows, breakeven_blocks);
}

}  // namespace gputco
