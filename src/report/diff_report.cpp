#include "report/diff_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "report/phrases.hpp"
#include "scenario/values.hpp"

namespace gputco {
namespace {

constexpr std::size_t most_inputs_shown = 40;

std::optional<double> total_of(const SavedOption* option) {
  return option != nullptr ? option->total : std::nullopt;
}

std::optional<double> share_changed(const OptionChange& option) {
  return option.change ? share_of_change(total_of(option.before).value_or(0), *option.change) : std::nullopt;
}

std::string_view name_of(ChangeStatus status) {
  constexpr std::array<std::string_view, 7> names{"added",      "removed", "now infeasible", "now feasible",
                                                  "infeasible", "changed", "unchanged"};
  return names.at(static_cast<std::size_t>(status));
}

std::string with_sign(double value, const std::string& text) {
  return value > 0 ? "+" + text : text;
}

std::optional<double> nodes_of(const SavedOption* option) {
  return option != nullptr ? option->nodes : std::nullopt;
}

std::string summary(const OptionChange& option, const Currency& currency) {
  const double change = option.change.value_or(0);
  const std::optional<double> share = share_changed(option);
  const auto* largest =
      std::ranges::max_element(option.by_cause, {}, [](double amount) { return std::abs(amount); });
  const bool alone = std::ranges::count_if(option.by_cause, is_money) == 1;
  return fmt::format("{} costs {}{} {}, {} from {}.", option.name, currency.rounded(std::abs(change)),
                     share ? " (" + show_share(std::abs(*share), 2) + ")" : "", change > 0 ? "more" : "less",
                     alone ? "all" : "most",
                     cause_names.at(static_cast<std::size_t>(largest - option.by_cause.begin())));
}

std::string describe_resizing(const std::vector<OptionChange>& options) {
  std::vector<std::string> clauses;
  for (const OptionChange& option : options) {
    if (option.is_resized())
      clauses.push_back(fmt::format("{} has {}, not {}", option.name,
                                    show_count(option.after->nodes.value(), "node"),
                                    show_number(option.before->nodes.value())));
  }
  if (clauses.empty()) return {};
  return join(clauses, "; ") + (std::ranges::any_of(options, &OptionChange::is_sized_afresh)
                                    ? ". A fleet that states no size is sized afresh: if it is signed or "
                                      "bought, state its `nodes`, or use `gputco review`."
                                    : ".");
}

std::string headline(const Snapshot& before, const Snapshot& after, const std::vector<OptionChange>& options,
                     const std::vector<LimitChange>& limits) {
  std::vector<std::string> sentences;
  int changed = 0;
  for (const OptionChange& option : options) {
    if (option.status() == ChangeStatus::changed && ++changed <= 2)
      sentences.push_back(summary(option, after.currency));
  }
  if (changed > 2) sentences.push_back(show_count(changed - 2, "more option") + " changed.");
  for (const ChangeStatus status : {ChangeStatus::added, ChangeStatus::removed, ChangeStatus::now_infeasible,
                                    ChangeStatus::now_feasible}) {
    std::vector<std::string> names;
    for (const OptionChange& option : options) {
      if (option.status() == status) names.push_back(option.name);
    }
    if (!names.empty())
      sentences.push_back(
          fmt::format("{} {} {}.", listed(names), names.size() == 1 ? "is" : "are", name_of(status)));
  }
  if (sentences.empty()) sentences.emplace_back("No total has changed.");
  if (std::string resizing = describe_resizing(options); !resizing.empty())
    sentences.push_back(std::move(resizing));
  const SavedOption& was = before.options.at(0);
  const SavedOption& is = after.options.at(0);
  if (was.total && is.total && was.name != is.name)
    sentences.push_back(fmt::format("The cheapest is now {}, not {}.", is.name, was.name));
  if (!limits.empty()) {
    const auto text = [&](const LimitChange& change) { return change.text(before.currency, after.currency); };
    sentences.push_back("In the budget, " + listed(mapped(limits, text)) + ".");
  }
  return join(sentences, " ");
}

Json option_data(const OptionChange& option) {
  Json causes = Json::list();
  for (std::size_t i = 0; option.change && i < cause_names.size(); ++i) {
    if (static_cast<Cause>(i) == Cause::method && option.by_cause.at(i) == 0) continue;
    causes.push(Json::object({{"cause", cause_names.at(i)}, {"amount", option.by_cause.at(i)}}));
  }
  const Json lines = mapped(option.lines, [&](const LineChange& line) {
    return Json::object({{"id", line.id},
                         {"old_total", line.before},
                         {"new_total", line.after},
                         {"change", line.after - line.before}});
  });
  return Json::object({{"name", option.name},
                       {"status", name_of(option.status())},
                       {"old_total", total_of(option.before)},
                       {"new_total", total_of(option.after)},
                       {"change", option.change},
                       {"change_share", share_changed(option)},
                       {"old_nodes", nodes_of(option.before)},
                       {"new_nodes", nodes_of(option.after)},
                       {"causes", causes},
                       {"lines", lines}});
}

Table diff_rows(const Difference& changes) {
  const Currency& currency = changes.after->currency;
  Table table = Table::with_columns("option kind name old_total new_total change change_share currency");
  for (const OptionChange& option : changes.options) {
    table.rows.push_back({option.name, "total", name_of(option.status()), total_of(option.before),
                          total_of(option.after), option.change, share_changed(option), currency.code()});
    if (option.is_resized())
      table.rows.push_back(
          {option.name,
           "nodes",
           fmt::format("{} to {}", option.before->nodes.value(), option.after->nodes.value()),
           {},
           {},
           {},
           {},
           currency.code()});
    for (const LineChange& line : option.lines) {
      const double change = line.after - line.before;
      table.rows.push_back({option.name, "line", line.id, line.before, line.after, change,
                            share_of_change(line.before, change), currency.code()});
    }
    for (std::size_t i = 0; option.change && i < cause_names.size(); ++i) {
      table.rows.push_back(
          {option.name, "cause", cause_names.at(i), {}, {}, option.by_cause.at(i), {}, currency.code()});
    }
  }
  const auto amount = [](const std::optional<Setting>& limit) {
    return limit && limit->field().is_numeric() ? Json(limit->number()) : Json();
  };
  for (const LimitChange& limit : changes.limits)
    table.rows.push_back(
        {{}, "limit", limit.name(), amount(limit.before), amount(limit.after), {}, {}, currency.code()});
  return table;
}

void add_option_tables(const std::vector<OptionChange>& options, const Currency& currency, Blocks& blocks) {
  const bool by_method =
      std::ranges::any_of(options, [](const OptionChange& option) { return option.by_cause.back() != 0; });
  Table totals = Table::with_titles("Option", Shown::amount, {"Old total", "New total", "Change"});
  totals.columns.push_back({"%", Shown::share});
  Table causes = Table::with_titles("Option", Shown::amount, {"Prices", "Workload", "Assumptions"});
  if (by_method) causes.columns.push_back({"Method", Shown::amount});
  Table lines{
      {{"Option"}, {"Line"}, {"Old", Shown::amount}, {"New", Shown::amount}, {"Change", Shown::amount}}};
  for (const OptionChange& option : options) {
    const bool changed = option.status() == ChangeStatus::changed;
    const double share = share_changed(option).value_or(0);
    totals.rows.push_back({option.name, total_of(option.before), total_of(option.after),
                           changed ? signed_amount(*option.change, currency) : Json(name_of(option.status())),
                           share != 0 ? Json(with_sign(share, show_share(share))) : Json()});
    if (std::ranges::any_of(option.by_cause, is_money)) {
      Cells& row = causes.rows.emplace_back(1, option.name);
      for (std::size_t i = 1; i < causes.columns.size(); ++i)
        row.push_back(signed_amount(option.by_cause.at(i - 1), currency));
    }
    for (const LineChange& line : option.lines) {
      if (is_money(line.after - line.before))
        lines.rows.push_back({option.name, line.id, line.before, line.after,
                              signed_amount(line.after - line.before, currency)});
    }
  }
  blocks.emplace_back(totals);
  add_section(blocks, "By cause", causes);
  add_section(blocks, "By line", lines);
}

Json diff_json(const Difference& changes) {
  const auto raw = [](const Setting* setting) { return setting != nullptr ? value_data(*setting) : Json(); };
  const Json options = mapped(changes.options, option_data);
  Table inputs = Table::with_columns("path cause old new");
  for (const InputChange& input : changes.inputs)
    inputs.rows.push_back({input.path, cause_names.at(static_cast<std::size_t>(input.cause)),
                           raw(input.before), raw(input.after)});
  return Json::object({{"currency", changes.after->currency.code()},
                       {"options", options},
                       {"inputs", inputs.objects()},
                       {"limits", limit_changes_data(changes.limits)}});
}

Blocks diff_blocks(const Difference& changes) {
  const Currency& currency = changes.after->currency;
  const auto shown = [&](const Setting* setting) {
    return setting != nullptr ? Json(show_setting(*setting, currency)) : Json();
  };
  Blocks blocks{Verdict{headline(*changes.before, *changes.after, changes.options, changes.limits)}};
  add_option_tables(changes.options, currency, blocks);
  Table table{{{"Input"}, {"Old"}, {"New"}}};
  for (const InputChange& input : changes.inputs) {
    if (table.rows.size() < most_inputs_shown)
      table.rows.push_back({input.path, shown(input.before), shown(input.after)});
  }
  add_section(blocks, "Inputs that changed", table);
  if (changes.inputs.size() > most_inputs_shown)
    add_paragraph(blocks, fmt::format("JSON lists {} more.", changes.inputs.size() - most_inputs_shown));
  return blocks;
}

}  // namespace

Json limit_changes_data(const std::vector<LimitChange>& changes) {
  const auto raw = [](const std::optional<Setting>& setting) {
    return setting ? value_data(*setting) : Json();
  };
  return Table::of("name old new is_looser", changes,
                   [&](const LimitChange& change) {
                     return Cells{change.name(), raw(change.before), raw(change.after), change.is_looser()};
                   })
      .objects();
}

Report diff_report(const Difference& changes) {
  return report_of("gputco.diff/1", changes, changes.after->currency, changes.warnings, diff_json, diff_rows,
                   diff_blocks);
}

}  // namespace gputco
