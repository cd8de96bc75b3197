#pragma once

#include <string>
#include <string_view>

#include "calibration/relative_speeds.hpp"
#include "calibration/validation.hpp"

namespace gputco::calibration {

/// Puts the table between the page's markers of that name.
void replace_table(std::string& page, std::string_view name, const std::string& table);
/// data/speed_constants.csv, with new values in the rows whose source begins with "fitted".
[[nodiscard]] std::string with_constants(const std::string& table, const SpeedConstants& constants);
/// docs/accuracy.md, with new tables between its markers.
[[nodiscard]] std::string with_scores(std::string page, const Validation& benchmarks, const Validation& runs,
                                      const Disagreement& disagreement);
/// The date that the first fitted row of data/speed_constants.csv states.
[[nodiscard]] std::string date_of_fit(const std::string& table);
/// data/speeds.csv.
[[nodiscard]] std::string speeds_csv(const std::vector<DerivedSpeed>& speeds, std::string_view date);
/// docs/speeds.md, with a new table between its markers.
[[nodiscard]] std::string with_speeds(std::string page, const std::vector<DerivedSpeed>& speeds);
/// Whether two texts differ only in the last digits of numbers.
[[nodiscard]] bool nearly_same(const std::string& left, const std::string& right);

}  // namespace gputco::calibration
