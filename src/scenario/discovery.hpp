#pragma once

#include <string>
#include <vector>

#include "text/files.hpp"

// Which files of a folder are scenarios.
namespace gputco {

struct CandidateFile {
  std::string path;
  bool is_named = false;  ///< It is an operand, and not merely within one.
};

[[nodiscard]] bool is_folder(const std::string& path);
/// Whether a file's name ends as that of a scenario may.
[[nodiscard]] bool is_named_like_scenario(const std::string& path);
/// The files that are named, and the YAML and JSON files in and below the folders, each once. Throws
/// InputError.
[[nodiscard]] std::vector<CandidateFile> candidate_files(const std::vector<std::string>& operands);

struct FoundScenario {
  std::string file;
  std::string name;  ///< Its own key `name`.
};

struct PassedOverFile {
  enum class Reason : std::uint8_t { shared_settings, baseline, no_scenario };

  std::string file;
  Reason reason = Reason::no_scenario;
};

struct FoundScenarios {
  std::vector<FoundScenario> scenarios;
  std::vector<PassedOverFile> passed_over;
};

/// A file that looks like a scenario and cannot be read counts as one, so that its fault is reported.
[[nodiscard]] FoundScenarios find_scenarios(const std::vector<CandidateFile>& candidates, Files& files);

}  // namespace gputco
