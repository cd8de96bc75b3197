#include "report/compare_brief.hpp"

#include <fmt/format.h>

#include "base/strings.hpp"
#include "report/compare_notes.hpp"
#include "report/compare_tables.hpp"
#include "report/flip_phrases.hpp"
#include "report/key_assumptions.hpp"
#include "report/phrases.hpp"
#include "report/screen.hpp"
#include "report/verdict.hpp"
#include "report/workload_phrases.hpp"
#include "resolve/jobs.hpp"

namespace gputco {
namespace {

constexpr std::size_t most_catalog_rows = 6;
constexpr std::size_t usual_rows = 4;
constexpr std::size_t fewest_catalog_rows = 2;
constexpr std::size_t fewest_flips = 3;
constexpr std::size_t most_reasons = 3;

/// The feasible options, those that the text names first.
std::vector<const Outcome*> rows_by_priority(const Comparison& comparison) {
  const Ranking& ranking = comparison.ranking;
  std::vector<const Outcome*> rows;
  const auto add = [&](const Outcome* outcome) {
    if (outcome != nullptr && outcome->price && !includes(rows, outcome)) rows.push_back(outcome);
  };
  add(ranking.cheapest());
  add(ranking.rival());
  for (const std::string& gpu : comparison.resolved.top().list("requirements.gpus")) {
    for (const Procurements set : {procured::owned, procured::cloud})
      add(ranking.cheapest(
          [&](const Outcome& one) { return one.option->terms.text("gpu") == gpu && one.option->is(set); }));
  }
  add(ranking.cheapest([](const Outcome& one) { return one.is_users_own(); }));
  for (const FlipKind kind : {FlipKind::steadiness, FlipKind::speed, FlipKind::use}) {
    if (const Flip* flip = comparison.flip(kind))
      add(first_with(ranking.outcomes, &Outcome::option, flip->option));
  }
  for (const Outcome& outcome : ranking.outcomes) add(&outcome);
  return rows;
}

class Brief {
 public:
  Brief(const Comparison& comparison, Listing listing)
      : comparison_(&comparison),
        listing_(listing),
        rows_(rows_by_priority(comparison)),
        flips_(flip_notes(comparison)) {
    const std::size_t most_rows =
        comparison.resolved.settings().drawn_from_catalog ? most_catalog_rows : screen_lines;
    if (listing == Listing::shortlist) rows_.resize(std::min(rows_.size(), most_rows));
  }

  [[nodiscard]] Blocks blocks() const {
    Blocks blocks{Verdict{verdict_text(*comparison_)}};
    add_section(blocks, "What would change it", flips_);
    add_section(blocks, describe_workload(comparison_->resolved), table());
    const Bullets reasons = ruled_out();
    add_section(blocks, "Ruled out", reasons);
    if (!rows_.empty()) add_section(blocks, "It rests on", rests_on());
    add_paragraph(blocks, closing(reasons.items.size()));
    return blocks;
  }

  /// Leaves out the least telling row or flip. False where nothing more can go.
  bool shorten() {
    if (rows_.size() <= usual_rows && flips_.items.size() > fewest_flips) {
      flips_.items.pop_back();
      return true;
    }
    const bool is_drawn = comparison_->resolved.settings().drawn_from_catalog;
    if (rows_.size() <= (is_drawn ? fewest_catalog_rows : usual_rows)) return false;
    rows_.pop_back();
    return true;
  }

 private:
  [[nodiscard]] Table table() const {
    std::vector<const Outcome*> in_order = rows_;
    std::ranges::sort(in_order);
    const std::vector<Outcome> shown = mapped(in_order, [](const Outcome* outcome) { return *outcome; });
    Table table = ranking_table(comparison_->resolved, shown);
    if (count_jobs(comparison_->resolved.top()) == 1) {
      table.columns.back() = {"One run", Shown::amount};
      for (std::size_t i = 0; i < shown.size(); ++i)
        table.rows[i].back() = shown[i].price.value().cost_per_run.at(0);
    }
    const Currency currency = comparison_->resolved.currency();
    table = rounded_to_fit_screen(std::move(table), currency);
    if (!is_wider_than_screen(table, currency)) return table;
    // The monthly cost is the column that the others most nearly imply.
    const std::ptrdiff_t monthly =
        first_with(table.columns, &Column::title, monthly_title) - table.columns.data();
    table.columns.erase(table.columns.begin() + monthly);
    for (Cells& row : table.rows) row.erase(row.begin() + monthly);
    return table;
  }

  /// The reasons for what the user named, or for anything where nothing can do the work.
  [[nodiscard]] Bullets ruled_out() const {
    if (listing_ == Listing::all) return ruled_out_notes(*comparison_);
    const bool is_drawn = comparison_->resolved.settings().drawn_from_catalog;
    Bullets reasons;
    for (const Outcome& outcome : comparison_->ranking.outcomes) {
      if (!outcome.price && (!is_drawn || rows_.empty() || outcome.is_users_own()) &&
          reasons.items.size() < most_reasons)
        reasons.items.push_back(title_of(*outcome.option) + ": " + outcome.reason + ".");
    }
    return reasons;
  }

  [[nodiscard]] Bullets rests_on() const {
    const Scenario& scenario = comparison_->resolved.settings();
    Bullets bullets = key_assumptions(*comparison_);
    for (const Outcome* contender : {comparison_->ranking.cheapest(), comparison_->ranking.rival()}) {
      if (contender != nullptr) bullets.items.push_back(unpriced_lines_note(*contender));
    }
    if (scenario.top.has("country")) bullets.items.push_back(exchange_rate_note(scenario));
    std::erase(bullets.items, "");
    return bullets;
  }

  [[nodiscard]] std::string closing(std::size_t reasons_shown) const {
    const Ranking& ranking = comparison_->ranking;
    const std::size_t more = ranking.outcomes.size() + ranking.unlisted - rows_.size() - reasons_shown;
    return fmt::format(
        "--details gives cost lines and sources{}{}.",
        more > 0 ? "; --all lists " + show_count(more, "more option") : "",
        comparison_->resolved.settings().has_dated_inputs() ? "; `gputco plan` chooses sizes and dates" : "");
  }

  const Comparison* comparison_;
  Listing listing_;
  std::vector<const Outcome*> rows_;
  Bullets flips_;
};

}  // namespace

Blocks compare_brief(const Comparison& comparison, Listing listing, const Warnings& warnings) {
  Brief brief(comparison, listing);
  Blocks blocks = brief.blocks();
  while (listing == Listing::shortlist && !fits_screen(blocks, warnings) && brief.shorten())
    blocks = brief.blocks();
  return blocks;
}

}  // namespace gputco
