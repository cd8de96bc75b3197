#pragma once

#include "cost/pricer.hpp"

namespace gputco {

/// The fleet of that name. Without a name, the scenario's only fleet, or of the catalog's systems the
/// cheapest with the reference GPU. Throws InputError.
[[nodiscard]] const Option& chosen_fleet(const Case& resolved, const std::string& name,
                                         const Position& asked_at);

/// A case whose first option is the fleet, at this size if one is given, with this use.
[[nodiscard]] Case settled_fleet(const Case& resolved, const Option& option, std::optional<double> nodes,
                                 SettledUse use, bool keeps_overflow);

/// One size of a fleet for which a log's jobs queue. Its overflow takes only the spill, and the work of
/// months in which the fleet is not in service.
class QueuedFleet {
 public:
  /// Without `nodes`, the option must state its size.
  QueuedFleet(const Case& resolved, const Option& option, std::optional<double> nodes,
              const std::optional<Spill>& spill = {});

  [[nodiscard]] Pricer& pricer() { return pricer_; }
  [[nodiscard]] double nodes() { return pricer_.values().value(pricer_.costing().nodes.value()); }
  [[nodiscard]] double gpus() { return pricer_.values().value(pricer_.costing().most_gpus); }
  /// Nothing for a month in which the fleet is not in service.
  [[nodiscard]] std::optional<QueueLoad> load_in(int month) { return pool_.load_in(pricer_.values(), month); }
  /// Throws InputError where the fleet never has a whole GPU in service.
  [[nodiscard]] int busiest_month();
  /// The work of the busiest month over what the pool can do in it. Above 1, the queue grows without end.
  [[nodiscard]] double work_over_capacity();

 private:
  Pricer pricer_;
  JobPool pool_;
};

}  // namespace gputco
