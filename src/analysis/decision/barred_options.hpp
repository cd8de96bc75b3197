#pragma once

#include <string>
#include <vector>

#include "resolve/case.hpp"

// `compare` knows nothing of the limits under `plan`, and a recommendation must keep to them.
namespace gputco {

/// An option that can do the work, but breaks such a limit as it is written.
struct BarredOption {
  const Option* option = nullptr;
  double npv = 0;
  std::string reason;  ///< "it needs $2.38M of capital, and the limit is $1M".
};

/// They point into the case, and the cheapest comes first.
[[nodiscard]] std::vector<BarredOption> barred_options(const Case& resolved);
/// The case with those options no longer ranked. They can still take an overflow. Throws InputError.
[[nodiscard]] Case without_ranking(const std::vector<BarredOption>& barred, const Case& resolved);

}  // namespace gputco
