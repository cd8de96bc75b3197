#include "report/workbook/summary_sheet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "report/compare_notes.hpp"
#include "report/phrases.hpp"
#include "report/verdict.hpp"
#include "report/workload_phrases.hpp"

namespace gputco {
namespace {

enum SummaryColumn : std::uint8_t {
  name_column,
  rank_column,
  npv_column,
  above_column,
  upfront_column,
  total_column,
  hourly_column,
  nodes_column,
  key_column,
  summary_columns
};

constexpr std::size_t verdict_row = 2;
constexpr std::size_t titles_row = 4;
constexpr std::size_t rows_of_a_plot = 17;
constexpr std::size_t most_lines_plotted = 6;

class SummaryWriter {
 public:
  SummaryWriter(std::vector<Pricer>& pricers, const std::vector<OptionSheet>& options, WorkbookNames& names,
                Worksheet& sheet)
      : pricers_(&pricers), options_(&options), names_(&names), sheet_(&sheet) {
    for (Pricer& pricer : pricers) {
      if (pricer.is_feasible()) npvs_.push_back(pricer.npv());
    }
    std::ranges::sort(npvs_);
  }

  void add_ranking(const Currency& currency) {
    std::size_t column = 0;
    for (const char* title :
         {"Option", "Rank", "NPV", "Above cheapest", "Upfront", "Total", "A GPU-hour", "Nodes", "Key"}) {
      sheet_->cells.push_back(
          {.place = {titles_row, column},
           .value = title,
           .look = column == name_column ? Worksheet::Look::column_title : Worksheet::Look::number_title});
      ++column;
    }
    const Option* cheapest = nullptr;
    for (std::size_t i = options_->size(); i-- > 0;) {
      add_option(i);
      if (Pricer& pricer = (*pricers_)[i]; pricer.is_feasible() && pricer.npv() == npvs_.front())
        cheapest = &pricer.option();
    }
    const auto of_cheapest = [&](std::size_t from) {
      return fmt::format("IF(COUNT({0})=0,\"None\",INDEX({1},MATCH(MIN({0}),{0},0)))",
                         column_range(npv_column), column_range(from));
    };
    sheet_->cells.push_back({.place = {verdict_row, 0},
                             .value = "Cheapest by NPV, in " + currency.code(),
                             .look = Worksheet::Look::verdict});
    sheet_->cells.push_back({{verdict_row, rank_column},
                             cheapest != nullptr ? title_of(*cheapest) : "None",
                             of_cheapest(name_column),
                             Worksheet::Numbers::general,
                             Worksheet::Look::verdict,
                             key_column - rank_column});
    sheet_->cells.push_back({{verdict_row, key_column},
                             cheapest != nullptr ? cheapest->name : "None",
                             of_cheapest(key_column),
                             Worksheet::Numbers::general,
                             Worksheet::Look::fixed});
    names_->define("cheapest", sheet_->name, {verdict_row, key_column});
  }

  void add_plots() {
    const auto column = [&](std::size_t at) {
      return Worksheet::Range{sheet_->name, {titles_row + 1, at}, {titles_row + options_->size(), at}};
    };
    row_ = titles_row + options_->size() + 2;
    const Worksheet::Range title{sheet_->name, {titles_row, npv_column}, {titles_row, npv_column}};
    sheet_->plots.push_back({true, "NPV", "", {row_, 0}, {{title, column(name_column), column(npv_column)}}});
    Worksheet::Plot cumulative{
        false, "Cumulative cash, with resale at the end", "Months from signing", {row_ += rows_of_a_plot, 0}};
    for (std::size_t i = 0;
         i < std::min({options_->size(), most_lines_plotted, std::max<std::size_t>(npvs_.size(), 1)}); ++i)
      cumulative.lines.push_back((*options_)[i].cumulative);
    sheet_->plots.push_back(std::move(cumulative));
    row_ += rows_of_a_plot - 1;
  }

  /// The comparison in words. Its tables are left out, since the sheets hold them live.
  void add_notes(const LiveModel& model) {
    const Comparison& comparison = model.comparison;
    Bullets found{verdict_caveats(comparison)};
    found.items.insert(found.items.begin(), verdict_text(comparison));
    section("What gputco found on " + comparison.as_of.text() + ", before any change in this workbook",
            found);
    section("Ruled out", ruled_out_notes(comparison));
    section("Assumptions that matter", assumption_notes(comparison));
    section("Prices", price_notes(comparison));
    section("Left out", left_out_notes(comparison));
    section("Warnings", {mapped(model.warnings, &Warning::message)});
  }

 private:
  [[nodiscard]] std::string column_range(std::size_t column) const {
    return cell_address({titles_row + 1, column}, true, true) + ":" +
           cell_address({titles_row + std::max<std::size_t>(options_->size(), 1), column}, true, true);
  }

  void section(std::string heading, const Bullets& bullets) {
    if (bullets.items.empty()) return;
    sheet_->cells.push_back(
        {.place = {row_ += 2, 0}, .value = std::move(heading), .look = Worksheet::Look::heading});
    for (const std::string& words : bullets.items)
      sheet_->cells.push_back(
          {.place = {++row_, 0}, .value = words, .look = Worksheet::Look::prose, .columns = summary_columns});
  }

  void add_option(std::size_t index) {
    Pricer& pricer = (*pricers_)[index];
    const OptionSheet& option = (*options_)[index];
    const std::size_t row = titles_row + 1 + index;
    const auto reference = [&](const char* result) {
      return cell_reference(option.sheet.name, option.results.at(result));
    };
    const auto figure = [&](std::size_t column, const std::string& formula, double value,
                            Worksheet::Numbers numbers) {
      const std::string otherwise = column == npv_column ? "cannot do the work" : "";
      Worksheet::Cell cell{{row, column},
                           otherwise,
                           fmt::format("IF({}=1,{},\"{}\")", reference("feasible"), formula, otherwise),
                           numbers};
      if (pricer.is_feasible()) cell.value = value;
      sheet_->cells.push_back(std::move(cell));
    };
    const CostSummary price = pricer.price();
    const std::string npv = cell_address({row, npv_column});
    const std::string npvs = column_range(npv_column);
    sheet_->cells.push_back({.place = {row, name_column}, .value = title_of(pricer.option())});
    sheet_->cells.push_back(
        {.place = {row, key_column}, .value = pricer.option().name, .look = Worksheet::Look::fixed});
    figure(rank_column, fmt::format("RANK({},{},1)", npv, npvs),
           static_cast<double>(std::ranges::lower_bound(npvs_, price.npv) - npvs_.begin() + 1),
           Worksheet::Numbers::general);
    figure(npv_column, reference("npv"), price.npv, Worksheet::Numbers::amount);
    figure(above_column, fmt::format("{}-MIN({})", npv, npvs), npvs_.empty() ? 0 : price.npv - npvs_.front(),
           Worksheet::Numbers::amount);
    figure(upfront_column, reference("upfront"), price.upfront, Worksheet::Numbers::amount);
    figure(total_column, reference("total"), price.total, Worksheet::Numbers::amount);
    figure(hourly_column, reference("cost_per_gpu_hour"), price.cost_per_gpu_hour.value_or(0),
           Worksheet::Numbers::price);
    if (price.nodes) figure(nodes_column, reference("nodes"), *price.nodes, Worksheet::Numbers::general);
    names_->define(pricer.option().prefix() + "rank", sheet_->name, {row, rank_column});
  }

  std::vector<Pricer>* pricers_;
  const std::vector<OptionSheet>* options_;
  WorkbookNames* names_;
  Worksheet* sheet_;
  std::vector<double> npvs_;  ///< Of the options that can do the work, rising.
  std::size_t row_ = titles_row;
};

}  // namespace

void fill_summary(LiveModel& model, const std::string& other_advice, const std::vector<OptionSheet>& options,
                  WorkbookNames& names, Worksheet& summary) {
  summary.widths = {38, 7, 14, 15, 13, 13, 12, 8, 16};
  summary.fits_one_page = true;
  summary.cells.push_back(
      {.place = {0, 0}, .value = title_of(model.resolved), .look = Worksheet::Look::title});
  const std::string summary_of_author(model.resolved.top().text("summary"));
  std::vector<std::string> searched;
  for (const Pricer& pricer : model.pricers) {
    if (pricer.costing().search) searched.push_back(called(pricer.option()));
  }
  const std::string fixed = searched.empty()
                                ? ""
                                : " The nodes of " + listed(searched) +
                                      " stay as they were chosen: after a change, try other counts there.";
  summary.cells.push_back({.place = {1, 0},
                           .value = (summary_of_author.empty() ? "" : summary_of_author + " ") +
                                    "Written for " + describe_workload(model.comparison.resolved) +
                                    ". The table and the charts follow the sheet Inputs." + fixed,
                           .look = Worksheet::Look::prose,
                           .columns = summary_columns});
  if (!other_advice.empty())
    summary.cells.push_back({.place = {verdict_row + 1, 0},
                             .value = other_advice,
                             .look = Worksheet::Look::prose,
                             .columns = summary_columns});
  SummaryWriter writer(model.pricers, options, names, summary);
  writer.add_ranking(model.resolved.currency());
  if (!options.empty()) writer.add_plots();
  writer.add_notes(model);
}

}  // namespace gputco
