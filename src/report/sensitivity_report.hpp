#pragma once

#include "analysis/whatif/sensitivity.hpp"
#include "report/report.hpp"

namespace gputco {

[[nodiscard]] std::string sensitivity_verdict(const Sensitivity& sensitivity);
/// A terminal's chart gives key paths, since the next step there is --set or --solve.
enum class InputNames : std::uint8_t { paths, titles };
[[nodiscard]] Tornado tornado_of(const Sensitivity& sensitivity, InputNames names);
[[nodiscard]] Report sensitivity_report(const Sensitivity& sensitivity);

}  // namespace gputco
