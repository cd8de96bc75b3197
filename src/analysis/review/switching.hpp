#pragma once

#include "analysis/review/demand_ahead.hpp"

// Stay or switch: what each option costs from the end of the last month reviewed, with sunk costs left out.
namespace gputco {

/// The cheapest way to change to one option. What is signed serves first, and is paid for as long as it runs.
struct Switch {
  const Option* option = nullptr;  ///< It may be the one in use, ordered or signed afresh.
  std::optional<double> npv;       ///< At the end of that month. Nothing where it cannot do the work.
  std::string reason;
  int first_month = 1;  ///< The earliest in which a new fleet may serve.
  std::optional<double> nodes;
  std::optional<double> sale_value;  ///< Where the hardware in use is sold.
};

/// An assumption: a smaller saving is within the error of a forecast, and not worth a move.
inline constexpr double least_saving_advised = 0.02;

/// For one shape of the demand ahead.
struct Switching {
  DemandShape shape = DemandShape::other_gpus;
  std::optional<double> npv_of_staying;  ///< Nothing where the plan cannot do the work.
  std::optional<int> signed_until;       ///< The last month of the contracts that are signed.
  bool has_hardware = false;             ///< That is bought or ordered.
  std::vector<Switch> switches;          ///< Cheapest first.

  /// The cheapest switch, if it saves enough or the plan cannot do the work, where staying costs so many
  /// times its NPV.
  [[nodiscard]] const Switch* advised(double factor_of_staying = 1) const;
};

/// For each of `possible_shapes`, in that order. Empty where the horizon is over.
[[nodiscard]] std::vector<Switching> weigh_switching(const Review& review);

}  // namespace gputco
