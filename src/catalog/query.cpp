#include "catalog/query.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "text/scalars.hpp"

namespace gputco {
namespace {

bool gpu_matches(const Gpu& gpu, const CatalogQuery& query) {
  return (query.gpus.empty() || includes(query.gpus, gpu.id)) && gpu.memory_gb >= query.min_memory_gb;
}

/// The orders that offers and systems have in common.
template <typename Entry>
void sort_entries(std::vector<const Entry*>& entries, const Catalog& catalog, CatalogOrder order) {
  if (order == CatalogOrder::gpu) std::ranges::stable_sort(entries, {}, &Entry::gpu);
  if (order == CatalogOrder::memory) {
    std::ranges::stable_sort(entries, std::greater{},
                             [&](const Entry* entry) { return catalog.gpu(entry->gpu).memory_gb; });
  }
  if (order == CatalogOrder::date) {
    std::ranges::stable_sort(entries, std::greater{},
                             [](const Entry* entry) { return entry->origin->as_of; });
  }
}

}  // namespace

std::vector<const Offer*> select_offers(const Catalog& catalog, const CatalogQuery& query) {
  std::vector<const Offer*> offers;
  for (const Offer& offer : catalog.offers()) {
    if (!gpu_matches(catalog.gpu(offer.gpu), query) || offer.pricing != query.pricing.value_or(offer.pricing))
      continue;
    if (!query.providers.empty() && !includes(query.providers, offer.provider)) continue;
    if (!query.region.empty() &&
        !includes(catalog.places(offer.provider, offer.region), canonical_place(query.region)))
      continue;
    offers.push_back(&offer);
  }
  std::ranges::stable_sort(offers, {}, &Offer::effective_per_gpu_hour);
  if (query.order == CatalogOrder::provider) std::ranges::stable_sort(offers, {}, &Offer::provider);
  if (query.order == CatalogOrder::region) std::ranges::stable_sort(offers, {}, &Offer::region);
  if (query.order == CatalogOrder::pricing) {
    std::ranges::stable_sort(
        offers, {}, [](const Offer* offer) { return std::pair(offer->pricing, offer->term_months); });
  }
  sort_entries(offers, catalog, query.order);
  return offers;
}

std::vector<const System*> select_systems(const Catalog& catalog, const CatalogQuery& query) {
  auto systems = pointers_to(
      catalog.systems(), [&](const System& system) { return gpu_matches(catalog.gpu(system.gpu), query); });
  std::ranges::stable_sort(systems, {}, &System::price_per_node);
  sort_entries(systems, catalog, query.order);
  return systems;
}

std::vector<const Gpu*> select_gpus(const Catalog& catalog, const CatalogQuery& query) {
  auto gpus = pointers_to(catalog.gpus(), [&](const Gpu& gpu) { return gpu_matches(gpu, query); });
  if (query.order == CatalogOrder::gpu) std::ranges::stable_sort(gpus, {}, &Gpu::id);
  if (query.order == CatalogOrder::memory) std::ranges::stable_sort(gpus, std::greater{}, &Gpu::memory_gb);
  return gpus;
}

std::vector<Offer> with_default_terms(const Catalog& catalog, const std::vector<const Offer*>& offers) {
  std::map<std::vector<std::string>, std::vector<const Default*>> defaults;
  return mapped(offers, [&](const Offer* row) {
    Offer offer = *row;
    const auto [entry, fresh] = defaults.try_emplace(catalog.scopes_of(offer, offer.pricing));
    if (fresh) entry->second = catalog.defaults_for(entry->first);
    for (const Default* given : entry->second) {
      read_at(given->origin->where, [&] {
        if (given->key == "min_gpus" && !offer.min_gpus) offer.min_gpus = parse_number(given->value);
        if (given->key == "max_gpus" && !offer.max_gpus) offer.max_gpus = parse_number(given->value);
        if (given->key == "prepaid" && offer.takes_default_prepayment())
          offer.prepaid = parse_share(given->value);
      });
    }
    return offer;
  });
}

std::vector<std::string> place_names(const Catalog& catalog) {
  std::set<std::string> names;
  for (const Offer& offer : catalog.offers()) names.insert(offer.region);
  for (const Region& region : catalog.regions()) {
    names.insert(region.name);
    names.insert(region.places.begin(), region.places.end());
  }
  names.erase("");
  return {names.begin(), names.end()};
}

std::vector<std::string> provider_names(const Catalog& catalog) {
  std::set<std::string> names;
  for (const Offer& offer : catalog.offers()) names.insert(offer.provider);
  return {names.begin(), names.end()};
}

std::string known_provider(const Catalog& catalog, std::string_view name) {
  constexpr auto other_names =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"amazon", "aws"},
                                                                    {"google", "gcp"},
                                                                    {"googlecloud", "gcp"},
                                                                    {"microsoft", "azure"},
                                                                    {"oracle", "oci"},
                                                                    {"vastai", "vast"},
                                                                    {"lambdalabs", "lambda"}});
  const std::vector<std::string> names = provider_names(catalog);
  const std::string typed = folded(name);
  const auto* other = first_where(other_names, [&](const auto& entry) { return entry.first == typed; });
  for (const std::string& known : names) {
    if (folded(known) == typed || (other != nullptr && known == other->second)) return known;
  }
  throw BadValue("there is no provider " + in_quotes(name),
                 suggest(name, names, "write one of " + listed(names, "or")));
}

}  // namespace gputco
