#include "analysis/vet/rent_record.hpp"

#include <fmt/format.h>

#include <map>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "text/scalars.hpp"

namespace gputco {
namespace {

[[noreturn]] void refuse_lack_of_record(const Gpu& gpu, std::optional<RentKind> kind) {
  std::vector<std::string> recorded;
  for (const RentSeries& series : builtin_rent_history()) {
    if ((!kind || series.kind == kind) && !includes(recorded, series.gpu)) recorded.push_back(series.gpu);
  }
  throw BadValue(fmt::format("too few {}rents of {} are on record for an index",
                             kind ? std::string(name_of(*kind)) + " " : "", gpu.id),
                 "name " + listed(recorded, "or"));
}

}  // namespace

std::optional<PriceMarket> market_of(const Catalog& catalog, const Gpu& gpu, const std::string& kind,
                                     Procurement pricing, int term_months) {
  std::map<std::string, const Offer*> cheapest;
  for (const Offer& offer : catalog.offers()) {
    if (offer.gpu != gpu.id || offer.pricing != pricing || offer.term_months != term_months ||
        !offer.suspect.empty() || offer.provider == typical_provider)
      continue;
    const Offer*& known = cheapest[offer.provider];
    if (known == nullptr || offer.effective_per_gpu_hour() < known->effective_per_gpu_hour()) known = &offer;
  }
  PriceMarket market{kind, term_months};
  for (const auto& [provider, offer] : cheapest) {
    if (kind.empty() || catalog.provider_kind(provider) == kind) market.offers.push_back(offer);
  }
  if (market.offers.empty()) return std::nullopt;
  std::ranges::stable_sort(market.offers, {}, &Offer::effective_per_gpu_hour);
  const auto price = [&](std::size_t i) { return market.offers[i]->effective_per_gpu_hour(); };
  market.median = (price((market.offers.size() - 1) / 2) + price(market.offers.size() / 2)) / 2;
  return market;
}

std::size_t RentInRecord::place_of_low() const {
  return index_in(series->rents, std::ranges::min(series->rents));
}

std::size_t RentInRecord::place_of_high() const {
  return index_in(series->rents, std::ranges::max(series->rents));
}

std::size_t RentInRecord::count_dearer_quarters() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(series->rents, [&](double past) { return past > rent; }));
}

RentRecord rent_record(const Catalog& catalog, const Gpu& gpu, std::optional<RentKind> first, Date today) {
  RentRecord record{&gpu};
  for (const RentKind kind : rent_kinds) {
    const RentSeries* series = find_series(builtin_rent_history(), gpu.id, kind);
    if (series == nullptr) continue;
    // The record of spot is AWS's.
    const std::optional<PriceMarket> market =
        kind == RentKind::spot
            ? market_of(catalog, gpu, std::string(name_of(RentKind::hyperscaler)), Procurement::spot)
            : market_of(catalog, gpu, std::string(name_of(kind)), Procurement::on_demand);
    record.kinds.insert(kind == first ? record.kinds.begin() : record.kinds.end(),
                        {series, market ? std::optional(market->median) : std::nullopt});
    if (market && std::ranges::any_of(market->offers,
                                      [&](const Offer* offer) { return is_stale(*offer->origin, today); }))
      warn(record.warnings, "stale_price",
           fmt::format("Some of the catalog's {} rents are over {} days old.", name_of(kind),
                       stale_after_days));
  }
  if (record.kinds.empty() || (first && record.kinds.front().series->kind != first))
    refuse_lack_of_record(gpu, first);
  return record;
}

}  // namespace gputco
