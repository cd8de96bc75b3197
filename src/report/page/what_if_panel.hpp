#pragma once

#include "analysis/decision/decision.hpp"
#include "report/page/page.hpp"

namespace gputco {

[[nodiscard]] WhatIfPanel what_if_panel(const Decision& decision);

}  // namespace gputco
