#include "report/recharge_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.hpp"
#include "base/units.hpp"
#include "report/phrases.hpp"

namespace gputco {
namespace {

bool has_grant(const Recharge& recharge) {
  return is_money(recharge.whole.grant);
}

std::string describe_cloud_rate(const Recharge& recharge) {
  if (recharge.cloud.empty() || recharge.gpu_kinds.size() > 1) return {};
  const CloudRate& cheapest = *std::ranges::min_element(recharge.cloud, {}, &CloudRate::price_per_gpu_hour);
  return fmt::format(" On demand, the same card rents from {}, at {}.",
                     recharge.resolved.currency().price(cheapest.price_per_gpu_hour), cheapest.name);
}

std::string recharge_verdict(const Recharge& recharge) {
  const Currency currency = recharge.resolved.currency();
  const Recovery& whole = recharge.whole;
  const RechargeRates rates = whole.rates().value();
  std::vector<std::string> charges{fmt::format("{} for an hour of one {} to recover everything",
                                               currency.price(rates.full),
                                               listed(mapped(recharge.gpu_kinds, short_gpu_name), "or"))};
  if (has_grant(recharge))
    charges.push_back(fmt::format("{} net of the grant of {}", currency.price(rates.net_of_grant),
                                  currency.rounded(whole.grant)));
  if (is_money(whole.capital))
    charges.push_back(currency.price(rates.operating) + " for running costs alone");
  return fmt::format("Charge {}. That holds if the {} of {} {} {} busy, which is {} GPU-hours over {}.{}",
                     listed(charges, "or"), show_count(recharge.gpus, "GPU"), called(*recharge.option),
                     recharge.gpus == 1 ? "is" : "are", show_share(whole.utilization(), 2),
                     show_short(whole.busy_gpu_hours), show_span(recharge.resolved.calendar().horizon_months),
                     describe_cloud_rate(recharge));
}

Json recovery_data(const Recovery& recovery) {
  const std::optional<RechargeRates> rates = recovery.rates();
  return Json::object({{"busy_gpu_hours", recovery.busy_gpu_hours},
                       {"utilization", recovery.utilization()},
                       {"costs", Json::object({{"operating", recovery.operating},
                                               {"capital", recovery.capital},
                                               {"grant", recovery.grant}})},
                       {"rates", rates ? Json::object({{"operating", rates->operating},
                                                       {"net_of_grant", rates->net_of_grant},
                                                       {"full", rates->full}})
                                       : Json()}});
}

Json recharge_json(const Recharge& recharge) {
  const auto with_recovery = [](Json data, const Recovery& recovery) {
    data.merge(recovery_data(recovery));
    return data;
  };
  Json data = with_recovery(Json::object({{"currency", recharge.resolved.currency().code()},
                                          {"horizon_months", recharge.resolved.calendar().horizon_months},
                                          {"start", start_data(recharge.resolved.calendar())},
                                          {"option", recharge.option->name},
                                          {"gpu", join(recharge.gpu_kinds, ";")},
                                          {"nodes", recharge.nodes},
                                          {"gpus", recharge.gpus},
                                          {"verdict", recharge_verdict(recharge)}}),
                            recharge.whole);
  data.set("resale", recharge.resale);
  data.set("by_year", mapped(recharge.years, [&](const RechargeYear& year) {
             return with_recovery(Json::object({{"year", year.number},
                                                {"first_month", year.first_month},
                                                {"last_month", year.last_month}}),
                                  year.recovery);
           }));
  data.set("by_use", mapped(recharge.uses, [&](const RechargeAtUse& use) {
             return with_recovery(Json::object({{"use_factor", use.use_factor}}), use.recovery);
           }));
  data.set("cloud", mapped(recharge.cloud, [](const CloudRate& rate) {
             return Json::object({{"name", rate.name},
                                  {"gpu", rate.gpu},
                                  {"provider_kind", Json::text_or_null(rate.provider_kind)},
                                  {"price_per_gpu_hour", rate.price_per_gpu_hour},
                                  {"origin", origin_data(*rate.origin)}});
           }));
  data.set("left_out", recharge.unpriced_lines);
  return data;
}

/// A row for the whole horizon at each use, and one for each year at the planned use.
Table rate_rows(const Recharge& recharge) {
  Table table = Table::with_columns(
      "option year use_factor busy_gpu_hours utilization operating_cost capital_cost grant operating "
      "net_of_grant full currency");
  const auto add = [&](const Json& year, double use_factor, const Recovery& recovery) {
    const std::optional<RechargeRates> rates = recovery.rates();
    const auto rate = [&](double RechargeRates::* which) { return rates ? Json((*rates).*which) : Json(); };
    table.rows.push_back({recharge.option->name, year, use_factor, recovery.busy_gpu_hours,
                          recovery.utilization(), recovery.operating, recovery.capital, recovery.grant,
                          rate(&RechargeRates::operating), rate(&RechargeRates::net_of_grant),
                          rate(&RechargeRates::full), recharge.resolved.currency().code()});
  };
  for (const RechargeAtUse& use : recharge.uses) add({}, use.use_factor, use.recovery);
  for (const RechargeYear& year : recharge.years) add(year.number, 1, year.recovery);
  return table;
}

Table table_of_rates(const Recharge& recharge, std::string title,
                     const std::vector<std::pair<std::string, Recovery>>& rows) {
  Table table{{{std::move(title)},
               {"Busy", Shown::share},
               {"GPU-hours", Shown::number},
               {"Running costs", Shown::price}}};
  if (has_grant(recharge)) table.columns.push_back({"Net of grant", Shown::price});
  table.columns.push_back({"Everything", Shown::price});
  for (const auto& [label, recovery] : rows) {
    Cells& row =
        table.rows.emplace_back(Cells{label, recovery.utilization(), std::round(recovery.busy_gpu_hours)});
    if (const std::optional<RechargeRates> rates = recovery.rates()) {
      row.emplace_back(rates->operating);
      if (has_grant(recharge)) row.emplace_back(rates->net_of_grant);
      row.emplace_back(rates->full);
    }
    row.resize(table.columns.size());
  }
  return table;
}

Table rates_by_year(const Recharge& recharge) {
  const Calendar& calendar = recharge.resolved.calendar();
  return table_of_rates(
      recharge, calendar.start ? "From" : "Year", mapped(recharge.years, [&](const RechargeYear& year) {
        const int months = year.last_month - year.first_month + 1;
        const std::string name =
            calendar.start ? calendar.name_of(year.first_month) : std::to_string(year.number);
        return std::pair(name + (months < 12 ? " (" + show_count(months, "month") + ")" : ""), year.recovery);
      }));
}

Table rates_by_use(const Recharge& recharge) {
  return table_of_rates(
      recharge, "Use", mapped(recharge.uses, [&](const RechargeAtUse& use) {
        const double change = (use.recovery.busy_gpu_hours / recharge.whole.busy_gpu_hours) - 1;
        return std::pair(use.use_factor == 1
                             ? "as planned"
                             : show_share(std::abs(change), 2) + (change < 0 ? " less" : " more"),
                         use.recovery);
      }));
}

Table cloud_rates(const Recharge& recharge) {
  Table table{{{"Offer"}, {"GPU"}, {"From"}, {"GPU-hour", Shown::price}, {"As of"}}};
  for (const CloudRate& rate : recharge.cloud) {
    table.rows.push_back({rate.name, short_gpu_name(rate.gpu),
                          rate.provider_kind.empty() ? "the scenario" : "cheapest " + rate.provider_kind,
                          rate.price_per_gpu_hour,
                          rate.origin->as_of ? Json(rate.origin->as_of->month_text()) : Json()});
  }
  return table;
}

Bullets recharge_notes(const Recharge& recharge) {
  const Currency currency = recharge.resolved.currency();
  const Recovery& whole = recharge.whole;
  Bullets notes{{fmt::format(
      "There are {} of running costs and {} of capital to recover, before tax and without any overflow.",
      currency.rounded(whole.operating), currency.rounded(whole.capital))}};
  if (is_money(recharge.resale)) {
    notes.items.push_back(fmt::format(
        "The capital is net of {} from selling the hardware. If it fetches nothing, everything takes {}.",
        currency.rounded(recharge.resale),
        currency.price(whole.rates().value().full + (recharge.resale / whole.busy_gpu_hours))));
  }
  const Recovery& lower = first_with(recharge.uses, &RechargeAtUse::use_factor, 0.75)->recovery;
  const double shortfall = (lower.rates().value().full - whole.rates().value().full) * lower.busy_gpu_hours;
  if (is_money(shortfall)) {
    notes.items.push_back(fmt::format("If you charge {} and use is {} lower, {} is not recovered.",
                                      currency.price(whole.rates().value().full),
                                      show_share(1 - (lower.busy_gpu_hours / whole.busy_gpu_hours), 2),
                                      currency.rounded(shortfall)));
  }
  if (!recharge.unpriced_lines.empty()) {
    notes.items.push_back(fmt::format(
        "{} has no price for {}, so the rates leave that out.", recharge.option->name,
        listed(std::vector<std::string>(recharge.unpriced_lines.begin(), recharge.unpriced_lines.end()),
               "or")));
  }
  return notes;
}

Blocks recharge_blocks(const Recharge& recharge) {
  Blocks blocks{Verdict{recharge_verdict(recharge)}};
  add_section(blocks, "By year, with the capital spread evenly", rates_by_year(recharge));
  add_section(blocks, "At lower and higher use", rates_by_use(recharge));
  add_section(blocks, "The same card on demand", cloud_rates(recharge));
  add_section(blocks, "It rests on", recharge_notes(recharge));
  return blocks;
}

}  // namespace

Report recharge_report(const Recharge& recharge) {
  return report_of("gputco.recharge/1", recharge, recharge.resolved.currency(), recharge.warnings,
                   recharge_json, rate_rows, recharge_blocks);
}

}  // namespace gputco
