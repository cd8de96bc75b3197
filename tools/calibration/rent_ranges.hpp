#pragma once

#include "calibration/rent_index.hpp"

// The default ranges of rents in `risk`, fitted to past windows of the index.
namespace gputco::calibration {

/// data/rent_ranges.csv.
[[nodiscard]] std::string rent_ranges_csv(const std::vector<IndexedRents>& index);
/// docs/history.md, with a new table of the ranges, and of how often they held for a GPU that was left out.
[[nodiscard]] std::string with_rent_ranges(std::string page, const std::vector<IndexedRents>& index);

}  // namespace gputco::calibration
