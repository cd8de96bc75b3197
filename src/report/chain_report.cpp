#include "report/chain_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/strings.hpp"
#include "base/units.hpp"
#include "report/phrases.hpp"

namespace gputco {
namespace {

/// More orders than this are told by their sum and their span.
constexpr std::size_t most_orders_named = 3;

std::string nodes_of(const Order<double>& order, const Option& option) {
  if (has_typical_price(option)) {
    return fmt::format("{} x {} at a GPU cloud",
                       show_number(order.nodes * option.terms.number("gpus_per_node")),
                       option.terms.text("gpu"));
  }
  return order.catalog_entry.empty() ? show_count(order.nodes, "node")
                                     : fmt::format("{} x {}", show_number(order.nodes), order.catalog_entry);
}

std::string_view verb_of(const Order<double>& order, const Option& option) {
  constexpr std::array<std::string_view, 4> verbs{"buy", "lease", "keep", "reserve"};
  return has_typical_price(option) ? "sign for" : verbs.at(static_cast<std::size_t>(order.way));
}

/// `name` is empty for the option that the sentence is about.
std::string describe_orders(const ChainPart& part, const std::string& name, const Calendar& calendar) {
  const Option& option = *part.option;
  const std::vector<Order<double>> orders = filtered(part.orders, std::not_fn(&Order<double>::is_renewal));
  // The catalog's options are named after their entries, which need no saying twice.
  const bool is_told_by_entry = !option.catalog_entry().empty() && contains(name, option.catalog_entry());
  const std::string whose = name.empty() || is_told_by_entry ? "" : " of " + name;
  const auto month_of = [&](const Order<double>& order) {
    return calendar.name_of(static_cast<int>(order.month));
  };
  if (orders.size() > most_orders_named) {
    return fmt::format("{} {}{} in {} steps from {} to {}", verb_of(orders.back(), option),
                       show_count(part.nodes.value(), "node"), whose, orders.size(), month_of(orders.front()),
                       month_of(orders.back()));
  }
  std::vector<std::string> clauses;
  for (const Order<double>& order : orders) {
    const bool is_first = clauses.empty();
    const bool is_contract = order.way == Acquisition::reserve;
    std::string& text = clauses.emplace_back(nodes_of(order, option) + (is_first ? whose : ""));
    if (is_first || order.way != orders.front().way)
      text = fmt::format("{} {}", verb_of(order, option), text);
    if (is_contract && (is_first || order.term_months != orders.front().term_months))
      text += " for " + show_span(order.term_months);
    if (order.month > (is_contract ? 1 : 0)) {
      text += (is_contract ? " from " : " in ") + month_of(order);
    } else if (orders.size() > 1 && order.way != Acquisition::keep) {
      text += " now";
    }
  }
  const auto is_resized = [&](const Order<double>& order) {
    return order.is_renewal && order.nodes != part.nodes;
  };
  return listed(clauses) + (std::ranges::any_of(part.orders, is_resized) ? ", resized at each renewal" : "");
}

std::string describe_rental(const Option& option) {
  const std::string_view entry = option.catalog_entry();
  return fmt::format("rent {}{}{}", entry, entry.empty() ? "" : " ",
                     option.procurement() == Procurement::spot ? "as spot" : "on demand");
}

}  // namespace

std::string describe(const Outcome& outcome, const Calendar& calendar) {
  const Option& option = *outcome.option;
  const CostSummary& price = outcome.price.value();
  auto part = std::ranges::find(outcome.chain.parts, &option, &ChainPart::option);
  std::string text = part->nodes ? describe_orders(*part, "", calendar) : describe_rental(option);
  if (const int life = option.terms.whole("life_months"); price.is_refreshed && life > 0)
    text += ", replaced every " + (life == 12 ? "year" : show_span(life));
  for (++part; part != outcome.chain.parts.end() && part->nodes; ++part)
    text += "; " + describe_orders(*part, called(*part->option), calendar);
  const auto is_paid = [](const ChainPart& rental) { return is_money(rental.total); };
  if (std::any_of(part, outcome.chain.parts.end(), is_paid))
    return text + ", the rest on " + called(*part->option);
  return price.pays_for_overflow && option.overflow().empty() ? text + ", the rest on demand" : text;
}

bool has_later_capital(const CostSummary& price) {
  return price.capital > 0 && price.capital > price.upfront_without_loans + half_a_cent;
}

std::string describe_obligations(const Outcome& outcome, const Currency& currency) {
  const CostSummary& price = outcome.price.value();
  std::vector<std::string> clauses;
  if (has_later_capital(price))
    clauses.push_back(fmt::format("needs {} of capital", currency.rounded(price.capital)));
  if (const double replacements = outcome.chain.replacements(); is_money(replacements))
    clauses.push_back(fmt::format("spends {} on replacing hardware", currency.rounded(replacements)));
  if (is_money(price.owed_after_horizon))
    clauses.push_back(
        fmt::format("still owes {} after the horizon", currency.rounded(price.owed_after_horizon)));
  return clauses.empty() ? "" : fmt::format(" {} {}.", called(*outcome.option), listed(clauses));
}

Table parts_table(std::span<const Outcome> outcomes) {
  Table table{{{"Option"},
               {"Part"},
               {"Nodes", Shown::number},
               {"Work", Shown::share},
               {"Capital", Shown::amount},
               {"Total", Shown::amount}}};
  for (const Outcome& outcome : outcomes) {
    const std::vector<ChainPart>& parts = outcome.chain.parts;
    for (const ChainPart& part : parts.size() > 1 ? parts : std::vector<ChainPart>()) {
      table.rows.push_back({part.option == parts.front().option ? title_of(*outcome.option) : "",
                            title_as_part(*part.option), part.nodes, part.share_of_work,
                            part.capital > 0 ? Json(part.capital) : Json(), part.total});
    }
  }
  return table;
}

Json parts_data(const Chain& chain) {
  return mapped(chain.parts, [](const ChainPart& part) {
    const auto line_data = [](const PartLine& line) {
      return Json::object({{"id", line.id}, {"total", line.total}});
    };
    return Json::object({{"name", part.option->name},
                         {"committed", part.option->is_committed},
                         {"nodes", part.nodes},
                         {"capital", part.capital},
                         {"total", part.total},
                         {"share_of_work", part.share_of_work},
                         {"lines", mapped(part.lines, line_data)}});
  });
}

MonthChart month_chart(const Chain& chain, const Calendar& calendar) {
  MonthChart chart{.peaks = {chain.peak_by_month.begin() + 1, chain.peak_by_month.end()}};
  for (int month = 1; month <= calendar.horizon_months; ++month)
    chart.months.push_back(calendar.written(month).text());
  for (const ChainPart& part : chain.parts) {
    if (part.share_of_work <= 0) continue;
    chart.layers.push_back(
        {title_of(*part.option), mapped(std::span(part.work_by_month).subspan(1),
                                        [](double work) { return work / hours_per_month; })});
  }
  return chart;
}

Table figures_of(const MonthChart& chart) {
  Table table = Table::with_titles("Month", Shown::number, mapped(chart.layers, &MonthChart::Layer::name));
  table.columns.push_back({"Peak", Shown::number});
  for (std::size_t month = 0; month < chart.months.size(); ++month) {
    Cells& row = table.rows.emplace_back(1, Json(chart.months[month]));
    for (const MonthChart::Layer& layer : chart.layers) row.emplace_back(show_number(layer.gpus[month], 3));
    row.emplace_back(show_number(chart.peaks[month], 3));
  }
  return table;
}

}  // namespace gputco
