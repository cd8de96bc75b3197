#include "report/quote_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"
#include "report/phrases.hpp"
#include "report/rent_record_report.hpp"

namespace gputco {
namespace {

std::string market_name(const PriceMarket& market, const Gpu& gpu) {
  return fmt::format(
      "{} {}, at {}", gpu.id, market.term_months > 0 ? "for " + show_span(market.term_months) : "on demand",
      market.kind.empty() ? "any kind of provider" : "a " + replaced(market.kind, "gpu-cloud", "GPU cloud"));
}

std::string quote_verdict(const Record& quote, const VettedQuote& vetted) {
  const Currency& currency = quote.currency();
  std::vector<std::string> unpriced;
  if (quote.number("storage_gb") > 0 && !quote.has("storage_per_gb_month")) unpriced.emplace_back("storage");
  if (quote.number("egress_gb_per_month") > 0 && !quote.has("egress_per_gb")) unpriced.emplace_back("egress");
  std::string text =
      fmt::format("This offer costs {} a GPU-hour {}", currency.price(vetted.all_in_per_gpu_hour),
                  unpriced.empty() ? "all in" : "before " + listed(unpriced));
  text += vetted.commitment ? fmt::format(", and commits {} over {}.", currency.rounded(*vetted.commitment),
                                          show_span(vetted.term_months))
                            : ", with no commitment.";
  if (!vetted.commitment && quote.number("setup_fee") > 0)
    text += " That spreads the set-up fee over one month.";
  if (vetted.market) {
    const double above = (vetted.rent_per_gpu_hour / vetted.market->median) - 1;
    const std::string side = show_share(std::abs(above), 2) + (above < 0 ? " under" : " over");
    text += fmt::format(" Its rent{} is {} the median of {} for {}.", vetted.has_fees ? ", with fees," : "",
                        std::abs(above) < 0.005 ? "at" : side, currency.price(vetted.market->median),
                        market_name(*vetted.market, *vetted.gpu));
  }
  return text + (vetted.flags.empty()
                     ? " None of the usual checks raises a question, which vouches for nothing."
                     : fmt::format(" It gives {} to check.", show_count(vetted.flags.size(), "reason")));
}

std::string market_notes(const VettedQuote& vetted, const Currency& currency) {
  if (!vetted.market) return "The catalog has no price for " + vetted.gpu->id + " to compare it with.";
  std::vector<std::string> notes;
  if (const int months = vetted.market->term_months; months != vetted.term_months) {
    notes.push_back(fmt::format("The catalog has no such price for a term of {}, so it is compared with {}.",
                                show_span(vetted.term_months),
                                months > 0 ? "those for " + show_span(months) : "on-demand prices"));
  }
  if (vetted.kind.empty()) {
    notes.emplace_back("Add --provider-kind to compare it only with providers of its own kind.");
  } else if (vetted.market->kind.empty()) {
    notes.emplace_back("No provider of its kind is listed with this GPU.");
  }
  if (const std::optional<double> use = vetted.break_even_utilization) {
    notes.push_back(fmt::format(
        "Renting on demand at {} would be cheaper {}.", currency.price(vetted.on_demand.value().median),
        *use >= 1 ? "at any utilization" : "below " + show_share(*use, 2) + " utilization"));
  }
  return join(notes, " ");
}

Table market_table(const VettedQuote& vetted, Date today, Warnings& warnings) {
  Table table{{{"offer"}, {"price_per_gpu_hour", Shown::price}, {"as_of"}, {"source"}}};
  std::vector<std::string> stale;
  for (const Offer* offer : vetted.market ? vetted.market->offers : std::vector<const Offer*>()) {
    table.rows.push_back(
        {offer->id(), vetted.price_of(*offer), date_data(*offer->origin), offer->origin->source});
    if (is_stale(*offer->origin, today)) stale.push_back(offer->id());
  }
  if (!stale.empty())
    warn(warnings, "stale_price",
         fmt::format("Prices over {} days old: {}.", stale_after_days, listed(stale)));
  return table;
}

}  // namespace

Report quote_report(const Record& quote, const VettedQuote& vetted, Date today) {
  Warnings warnings;
  const std::string verdict = quote_verdict(quote, vetted);
  Table market = market_table(vetted, today, warnings);
  Table lines{{{"id"}, {"total", Shown::amount}}};
  for (const LedgerLine& line : vetted.ledger.lines) lines.rows.push_back({line.id, total(line.amounts)});
  Bullets checks;
  Json flags = Json::list();
  std::vector<std::string> codes;
  for (const QuoteFlag& flag : vetted.flags) {
    checks.items.push_back(flag.message + " " + flag.ask);
    flags.push(Json::object({{"code", flag.code}, {"message", checks.items.back()}, {"ask", flag.ask}}));
    codes.emplace_back(flag.code);
  }
  const std::optional<PriceMarket>& held = vetted.market;
  const std::optional<double> deposit = quote.number("deposit");
  Json data = Json::object(
      {{"currency", quote.currency().code()},
       {"gpu", vetted.gpu->id},
       {"gpus", quote.number("gpus")},
       {"term_months", vetted.term_months},
       {"all_in_per_gpu_hour", vetted.all_in_per_gpu_hour},
       {"rent_per_gpu_hour", vetted.rent_per_gpu_hour},
       {"total_commitment", vetted.commitment},
       {"deposit_amount", deposit && vetted.commitment ? Json(*deposit * *vetted.commitment) : Json()},
       {"market_median", held ? Json(held->median) : Json()},
       {"market_kind", Json::text_or_null(held ? held->kind : "")},
       {"market_term_months", held ? Json(held->term_months) : Json()},
       {"break_even_utilization", vetted.break_even_utilization}});
  Table csv{{}, {data.items()}};
  for (const std::string& key : data.keys()) csv.columns.push_back({key});
  csv.columns.push_back({"flags"});
  csv.rows.front().emplace_back(join(codes, " "));
  data.set("verdict", verdict);
  data.set("flags", flags);
  data.set("lines", lines.objects());
  data.set("market", market.objects());
  data.set("history", vetted.record ? record_data(*vetted.record) : Json());

  Blocks blocks{Verdict{verdict}};
  add_paragraph(blocks, market_notes(vetted, quote.currency()));
  add_section(blocks, "Reasons to check, which prove nothing either way", checks);
  lines.columns = {{"Line"}, {"Total", Shown::amount}};
  if (lines.rows.size() > 1)
    add_section(blocks, "Always busy, over " + show_span(std::max(vetted.term_months, 1)), lines);
  market.columns = {{"Offer"}, {"GPU-hour", Shown::price}, {"As of"}};
  for (Cells& row : market.rows) row.pop_back();
  if (held) add_section(blocks, market_name(*held, *vetted.gpu), market);
  if (vetted.record) {
    add_section(
        blocks, "Against the record",
        Paragraph{describe_record(*vetted.record, "This rent") +
                  (vetted.commitment
                       ? " A contract is usually cheaper than on demand, and has no record of its own."
                       : "")});
    blocks.emplace_back(record_chart(*vetted.record, "this rent", vetted.exchange_rate.value_or(1)));
  }
  return {"gputco.quote/1", quote.currency(), warnings, ready(data), ready(csv), ready(blocks)};
}

}  // namespace gputco
