#pragma once

#include "analysis/decision/decision.hpp"
#include "report/page/page.hpp"

namespace gputco {

/// The sections of the first printed page.
[[nodiscard]] std::vector<PageSection> paper_sections(const Decision& decision);

}  // namespace gputco
