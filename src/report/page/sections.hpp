#pragma once

// The sections of the page that each show one analysis.

#include "analysis/decision/decision.hpp"
#include "report/blocks.hpp"

namespace gputco {

[[nodiscard]] Blocks payback_section(const Comparison& comparison);
[[nodiscard]] Blocks use_section(const UseCurves& curves);
[[nodiscard]] Blocks tornado_section(const Sensitivity& sensitivity);
[[nodiscard]] Blocks risk_section(const Risk& risk);
[[nodiscard]] Blocks plan_section(const Plan& plan);

}  // namespace gputco
