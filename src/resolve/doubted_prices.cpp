#include "resolve/doubted_prices.hpp"

#include <fmt/format.h>

#include <cmath>

#include "catalog/reader.hpp"
#include "scenario/values.hpp"

namespace gputco {
namespace {

/// Of the cheapest known price. Half of it may be a slip, and a third off is a good deal.
constexpr double deepest_believable_share = 0.55;
/// A figure so far above the dearest GPU is no one's price of a GPU.
constexpr double dearest_believable_factor = 1.5;

/// A lock holds only the entries that are in use, so other prices are looked up here.
const Catalog& market() {
  static const Catalog builtin = builtin_catalog();
  return builtin;
}

/// In dollars for each GPU, rising.
struct MarketPrices {
  std::vector<double> all;
  std::vector<double> of_entry;  ///< That the option names.
};

MarketPrices market_prices(const Option& option, std::string_view gpu) {
  MarketPrices prices;
  const auto add = [&](const std::string& entry, double price) {
    prices.all.push_back(price);
    if (entry == option.catalog_entry()) prices.of_entry.push_back(price);
  };
  if (option.is(procured::cloud)) {
    for (const Offer& offer : market().offers()) {
      if (offer.gpu == gpu && offer.pricing == option.procurement() && offer.suspect.empty())
        add(offer.id(), offer.effective_per_gpu_hour());
    }
  } else {
    for (const System& system : market().systems()) {
      if (system.gpu == gpu) add(system.id, system.price_per_node / system.gpus);
    }
  }
  std::ranges::sort(prices.all);
  std::ranges::sort(prices.of_entry);
  return prices;
}

bool is_users_price(const Setting& price) {
  return price.origin->is_written() || !price.origin->where.file.empty();
}

bool is_vouched_for(const Option& option, const Setting& price, const Catalog& catalog) {
  return std::ranges::any_of(catalog.find_offers(option.terms.text("offer")),
                             [&](const Offer* row) { return row->vouched && row->origin == price.origin; });
}

/// `option` may be one purchase. Empty where there is no doubt.
std::string doubt_of(const Scenario& scenario, const Option& option, const Catalog& catalog,
                     double exchange_rate) {
  const Setting* price = option.main_price();
  const double gpus = option.terms.number("gpus_per_node");
  if (price == nullptr || !is_users_price(*price) || gpus < 2 || option.terms.has("upfront_per_node") ||
      is_vouched_for(option, *price, catalog))
    return {};
  const Gpu* gpu = catalog.find_gpu(option.terms.has("gpu") ? option.terms.text("gpu")
                                                            : scenario.top.text("workload.gpu"));
  const MarketPrices prices = gpu != nullptr ? market_prices(option, gpu->id) : MarketPrices();
  if (prices.all.empty()) return {};
  const std::vector<double>& usual = prices.of_entry.empty() ? prices.all : prices.of_entry;
  const double rate = price->in_dollars ? 1 : exchange_rate;
  const double each = option.terms.greatest(price->key) / gpus;
  const double median = usual[usual.size() / 2] * rate;
  if (each * gpus > dearest_believable_factor * prices.all.back() * rate) return {};
  // Below the median over the root of their number, the figure is nearer to one GPU's price than to the
  // node's.
  if (each >= std::min(deepest_believable_share * usual.front() * rate, median / std::sqrt(gpus))) return {};
  const Currency currency = scenario.currency_of(*price);
  return fmt::format(
      "{}: {}{} is {}, or {} for each of its {} GPUs, where about {} is usual. Is it the price of one GPU?",
      price->origin->where.text(), option.prefix(), price->path(), show_setting(*price, currency),
      currency.price(each), show_number(gpus), currency.price(median));
}

}  // namespace

void doubt_price_of_one_gpu(const Scenario& scenario, Option& option, const Catalog& catalog,
                            double exchange_rate) {
  const auto is_own_price = [](const Setting& one) { return one.is_amount() && is_users_price(one); };
  if (option.has_suspect_price || std::ranges::none_of(option.terms.settings(), is_own_price)) return;
  for (const Option& purchase : option.each_purchase()) {
    const std::string doubt = doubt_of(scenario, purchase, catalog, exchange_rate);
    if (doubt.empty()) continue;
    option.has_suspect_price = true;
    warn(option.warnings, "implausible_value", doubt);
  }
}

void warn_if_discounted_twice(Option& option) {
  const Section& terms = option.terms;
  const Setting* discount = terms.find("discount");
  const Setting* price =
      terms.has("price_per_gpu_hour") ? terms.find("price_per_gpu_hour") : option.main_price();
  if (discount == nullptr || discount->number() == 0 || price == nullptr || !is_users_price(*price)) return;
  const Origin& of_discount = *discount->origin;
  const bool is_seen_with_price =
      price->origin->is_written() &&
      (of_discount.kind == Origin::Kind::flag || of_discount.where.file == price->origin->where.file);
  if (is_seen_with_price) return;
  warn(option.warnings, "double_discount",
       fmt::format(
           "{}: the discount of {} ({}) is taken off a price of your own ({}). If that price is negotiated "
           "already, write `discount: 0%` in the option.",
           option.name, show_share(discount->number()),
           Position{of_discount.where.file, of_discount.where.line}.text(),
           Position{price->origin->where.file, price->origin->where.line}.text()));
}

}  // namespace gputco
