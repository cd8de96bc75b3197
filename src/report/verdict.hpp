#pragma once

#include "analysis/compare/compare.hpp"
#include "report/blocks.hpp"

namespace gputco {

/// What is cheapest, by how much, and when it pays back.
[[nodiscard]] std::string verdict_text(const Comparison& comparison);
/// What to beware of in that verdict, a paragraph each.
[[nodiscard]] std::vector<std::string> verdict_caveats(const Comparison& comparison);
/// A sentence and a space, where owning wins because the requirements rule out rentals for want of facts
/// about them.
[[nodiscard]] std::string no_rental_caveat(const Comparison& comparison);
/// The verdict and its caveats.
[[nodiscard]] Blocks verdict_blocks(const Comparison& comparison);

}  // namespace gputco
