#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "scenario/scenario.hpp"
#include "text/document.hpp"

namespace gputco {

struct SavedOption {
  std::string name;
  std::optional<double> total;  ///< Nothing when it cannot do the work.
  std::vector<std::pair<std::string, double>> lines;
  std::optional<double> nodes;  ///< Of a fleet; for a contract, in its first term.
  bool listed = true;           ///< False for an option from the catalog that is not on the shortlist.
};

/// The figures of a comparison, with the resolved scenario that gave them.
struct Snapshot {
  std::string file;
  Currency currency;
  int horizon_months = 0;
  std::vector<SavedOption> options;  ///< Cheapest first.
  std::optional<Scenario> scenario;  ///< Nothing when a saved result's inputs are absent or cannot be read.

  [[nodiscard]] const SavedOption* find(std::string_view name) const;
};

[[nodiscard]] bool is_saved_result(const Document& document);
/// From the JSON of `compare`. Throws InputError.
[[nodiscard]] Snapshot read_saved_result(const Document& document);

}  // namespace gputco
