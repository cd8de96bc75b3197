#include "cost/costing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/lists.hpp"
#include "cost/cloud.hpp"
#include "cost/owned.hpp"
#include "cost/shared_lines.hpp"
#include "cost/supply.hpp"

namespace gputco {
namespace {

Costing cost_link(const SharedInputs& shared, const Option& option, const Demand& demand, const Option& head);

void inherit(const std::vector<Remark>& remarks, const std::string& opening, std::vector<Remark>& into) {
  for (const Remark& remark : remarks) {
    into.push_back({remark.code, remark.applies,
                    [opening, text = remark.text](Evaluator& values) { return opening + text(values); },
                    remark.advice});
  }
}

/// Adds what another link costs as one line, and takes on its figures.
Flow add_link(std::string_view line, const Costing& link, Costing& costing) {
  if (!costing.lines_without_links) costing.lines_without_links = costing.lines;
  Flow flow = link.sum();
  // The lines of committed fleets go by their fleet's name, since there may be several.
  if (link.option->is_committed) flow.cash = cost_line(link.option->name, flow.cash);
  costing.add(line, flow, FlowKind::overflow);
  costing.owed_after_horizon = costing.owed_after_horizon + link.owed_after_horizon;
  costing.site_kw = costing.site_kw + link.site_kw;
  costing.sales = costing.sales + link.sales;
  costing.outside_payback = costing.outside_payback + link.outside_payback;
  costing.outside_upfront = costing.outside_upfront + link.outside_upfront;
  return flow;
}

void add_overflow(const SharedInputs& shared, const Demand& rest, const Option& head, Costing& costing) {
  const Option& target = shared.resolved.settings().option(costing.option->overflow());
  auto next = std::make_shared<const Costing>(cost_link(shared, target, rest, head));
  costing.overflow_flow = add_link("overflow", *next, costing);
  costing.passed_on_cash = costing.overflow_flow.cash;
  costing.capital = costing.capital + next->capital;
  inherit(next->failures, fmt::format("its overflow, {}, cannot take the rest: ", target.name),
          costing.failures);
  inherit(next->warnings, fmt::format("in its overflow, {}, ", target.name), costing.warnings);
  costing.overflow = std::move(next);
}

Costing cost_link(const SharedInputs& shared, const Option& option, const Demand& demand,
                  const Option& head) {
  Costing costing{.option = &option};
  if (!option.ruled_out.empty()) {
    costing.failures.push_back({"ruled_out", 1, [&option](Evaluator&) { return option.ruled_out; }});
    return costing;
  }
  const Inputs terms = shared.inputs_of(option);
  const CostInputs given{shared, option, terms, demand, head};
  costing.staff_fte = terms["staff_fte"];
  if (option.is(procured::cloud)) {
    cost_cloud(given, costing);
  } else {
    cost_owned(given, costing);
  }
  add_shared_lines(given, costing);
  judge_supply_and_fabric(given, costing);
  if (costing.passed_on && !option.is_committed) add_overflow(shared, *costing.passed_on, head, costing);
  return costing;
}

}  // namespace

void Costing::add(std::string_view id, const Flow& flow, FlowKind kind) {
  if (flow.cash.is_literal(0) && flow.deductible.is_literal(0)) return;
  postings.push_back({kind, flow});
  // Most options have so few lines that an index would only slow them, but `costs` can add a thousand.
  constexpr std::size_t few = 24;
  const auto first = std::span(lines).first(std::min(few, lines.size()));
  auto place = static_cast<std::size_t>(std::ranges::find(first, id, &CostLine::id) - first.begin());
  if (place == few) place = later_lines.try_emplace(std::string(id), lines.size()).first->second;
  if (place == lines.size()) {
    lines.push_back({std::string(id), flow});
  } else {
    lines[place].flow = lines[place].flow + flow;
  }
}

Flow Costing::sum() const {
  return {sum_of_all(mapped(lines, [](const CostLine& line) { return cost_line(line.id, line.flow.cash); })),
          sum_of_all(mapped(lines, [](const CostLine& line) { return line.flow.deductible; }))};
}

std::vector<const Costing*> Costing::links() const {
  std::vector<const Costing*> all = mapped(committed, [](const auto& fleet) { return fleet.get(); });
  for (const Costing* link = this; link != nullptr; link = link->overflow.get()) all.push_back(link);
  return all;
}

Flow Costing::own_sum_of(FlowKind kind) const {
  Flow own;
  for (const Posting& posting : postings) {
    if (posting.kind == kind) own = own + posting.flow;
  }
  return own;
}

Flow Costing::sum_of(FlowKind kind) const {
  Flow all;
  for (const Costing* link : links()) all = all + link->own_sum_of(kind);
  return all;
}

Commitments::Commitments(const SharedInputs& shared) : rest(shared.demand) {
  for (const Option& fleet : shared.resolved.settings().committed)
    rest = fleets.emplace_back(std::make_shared<const Costing>(cost_link(shared, fleet, rest, fleet)))
               ->passed_on.value();
}

Costing cost_option(const SharedInputs& shared, const Option& option) {
  if (shared.resolved.settings().committed.empty()) return cost_link(shared, option, shared.demand, option);
  const Commitments commitments(shared);
  Costing costing = cost_of_serving(shared, option, commitments.rest);
  costing.committed = commitments.fleets;
  for (const auto& fleet : commitments.fleets) add_link("committed", *fleet, costing);
  return costing;
}

Costing cost_of_serving(const SharedInputs& shared, const Option& option, const Demand& demand) {
  return cost_link(shared, option, demand, option);
}

}  // namespace gputco
