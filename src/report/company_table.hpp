#pragma once

#include "analysis/gate/gate.hpp"
#include "report/blocks.hpp"

// The view of a gate over many scenarios: one row for each, and the company's.
namespace gputco {

/// "new", "renamed", "deleted", "changed" or "unchanged"; empty without a commit to compare with.
[[nodiscard]] std::string_view status_of(const CheckedScenario& scenario, const Gate& gate);
/// A sentence on the company's total, and its change.
[[nodiscard]] std::string describe_company(const Gate& gate);
/// The table, what else has changed, and the files that were passed over.
[[nodiscard]] Blocks company_blocks(const Gate& gate);

}  // namespace gputco
