#pragma once

#include "analysis/review/switching.hpp"
#include "report/report.hpp"

namespace gputco {

[[nodiscard]] Report review_report(const Review& review, const std::vector<Switching>& by_shape);

}  // namespace gputco
