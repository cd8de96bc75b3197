#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "catalog/catalog.hpp"

namespace gputco {

enum class CatalogOrder : std::uint8_t { price, gpu, provider, region, pricing, memory, date };

/// What is left empty does not filter.
struct CatalogQuery {
  std::vector<std::string> gpus;  ///< As the catalog names them.
  std::vector<std::string> providers;
  std::string region;
  std::optional<Procurement> pricing;
  double min_memory_gb = 0;
  CatalogOrder order = CatalogOrder::price;
};

/// Price, for each GPU, breaks ties. Memory and date put the most first.
[[nodiscard]] std::vector<const Offer*> select_offers(const Catalog& catalog, const CatalogQuery& query);
[[nodiscard]] std::vector<const System*> select_systems(const Catalog& catalog, const CatalogQuery& query);
[[nodiscard]] std::vector<const Gpu*> select_gpus(const Catalog& catalog, const CatalogQuery& query);
/// Copies in which `min_gpus`, `max_gpus` and `prepaid` have their defaults where a row states none.
[[nodiscard]] std::vector<Offer> with_default_terms(const Catalog& catalog,
                                                    const std::vector<const Offer*>& offers);
[[nodiscard]] std::vector<std::string> provider_names(const Catalog& catalog);
/// The catalog's name for a provider. Throws BadValue.
[[nodiscard]] std::string known_provider(const Catalog& catalog, std::string_view name);

/// Every region, and every place that one lies in.
[[nodiscard]] std::vector<std::string> place_names(const Catalog& catalog);
inline constexpr std::string_view place_hint =
    "write a provider's region, a country code such as de, or eu, europe or north-america";

}  // namespace gputco
