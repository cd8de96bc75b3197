#pragma once

#include <functional>
#include <vector>

namespace gputco {

/// Factors of demand at which `hours_at` gives the `targets`. Each of its results rises with its own factor,
/// and is 0 at 0. A guess that fits is kept; otherwise a target of 0 gets the greatest factor that fits. All
/// are sought at once, since one evaluation of a plan gives every month.
[[nodiscard]] std::vector<double> fit_demand_factors(
    const std::function<std::vector<double>(const std::vector<double>&)>& hours_at,
    std::vector<double> guesses, const std::vector<double>& targets);

}  // namespace gputco
