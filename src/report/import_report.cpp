#include "report/import_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "report/catalog_report.hpp"

namespace gputco {
namespace {

constexpr std::size_t most_suspects_named = 5;
constexpr std::size_t most_findings_shown = 40;

std::string row_name(const Offer& row) {
  return fmt::format("{}{}{}, {}", row.id(), row.region.empty() ? "" : " in ", row.region, row.terms());
}

std::vector<std::pair<std::string, std::size_t>> most_first(const Import& import) {
  std::vector<std::pair<std::string, std::size_t>> reasons(import.skipped.begin(), import.skipped.end());
  std::ranges::stable_sort(reasons, std::greater{}, &std::pair<std::string, std::size_t>::second);
  return reasons;
}

class LintWriter {
 public:
  void add(const Position& where, const Offer* row, std::string_view code, const std::string& cause,
           bool fails) {
    const std::string message = (row != nullptr ? row_name(*row) + ": " : "") + cause + ".";
    findings_.push_back(
        {where, std::string(code), message, fails ? Finding::Level::failure : Finding::Level::warning});
    rows_.rows.push_back({Json::text_or_null(where.file), where.line > 0 ? Json(where.line) : Json(),
                          row != nullptr ? Json(row->id()) : Json(), code, fails, message});
  }

  Report finish(std::size_t rows, std::size_t faults) {
    const bool passed = std::ranges::count(findings_, Finding::Level::failure, &Finding::level) == 0;
    const std::string sound = fmt::format("None of {} looks wrong{}.", show_count(rows, "price"),
                                          passed ? "" : ", but some are too old");
    Blocks blocks{Verdict{faults == 0 ? sound
                                      : fmt::format("{} of {} {} wrong.", faults, show_count(rows, "price"),
                                                    faults == 1 ? "looks" : "look")}};
    Bullets bullets;
    for (const Finding& finding : findings_) {
      if (bullets.items.size() == most_findings_shown) break;
      bullets.items.push_back(fmt::format("{}{}{} [{}]", finding.where.text(),
                                          finding.where.file.empty() ? "" : ": ", finding.message,
                                          finding.name));
    }
    if (!bullets.items.empty()) blocks.emplace_back(bullets);
    if (findings_.size() > most_findings_shown) {
      add_paragraph(blocks,
                    fmt::format("CSV and JSON list {} more.", findings_.size() - most_findings_shown));
    }
    if (faults > 0)
      add_paragraph(blocks,
                    "Correct or remove each row. Where one is right, write `no` in a column `suspect`.");
    const Json data = Json::object({{"passed", passed}, {"rows", rows}, {"findings", rows_.objects()}});
    if (findings_.empty()) findings_.push_back({{}, "prices", sound});
    return {"gputco.lint/1", {}, {}, ready(data), ready(rows_), ready(blocks), findings_};
  }

 private:
  Table rows_ = Table::with_columns("file line offer code fails message");
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<std::string> import_summary(const Import& import) {
  std::set<std::string> formats;
  for (const ImportedFile& file : import.files) formats.insert(file.format);
  std::size_t skipped = 0;
  std::vector<std::string> lines(1);
  for (const auto& [reason, rows] : most_first(import)) {
    skipped += rows;
    lines.push_back(fmt::format("{} skipped: {}", show_count(rows, "row"), reason));
  }
  lines.front() =
      fmt::format("Kept {} and skipped {}, from {} ({}).", show_count(import.offers.size(), "price"),
                  show_count(skipped, "row"), show_count(import.files.size(), "file"),
                  listed({formats.begin(), formats.end()}));
  return lines;
}

Report import_report(const Import& import, Date today) {
  const std::vector<const Offer*> offers = pointers_to(import.offers);
  Warnings warnings = import.warnings;
  std::size_t suspects = 0;
  for (const Offer& offer : import.offers) {
    if (!offer.suspect.empty() && ++suspects <= most_suspects_named)
      warn(warnings, "suspect_price", row_name(offer) + ": " + offer.suspect + ".");
  }
  Report report = offers_report(offers, today, "-o FILE saves these as a catalog, for --catalog to read.");
  report.warnings.insert(report.warnings.begin(), warnings.begin(), warnings.end());
  Table files = Table::with_columns("file format");
  for (const ImportedFile& file : import.files) files.rows.push_back({file.file, file.format});
  Table skipped = Table::with_columns("reason rows");
  for (const auto& [reason, rows] : most_first(import)) skipped.rows.push_back({reason, rows});
  extend_json(
      report,
      Json::object({{"files", files.objects()}, {"kept", offers.size()}, {"skipped", skipped.objects()}}));
  return report;
}

Report lint_report(const std::vector<Offer>& rows, const std::vector<Fault>& faults, Date today,
                   std::optional<double> most_days) {
  LintWriter writer;
  for (const Fault& fault : faults)
    writer.add(rows.at(fault.row).origin->where, &rows.at(fault.row), fault.code, fault.message, true);
  // A file's rows grow old together, so they are reported together.
  std::map<std::pair<std::string, std::optional<Date>>, std::vector<const Offer*>> by_age;
  for (const Offer& row : rows) {
    const Origin& origin = *row.origin;
    const bool too_old = most_days && (!origin.as_of || today.days_since(*origin.as_of) > *most_days);
    if (most_days ? too_old : is_stale(origin, today))
      by_age[{origin.where.file, origin.as_of}].push_back(&row);
  }
  for (const auto& [key, old] : by_age) {
    const std::string age =
        key.second ? fmt::format("from {}, {} days ago", key.second->text(), today.days_since(*key.second))
                   : "undated";
    const std::string subject = old.size() == 1 ? "the price is" : show_count(old.size(), "price") + " are";
    writer.add(old.front()->origin->where, old.size() == 1 ? old.front() : nullptr, "stale_price",
               fmt::format("{} {}", subject, age), most_days.has_value());
  }
  return writer.finish(rows.size(), faults.size());
}

}  // namespace gputco
