#pragma once

#include "analysis/gate/diff.hpp"
#include "report/report.hpp"

namespace gputco {

[[nodiscard]] Json limit_changes_data(const std::vector<LimitChange>& changes);
[[nodiscard]] Report diff_report(const Difference& changes);

}  // namespace gputco
