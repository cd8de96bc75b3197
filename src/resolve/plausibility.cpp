#include "resolve/plausibility.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "catalog/query.hpp"
#include "resolve/country.hpp"
#include "resolve/doubted_prices.hpp"
#include "scenario/values.hpp"

namespace gputco {
namespace {

/// Wide on purpose: these catch a wrong unit, not a good deal. Prices are in US dollars.
struct UsualRange {
  Key key;
  bool per_gpu;
  double least;
  double most;
  std::string_view if_low;
  std::string_view if_high;
  double slip_if_low = 1;  ///< What undoes the likeliest slip.
  double slip_if_high = 1;
};

/// An exchange rate that differs from the catalog's by more than this factor may be inverted.
constexpr double far_exchange_rate = 1.2;

constexpr std::string_view dot_for_thousands = "A point marks decimals; write thousands as 250,000 or 250k.";

constexpr auto usual_ranges = std::to_array<UsualRange>({
    {"price_per_node", true, 60, 200'000, dot_for_thousands,
     "Is it the price of the whole fleet, or is gpus_per_node missing?", 1000},
    {"price_per_node_hour", true, 0.03, 25, "Is it the price of one GPU?",
     "Is gpus_per_node missing, or is it a monthly price?"},
    {"price_per_gpu_hour", false, 0.03, 25, "Is it the price of a minute?",
     "Is it the price of a whole node?"},
    {"staff_cost_per_year", false, 2000, 2e6, dot_for_thousands, "It is the cost of one person.", 1000},
    {"electricity_per_kwh", false, 0.005, 1.2, "It is the price of one kWh.", "Is it in cents, or for a MWh?",
     1, 0.01},
    {"load_kw_per_node", true, 0.002, 5, "It is in kW.", "Is it in watts, or is gpus_per_node missing?"},
    {"storage_per_gb_month", false, 0.0005, 2, "It is the price of a month.", "Is it the price of a TB?"},
    {"egress_per_gb", false, 0.0005, 2, "It is the price of one GB.", "Is it the price of a TB?"},
});

/// Units of the scenario's currency for a dollar, as nearly as these ranges need; 0 when that is not known.
double rough_rate(const Scenario& scenario, const Catalog& catalog) {
  if (const std::optional<double> usual = catalog_exchange_rate(catalog, scenario.currency())) return *usual;
  if (scenario.top.has("exchange_rate")) return scenario.top.number("exchange_rate");
  return contains("EUR GBP CHF CAD AUD", scenario.currency().code()) ? 1 : 0;
}

/// What is too cheap depends on the GPU.
double least_usual(const UsualRange& range, const Option& option, const Catalog& catalog) {
  const Gpu* gpu = catalog.find_gpu(option.terms.text("gpu"));
  if (gpu == nullptr) return range.least;
  if (range.key == Key("price_per_node")) return gpu->link_gb_per_s.value_or(0) > 0 ? 500 : range.least;
  if (!range.key.field().is_price()) return range.least;
  if (option.terms.has("upfront_per_node")) return 0;
  std::optional<double> cheapest;
  for (const Offer& offer : catalog.offers()) {
    if (offer.gpu == gpu->id)
      cheapest = std::min(offer.effective_per_gpu_hour(), cheapest.value_or(range.most));
  }
  return std::max(range.least, cheapest.value_or(0) / 3);
}

/// The slip is named in figures where undoing it gives a usual value. `value` and `least` are in the range's
/// unit.
std::string hint_for(const UsualRange& range, const Setting& setting, double value, double least) {
  const bool low = value < least;
  const double factor = low ? range.slip_if_low : range.slip_if_high;
  const bool is_undone = factor != 1 && value * factor >= least && value * factor <= range.most;
  return fmt::format("{}{}", low ? range.if_low : range.if_high,
                     is_undone ? " Did you mean " + show_number(setting.number() * factor) + "?" : "");
}

/// `option` is `whole` or one purchase of it. Of a schedule, the first point that is unusual stands for the
/// rest.
void warn_of_slip(const Scenario& scenario, const UsualRange& range, const Option& option,
                  const Catalog& catalog, Option& whole) {
  for (const Setting* point : option.terms.points(range.key)) {
    const Setting& setting = *point;
    const double rate = setting.field().type.kind == ValueKind::money ? rough_rate(scenario, catalog) : 1;
    const bool prepaid = option.terms.has("upfront_per_node");
    if (rate == 0 || (setting.number() == 0 && (prepaid || !setting.field().is_price()))) continue;
    const double value = setting.number() / rate / (range.per_gpu ? option.terms.number("gpus_per_node") : 1);
    const double least = least_usual(range, option, catalog);
    const bool low = value < least;
    if (!low && value <= range.most) continue;
    if (low && setting.field().is_price()) whole.has_suspect_price = true;
    warn(whole.warnings, "implausible_value",
         fmt::format("{}: {}{} is {}, which is unusually {}. {}", setting.origin->text(), option.prefix(),
                     setting.path(), show_setting(setting, scenario.currency()), low ? "low" : "high",
                     setting.number() == 0 ? "A price that is not known is not zero."
                                           : hint_for(range, setting, value, least)));
    return;
  }
}

void warn_of_slips(const Scenario& scenario, Option& option, const Catalog& catalog) {
  if (!option.has_written_key()) return;
  for (const Option& purchase : option.each_purchase()) {
    for (const UsualRange& range : usual_ranges) {
      if (purchase.terms.is_written(range.key)) warn_of_slip(scenario, range, purchase, catalog, option);
    }
  }
}

void warn_of_capped_spot(const Scenario& scenario, Option& option) {
  const Section& terms = option.terms;
  const Setting* cap = terms.find("on_demand_price_per_node_hour");
  if (cap == nullptr || !(terms.is_written("price_per_node_hour") || terms.is_written("price_per_gpu_hour")))
    return;
  if (terms.greatest("price_per_node_hour") +
          terms.greatest("price_per_gpu_hour") * terms.number("gpus_per_node") <=
      scenario.value(*cap))
    return;
  warn(option.warnings, "spot_capped",
       fmt::format("{}: its spot price is above the on-demand price of {}, which is charged instead.",
                   option.name, show_setting(*cap, scenario.currency())));
}

/// A misspelt requirement rules out everything, for a reason that sounds right.
void warn_of_unknown_requirements(Scenario& scenario, const Catalog& catalog) {
  const auto warn_of_unknown = [&](Key requirement, Key fact, std::vector<std::string> known,
                                   std::string_view hint) {
    for (const Option& option : scenario.options) {
      for (const std::string& name : option.terms.list(fact)) {
        if (option.terms.is_written(fact)) known.push_back(name);
      }
    }
    for (const std::string& name : scenario.top.list(requirement)) {
      if (std::ranges::any_of(known, [&](const std::string& one) { return folded(one) == folded(name); }))
        continue;
      warn(scenario.warnings, "unknown_requirement",
           fmt::format("{}: nothing in the catalog or the scenario is called {}; {}",
                       scenario.position(requirement).text(), in_quotes(name), suggest(name, known, hint)));
    }
  };
  if (scenario.top.has("requirements.regions")) {
    std::vector<std::string> places = place_names(catalog);
    places.insert(places.end(), {"uk", "usa"});
    warn_of_unknown("requirements.regions", "region", places, place_hint);
  }
  warn_of_unknown("requirements.compliance", "compliance",
                  {"hipaa", "soc2", "iso27001", "gdpr", "fedramp", "pci-dss"}, {});
}

void warn_of_slipped_exchange_rate(Scenario& scenario, const Catalog& catalog) {
  const std::optional<double> usual = catalog_exchange_rate(catalog, scenario.currency());
  if (!usual || !scenario.top.is_written("exchange_rate")) return;
  const double rate = scenario.top.number("exchange_rate");
  const auto distance = [&](double value) { return std::abs(std::log(value / *usual)); };
  // A rate near 1 and its inverse are both believable, so only the nearer of the two to the catalog's can
  // tell.
  const bool is_inverted =
      distance(rate) > std::log(far_exchange_rate) && distance(1 / rate) < distance(rate) / 2;
  if (!is_inverted && distance(rate) <= std::log(2)) return;
  const std::string code = scenario.currency().code();
  warn(scenario.warnings, "implausible_value",
       fmt::format("{}: exchange_rate is {} {} a US dollar, and the catalog has {}. {}",
                   scenario.position("exchange_rate").text(), show_number(rate), code, show_number(*usual, 4),
                   is_inverted ? fmt::format("Is it inverted? Then write {}.", show_number(1 / rate, 4))
                               : fmt::format("It is the {} that one dollar buys.", code)));
}

}  // namespace

void warn_of_implausible_values(Scenario& scenario, const Catalog& catalog) {
  warn_of_unknown_requirements(scenario, catalog);
  warn_of_slipped_exchange_rate(scenario, catalog);
  const double rate = rough_rate(scenario, catalog);
  scenario.for_each_option([&](Option& option) {
    warn_of_slips(scenario, option, catalog);
    doubt_price_of_one_gpu(scenario, option, catalog, rate);
    warn_if_discounted_twice(option);
    warn_of_capped_spot(scenario, option);
    note_us_figures(scenario, option, catalog);
  });
}

}  // namespace gputco
