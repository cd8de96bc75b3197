#pragma once

#include "analysis/plan/plan.hpp"
#include "report/blocks.hpp"

// The parts of `plan`'s report for a sum to spend. The plan must have its `spending`.
namespace gputco {

[[nodiscard]] std::string spending_verdict(const Plan& plan);
[[nodiscard]] Blocks spending_blocks(const Plan& plan);
[[nodiscard]] Json spending_data(const Spending& spending);

}  // namespace gputco
