#include "targets.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include "base/strings.hpp"
#include "catalog/import/import.hpp"
#include "catalog/lint.hpp"
#include "catalog/lock.hpp"
#include "catalog/reader.hpp"
#include "catalog/rent_history.hpp"
#include "resolve/load.hpp"
#include "resolve/resolve.hpp"
#include "resolve/uncertainty.hpp"
#include "scenario/saved.hpp"
#include "scenario/trial.hpp"
#include "scratch.hpp"
#include "text/csv.hpp"
#include "text/files.hpp"
#include "text/nccl_tests.hpp"
#include "text/scalars.hpp"
#include "text/timestamps.hpp"
#include "text/unicode.hpp"
#include "training/model_config.hpp"
#include "usage/history.hpp"
#include "usage/monthly_totals.hpp"

namespace gputco::fuzz {
namespace {

const Scratch& scratch() {
  static const Scratch folder;
  return folder;
}

const Catalog& known() {
  static const Catalog catalog = builtin_catalog();
  return catalog;
}

void require_finite(double value) {
  if (!std::isfinite(value)) throw std::logic_error("a parser gave a number that is not finite");
}

/// Whether, as a path or a list of them, it could name standard input or a file outside the scratch folder.
bool may_leave_scratch(std::string_view text) {
  const auto is_word = [&](std::size_t at) {
    return at < text.size() && (is_letter(text[at]) || is_digit(text[at]));
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at > 0 && is_word(at - 1)) continue;
    if (text[at] == '/' || (text[at] == '-' && !is_word(at + 1))) return true;
  }
  return contains(text, "..") || contains(text, "\\");
}

void refuse_outside_paths(const Node& node) {
  if (may_leave_scratch(node.text)) throw BadValue("skipped, as it may name a file", "");
  for (const Node& child : node.children) refuse_outside_paths(child);
}

std::string text_of(std::string_view bytes) {
  return Source::of_text("input", bytes).read_all(largest_document_bytes);
}

Document document_of(std::string_view bytes) {
  return parse_document("document", text_of(bytes));
}

template <typename Parse>
void try_scalar(const Parse& parse) {
  try {
    require_finite(static_cast<double>(parse()));
  } catch (const BadValue& bad) {
    std::ignore = printable(bad.what());
  }
}

void scalars(std::string_view text) {
  require_finite(plain_number(text).value_or(0));
  for (const DecimalMark mark : {DecimalMark::point, DecimalMark::comma, DecimalMark::unsettled}) {
    try_scalar([&] { return parse_number(text, mark); });
    try_scalar([&] { return parse_amount(text, "USD", mark); });
    try_scalar([&] { return parse_amount(text, "EUR", mark); });
    try_scalar([&] { return parse_share(text, mark); });
  }
  try_scalar([&] { return parse_months(text); });
  try_scalar([&] { return parse_month(text).count; });
  try_scalar([&] { return parse_hours(text); });
  try_scalar([&] { return parse_truth(text); });
  std::ignore = decimal_mark_shown_by(text);
}

void dates(std::string_view text) {
  static const Clock paris("Europe/Paris");
  for (const DayOrder order : {day_order_shown_by(text), DayOrder::day_first, DayOrder::month_first}) {
    try_scalar([&] { return paris.day(parse_date(text, order)).hours(); });
    try_scalar([&] {
      const Instant instant = paris.repeat_of(paris.parse(text, order));
      std::ignore = paris.text(instant) + paris.date_of(instant).text();
      return paris.month_around(instant).hours();
    });
  }
}

/// Through a file, so that gzip and UTF-16 are read in pieces.
void csv(std::string_view bytes) {
  Source source = Files().open(scratch().file_of(bytes));
  std::optional<CsvReader> table =
      CsvReader::open(source, [](const Header& header) { return header.names().size() > 1; });
  if (!table) throw BadValue("no table", "");
  std::ignore = table->day_order();
  while (table->next()) {
    for (std::size_t column = 0; column < table->size(); ++column) {
      const std::string cell(text_of_cell((*table)[column]));
      std::ignore = wrapped(printable(cell), 10);
      std::ignore = csv_text(cell) + xml_text(cell);
    }
  }
}

void yaml(std::string_view bytes) {
  std::ignore = yaml_text(parse_yaml("input", text_of(bytes)).root);
}

void json(std::string_view bytes) {
  std::ignore = parse_json("input", bytes);
}

void load(const ScenarioRequest& request) {
  static CatalogCache catalogs;
  Files files;
  std::ignore = uncertainty_of(resolve_case(load_scenario(request, files, catalogs)));
}

void scenario(std::string_view bytes) {
  const ScenarioRequest request{document_of(bytes)};
  if (request.document) refuse_outside_paths(request.document->root);
  load(request);
}

/// Each line is what follows a --set.
void overrides(std::string_view bytes) {
  static const Document base = document_of(
      "workload: {gpu: H100, gpus: 16, utilization: 60%}\n"
      "options: {own: {system: hgx-h100}, rent: {offer: aws/p5.48xlarge}}\n");
  if (may_leave_scratch(bytes)) throw BadValue("skipped, as it may name a file", "");
  ScenarioRequest request{base};
  for (const std::string& line : split(bytes, '\n')) request.overrides.push_back(parse_override(line));
  load(request);
}

void forecast(std::string_view bytes) {
  ScenarioRequest request;
  request.overrides.push_back({"workload.forecast", scratch().file_of(bytes), "--forecast", true});
  load(request);
}

void saved(std::string_view bytes) {
  std::ignore = read_saved_result(document_of(bytes));
}

void lock(std::string_view bytes) {
  std::ignore = read_lock(Files().open(scratch().file_of(bytes)), true);
}

void catalog(std::string_view bytes) {
  static const Catalog base = builtin_catalog(false);
  Catalog extended = base;
  Source source = Source::of_text("input", bytes);
  Warnings warnings;
  read_catalog_table(source, extended, warnings);
}

/// The start of the file chooses the importer, so cases/prices has a seed for each.
void prices(std::string_view bytes) {
  const ImportOptions options{.provider = "aws", .region = "us-east-1", .date = Date::from_civil(2026, 1, 1)};
  Files files;
  Import import = import_prices({scratch().file_of(bytes)}, files, known(), options);
  vet_import(import, known());
  for (const Offer& offer : import.offers) {
    for (const double value : {offer.gpus, offer.effective_per_gpu_hour()}) require_finite(value);
  }
}

void read_history(std::string_view bytes, const UsageOptions& options) {
  Files files;
  const History history = read_usage({scratch().file_of(bytes)}, files, options, known());
  const std::vector<double> weights(history.types().size(), 1);
  require_finite(history.summary().gpu_hours);
  if (const std::optional<JobTrace> trace = history.trace(weights))
    require_finite(trace->gpus_at_percentile(large_job_share).value_or(0));
  for (const DemandLevel& level : history.levels(weights)) require_finite(level.gpus * level.share);
  const BillSums bill = history.summary().bill.value_or(BillTotals{}).all;
  for (const double value : {bill.billed, bill.effective, bill.unused_commitment}) require_finite(value);
}

/// Likewise, cases/usage has a seed for each reader.
void usage(std::string_view bytes) {
  read_history(bytes, {});
}

/// The first line is what follows --columns. The rest is read in a zone with summer time, through a window.
void usage_columns(std::string_view bytes) {
  const std::string_view names = bytes.substr(0, bytes.find('\n'));
  read_history(bytes.substr(std::min(names.size() + 1, bytes.size())),
               {.columns = split(names, ','),
                .time_zone = "Europe/Paris",
                .from = Date::from_civil(2026, 3, 1),
                .to = Date::from_civil(2026, 10, 31)});
}

void monthly_totals(std::string_view bytes) {
  Source source = Files().open(scratch().file_of(bytes));
  MonthlyTotals totals;
  std::ignore = read_monthly_totals(source, {}, {}, totals);
  for (const MonthlyTotal& row : totals.rows) require_finite(row.gpu_hours + row.cost.value_or(0));
}

void rents(std::string_view bytes) {
  for (const RentSeries& series : read_rent_history(Files().open(scratch().file_of(bytes))))
    require_finite(series.rents.back() / series.rents.front());
}

void model(std::string_view bytes) {
  std::ignore = model_of_config(document_of(bytes));
}

void trial(std::string_view bytes) {
  const Document document = document_of(bytes);
  refuse_outside_paths(document.root);
  Files files;
  std::ignore = read_trial(document, {}, files);
}

void nccl(std::string_view bytes) {
  require_finite(read_bus_bandwidth(Files().open(scratch().file_of(bytes))));
}

constexpr auto all_targets = std::to_array<Target>({
    {"scalars", scalars},
    {"dates", dates},
    {"csv", csv},
    {"yaml", yaml},
    {"json", json},
    {"scenario", scenario},
    {"overrides", overrides},
    {"forecast", forecast},
    {"saved", saved},
    {"lock", lock},
    {"catalog", catalog},
    {"prices", prices},
    {"usage", usage},
    {"usage_columns", usage_columns},
    {"monthly_totals", monthly_totals},
    {"rents", rents},
    {"model", model},
    {"trial", trial},
    {"nccl", nccl},
});

}  // namespace

bool Target::accepts(std::string_view bytes) const {
  scratch();
  try {
    parse(bytes);
    return true;
  } catch (const InputError&) {
    return false;
  } catch (const BadValue&) {
    return false;
  }
}

std::span<const Target> targets() {
  return all_targets;
}

const Target* find_target(std::string_view name) {
  for (const Target& target : all_targets) {
    if (target.name == name) return &target;
  }
  return nullptr;
}

}  // namespace gputco::fuzz
