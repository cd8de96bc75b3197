#include "report/review_report.hpp"

#include "base/units.hpp"
#include "report/phrases.hpp"
#include "report/review_phrases.hpp"

namespace gputco {
namespace {

Table month_rows(const Review& review) {
  const Case& resolved = review.plan.resolved;
  return Table::of(
      "month planned_gpu_hours actual_gpu_hours planned expected actual volume_effect price_effect partial "
      "share_of_month has_burst currency",
      review.months, [&](const ReviewedMonth& month) {
        return Cells{resolved.calendar().written(month.number).text(),
                     month.planned_gpu_hours,
                     month.actual_gpu_hours,
                     month.planned,
                     month.expected,
                     month.actual,
                     month.volume_effect(),
                     month.price_effect(),
                     month.is_partial(),
                     month.share,
                     month.has_burst,
                     resolved.currency().code()};
      });
}

Json switching_data(const Review& review, const Switching& switching) {
  const Calendar& calendar = review.plan.resolved.calendar();
  const Switch* advised = switching.advised();
  const auto switch_data = [&](const Switch& change) {
    return Json::object({{"name", change.option->name},
                         {"npv", change.npv},
                         {"reason", Json::text_or_null(change.reason)},
                         {"nodes", change.nodes},
                         {"from", calendar.written(change.first_month).text()},
                         {"sale_value", change.sale_value}});
  };
  return Json::object(
      {{"switch_to", name_data(advised != nullptr ? advised->option : nullptr)},
       {"shape", name_of(switching.shape)},
       {"npv_of_staying", switching.npv_of_staying},
       {"signed_until",
        switching.signed_until ? Json(calendar.written(*switching.signed_until).text()) : Json()},
       {"options", mapped(switching.switches, switch_data)}});
}

Json review_json(const Review& review, const std::vector<Switching>& by_shape) {
  const Case& resolved = review.plan.resolved;
  return Json::object(
      {{"currency", resolved.currency().code()},
       {"horizon_months", resolved.calendar().horizon_months},
       {"start", start_data(resolved.calendar())},
       {"option", review.plan.name()},
       {"verdict", review_verdict(review, by_shape)},
       {"covers", name_of(review.actuals.coverage)},
       {"month_hours", name_of(review.month_hours)},
       {"months", month_rows(review).objects()},
       {"planned_total", total(review.planned_cash)},
       {"forecast_total", total(review.forecast_cash)},
       {"forecast_total_as_so_far", review.total_as_so_far},
       {"demand_ratio", review.demand_ratio},
       {"forecast_by_month", review.forecast_cash},
       {"obstacle", Json::text_or_null(review.obstacle)},
       {"stay_or_switch", by_shape.empty() ? Json() : switching_data(review, by_shape.front())}});
}

Table months_table(const Review& review) {
  const Currency currency = review.plan.resolved.currency();
  Table table{{{"Month"},
               {"GPU-hours", Shown::number},
               {"Of plan", Shown::share},
               {"Planned", Shown::amount},
               {"Actual", Shown::amount},
               {"By use", Shown::amount},
               {"By price", Shown::amount}}};
  const auto effect = [&](std::optional<double> amount, double planned) -> Json {
    if (!amount) return {};
    // Beside a large amount, the cents of a bill's rounding would only distract.
    const double shown = planned < 1000 ? *amount : std::round(*amount);
    return is_money(shown) ? (shown > 0 ? "+" : "") + currency.amount(shown) : currency.amount(0);
  };
  const auto add = [&](std::string label, const ReviewedMonth& month, std::optional<double> by_price) {
    table.rows.push_back({std::move(label), std::round(month.actual_gpu_hours),
                          month.actual_gpu_hours / month.planned_gpu_hours, month.planned, month.actual,
                          effect(month.volume_effect(), month.planned), effect(by_price, month.planned)});
  };
  for (const ReviewedMonth& month : review.months) {
    add(review.plan.resolved.calendar().written(month.number).text() + (month.is_partial() ? " *" : ""),
        month, month.price_effect());
  }
  if (const MonthsSoFar all = review.so_far(); review.months.size() > 1)
    add("So far", all.sum, all.price_effect);
  return table;
}

LineChart forecast_chart(const Review& review) {
  const auto spent_so_far = [](const CashFlow& cash) {
    const CashFlow spent = cumulative(cash);
    return std::vector<std::optional<double>>(spent.begin(), spent.end());
  };
  LineChart chart = chart_of_spending(review.plan.resolved.calendar());
  chart.lines = {{"actual, then forecast", spent_so_far(review.forecast_cash)},
                 {"plan", spent_so_far(review.planned_cash)}};
  chart.mark = chart.steps.at(static_cast<std::size_t>(review.last_month()));
  chart.mark_name = "so far";
  return chart;
}

Table switches_table(const Review& review, const Switching& switching) {
  Table table{{{"Option"}, {"NPV", Shown::rounded_amount}, {"How"}}};
  if (switching.switches.empty()) return table;
  table.rows.push_back({title_of(review.plan.chain.front()), switching.npv_of_staying,
                        switching.npv_of_staying ? "stay" : "stay, but it cannot do the work"});
  for (const Switch& change : switching.switches) {
    table.rows.push_back({title_of(*change.option), change.npv,
                          change.npv ? describe_switch(review, switching, change) : change.reason});
  }
  return table;
}

Blocks review_blocks(const Review& review, const std::vector<Switching>& by_shape) {
  Blocks blocks{Verdict{review_verdict(review, by_shape)}, months_table(review)};
  if (std::ranges::any_of(review.months, &ReviewedMonth::is_partial))
    add_paragraph(blocks, "* A part month, compared with the same part of the plan.");
  add_section(blocks, "Spent so far, with every line", forecast_chart(review));
  if (!by_shape.empty()) {
    add_section(
        blocks,
        "From " + review.plan.resolved.calendar().name_of(review.last_month() + 1) + ", without sunk costs",
        switches_table(review, by_shape.front()));
  }
  add_section(blocks, "It rests on", review_notes(review, by_shape));
  return blocks;
}

}  // namespace

Report review_report(const Review& review, const std::vector<Switching>& by_shape) {
  return {"gputco.review/1",
          review.plan.resolved.currency(),
          review.warnings,
          [&] { return review_json(review, by_shape); },
          [&] { return month_rows(review); },
          [&] { return review_blocks(review, by_shape); }};
}

}  // namespace gputco
