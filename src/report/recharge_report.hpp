#pragma once

#include "analysis/shared_cluster/recharge.hpp"
#include "report/report.hpp"

namespace gputco {

[[nodiscard]] Report recharge_report(const Recharge& recharge);

}  // namespace gputco
