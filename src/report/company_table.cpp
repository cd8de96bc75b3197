#include "report/company_table.hpp"

#include <fmt/format.h>

#include "analysis/gate/diff.hpp"
#include "base/strings.hpp"
#include "report/phrases.hpp"

namespace gputco {
namespace {

constexpr std::size_t most_files_named = 5;

std::string_view result_of(const Judgement& judgement) {
  if (!judgement.passed()) return "FAIL";
  return std::ranges::all_of(judgement.checks, &Check::passed) ? "ok" : "warn";
}

/// The folder in which all the scenarios lie, with its last slash.
std::string common_folder(const Gate& gate) {
  std::string_view folder = gate.scenarios.front().latest().file;
  for (const CheckedScenario& scenario : gate.scenarios) {
    const std::string& file = scenario.latest().file;
    folder =
        folder.substr(0, static_cast<std::size_t>(std::ranges::mismatch(folder, file).in1 - folder.begin()));
  }
  return std::string(folder.substr(0, folder.rfind('/') + 1));
}

std::string without_folder(const std::string& file, const std::string& folder) {
  return file.starts_with(folder) ? file.substr(folder.size()) : file;
}

std::string note_on(const CheckedScenario& scenario, const Gate& gate, const std::string& folder) {
  std::vector<std::string> notes;
  const std::string_view status = status_of(scenario, gate);
  if (status == "new" || status == "deleted") notes.emplace_back(status);
  if (scenario.now && scenario.before) {
    const PricedVersion& now = *scenario.now;
    const PricedVersion& before = *scenario.before;
    if (status == "renamed") notes.push_back("was " + without_folder(before.file, folder));
    if (before.option != now.option)
      notes.push_back(before.option.empty() ? "no baseline" : "new option, was " + before.option);
    if (before.total && before.horizon_months != now.horizon_months)
      notes.push_back("was " + show_span(before.horizon_months));
    if (before.total && before.currency != now.currency) notes.push_back("was in " + before.currency.code());
  }
  if (scenario.now && !gate.company.horizon_months) notes.push_back(show_span(scenario.now->horizon_months));
  return join(notes, ", ");
}

Json amount_cell(const std::optional<double>& amount, const Currency& currency) {
  return amount ? Json(currency.amount(*amount)) : Json();
}

Json limit_cell(const Judgement& judgement, std::string_view name, const Currency& currency) {
  const Check* check = first_with(judgement.checks, &Check::name, name);
  return amount_cell(check != nullptr ? check->limit : std::nullopt, currency);
}

Table without_empty_columns(Table table) {
  for (std::size_t column = table.columns.size(); column-- > 0;) {
    const auto is_empty = [&](const Cells& row) { return row[column].text().empty(); };
    if (!std::ranges::all_of(table.rows, is_empty)) continue;
    const auto offset = static_cast<std::ptrdiff_t>(column);
    table.columns.erase(table.columns.begin() + offset);
    for (Cells& row : table.rows) row.erase(row.begin() + offset);
  }
  return table;
}

Table scenarios_table(const Gate& gate, const std::string& folder) {
  Table table{{{"Result"},
               {"Scenario"},
               {"Option"},
               {"Total", Shown::amount},
               {"Limit", Shown::amount},
               {"Change", Shown::amount},
               {"Note"}}};
  for (const CheckedScenario& scenario : gate.scenarios) {
    const PricedVersion& version = scenario.latest();
    table.rows.push_back(
        {scenario.now ? result_of(scenario.judgement) : "", without_folder(version.file, folder),
         version.option, scenario.now ? amount_cell(version.total, version.currency) : Json(),
         limit_cell(scenario.judgement, "max_total", version.currency),
         signed_amount(gate.baseline_ref.empty() ? 0 : scenario.change().value_or(0), version.currency),
         note_on(scenario, gate, folder)});
  }
  const Company& company = gate.company;
  if (company.currency && (gate.scenarios.size() > 1 || !company.judgement.checks.empty())) {
    table.rows.push_back({company.judgement.checks.empty() ? "" : result_of(company.judgement), "Company", "",
                          amount_cell(company.total, *company.currency),
                          limit_cell(company.judgement, company_limit_name, *company.currency),
                          signed_amount(company.change.value_or(0), *company.currency), ""});
  }
  return without_empty_columns(std::move(table));
}

/// A limit of a shared file changes for every scenario, and is listed once.
Bullets limit_notes(const Gate& gate) {
  std::vector<std::pair<std::string, std::string>> changes;
  for (const CheckedScenario& scenario : gate.scenarios) {
    for (const LimitChange& change : scenario.limit_changes) {
      changes.emplace_back(scenario.latest().file,
                           change.text(scenario.before.value().currency, scenario.latest().currency) + ".");
    }
  }
  return {each_once_with_files(changes)};
}

std::string describe_passed_over(const Gate& gate) {
  std::vector<std::string> files;
  for (const PassedOverFile& one : gate.passed_over) {
    if (one.reason != PassedOverFile::Reason::shared_settings) files.push_back(one.file);
  }
  if (files.empty()) return {};
  return fmt::format("Not checked, as baselines or as no scenarios: {}.",
                     listed_briefly(files, most_files_named));
}

}  // namespace

std::string_view status_of(const CheckedScenario& scenario, const Gate& gate) {
  if (gate.baseline_ref.empty()) return {};
  if (!scenario.before) return "new";
  if (!scenario.now) return "deleted";
  if (scenario.now->file != scenario.before->file) return "renamed";
  return scenario.change() && !is_money(scenario.change().value_or(0)) ? "unchanged" : "changed";
}

std::string describe_company(const Gate& gate) {
  const Company& company = gate.company;
  if (!company.total || !company.currency) return {};
  const std::string span = company.horizon_months ? " over " + show_span(*company.horizon_months) : "";
  std::string text = fmt::format("The total is {}{}", company.currency->rounded(*company.total), span);
  if (!company.change) return text + ".";
  const double change = *company.change;
  if (!is_money(change)) return fmt::format("{}, as at {}.", text, gate.baseline_ref);
  const std::optional<double> share = share_of_change(*company.total - change, change);
  return fmt::format("{}, {}{} {} than at {}.", text, company.currency->rounded(std::abs(change)),
                     share ? " (" + show_share(std::abs(*share), 2) + ")" : "", change > 0 ? "more" : "less",
                     gate.baseline_ref);
}

Blocks company_blocks(const Gate& gate) {
  const std::string folder = common_folder(gate);
  Blocks blocks;
  if (!folder.empty()) blocks.emplace_back(Heading{folder});
  blocks.emplace_back(scenarios_table(gate, folder));
  add_section(blocks, "Limits that changed", limit_notes(gate));
  add_paragraph(blocks, describe_passed_over(gate));
  return blocks;
}

}  // namespace gputco
