#include "scenario/discovery.hpp"

#include <array>
#include <filesystem>
#include <set>

#include "base/strings.hpp"
#include "scenario/extends.hpp"
#include "scenario/saved.hpp"

namespace gputco {
namespace {

/// Any one of these at the top level makes a file a scenario, so that a slip in another is an error.
constexpr std::array<std::string_view, 3> telling_keys{"workload", "extends", "budget"};

std::vector<std::string> files_below(const std::string& folder) {
  namespace fs = std::filesystem;
  std::vector<std::string> found;
  std::set<std::string> folders{real_path(folder)};
  try {
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink);
         entry != fs::recursive_directory_iterator(); ++entry) {
      const std::string path = entry->path().string();
      const bool is_hidden = entry->path().filename().string().starts_with('.');
      if (is_folder(path)) {
        if (is_hidden || !folders.insert(real_path(path)).second) entry.disable_recursion_pending();
      } else if (!is_hidden && is_named_like_scenario(path)) {
        found.push_back(plain_path(path));
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError({error.path1().empty() ? folder : error.path1().string()},
                     "cannot list the folder: " + lower_case(error.code().message()),
                     "check its permissions");
  }
  std::ranges::sort(found);
  return found;
}

bool states_demand(const Document& document) {
  return std::ranges::any_of(std::array{"gpus", "levels", "usage", "jobs", "forecast"},
                             [&](const char* key) { return document.root["workload"].find(key) != nullptr; });
}

struct Inspection {
  bool is_scenario = true;
  bool has_demand = true;
  std::string name;
  std::vector<std::string> extended;
  std::string baseline;
};

Inspection inspect(const CandidateFile& candidate, Files& files) {
  Inspection found;
  // A pipe can be read only once.
  if (candidate.is_named && !is_named_like_scenario(candidate.path)) return found;
  try {
    Source source = files.open(candidate.path);
    const std::string_view text = source.peek(largest_yaml_bytes);
    if (std::ranges::none_of(telling_keys, [&](std::string_view key) { return contains(text, key); }))
      return {.is_scenario = candidate.is_named, .has_demand = false};
    const Document document = parse_document(source.name(), source.read_all(largest_document_bytes));
    const auto has_key = [&](std::string_view key) { return document.root.find(key) != nullptr; };
    if (!candidate.is_named && (is_saved_result(document) || std::ranges::none_of(telling_keys, has_key)))
      return {.is_scenario = false, .has_demand = false};
    found.name = document.root["name"].text;
    found.extended = files_extended_by(document);
    if (const Node& baseline = document.root["budget"]["baseline"]; !baseline.text.empty())
      found.baseline = file_named_at(document.position(baseline), baseline.text);
    found.has_demand =
        states_demand(document) || std::ranges::any_of(with_extended_files(document, files), states_demand);
  } catch (const InputError&) {
    return found;
  }
  return found;
}

}  // namespace

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

bool is_named_like_scenario(const std::string& path) {
  const std::string name = lower_case(path);
  return name.ends_with(".yaml") || name.ends_with(".yml") || name.ends_with(".json");
}

std::vector<CandidateFile> candidate_files(const std::vector<std::string>& operands) {
  std::vector<CandidateFile> candidates;
  std::set<std::string> seen;
  for (const std::string& operand : operands) {
    const bool is_named = !is_folder(operand);
    for (const std::string& path : is_named ? std::vector{operand} : files_below(operand)) {
      if (seen.insert(real_path(path)).second) candidates.push_back({path, is_named});
    }
  }
  return candidates;
}

FoundScenarios find_scenarios(const std::vector<CandidateFile>& candidates, Files& files) {
  const std::vector<Inspection> inspections =
      mapped(candidates, [&](const CandidateFile& candidate) { return inspect(candidate, files); });
  std::set<std::string> extended;
  // An approved copy has the name of the scenario that it is of. A file of another name is another team, and
  // counts.
  std::set<std::pair<std::string, std::string>> baselines;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    for (const std::string& file : inspections[i].extended) extended.insert(real_path(file));
    const std::string& baseline = inspections[i].baseline;
    if (!baseline.empty() && real_path(baseline) != real_path(candidates[i].path))
      baselines.emplace(real_path(baseline), inspections[i].name);
  }
  using Reason = PassedOverFile::Reason;
  FoundScenarios found;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const auto& [file, is_named] = candidates[i];
    // A file that others extend is still a scenario where it has a demand, so that extending it hides no
    // cost.
    if (extended.contains(real_path(file)) && !inspections[i].has_demand) {
      found.passed_over.push_back({file, Reason::shared_settings});
    } else if (!is_named && baselines.contains({real_path(file), inspections[i].name})) {
      found.passed_over.push_back({file, Reason::baseline});
    } else if (!inspections[i].is_scenario) {
      found.passed_over.push_back({file, Reason::no_scenario});
    } else {
      found.scenarios.push_back({file, inspections[i].name});
    }
  }
  return found;
}

}  // namespace gputco
