#pragma once

#include "analysis/gate/budget.hpp"
#include "analysis/gate/limit_changes.hpp"
#include "scenario/discovery.hpp"

// `check`: each scenario against its budget and its baseline, and their sum against the company's limit.
namespace gputco {

struct GateRequest {
  std::vector<std::string> operands;  ///< Files and folders. With none, `scenario` is all that there is.
  ScenarioRequest scenario;           ///< The flags, which apply to every scenario.
  std::string baseline_ref;           ///< A commit, or empty.
  Position baseline_ref_at;
  std::string company_limit;  ///< As it was typed, since its currency is not known yet.
  Position company_limit_at;
  /// These two are for the company's checks. A scenario has them as keys of its `budget`.
  bool is_strict = false;
  std::vector<std::string> warned;
  std::vector<std::string> allowed;  ///< Checks and warnings that fail nothing.
  Warnings warnings;                 ///< Of the flags.
  Date today;
};

/// What one version of a scenario costs.
struct PricedVersion {
  std::string file;
  std::string name;
  std::string option;
  Currency currency;
  int horizon_months = 0;
  std::optional<double> total;  ///< Nothing where it cannot do the work, or cannot be read.
  std::optional<Date> prices_date;
  std::optional<Date> start;
};

struct CheckedScenario {
  std::optional<PricedVersion> now;     ///< Nothing for one that is deleted.
  std::optional<PricedVersion> before;  ///< At the baseline's commit; nothing for one that is new.
  std::vector<LimitChange> limit_changes;
  Judgement judgement;

  [[nodiscard]] const PricedVersion& latest() const { return now ? *now : before.value(); }
  /// Nothing where a total is unknown, or the two are in unlike currencies or over unlike horizons.
  [[nodiscard]] std::optional<double> change() const;
};

/// The sum of the scenarios.
struct Company {
  std::optional<Currency> currency;  ///< Where they have one in common.
  std::optional<int> horizon_months;
  std::optional<double> total;
  std::optional<double> change;
  Judgement judgement;
};

struct Gate {
  std::vector<CheckedScenario> scenarios;
  std::vector<PassedOverFile> passed_over;
  std::string baseline_ref;
  bool is_of_many = false;  ///< Of a folder, of several files, or against a commit.
  Company company;

  [[nodiscard]] bool passed() const;
};

/// Throws InputError with the faults of all the scenarios.
[[nodiscard]] Gate run_gate(const GateRequest& request, Files& files, CatalogCache& catalogs);

}  // namespace gputco
