#pragma once

#include "catalog/rent_history.hpp"

// Where a rent stands in the record of its GPU.
namespace gputco {

/// The catalog's prices for one GPU: each provider's cheapest, cheapest first.
struct PriceMarket {
  std::string kind;     ///< Empty for all kinds of provider.
  int term_months = 0;  ///< 0 for on demand, and for spot.
  std::vector<const Offer*> offers;
  double median = 0;  ///< For a GPU-hour, in US dollars.
};

/// Nothing where no such provider offers the GPU so.
[[nodiscard]] std::optional<PriceMarket> market_of(const Catalog& catalog, const Gpu& gpu,
                                                   const std::string& kind, Procurement pricing,
                                                   int term_months = 0);

/// A series of the built-in index, and a rent to hold against it. Rents are in US dollars a GPU-hour.
struct RentInRecord {
  const RentSeries* series = nullptr;
  std::optional<double> rent;

  [[nodiscard]] std::size_t place_of_low() const;
  [[nodiscard]] std::size_t place_of_high() const;
  [[nodiscard]] std::size_t count_dearer_quarters() const;
};

struct RentRecord {
  const Gpu* gpu = nullptr;
  std::vector<RentInRecord>
      kinds;  ///< The one that was asked for first. Each has the catalog's median as its rent.
  Warnings warnings;
};

/// Throws BadValue for a GPU, or a kind, that has no record.
[[nodiscard]] RentRecord rent_record(const Catalog& catalog, const Gpu& gpu, std::optional<RentKind> first,
                                     Date today);

}  // namespace gputco
