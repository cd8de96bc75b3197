#include "analysis/gate/earlier_scenarios.hpp"

#include <fmt/format.h>

#include "analysis/prepare.hpp"
#include "analysis/stale_prices.hpp"

namespace gputco {

EarlierScenarios::EarlierScenarios(const GateRequest& request, const std::vector<CandidateFile>& candidates,
                                   const std::vector<FoundScenario>& current)
    : request_(&request),
      revision_(request.baseline_ref, request.operands.empty() ? "." : request.operands.front(),
                request.baseline_ref_at) {
  std::vector<CandidateFile> earlier;
  std::set<std::string> seen;
  const auto add = [&](const CandidateFile& candidate) {
    if (revision_.has(candidate.path) && seen.insert(real_path(candidate.path)).second)
      earlier.push_back(candidate);
  };
  for (const CandidateFile& candidate : candidates) {
    revision_.require_within(candidate.path);
    add(candidate);
    if (const std::string old = revision_.renamed_from(candidate.path); !old.empty())
      add({old, candidate.is_named});
  }
  for (const std::string& folder : filtered(request.operands, is_folder)) {
    for (const std::string& file : filtered(revision_.files_gone_from(folder), is_named_like_scenario))
      add({file});
  }
  unmatched_ = find_scenarios(earlier, files_).scenarios;
  match(current);
}

/// A scenario descends from the file of its path. Otherwise it descends from one that is gone: with its
/// `name`, or which git takes for its earlier self, or, where neither has a `name`, with its file's name in
/// another folder.
void EarlierScenarios::match(const std::vector<FoundScenario>& current) {
  const auto match_by = [&](auto key_now, auto key_before) {
    std::multimap<std::string, std::string> files;
    for (const FoundScenario& old : unmatched_) files.emplace(key_before(old), old.file);
    for (const FoundScenario& now : current) {
      const std::string key = earlier_files_.contains(now.file) ? "" : key_now(now);
      if (key.empty() || files.count(key) != 1) continue;
      const std::string file = files.extract(key).mapped();
      earlier_files_[now.file] = file;
      std::erase_if(unmatched_, [&](const FoundScenario& old) { return old.file == file; });
    }
  };
  const auto path = [](const FoundScenario& one) { return real_path(one.file); };
  const auto path_before = [&](const FoundScenario& one) {
    const std::string old = revision_.renamed_from(one.file);
    return old.empty() ? old : real_path(old);
  };
  const auto name = [](const FoundScenario& one) { return one.name; };
  const auto file_name = [](const FoundScenario& one) {
    return one.name.empty() ? std::filesystem::path(one.file).stem().string() : "";
  };
  match_by(path, path);
  match_by(name, name);
  match_by(path_before, path);
  match_by(file_name, file_name);
}

EarlierScenarios::Version EarlierScenarios::price(const std::string& file, const Spend* now) {
  const std::string source = fmt::format("{} at {}", file, revision_.name());
  Version version{.priced = {.file = file}, .baseline = {.source = source}};
  try {
    const Case resolved =
        prepare_case({files_.read_document(file), {}, request_->scenario.catalog}, files_, catalogs_);
    version.settings = resolved.settings();
    const Override* flag = first_with(request_->scenario.overrides, &Override::path, "budget.option");
    std::string option(resolved.top().text("budget.option"));
    if (now != nullptr) {
      option =
          option_in_use_before(&resolved.settings(), mapped(resolved.ranked_options(), &Option::name), *now);
      if (option.empty()) return version;
    } else if (flag != nullptr) {
      option = flag->value;
    }
    const Spend spend = spend_of(resolved, option, request_->today, files_);
    version.priced = priced_version_of(spend);
    version.baseline = baseline_of(spend, source);
  } catch (const InputError& error) {
    version.baseline.obstacle = error.problems().front().cause;
    warn(version.warnings, "baseline_unreadable",
         fmt::format("Its version at {} cannot be priced: {}.", revision_.name(), version.baseline.obstacle));
  }
  return version;
}

std::optional<EarlierScenarios::Version> EarlierScenarios::version_of(const Spend& now) {
  const auto file = earlier_files_.find(now.resolved.settings().where.file);
  return file == earlier_files_.end() ? std::nullopt : std::optional(price(file->second, &now));
}

std::vector<EarlierScenarios::Version> EarlierScenarios::deleted() {
  return mapped(unmatched_, [&](const FoundScenario& old) { return price(old.file, nullptr); });
}

PricedVersion priced_version_of(const Spend& spend) {
  const Scenario& scenario = spend.resolved.settings();
  return {scenario.where.file,
          std::string(scenario.top.text("name")),
          spend.option().name,
          scenario.currency(),
          scenario.horizon_months(),
          spend.total(),
          date_of_prices(scenario, spend.option()),
          scenario.calendar().start};
}

}  // namespace gputco
