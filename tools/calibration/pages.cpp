#include "calibration/pages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/figures.hpp"
#include "base/lists.hpp"
#include "base/strings.hpp"
#include "text/scalars.hpp"

namespace gputco::calibration {
namespace {

std::string three_digits(double value) {
  return fmt::format("{}", parse_number(fmt::format("{:.2e}", value)));
}

std::string speed_digits(double value) {
  return fmt::format("{}",
                     parse_number(value < 1 ? fmt::format("{:.1e}", value) : fmt::format("{:.2f}", value)));
}

std::string score_line(std::string_view name, const Score& score) {
  return fmt::format("| {} | {} | {:.0f}% | {:.0f}% | {:.0f}% | {}% | {:.0f}% |\n", name, score.rows,
                     100 * score.error, 100 * score.baseline_error, 100 * score.share_in_range,
                     std::lround(100 * score.bias), 100 * score.error_when_fitted);
}

std::string score_header(std::string_view first) {
  return fmt::format(
      "| {} | Rows | Model | Baseline | In range | Bias | Once fitted |\n|---|--:|--:|--:|--:|--:|--:|\n",
      first);
}

std::string summary_table(const Validation& benchmarks, const Validation& runs) {
  std::string table =
      score_header("Held out by source") +
      score_line("**Benchmarks**, tokens a second", score_of(benchmarks, &Measurement::clean));
  for (const Efficiency tier : {Efficiency::vendor, Efficiency::tuned, Efficiency::typical}) {
    table += score_line(
        fmt::format("of which `{}`", name_of(tier)),
        score_of(benchmarks, [&](const Measurement& row) { return row.clean && row.efficiency == tier; }));
  }
  return table + score_line("**Whole runs**, GPU-hours", score_of(runs, &Measurement::clean));
}

std::string_view family_of(const Gpu& gpu) {
  if (gpu.vendor == "amd") return "AMD Instinct";
  if (gpu.id.starts_with("RTX") || gpu.id.starts_with('L')) return "RTX and L40S";
  if (gpu.id.starts_with('A')) return "A100";
  return gpu.id.starts_with('H') ? "Hopper" : "Blackwell";
}

std::string family_table(const Validation& benchmarks) {
  std::string table = score_header("GPU family");
  for (const std::string_view family : {"A100", "Hopper", "Blackwell", "RTX and L40S", "AMD Instinct"})
    table += score_line(family, score_of(benchmarks, [&](const Measurement& row) {
                          return row.clean && family_of(*row.cluster.gpu) == family;
                        }));
  return table;
}

std::string floor_table(const Validation& benchmarks, const Disagreement& disagreement) {
  return fmt::format(
      "| | Median |\n|---|--:|\n| The gap between two independent sources on the same set-up and tier, in {} "
      "pairs of "
      "rows | {:.0f}% |\n"
      "| The model's error, held out, where neither the batch nor checkpointing is given | {:.0f}% |\n",
      disagreement.pairs, 100 * disagreement.median,
      100 * score_of(benchmarks, &Measurement::clean).bare_error);
}

std::string group_table(std::string_view heading, const Validation& validation) {
  std::string table = score_header(heading);
  std::vector<std::string> shown;
  for (const Outcome& outcome : validation.outcomes) {
    const std::string& group = outcome.row->group;
    if (!outcome.row->clean || std::ranges::count(shown, group) > 0) continue;
    shown.push_back(group);
    table += score_line(
        group, score_of(validation, [&](const Measurement& row) { return row.clean && row.group == group; }));
  }
  return table +
         score_line("Rows that are not clean", score_of(validation, std::not_fn(&Measurement::clean))) +
         score_line("Every row", score_of(validation, [](const Measurement&) { return true; }));
}

/// Removes the number that the text begins with.
std::string_view take_number(std::string_view& text) {
  const std::string_view number = text.substr(0, text.find_first_not_of("0123456789."));
  text.remove_prefix(number.size());
  return number;
}

bool nearly_same_number(std::string_view left, std::string_view right) {
  if (left == right) return true;
  const auto first = plain_number(left);
  const auto second = plain_number(right);
  // The last digit may round the other way.
  const std::size_t point = left.find('.');
  const double rounding =
      point == std::string_view::npos ? 1 : 1.001 * std::pow(0.1, left.size() - point - 1);
  return first && second && std::abs(*first - *second) <= std::max(rounding, 0.011 * *first);
}

}  // namespace

void replace_table(std::string& page, std::string_view name, const std::string& table) {
  const std::string marker = fmt::format("<!-- calibrate: {} -->\n", name);
  const std::size_t start = page.find(marker);
  const std::size_t end = page.find("<!-- end -->", start);
  if (end == std::string::npos) throw std::runtime_error("the page lacks the marker " + marker);
  page.replace(start, end - start, marker + table);
}

std::string date_of_fit(const std::string& table) {
  constexpr std::size_t length = std::string_view("2026-01-01").size();
  return table.substr(table.find(",\"fitted") - length, length);
}

std::string speeds_csv(const std::vector<DerivedSpeed>& speeds, std::string_view date) {
  std::string table = "gpu,kind,speed,spread,as_of,source\n";
  for (const DerivedSpeed& one : speeds)
    table += fmt::format("{},{},{},{},{},\"{}\"\n", one.gpu->id, name_of(one.kind), speed_digits(one.speed),
                         speed_digits(one.spread), date, one.source);
  return table;
}

std::string with_speeds(std::string page, const std::vector<DerivedSpeed>& speeds) {
  std::string table = "| GPU |";
  for (const WorkKind kind : work_kinds) table += fmt::format(" `{}` |", name_of(kind));
  table += "\n|---|---|---|---|---|";
  for (const std::string_view gpu : {"A100-80GB", "H200", "B200", "B300", "GB200", "GB300", "MI300X",
                                     "MI355X", "L40S", "RTX-PRO-6000", "RTX-4090", "RTX-5090"}) {
    table += fmt::format("\n| {} |", gpu);
    for (const DerivedSpeed& one : speeds) {
      if (one.gpu->id != gpu) continue;
      table += fmt::format(" {0}{1:.2f}{0} ({2:.2f} to {3:.2f}) |", one.is_measured ? "**" : "", one.speed,
                           one.speed / one.spread, one.speed * one.spread);
    }
  }
  replace_table(page, "speeds", table + "\n");
  return page;
}

std::string with_constants(const std::string& table, const SpeedConstants& constants) {
  std::string result;
  for (std::string line : split(table, '\n')) {
    if (line.starts_with(measured_gpu_prefix)) continue;
    if (contains(line, ",\"fitted")) {
      const std::vector<std::string> cells = split(line, ',');
      line.replace(cells[0].size() + 1, cells[1].size(),
                   three_digits(constants.*speed_constant_named(cells[0])));
    }
    result += line + "\n";
  }
  for (const std::string& gpu : constants.measured_gpus) {
    result += fmt::format("{}{},1,{},it has five or more clean rows in data/measured/throughput.csv\n",
                          measured_gpu_prefix, gpu, date_of_fit(table));
  }
  return result;
}

std::string with_scores(std::string page, const Validation& benchmarks, const Validation& runs,
                        const Disagreement& disagreement) {
  replace_table(page, "summary", summary_table(benchmarks, runs));
  replace_table(page, "families", family_table(benchmarks));
  replace_table(page, "floor", floor_table(benchmarks, disagreement));
  replace_table(page, "benchmarks", group_table("Source", benchmarks));
  replace_table(page, "runs", group_table("Family of runs", runs));
  return page;
}

bool nearly_same(const std::string& left, const std::string& right) {
  std::string_view first = left;
  std::string_view second = right;
  while (!first.empty() && !second.empty()) {
    if (is_digit(first.front())) {
      if (!nearly_same_number(take_number(first), take_number(second))) return false;
      continue;
    }
    if (first.front() != second.front()) return false;
    first.remove_prefix(1);
    second.remove_prefix(1);
  }
  return first.empty() && second.empty();
}

}  // namespace gputco::calibration
