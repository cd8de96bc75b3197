#include "analysis/vet/quote.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/strings.hpp"
#include "cost/pricer.hpp"
#include "text/scalars.hpp"

namespace gputco {
namespace {

std::optional<PriceMarket> quote_market_of(const Catalog& catalog, const VettedQuote& vetted,
                                           const std::string& kind, int term_months) {
  std::optional<PriceMarket> market =
      market_of(catalog, *vetted.gpu, kind, term_months > 0 ? Procurement::reserved : Procurement::on_demand,
                term_months);
  if (market) market->median = from_dollars(market->median, vetted.exchange_rate);
  return market;
}

/// For the quote's own term, or else for the nearest one that such providers publish.
std::optional<PriceMarket> term_market_of(const Catalog& catalog, const VettedQuote& vetted,
                                          const std::string& kind) {
  std::set<std::pair<double, int>> terms;
  for (const Offer& offer : catalog.offers()) {
    if (offer.gpu == vetted.gpu->id && offer.term_months > 0)
      terms.emplace(std::abs(std::log(1.0 * offer.term_months / vetted.term_months)), offer.term_months);
  }
  for (const auto& [distance, months] : terms) {
    if (std::optional<PriceMarket> market = quote_market_of(catalog, vetted, kind, months)) return market;
  }
  return std::nullopt;
}

/// Priced as a scenario of one reservation, so that its total is the one that `compare` would give.
void price_quote(const Record& quote, VettedQuote& vetted) {
  const int months = std::max(vetted.term_months, 1);
  Scenario scenario{.options = {{"quote"}}};
  Section& terms = scenario.options.front().terms;
  const auto add = [](Section& section, Key key, std::optional<double> value) {
    if (value) section.add({key, *value, standard_default()});
  };
  add(scenario.top, "horizon_months", months);
  add(scenario.top, "workload.utilization", 1);
  add(scenario.top, "workload.gpus", quote.number("gpus"));
  add(scenario.top, "workload.storage_gb", quote.number("storage_gb"));
  add(scenario.top, "workload.egress_gb_per_month", quote.number("egress_gb_per_month"));
  terms.add(text_setting("pricing", "reserved", standard_default()));
  terms.add(text_setting("costs[].name", "fees", standard_default()));
  add(terms, "term_months", months);
  add(terms, "costs[].once", quote.number("setup_fee"));
  add(terms, "costs[].per_month", quote.number("fees_per_month"));
  for (const Key key : {Key("price_per_gpu_hour"), Key("storage_per_gb_month"), Key("egress_per_gb")})
    add(terms, key, quote.number(key.field().path));
  const Case resolved(std::move(scenario));
  Pricer pricer(resolved);
  const CostSummary price = pricer.price();
  const double rent = price.total - total(pricer.values().by_month(pricer.costing().data_cash));
  vetted.ledger = price.ledger;
  vetted.has_fees = quote.number("setup_fee") > 0 || quote.number("fees_per_month") > 0;
  vetted.all_in_per_gpu_hour = price.cost_per_gpu_hour.value();
  vetted.rent_per_gpu_hour = price.total > 0 ? vetted.all_in_per_gpu_hour * rent / price.total : 0;
  if (vetted.term_months > 0) vetted.commitment = rent;
}

void require_essentials(const Record& quote) {
  Problems problems;
  for (const std::string_view key : {"gpu", "gpus", "price_per_gpu_hour"}) {
    if (!quote.has(key))
      problems.add(quote.position(key), "the quote has no " + std::string(key),
                   "add it, or --" + replaced(key, "_", "-"));
  }
  if (quote.currency().is_dollar() == quote.has("exchange_rate")) {
    problems.add(quote.position("exchange_rate"),
                 "currency and exchange_rate go together, since catalog prices are in US dollars",
                 "give both in the quote's file, or neither");
  }
  problems.throw_if_any();
}

}  // namespace

VettedQuote vet_quote(const Record& quote, const Catalog& catalog) {
  require_essentials(quote);
  VettedQuote vetted{.kind = quote.has("provider_kind")
                                 ? quote.text("provider_kind")
                                 : catalog.provider_kind(lower_case(quote.text("provider"))),
                     .term_months = static_cast<int>(quote.number("term_months").value_or(0)),
                     .exchange_rate = quote.number("exchange_rate")};
  vetted.gpu = read_at(quote.position("gpu"), [&] { return &catalog.gpu(quote.text("gpu")); });
  price_quote(quote, vetted);
  // The kind of provider tells more than the term does: a marketplace charges a quarter of a hyperscaler's
  // price.
  const bool is_contract = vetted.term_months > 0;
  // A contract that someone needs to vet is nearly always a GPU cloud's.
  for (const std::string& kind :
       {vetted.kind.empty() && is_contract ? "gpu-cloud" : vetted.kind, std::string()}) {
    if (!vetted.on_demand) vetted.on_demand = quote_market_of(catalog, vetted, kind, 0);
    if (!vetted.market && is_contract) vetted.market = term_market_of(catalog, vetted, kind);
    if (!vetted.market) vetted.market = vetted.on_demand;
  }
  if (vetted.commitment && vetted.on_demand)
    vetted.break_even_utilization = vetted.rent_per_gpu_hour / vetted.on_demand->median;
  if (const RentSeries* series = find_series(builtin_rent_history(), vetted.gpu->id,
                                             rent_kind_of(vetted.kind, Procurement::on_demand)))
    vetted.record = {series, vetted.rent_per_gpu_hour / vetted.exchange_rate.value_or(1)};
  vetted.flags = quote_flags(quote, vetted);
  return vetted;
}

}  // namespace gputco
