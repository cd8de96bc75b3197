#pragma once

#include "analysis/gate/gate.hpp"
#include "report/report.hpp"
#include "report/screen.hpp"

namespace gputco {

[[nodiscard]] Report check_report(const Gate& gate, Detail detail);

}  // namespace gputco
