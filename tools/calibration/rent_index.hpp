#pragma once

#include "catalog/rent_history.hpp"

// The quarterly index of rents, from the readings in data/measured/rents.csv. docs/history.md has the method.
namespace gputco::calibration {

struct IndexedRents {
  RentSeries series;
  std::vector<std::size_t>
      providers;        ///< That were read in each quarter, and in another that it is chained to.
  std::string product;  ///< Whose level it has.
  Date newest;
};

/// Only the series that enough providers were read for.
[[nodiscard]] std::vector<IndexedRents> index_rents(const std::string& readings_file);
/// data/rent_index.csv.
[[nodiscard]] std::string rent_index_csv(const std::vector<IndexedRents>& index);

}  // namespace gputco::calibration
