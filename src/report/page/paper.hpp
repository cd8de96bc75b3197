#pragma once

#include "analysis/decision/decision.hpp"
#include "report/page/page.hpp"

namespace gputco {

/// The sections of the first printed page.
/// The options that break a limit under `plan`.
[[nodiscard]] Bullets barred_notes(const Decision& decision);
[[nodiscard]] std::vector<PageSection> paper_sections(const Decision& decision);

}  // namespace gputco
