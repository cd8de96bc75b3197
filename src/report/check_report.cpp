#include "report/check_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/company_table.hpp"
#include "report/diff_report.hpp"
#include "report/phrases.hpp"
#include "scenario/values.hpp"

namespace gputco {
namespace {

/// A check, with the scenario that it is of. The company's has no file.
struct PlacedCheck {
  const Check* check;
  std::string file;
  std::string subject;
  Currency currency;

  [[nodiscard]] Finding::Level level() const {
    if (check->passed) return Finding::Level::passed;
    return check->only_warns ? Finding::Level::warning : Finding::Level::failure;
  }

  [[nodiscard]] std::string_view result() const {
    if (check->kind == Check::Kind::limit_without_baseline) return "new";
    if (check->passed) return "ok";
    return check->only_warns ? "warn" : "FAIL";
  }

  [[nodiscard]] std::string show(const std::optional<double>& value) const {
    if (!value) return check->limit ? "none" : "";
    if (check->unit == "share") return show_share(*value);
    return check->unit == "months" ? show_count(*value, "month")
                                   : show_quantity(*value, check->unit, currency);
  }

  [[nodiscard]] std::string sentence() const {
    const auto& [kind, name, where, unit, limit, actual, passed, only_warns, note] = *check;
    if (kind == Check::Kind::feasibility) return fmt::format("{} cannot do the work: {}.", subject, note);
    if (kind == Check::Kind::warning) return fmt::format("{} ({})", note, name);
    if (kind == Check::Kind::limit_without_baseline)
      return fmt::format("{}, so its {} has no baseline.", note, name);
    if (!actual)
      return fmt::format("{} cannot be shown to be within its {} of {}: {}.", subject, name, show(limit),
                         note);
    if (name == "max_increase") {
      return fmt::format("{} {} by {} ({}), {} its {} of {}.", subject, *actual < 0 ? "fell" : "rose",
                         show(std::abs(*actual)), note, passed ? "within" : "which is over", name,
                         show(limit));
    }
    return fmt::format("{} is at {}{}, {} its {} of {}.", subject, show(actual),
                       note.empty() ? "" : " (" + note + ")",
                       passed ? "within" : show(*actual - limit.value_or(0)) + " over", name, show(limit));
  }
};

std::vector<PlacedCheck> checks_of(const CheckedScenario& scenario) {
  const PricedVersion& version = scenario.latest();
  return mapped(scenario.judgement.checks, [&](const Check& check) {
    return PlacedCheck{&check, version.file, version.option, version.currency};
  });
}

std::vector<PlacedCheck> checks_of(const Gate& gate) {
  std::vector<PlacedCheck> checks;
  for (const CheckedScenario& scenario : gate.scenarios)
    std::ranges::move(checks_of(scenario), std::back_inserter(checks));
  for (const Check& check : gate.company.judgement.checks)
    checks.push_back({&check, "", "The company", gate.company.currency.value_or(Currency())});
  return checks;
}

std::string headline(const Gate& gate) {
  const std::vector<PlacedCheck> checks = checks_of(gate);
  const auto count = [&](Finding::Level level) {
    return static_cast<double>(std::ranges::count(checks, level, &PlacedCheck::level));
  };
  const auto files =
      std::ranges::count_if(gate.scenarios, [](const CheckedScenario& one) { return one.now.has_value(); });
  const std::string all =
      show_count(checks.size(), "check") + (files > 1 ? fmt::format(" in {} files", files) : "");
  const double warned = count(Finding::Level::warning);
  const std::string soft =
      warned > 0 ? fmt::format(", and {} only {}", warned, warned == 1 ? "warns" : "warn") : "";
  if (const double failed = count(Finding::Level::failure); failed > 0) {
    const bool is_over = std::ranges::any_of(checks, [](const PlacedCheck& one) {
      return one.check->fails() && (one.check->actual || one.check->kind == Check::Kind::feasibility);
    });
    return fmt::format("{}: {} of {} failed{}.", is_over ? "Over budget" : "Not passed", failed, all, soft);
  }
  return warned > 0 ? fmt::format("Passed, with {} among {}.", show_count(warned, "warning"), all)
                    : fmt::format("Within budget: {} passed.", all);
}

Table check_rows(const Gate& gate) {
  return Table::of("file line option name limit actual unit passed only_warns message", checks_of(gate),
                   [](const PlacedCheck& placed) {
                     const Check& check = *placed.check;
                     return Cells{Json::text_or_null(placed.file),
                                  check.where.line > 0 ? Json(check.where.line) : Json(),
                                  placed.subject,
                                  check.name,
                                  check.limit,
                                  check.actual,
                                  unit_data(check.unit, placed.currency),
                                  check.passed,
                                  check.only_warns,
                                  placed.sentence()};
                   });
}

Json scenario_data(const CheckedScenario& scenario, const Gate& gate) {
  const PricedVersion& version = scenario.latest();
  const std::optional<PricedVersion>& before = scenario.before;
  return Json::object({{"file", Json::text_or_null(version.file)},
                       {"name", Json::text_or_null(version.name)},
                       {"status", Json::text_or_null(status_of(scenario, gate))},
                       {"passed", scenario.judgement.passed()},
                       {"option", Json::text_or_null(version.option)},
                       {"currency", version.currency.code()},
                       {"horizon_months", version.horizon_months},
                       {"total", scenario.now ? version.total : std::nullopt},
                       {"old_file", before ? Json(before->file) : Json()},
                       {"old_option", Json::text_or_null(before ? before->option : "")},
                       {"old_total", before ? before->total : std::nullopt},
                       {"change", gate.baseline_ref.empty() ? std::nullopt : scenario.change()},
                       {"limits", limit_changes_data(scenario.limit_changes)},
                       {"warning_codes", mapped(scenario.judgement.warnings, &Warning::code)}});
}

Json check_json(const Gate& gate) {
  constexpr std::array<std::string_view, 3> reasons{"shared settings", "baseline", "no scenario"};
  const Company& company = gate.company;
  const Check* limit = first_with(company.judgement.checks, &Check::name, company_limit_name);
  const auto passed_over = mapped(gate.passed_over, [&](const PassedOverFile& one) {
    return Json::object({{"file", one.file}, {"reason", reasons.at(static_cast<std::size_t>(one.reason))}});
  });
  return Json::object(
      {{"passed", gate.passed()},
       {"currency", company.currency ? Json(company.currency->code()) : Json()},
       {"checks", check_rows(gate).objects()},
       {"baseline_ref", Json::text_or_null(gate.baseline_ref)},
       {"scenarios",
        mapped(gate.scenarios, [&](const CheckedScenario& one) { return scenario_data(one, gate); })},
       {"company", Json::object({{"total", company.total},
                                 {"change", company.change},
                                 {"horizon_months", company.horizon_months},
                                 {"limit", limit != nullptr ? limit->limit : std::nullopt}})},
       {"passed_over", passed_over}});
}

void add_table_of_checks(const CheckedScenario& scenario, Blocks& blocks) {
  Table table{{{"Result"}, {"Check"}, {"Actual", Shown::number}, {"Limit", Shown::number}, {"Note"}}};
  for (const PlacedCheck& placed : checks_of(scenario)) {
    const Check& check = *placed.check;
    table.rows.push_back({placed.result(), check.name, placed.show(check.actual), placed.show(check.limit),
                          check.kind == Check::Kind::warning ? "" : check.note});
  }
  const PricedVersion& version = scenario.latest();
  add_section(blocks, (version.file.empty() ? "" : version.file + ": ") + version.option, table);
}

Blocks check_blocks(const Gate& gate, Detail detail) {
  const std::string company = gate.is_of_many ? describe_company(gate) : "";
  Blocks blocks{Verdict{headline(gate) + (company.empty() ? "" : " " + company)}};
  std::vector<PlacedCheck> breaches =
      filtered(checks_of(gate), [](const PlacedCheck& one) { return !one.check->passed; });
  std::ranges::stable_sort(breaches, std::greater(), &PlacedCheck::level);
  const auto with_file = [&](const PlacedCheck& one) {
    return std::pair(gate.is_of_many ? one.file : "", one.sentence());
  };
  if (!breaches.empty()) blocks.emplace_back(Bullets{each_once_with_files(mapped(breaches, with_file))});
  if (gate.is_of_many) append(blocks, company_blocks(gate));
  if (gate.is_of_many && detail == Detail::brief) return blocks;
  for (const CheckedScenario& scenario : gate.scenarios) add_table_of_checks(scenario, blocks);
  return blocks;
}

/// A warning that several scenarios share stands once.
Warnings warnings_of(const Gate& gate) {
  std::vector<std::string> codes;
  std::map<std::string, std::vector<std::pair<std::string, std::string>>> messages;
  for (const CheckedScenario& scenario : gate.scenarios) {
    for (const Warning& warning : scenario.judgement.warnings) {
      if (!includes(codes, warning.code)) codes.push_back(warning.code);
      messages[warning.code].emplace_back(gate.is_of_many ? scenario.latest().file : "", warning.message);
    }
  }
  Warnings warnings = gate.company.judgement.warnings;
  for (const std::string& code : codes) {
    for (std::string& message : each_once_with_files(messages[code]))
      warn(warnings, code, std::move(message));
  }
  return warnings;
}

}  // namespace

Report check_report(const Gate& gate, Detail detail) {
  Report report{"gputco.check/1",
                gate.scenarios.front().latest().currency,
                warnings_of(gate),
                [&] { return check_json(gate); },
                [&] { return check_rows(gate); },
                [&gate, detail] { return check_blocks(gate, detail); }};
  report.findings = mapped(checks_of(gate), [](const PlacedCheck& placed) {
    return Finding{placed.check->where, placed.subject + " " + placed.check->name, placed.sentence(),
                   placed.level()};
  });
  for (const CheckedScenario& scenario : gate.scenarios) {
    const PricedVersion& version = scenario.latest();
    report.provenance.by_subject[version.file] = {version.name.empty() ? version.file : version.name,
                                                  version.prices_date};
  }
  return report;
}

}  // namespace gputco
