#pragma once

#include "analysis/decision/decision.hpp"
#include "report/page/page.hpp"

namespace gputco {

[[nodiscard]] Page decision_page(const Decision& decision);

}  // namespace gputco
