#include "resolve/country.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/strings.hpp"
#include "catalog/countries.hpp"
#include "text/scalars.hpp"

namespace gputco {
namespace {

constexpr std::string_view country_condition = "country:";

bool has_amounts(const Scenario& scenario) {
  const auto has_amount = [](const Section& section) {
    return std::ranges::any_of(section.settings(), &Setting::is_amount);
  };
  return has_amount(scenario.top) || std::ranges::any_of(scenario.committed, has_amount, &Option::terms) ||
         std::ranges::any_of(scenario.options, has_amount, &Option::terms);
}

/// The built-in ones, and those that a user's catalog has defaults for.
std::vector<std::string> known_countries(const Catalog& catalog) {
  std::set<std::string> codes;
  for (const std::string& condition : catalog.conditions()) {
    if (condition.starts_with(country_condition)) codes.insert(condition.substr(country_condition.size()));
  }
  if (codes.empty()) return {};
  for (const Country& country : countries()) codes.insert(country.code);
  return {codes.begin(), codes.end()};
}

void require_known_tax(const Scenario& scenario, const Catalog& catalog, Key asked, Key rate,
                       Problems& problems) {
  if (scenario.top.truth(asked) != true || scenario.top.has(rate)) return;
  const std::vector<const Default*> defaults = catalog.defaults_for(scenario_scopes(scenario));
  if (first_with(defaults, &Default::key, rate.field().path) != nullptr) return;
  const bool has_country = scenario.top.has("country");
  problems.add(scenario.position(asked),
               has_country ? fmt::format("the catalog has no {} for the country {}", rate.field().path,
                                         in_quotes(scenario.top.text("country")))
                           : fmt::format("{} needs a country", asked.field().path),
               fmt::format("{}remove {} and write {} yourself", has_country ? "" : "add --country, or ",
                           asked.field().path, rate.field().path));
}

bool is_set_outside_us(const Scenario& scenario, const Option& option, const Catalog& catalog) {
  if (scenario.top.has("country")) return scenario.top.text("country") != "us";
  std::vector<std::string> regions = scenario.top.list("requirements.regions");
  if (option.terms.has("region") && option.is(procured::owned))
    regions = {std::string(option.terms.text("region"))};
  if (regions.empty()) return !scenario.currency().is_dollar();
  return std::ranges::none_of(regions, [&](const std::string& region) {
    const std::vector<std::string> places = catalog.places("", region);
    return includes(places, "us") || places.front() == "north-america";
  });
}

}  // namespace

void settle_currency(Scenario& scenario, const std::vector<Override>& overrides) {
  const Country* of_file = find_country(scenario.top.text("country"));
  const Country* country = of_file;
  bool has_currency = scenario.top.has("currency");
  for (const Override& change : overrides) {
    if (change.path == "country" && of_file == nullptr) country = find_country(change.value);
    has_currency = has_currency || change.path == "currency";
  }
  if (has_currency || country == nullptr) return;
  // A flag must not turn the dollars of a file that names no country into another currency.
  const bool stays_in_dollars = country->currency.empty() || (of_file == nullptr && has_amounts(scenario));
  scenario.top.add(stays_in_dollars
                       ? text_setting("currency", Currency().code(), derived_by("no other is named"))
                       : text_setting("currency", country->currency, derived_by("that of " + country->name)));
  if (!stays_in_dollars || country->currency == Currency().code()) return;
  warn(
      scenario.warnings, "country_currency",
      country->currency.empty()
          ? fmt::format("No exchange rate is known for {}, so all amounts are in USD. Set currency and "
                        "exchange_rate for another.",
                        country->name)
          : fmt::format("The file names no currency, so all amounts stay in USD. Add currency: {} if that is "
                        "what they are in.",
                        country->currency));
}

void resolve_country(Scenario& scenario, const Catalog& catalog, Problems& problems) {
  if (const Setting* written = scenario.top.find("country")) {
    const Country* country = find_country(written->text);
    const std::string code = country != nullptr ? country->code : canonical_place(written->text);
    const std::vector<std::string> known = known_countries(catalog);
    if (known.empty()) {
      problems.add(scenario.position("country"), scenario.pinned_by + " pins no figures for countries",
                   "run `gputco lock` to renew it, or add --no-lock");
      return;
    }
    if (!includes(known, code)) {
      problems.add(scenario.position("country"), "the catalog has no country " + in_quotes(written->text),
                   "write one of " + listed(known, "or") + "; uk is gb");
      return;
    }
    scenario.top.add(text_setting("country", code, written->origin));
  }
  require_known_tax(scenario, catalog, "finance.with_tax", "finance.tax_rate", problems);
  require_known_tax(scenario, catalog, "finance.with_vat", "sales_tax", problems);
}

std::vector<std::string> scenario_scopes(const Scenario& scenario) {
  const Section& top = scenario.top;
  std::vector<std::string> scopes;
  if (top.has("country")) scopes.push_back(fmt::format("{}{}", country_condition, top.text("country")));
  if (top.truth("finance.with_tax") == true) scopes.emplace_back("with:tax");
  if (top.truth("finance.with_vat") == true) scopes.emplace_back("with:vat");
  return scopes;
}

std::optional<double> catalog_exchange_rate(const Catalog& catalog, const Currency& currency) {
  if (currency.is_dollar()) return 1;
  for (const Default* row : catalog.defaults_for({"currency:" + lower_case(currency.code())})) {
    if (row->key == "exchange_rate") return plain_number(row->value);
  }
  return std::nullopt;
}

void note_us_figures(const Scenario& scenario, Option& option, const Catalog& catalog) {
  if (!is_set_outside_us(scenario, option, catalog)) return;
  for (const Key key : {Key("electricity_per_kwh"), Key("colocation_per_kw_month"),
                        Key("cluster.room_per_kw_month"), Key("staff_cost_per_year")}) {
    const Setting* setting = option.terms.find(key);
    if (setting == nullptr || !setting->origin->where.file.empty()) continue;
    const Default* row = first_with(catalog.defaults(), &Default::origin, setting->origin);
    if (row != nullptr && !row->is_for_a_country()) option.us_figures.push_back(key);
  }
}

}  // namespace gputco
