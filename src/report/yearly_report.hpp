#pragma once

#include <vector>

#include "analysis/compare/outcome.hpp"
#include "analysis/compare/years.hpp"
#include "report/blocks.hpp"
#include "report/json.hpp"

// The cash and book views of `compare --yearly`.
namespace gputco {

[[nodiscard]] Json years_data(const std::vector<Year>& years);
/// A row for each option and period. The options must be able to do the work.
[[nodiscard]] Table year_rows(const Currency& currency, std::span<const Outcome> outcomes);
void add_yearly_tables(std::span<const Outcome> outcomes, const Calendar& calendar, Blocks& blocks);

}  // namespace gputco
