// Fits the speed model, and derives GPUs' relative speeds and the index of rents, from data/measured/.
// `write` rewrites their tables and pages; `check` compares them.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>

#include "base/lists.hpp"
#include "calibration/pages.hpp"
#include "calibration/rent_ranges.hpp"
#include "catalog/reader.hpp"
#include "text/files.hpp"

namespace gputco::calibration {
namespace {

constexpr auto benchmark_unknowns = std::to_array<Unknown>({
    {"bytes_per_thousand_operations", 1},
    {"fp8_time_saved", 0.4},
    {"attention_cost", 2.5},
    {"bytes_per_activation", 200},
    {"routing_bytes_per_activation", 1000},
    {"recomputed_share", 0.5},
    {"loss_per_doubling", 0.01},
    {"tuned_tokens_per_exchange", 131072},
    {"ethernet_tokens_per_exchange", 4096},
    {"stated_recomputed_share", 0.8},
    {"routing_loss", 0.5},
    {"framework_loss_per_petaflop", 0.1},
    {"stock_loss", 0.2},
    {"stock_loss_per_petaflop", 0.2},
    {"stock_seconds_per_layer", 0.004},
    {"exchange_overlap", 4},
    {"qlora_slowdown", 1.06},
    {"amd_slowdown", 1.3},
});
constexpr auto run_unknowns = std::to_array<Unknown>({{"project_slowdown", 1.2}});

std::string text_of_file(const std::string& path) {
  return Files().open(path).read_all(std::size_t{1} << 20U);
}

bool keep_current(const std::string& path, const std::string& text, bool write) {
  if (write) write_whole_file(path, text);
  if (nearly_same(text_of_file(path), text)) return true;
  fmt::print(stderr, "{} is out of date: run ./setup.sh calibrate\n", path);
  return false;
}

bool beats_baseline(std::string_view name, const Validation& validation) {
  const Score score = score_of(validation, &Measurement::clean);
  fmt::print("{}: median error {:.1f}% against the baseline's {:.1f}%; {:.0f}% of {} rows in range\n", name,
             100 * score.error, 100 * score.baseline_error, 100 * score.share_in_range, score.rows);
  if (score.error < score.baseline_error) return true;
  fmt::print(stderr, "{} does not beat the baseline\n", name);
  return false;
}

bool calibrate_rents(const std::string& root, bool write) {
  const std::string page = root + "/docs/history.md";
  const std::vector<IndexedRents> index = index_rents(root + "/data/measured/rents.csv");
  const std::array passed{keep_current(root + "/data/rent_index.csv", rent_index_csv(index), write),
                          keep_current(root + "/data/rent_ranges.csv", rent_ranges_csv(index), write),
                          keep_current(page, with_rent_ranges(text_of_file(page), index), write)};
  return !includes(passed, false);
}

bool calibrate_speeds(const std::string& root, bool write) {
  const std::string table = root + "/data/speed_constants.csv";
  const std::string accuracy_page = root + "/docs/accuracy.md";
  const std::string speeds_page = root + "/docs/speeds.md";
  Catalog catalog = builtin_catalog(false);
  Source written_constants = Files().open(table);
  read_supplied_table(written_constants, catalog);
  const Measurements benchmarks = read_measurements(root + "/data/measured/throughput.csv", catalog);
  const Measurements runs = read_measurements(root + "/data/measured/runs.csv", catalog);

  SpeedConstants given = speed_constants_of(catalog);
  // A benchmark is no project, whatever its size.
  given.project_slowdown = given.small_project_slowdown;
  const Validation of_benchmarks = cross_validated(given, benchmark_unknowns, benchmarks);
  const Validation of_runs = cross_validated(of_benchmarks.constants, run_unknowns, runs);
  const std::vector<DerivedSpeed> speeds =
      derive_speeds(read_matched_results(root + "/data/measured/matched.csv", catalog), benchmarks, catalog,
                    of_runs.constants);
  const std::array passed{
      beats_baseline("benchmarks", of_benchmarks),
      beats_baseline("whole runs", of_runs),
      keep_current(table, with_constants(text_of_file(table), of_runs.constants), write),
      keep_current(
          accuracy_page,
          with_scores(text_of_file(accuracy_page), of_benchmarks, of_runs, disagreement_of(benchmarks)),
          write),
      keep_current(root + "/data/speeds.csv", speeds_csv(speeds, date_of_fit(text_of_file(table))), write),
      keep_current(speeds_page, with_speeds(text_of_file(speeds_page), speeds), write)};
  return !includes(passed, false);
}

}  // namespace
}  // namespace gputco::calibration

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() == 2 && (words[0] == "write" || words[0] == "check")) {
      const bool rents_pass = gputco::calibration::calibrate_rents(words[1], words[0] == "write");
      return gputco::calibration::calibrate_speeds(words[1], words[0] == "write") && rents_pass ? 0 : 1;
    }
    std::fputs("usage: gputco_calibrate write|check PROJECT_FOLDER\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  return 2;
}
