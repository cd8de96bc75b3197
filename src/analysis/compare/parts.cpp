#include "analysis/compare/parts.hpp"

namespace gputco {
namespace {

void add_line(ChainPart& part, std::string id, const CashFlow& amounts) {
  if (!is_ever_paid(amounts)) return;
  part.total += part.lines.emplace_back(PartLine{std::move(id), total(amounts)}).total;
}

ChainPart part_of(const Costing& link, Pricer& pricer) {
  Evaluator& values = pricer.values();
  ChainPart part{.option = link.option, .work_by_month = values.by_month(link.served)};
  if (const double work = values.value(pricer.totals().work); work > 0)
    part.share_of_work = total(part.work_by_month) / work;
  for (const CostLine& line : link.own_lines()) add_line(part, line.id, values.by_month(line.flow.cash));
  const Formula deductible =
      sum_of_all(mapped(link.own_lines(), [](const CostLine& line) { return line.flow.deductible; }));
  add_line(part, "tax", values.by_month(after_tax(pricer.shared(), {0, deductible})));
  if (!link.nodes) return part;

  part.replacements = values.by_month(link.replacements);
  part.nodes = values.value(*link.nodes);
  part.capacity = values.value(max_over_months(link.capacity));
  part.utilization = values.value(link.utilization.value());
  if (!link.option->is_committed)
    part.capital = values.value(link.capital) - (link.overflow ? values.value(link.overflow->capital) : 0);
  part.orders = mapped(link.orders, [&](const Order<Formula>& order) {
    return Order<double>{
        order.way,
        values.value(order.month),
        values.value(order.nodes),
        values.value(order.commits),
        order.catalog_entry,
        order.term_months,
        order.renews,
        order.is_renewal,
        order.gpu.empty() ? std::string(pricer.shared().resolved.top().text("workload.gpu")) : order.gpu,
        values.value(order.gpus_per_node)};
  });
  std::ranges::stable_sort(part.orders, {}, &Order<double>::month);
  return part;
}

}  // namespace

std::vector<PlanStep> steps_in(const Chain& chain) {
  std::vector<PlanStep> steps;
  for (const ChainPart& part : chain.parts) {
    if (part.option->is_committed) continue;
    for (const Order<double>& order : part.orders) steps.push_back({part.option, order});
  }
  std::ranges::stable_sort(steps, {}, [](const PlanStep& step) {
    return std::pair(step.order.way != Acquisition::keep, step.signed_in());
  });
  return steps;
}

Chain chain_of(Pricer& pricer) {
  return {mapped(pricer.costing().links(), [&](const Costing* link) { return part_of(*link, pricer); }),
          pricer.values().by_month(pricer.shared().demand.peak())};
}

}  // namespace gputco
