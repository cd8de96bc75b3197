#include "report/phrases.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/strings.hpp"
#include "base/units.hpp"
#include "catalog/entries.hpp"
#include "scenario/values.hpp"

namespace gputco {
namespace {

int months_a_tick(int horizon) {
  if (horizon > 36) return 12 * ((horizon + 71) / 72);
  return horizon > 6 ? 3 * ((horizon + 17) / 18) : 1;
}

}  // namespace

std::string show_span(int months) {
  return months % 12 == 0 ? show_count(months / 12.0, "year") : show_count(months, "month");
}

std::string short_gpu_name(std::string_view id) {
  return replaced(id, "-SXM", "");
}

std::string_view per_node(const Option& option) {
  return option.terms.number("gpus_per_node") > 1 ? "a node" : "each";
}

bool has_typical_price(const Option& option) {
  const Setting* rent = option.main_price();
  return option.provider() == typical_provider && rent != nullptr && !rent->origin->is_written();
}

std::string describe_discounting(const Section& top) {
  const double tax_rate = top.number("finance.tax_rate");
  return fmt::format("Money is discounted at {} a year{}; costs are {}.",
                     show_share(top.number("finance.discount_rate")),
                     top.is_written("finance.discount_rate") ? "" : " (default)",
                     tax_rate > 0 ? "after tax at " + show_share(tax_rate) : "before tax");
}

std::string title_of(const Case& resolved) {
  return std::string(resolved.top().has("name") ? resolved.top().text("name") : "What the GPUs will cost");
}

std::string describe_payback(const Case& resolved, const PaybackResult& result) {
  const std::string a = called(*result.pair[0]);
  const std::string b = called(*result.pair[1]);
  if (!result.plain.months) {
    const bool by_resale = result.prices[0].npv < result.prices[1].npv && result.prices[0].is_resold;
    return fmt::format("{} does not pay back against {} within {}{}.", a, b,
                       show_span(resolved.calendar().horizon_months),
                       by_resale ? ": it wins only by what the hardware is worth at the end" : "");
  }
  if (*result.plain.months == 0)
    return fmt::format("{} has never cost more than {}, so there is nothing to pay back.", a, b);
  const std::string discounted = result.discounted.months
                                     ? show_fixed(*result.discounted.months, 1) + " discounted"
                                     : "not within the horizon when discounted";
  const bool undiscounted = resolved.top().number("finance.discount_rate") == 0;
  const Calendar& calendar = resolved.calendar();
  const std::string date =
      calendar.start ? "in " + calendar.name_of(static_cast<int>(round_up(*result.plain.months))) + ", " : "";
  return fmt::format("{} pays back against {} {}after {} months{}.", a, b, date,
                     show_fixed(*result.plain.months, 1), undiscounted ? "" : " (" + discounted + ")");
}

std::string_view describe_market(RentKind kind) {
  constexpr std::array<std::string_view, 3> markets{"at GPU clouds", "at hyperscalers", "on spot"};
  return markets.at(static_cast<std::size_t>(kind));
}

LineChart chart_of_spending(const Calendar& calendar) {
  LineChart chart{"Month", "Spent so far"};
  const int horizon = calendar.horizon_months;
  for (int month = 0; month <= horizon; ++month) {
    chart.steps.push_back({static_cast<double>(month), calendar.written(month).text()});
    // A date takes more room than a number, and a year of them begins with month 1.
    const bool is_tick = calendar.start ? month > 0 && (month - 1) % months_a_tick(horizon * 3 / 2) == 0
                                        : month % months_a_tick(horizon) == 0;
    if (is_tick) chart.ticks.push_back(chart.steps.back());
  }
  return chart;
}

LineChart payback_chart(const PaybackResult& result, const Calendar& calendar) {
  LineChart chart = chart_of_spending(calendar);
  for (std::size_t i = 0; i < result.pair.size(); ++i) {
    const CashFlow spent = cumulative(result.prices.at(i).payback_cash);
    chart.lines.push_back({title_of(*result.pair.at(i)), {spent.begin(), spent.end()}});
  }
  if (const double months = result.plain.months.value_or(0); months > 0)
    chart.mark = {months, calendar.start
                              ? "pays back in " + calendar.name_of(static_cast<int>(round_up(months)))
                              : "pays back at month " + show_fixed(months, 1)};
  return chart;
}

std::vector<std::string> each_once_with_files(
    const std::vector<std::pair<std::string, std::string>>& remarks) {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> texts;
  std::map<std::string, std::vector<std::string>> files;
  for (const auto& [file, text] : remarks) {
    if (!files.contains(text)) texts.push_back(text);
    files[text].push_back(file);
  }
  return mapped(texts, [&](const std::string& text) {
    const std::string& first = files[text].front();
    const bool names_its_file = files[text].size() == 1 && text.starts_with(first + ":");
    return first.empty() || names_its_file ? text : listed_briefly(files[text], most_named) + ": " + text;
  });
}

Json signed_amount(double amount, const Currency& currency) {
  return is_money(amount) ? Json((amount > 0 ? "+" : "") + currency.amount(amount)) : Json();
}

std::string two_of_many(const Case& resolved) {
  if (resolved.ranked_options().size() <= 2) return {};
  return "This compares only two options. At other values a third may beat both, which `gputco "
         "sweep` shows.";
}

Json value_data(const Setting& setting) {
  if (setting.field().type.kind == ValueKind::truth) return setting.number() != 0;
  return setting.field().is_numeric() ? Json(setting.number()) : Json(setting.text);
}

Json date_data(const Origin& origin) {
  return origin.as_of ? Json(origin.as_of->text()) : Json();
}

Json origin_data(const Origin& origin) {
  const bool flag = origin.kind == Origin::Kind::flag;
  return Json::object({{"kind", origin.kind_name()},
                       {"file", Json::text_or_null(flag ? "" : origin.where.file)},
                       {"line", origin.where.line > 0 ? Json(origin.where.line) : Json()},
                       {"source", Json::text_or_null(flag ? origin.where.file : origin.source)},
                       {"as_of", date_data(origin)}});
}

Json start_data(const Calendar& calendar) {
  return calendar.start ? Json(calendar.written(1).text()) : Json();
}

Json name_data(const Option* option) {
  return option != nullptr ? Json(option->name) : Json();
}

Json unit_data(std::string_view unit, const Currency& currency) {
  return Json::text_or_null(unit_code(unit, currency));
}

}  // namespace gputco
