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

/// How a scenario differs from its earlier version, other than in its cost.
Bullets other_changes(const Gate& gate) {
  std::vector<std::pair<std::string, std::string>> notes;
  for (const CheckedScenario& scenario : gate.scenarios) {
    if (!scenario.now || !scenario.before) continue;
    const PricedVersion& now = *scenario.now;
    const PricedVersion& before = *scenario.before;
    if (before.file != now.file) notes.emplace_back(now.file, "renamed from " + before.file + ".");
    if (before.option != now.option && !before.option.empty())
      notes.emplace_back(now.file, fmt::format("{} is new, in place of {}.", now.option, before.option));
    if (before.start && now.start && before.start != now.start)
      notes.emplace_back(now.file, fmt::format("start is moved from {} to {}.", before.start->month_text(),
                                               now.start->month_text()));
    if (!before.total) {
      notes.emplace_back(now.file, fmt::format("{} has no earlier total to compare with.", now.option));
    } else if (before.horizon_months != now.horizon_months || before.currency != now.currency) {
      notes.emplace_back(
          now.file, fmt::format("its earlier total of {} over {} cannot be compared.",
                                before.currency.amount(*before.total), show_span(before.horizon_months)));
    }
    for (const LimitChange& change : scenario.limit_changes)
      notes.emplace_back(now.file, change.text(before.currency, now.currency) + ".");
  }
  return {each_once_with_files(notes)};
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

Cells scenario_row(const CheckedScenario& scenario, const Gate& gate, const std::string& folder) {
  const PricedVersion& version = scenario.latest();
  const std::string_view status = status_of(scenario, gate);
  const std::string mark = status == "new" || status == "deleted" ? fmt::format(" ({})", status) : "";
  return {scenario.now ? result_of(scenario.judgement) : "",
          version.file.substr(folder.size()) + mark,
          version.option,
          gate.company.horizon_months ? "" : std::to_string(version.horizon_months),
          scenario.now ? amount_cell(version.total, version.currency) : Json(),
          limit_cell(scenario.judgement, "max_total", version.currency),
          signed_amount(status.empty() ? 0 : scenario.change().value_or(0), version.currency)};
}

Table scenarios_table(const Gate& gate, const std::string& folder) {
  Table table{
      {{"Result"},
       {"Scenario"},
       {"Option"},
       {"Months", Shown::number},
       {"Total", Shown::amount},
       {"Limit", Shown::amount},
       {"Change", Shown::amount}},
      mapped(gate.scenarios, [&](const CheckedScenario& one) { return scenario_row(one, gate, folder); })};
  const Company& company = gate.company;
  if (company.currency && (gate.scenarios.size() > 1 || !company.judgement.checks.empty())) {
    table.rows.push_back({company.judgement.checks.empty() ? "" : result_of(company.judgement), "Company", "",
                          "", amount_cell(company.total, *company.currency),
                          limit_cell(company.judgement, company_limit_name, *company.currency),
                          signed_amount(company.change.value_or(0), *company.currency)});
  }
  return without_empty_columns(std::move(table));
}

std::string describe_passed_over(const Gate& gate) {
  std::vector<std::string> sentences;
  for (const auto& [reason, because] :
       {std::pair(PassedOverFile::Reason::baseline, "baselines of other scenarios"),
        std::pair(PassedOverFile::Reason::no_scenario, "without a `workload`, `extends` or `budget`")}) {
    const auto has_reason = [wanted = reason](const PassedOverFile& one) { return one.reason == wanted; };
    const std::vector<std::string> files =
        mapped(filtered(gate.passed_over, has_reason), &PassedOverFile::file);
    if (!files.empty())
      sentences.push_back(
          fmt::format("Not checked, being {}: {}.", because, listed_briefly(files, most_files_named)));
  }
  return join(sentences, " ");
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
  add_section(blocks, "Also changed", other_changes(gate));
  add_paragraph(blocks, describe_passed_over(gate));
  return blocks;
}

}  // namespace gputco
