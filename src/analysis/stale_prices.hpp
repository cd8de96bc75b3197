#pragma once

#include <span>

#include "scenario/scenario.hpp"

namespace gputco {

/// One warning of one line, which names as many of the options with a stale price as fit.
void warn_of_stale_prices(std::span<const PlacedSetting> prices, Date today, Warnings& warnings);

/// The day of the oldest rent or price of hardware that the option, or a link of it, takes from a catalog. A
/// price that is written in the scenario has none.
[[nodiscard]] std::optional<Date> date_of_prices(const Scenario& scenario, const Option& option);

}  // namespace gputco
