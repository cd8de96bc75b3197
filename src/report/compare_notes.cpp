#include "report/compare_notes.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "report/phrases.hpp"
#include "scenario/values.hpp"

namespace gputco {

Bullets ruled_out_notes(const Comparison& comparison) {
  Bullets bullets;
  for (const Outcome& outcome : comparison.ranking.outcomes) {
    if (!outcome.price) bullets.items.push_back(title_of(*outcome.option) + ": " + outcome.reason + ".");
  }
  return bullets;
}

std::string exchange_rate_note(const Scenario& scenario) {
  const Setting* rate = scenario.top.find("exchange_rate");
  if (rate == nullptr || scenario.currency().is_dollar()) return {};
  const std::optional<Date>& date = rate->origin->as_of;
  return fmt::format("One US dollar is {} {}{}.", show_number(rate->number()), scenario.currency().code(),
                     date ? " (as of " + date->month_text() + ")" : "");
}

std::string unpriced_lines_note(const Outcome& outcome) {
  std::vector<std::string> lines;
  for (const UnpricedLine& line : outcome.left_out) {
    if (line.in_workload != false) lines.push_back(title_of_line(line.id));
  }
  return lines.empty() ? ""
                       : fmt::format("{} has no price for {}.", called(*outcome.option), listed(lines, "or"));
}

Bullets assumption_notes(const Comparison& comparison) {
  const Ranking& ranking = comparison.ranking;
  if (ranking.cheapest() == nullptr) return {};
  const Scenario& scenario = comparison.resolved.settings();
  const Section& top = scenario.top;
  Bullets bullets{{describe_discounting(top)}};
  if (const std::string rate = exchange_rate_note(scenario); !rate.empty()) bullets.items.push_back(rate);
  if (!scenario.pinned_by.empty())
    bullets.items.push_back("Catalog prices are pinned by " + scenario.pinned_by + ".");
  std::vector<const Option*> contenders{ranking.cheapest()->option};
  if (ranking.rival() != nullptr) contenders.push_back(ranking.rival()->option);
  for (const Assumption& assumption : comparison.assumptions) {
    const auto& [option, setting] = assumption.used;
    if (setting == option->main_price()) continue;
    bullets.items.push_back(fmt::format(
        "{}: the {} is {}; {}", title_of(*option), title_of(*setting, option->terms, scenario.calendar()),
        show_setting(*setting, scenario.currency()), setting->origin->text()));
  }
  for (const Outcome& outcome : ranking.outcomes) {
    const Section& terms = outcome.option->terms;
    if (outcome.price && terms.has("network_speed") && includes(contenders, outcome.option)) {
      bullets.items.push_back(fmt::format(
          "{}: its network leaves {} of its speed; {}", title_of(*outcome.option),
          show_share(terms.number("network_speed"), 2), terms.find("network_speed")->origin->text()));
    }
    if (!outcome.price || !terms.has("offer") || outcome.option->procurement() != Procurement::spot ||
        includes(contenders, outcome.option))
      continue;
    if (terms.is_written("availability") && terms.is_written("hours_between_interruptions")) continue;
    bullets.items.push_back(fmt::format("{}: spot is assumed to be there {} of the time, and lost every {}.",
                                        title_of(*outcome.option),
                                        show_share(terms.number("availability"), 2),
                                        show_hours(terms.number("hours_between_interruptions"))));
  }
  return bullets;
}

Bullets price_notes(const Comparison& comparison) {
  Bullets bullets;
  for (const Outcome& outcome : comparison.ranking.outcomes) {
    const Option& option = *outcome.option;
    const Setting* setting = option.main_price();
    if (!outcome.price || setting == nullptr || setting->origin->kind != Origin::Kind::catalog) continue;
    const std::string_view region = option.is(procured::cloud) ? option.terms.text("region") : "";
    bullets.items.push_back(fmt::format(
        "{}: {}{}{} at {}; {}", title_of(option), option.catalog_entry(), region.empty() ? "" : " in ",
        region, show_setting(*setting, comparison.resolved.currency()), setting->origin->text()));
  }
  return bullets;
}

Bullets left_out_notes(const Comparison& comparison) {
  Bullets bullets;
  if (comparison.ranking.cheapest() == nullptr) return bullets;
  for (const Outcome& outcome : comparison.ranking.outcomes) {
    if (std::string note = unpriced_lines_note(outcome); !note.empty())
      bullets.items.push_back(std::move(note));
  }
  std::vector<std::string> unstated;
  if (comparison.resolved.top().greatest("workload.storage_gb") == 0) unstated.emplace_back("storage");
  if (comparison.resolved.top().greatest("workload.egress_gb_per_month") == 0)
    unstated.emplace_back("egress");
  if (!unstated.empty())
    bullets.items.push_back(fmt::format("The workload states no {}.", listed(unstated, "or")));
  bullets.items.emplace_back(
      "Software licences, insurance and the cost of moving count only where `costs` lists them.");
  return bullets;
}

}  // namespace gputco
