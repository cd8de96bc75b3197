#include "report/backtest_report.hpp"

#include <fmt/format.h>

#include "base/strings.hpp"
#include "base/units.hpp"
#include "report/phrases.hpp"
#include "report/workload_phrases.hpp"

namespace gputco {
namespace {

constexpr std::string_view overlap_caveat =
    "The paths overlap and cover one cycle of the market, so these counts are no odds.";

std::size_t count_whole_paths(const Backtest& backtest) {
  return static_cast<std::size_t>(
      std::ranges::count_if(backtest.paths, [&](const RentPath& path) { return backtest.is_whole(path); }));
}

const std::string& name_at(const Backtest& backtest, std::size_t option) {
  return backtest.options[option].option->name;
}

double worst_regret_of(const Backtest& backtest, std::size_t option) {
  return backtest.paths[backtest.options[option].worst_path].regret_of(option);
}

std::string describe_worst_regret(const Backtest& backtest) {
  const Currency currency = backtest.resolved.currency();
  const RentPath& worst = backtest.paths[backtest.options.front().worst_path];
  if (!is_money(worst.regret_of(0))) return {};
  std::string text =
      fmt::format(" Its worst regret is {}, against {}, if rents move as the {}'s did from {}.",
                  currency.rounded(worst.regret_of(0)), called(*backtest.options[worst.cheapest].option),
                  short_gpu_name(worst.gpu), worst.from.text());
  std::size_t safest = 0;
  for (std::size_t i = 1; i < backtest.options.size(); ++i)
    safest = worst_regret_of(backtest, i) < worst_regret_of(backtest, safest) ? i : safest;
  if (safest > 0)
    text += fmt::format(" That of {} is the least, at {}.", called(*backtest.options[safest].option),
                        currency.rounded(worst_regret_of(backtest, safest)));
  return text;
}

std::string backtest_verdict(const Backtest& backtest) {
  const BacktestedOption& chosen = backtest.options.front();
  const std::size_t whole = count_whole_paths(backtest);
  const std::string span = show_span(backtest.resolved.calendar().horizon_months);
  std::string text =
      fmt::format("{}, which `compare` chooses, would have been cheapest on {} of {} of rents",
                  called(*chosen.option), chosen.wins, show_count(backtest.paths.size(), "past path"));
  if (whole == 0) {
    text += fmt::format(", none of which lasts the whole {}", span);
  } else if (whole < backtest.paths.size()) {
    text +=
        fmt::format(", and on {} of the {} that last the whole {}", chosen.wins_of_whole_paths, whole, span);
  }
  return fmt::format("{}.{} {}", text, describe_worst_regret(backtest), overlap_caveat);
}

Json backtest_json(const Backtest& backtest) {
  Json options = Json::list();
  for (std::size_t i = 0; i < backtest.options.size(); ++i) {
    const BacktestedOption& option = backtest.options[i];
    options.push(Json::object({{"name", option.option->name},
                               {"base_npv", option.base_npv},
                               {"paths_won", option.wins},
                               {"whole_paths_won", option.wins_of_whole_paths},
                               {"mean_regret", option.mean_regret},
                               {"worst_regret", worst_regret_of(backtest, i)}}));
  }
  const auto path_data = [&](const RentPath& path) {
    Json npvs = Json::list();
    for (std::size_t i = 0; i < path.npvs.size(); ++i)
      npvs.push(Json::object({{"name", name_at(backtest, i)}, {"npv", path.npvs[i]}}));
    return Json::object({{"gpu", path.gpu},
                         {"from", path.from.text()},
                         {"months", path.months},
                         {"is_short", !backtest.is_whole(path)},
                         {"cheapest", name_at(backtest, path.cheapest)},
                         {"options", npvs}});
  };
  return Json::object({{"currency", backtest.resolved.currency().code()},
                       {"horizon_months", backtest.resolved.calendar().horizon_months},
                       {"verdict", backtest_verdict(backtest)},
                       {"options", options},
                       {"history", mapped(backtest.paths, path_data)}});
}

Table path_rows(const Backtest& backtest) {
  Table table = Table::with_columns("gpu from months is_short cheapest option npv regret currency");
  for (const RentPath& path : backtest.paths) {
    for (std::size_t i = 0; i < path.npvs.size(); ++i) {
      table.rows.push_back({path.gpu, path.from.text(), path.months, !backtest.is_whole(path),
                            name_at(backtest, path.cheapest), name_at(backtest, i), path.npvs[i],
                            path.regret_of(i), backtest.resolved.currency().code()});
    }
  }
  return table;
}

Table regrets_table(const Backtest& backtest) {
  Table table{{{"Option"},
               {"NPV today", Shown::rounded_amount},
               {"Paths won", Shown::number},
               {"Mean regret", Shown::rounded_amount},
               {"Worst regret", Shown::rounded_amount}}};
  for (std::size_t i = 0; i < backtest.options.size(); ++i) {
    const BacktestedOption& option = backtest.options[i];
    table.rows.push_back({title_of(*option.option), option.base_npv, option.wins, option.mean_regret,
                          worst_regret_of(backtest, i)});
  }
  return table;
}

Table paths_table(const Backtest& backtest) {
  Table table{{{"Rents of"},
               {"From"},
               {"Months", Shown::number},
               {"Cheapest"},
               {"Its NPV", Shown::rounded_amount},
               {"Regret", Shown::rounded_amount}}};
  for (const RentPath& path : backtest.paths) {
    table.rows.push_back({short_gpu_name(path.gpu), path.from.text(),
                          fmt::format("{}{}", backtest.is_whole(path) ? "" : "* ", path.months),
                          name_at(backtest, path.cheapest), path.npvs[path.cheapest],
                          path.cheapest > 0 ? Json(path.regret_of(0)) : Json()});
  }
  return table;
}

Blocks backtest_blocks(const Backtest& backtest) {
  Blocks blocks{Verdict{backtest_verdict(backtest)}};
  add_section(blocks, describe_workload(backtest.resolved), regrets_table(backtest));
  add_paragraph(blocks, "Regret is what an option costs above the cheapest, in present value.");
  add_section(blocks, "Each path, and the regret of " + name_at(backtest, 0), paths_table(backtest));
  if (count_whole_paths(backtest) < backtest.paths.size())
    add_paragraph(blocks, "* The record ends before the horizon does, and rents then hold.");
  const auto market = [](RentKind kind) { return std::string(describe_market(kind)); };
  add_section(
      blocks, "It rests on",
      Bullets{
          {fmt::format(
               "Your rents change as one GPU's did {}. A contract keeps its price for a term, and renews at "
               "the change in on-demand rents.",
               listed(mapped(backtest.kinds, market))),
           "Fleet sizes, use, hardware prices and resale stay as in `compare`."}});
  return blocks;
}

}  // namespace

Report backtest_report(const Backtest& backtest) {
  return report_of("gputco.backtest/1", backtest, backtest.resolved.currency(), backtest.warnings,
                   backtest_json, path_rows, backtest_blocks);
}

}  // namespace gputco
