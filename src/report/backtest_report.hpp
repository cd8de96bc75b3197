#pragma once

#include "analysis/risk/backtest.hpp"
#include "report/report.hpp"

namespace gputco {

[[nodiscard]] Report backtest_report(const Backtest& backtest);

}  // namespace gputco
