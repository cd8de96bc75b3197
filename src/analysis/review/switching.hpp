#pragma once

#include "analysis/review/review.hpp"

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

struct Switching {
  std::optional<double> npv_of_staying;  ///< Nothing where the plan cannot do the work.
  std::optional<double> npv_of_price_drift;
  std::optional<int> signed_until;  ///< The last month of the contracts that are signed.
  std::vector<Switch> switches;     ///< Cheapest first.
};

/// Nothing where the horizon is over.
[[nodiscard]] std::optional<Switching> weigh_switching(const Review& review);

}  // namespace gputco
