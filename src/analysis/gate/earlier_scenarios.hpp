#pragma once

#include "analysis/gate/gate.hpp"
#include "text/git_revision.hpp"

namespace gputco {

/// The scenarios of a gate as they were at the baseline's commit, each with that commit's shared files,
/// catalogs, lock and logs.
class EarlierScenarios {
 public:
  struct Version {
    PricedVersion priced;
    Baseline baseline;
    std::optional<Scenario> settings;
    Warnings warnings;
  };

  /// `candidates` and `current` are those of the working tree. Throws InputError where git cannot be read.
  EarlierScenarios(const GateRequest& request, const std::vector<CandidateFile>& candidates,
                   const std::vector<FoundScenario>& current);

  /// Nothing for a scenario that is new.
  [[nodiscard]] std::optional<Version> version_of(const Spend& now);
  /// Those that no current scenario descends from.
  [[nodiscard]] std::vector<Version> deleted();

 private:
  void match(const std::vector<FoundScenario>& current);
  [[nodiscard]] Version price(const std::string& file, const Spend* now);

  const GateRequest* request_;
  GitRevision revision_;
  Files files_{revision_};
  CatalogCache catalogs_;
  std::vector<FoundScenario> unmatched_;
  std::map<std::string, std::string> earlier_files_;  ///< By the current file.
};

[[nodiscard]] PricedVersion priced_version_of(const Spend& spend);

}  // namespace gputco
