#pragma once

#include "cost/pricer.hpp"

namespace gputco {

struct PartLine {
  std::string id;
  double total = 0;
};

/// One link of an option's chain. The totals of all links, each after its own tax, sum to the option's.
struct ChainPart {
  const Option* option = nullptr;
  std::optional<double> nodes;     ///< Nothing for what is rented by the hour.
  std::optional<double> capacity;  ///< The most reference GPUs that it has in service.
  std::optional<double> utilization;
  double share_of_work = 0;
  double capital = 0;
  double total = 0;
  std::vector<PartLine> lines;
  std::vector<Order<double>> orders;  ///< In the order of time.
  CashFlow replacements;
  std::vector<double> work_by_month;  ///< Reference GPU-hours, from month 0.
};

/// How an option that can do the work gets it done.
struct Chain {
  std::vector<ChainPart> parts;       ///< In the order in which they take work, so committed fleets first.
  std::vector<double> peak_by_month;  ///< The reference GPUs that are wanted at once, from month 0.

  [[nodiscard]] double replacements() const {
    return total(mapped(parts, [](const ChainPart& part) { return total(part.replacements); }));
  }
};

/// One thing to order, sign or keep.
struct PlanStep {
  const Option* option = nullptr;
  Order<double> order;

  [[nodiscard]] int signed_in() const {
    return static_cast<int>(order.month) - (order.way == Acquisition::reserve ? 1 : 0);
  }
};

/// Without what is committed already. They are in the order of signing, but first any nodes that are kept.
[[nodiscard]] std::vector<PlanStep> steps_in(const Chain& chain);

[[nodiscard]] Chain chain_of(Pricer& pricer);

}  // namespace gputco
