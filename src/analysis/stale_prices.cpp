#include "analysis/stale_prices.hpp"

#include <fmt/format.h>

#include "base/strings.hpp"
#include "catalog/catalog.hpp"

namespace gputco {
namespace {

/// What is left of 80 columns after "warning: ".
constexpr std::size_t longest_message = 71;

std::string message_naming(const std::vector<std::string>& entries, std::size_t named) {
  return fmt::format("Stale prices: {}.", listed_briefly(entries, named));
}

/// A rent, hardware, and a running cost such as pay each grow stale at their own age.
bool is_stale_for_its_kind(const Setting& price, Date today) {
  const Key key = price.key;
  // Such a date is a slip, and says nothing of the price's age.
  if (is_from_the_future(*price.origin, today)) return true;
  if (key == Key("price_per_node")) return is_stale(*price.origin, today, hardware_stale_after_days);
  const bool is_rent = key == Key("price_per_node_hour") || key == Key("price_per_gpu_hour") ||
                       key == Key("upfront_per_node") || key == Key("on_demand_price_per_node_hour");
  return is_stale(*price.origin, today, is_rent ? stale_after_days : running_cost_stale_after_days);
}

}  // namespace

std::optional<Date> date_of_prices(const Scenario& scenario, const Option& option) {
  std::optional<Date> oldest;
  for (const Option* link : scenario.links_of({&option})) {
    for (const Setting& price : link->terms.settings()) {
      const std::optional<Date>& date = price.origin->as_of;
      if (date && price.field().is_price()) oldest = std::min(*date, oldest.value_or(*date));
    }
  }
  return oldest;
}

void warn_of_stale_prices(std::span<const PlacedSetting> prices, Date today, Warnings& warnings) {
  std::vector<const Option*> options;
  std::vector<std::string> entries;
  for (const auto& [option, price] : prices) {
    if (option == nullptr || includes(options, option) || !is_stale_for_its_kind(*price, today)) continue;
    options.push_back(option);
    const std::optional<Date>& date = price->origin->as_of;
    entries.push_back(fmt::format("{} ({})", option->name, date ? date->month_text() : "undated"));
  }
  if (entries.empty()) return;
  std::size_t named = 1;
  while (named < entries.size() && message_naming(entries, named + 1).size() <= longest_message) ++named;
  warn(warnings, "stale_price", message_naming(entries, named));
}

}  // namespace gputco
