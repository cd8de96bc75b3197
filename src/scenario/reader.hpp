#pragma once

#include <span>
#include <string>
#include <vector>

#include "scenario/scenario.hpp"
#include "text/document.hpp"

namespace gputco {

/// A value given on the command line, in place of the file's.
struct Override {
  std::string path;
  std::string value;
  std::string flag;                ///< As it was typed.
  bool is_literal = false;         ///< The value is no YAML, as in `--usage [old].csv`.
  std::vector<std::string> files;  ///< In place of `value`, for a flag that names one file each time.
};

/// From "PATH=VALUE". Throws InputError.
[[nodiscard]] Override parse_override(const std::string& assignment);

/// Exactly what is written, without defaults. `layers` are as `with_extended_files` gives them.
[[nodiscard]] Scenario read_scenario(std::span<const Document> layers, const std::vector<Override>& overrides,
                                     Problems& problems);
/// Sets a value, or removes it for "null". Giving a new option's type, offer, system or device adds that
/// option.
void apply_override(Scenario& scenario, const Override& change, Problems& problems);
[[nodiscard]] bool adds_option(const Override& change);

}  // namespace gputco
