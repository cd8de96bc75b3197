#include "report/key_assumptions.hpp"

#include <fmt/format.h>

#include <array>

#include "base/strings.hpp"
#include "report/phrases.hpp"
#include "scenario/values.hpp"

namespace gputco {
namespace {

constexpr std::size_t assumptions_shown = 3;

struct Wording {
  Key key;
  std::string_view text;  ///< {0} is the option, {1} the value, and {2} what `per_node` gives.
};

constexpr auto wordings = std::to_array<Wording>({
    {"price_per_node", "{0} costs {1} {2}"},
    {"price_per_node_hour", "{0} rents at {1} a GPU-hour"},
    {"on_demand_price_per_node_hour", "{0} falls back on {1} a GPU-hour"},
    {"availability", "{0} can be had {1} of the time"},
    {"hours_between_interruptions", "{0} is interrupted every {1} hours"},
    {"prepaid", "{1} of {0} is paid in advance"},
    {"value_loss_per_year", "Hardware loses {1} of its value a year"},
    {"maintenance_per_year", "Maintenance costs {1} of the hardware's price a year"},
    {"cluster.network_per_gpu", "The fabric costs {1} a GPU"},
    {"cluster.fte_at_128_gpus", "Running 128 GPUs takes a staff of {1}"},
    {"cluster.one_server_fte", "Running one server takes {1} of a person"},
    {"staff_cost_per_year", "An engineer costs {1} a year"},
    {"colocation_per_kw_month", "Colocation costs {1} a kW-month"},
    {"cluster.room_per_kw_month", "Room and cooling cost {1} a kW-month"},
    {"rated_kw_per_node", "A node of {0} is rated at {1} kW"},
    {"load_kw_per_node", "A busy node of {0} draws {1} kW"},
    {"idle_kw_per_node", "An idle node of {0} draws {1} kW"},
    {"electricity_per_kwh", "Power costs {1} a kWh"},
    {"pue", "The building uses {1} times the hardware's energy"},
    {"storage_per_gb_month", "Storage at {0} costs {1} a GB-month"},
    {"upload_per_gb", "Uploading costs {1} a GB"},
    {"connectivity_per_site_month", "A site's line costs {1} a month"},
    {"install_per_site", "Installing a site costs {1}"},
    {"sales_tax", "VAT or sales tax is {1}"},
});

std::string shown_value(const Scenario& scenario, const Option& option, const Setting& setting) {
  const ValueType& type = setting.field().type;
  const double value = scenario.value(setting);
  if (type.kind == ValueKind::share) return show_share(value);
  if (type.kind != ValueKind::money) return show_number(value, 3);
  if (type.unit == "$/node-hour")
    return scenario.currency().price(value / option.terms.number("gpus_per_node"));
  return value >= 100 ? scenario.currency().amount(value) : scenario.currency().price(value);
}

/// How far the figure can be trusted, in a word or two.
std::string standing(const Option& option, const Setting& setting) {
  const Origin& origin = *setting.origin;
  const std::string date = origin.as_of ? origin.as_of->month_text() : "undated";
  if (includes(option.us_figures, setting.key)) return "a US figure";
  if (&setting == option.main_price() && has_typical_price(option)) return "a market median";
  if (origin.is_assumption()) return "assumed";
  return origin.is_estimate || origin.cites_estimate() ? "estimated" : "as of " + date;
}

std::string describe_assumption(const Scenario& scenario, const Option& option, const Setting& setting) {
  if (setting.key == Key("speed")) {
    return fmt::format("One {} does the work of {} x {} ({}): measure your job.",
                       short_gpu_name(option.terms.text("gpu")), show_number(setting.number(), 3),
                       short_gpu_name(scenario.top.text("workload.gpu")),
                       setting.origin->is_estimate ? "estimated" : "benchmarks");
  }
  const Wording* wording = first_with(wordings, &Wording::key, setting.key);
  const std::string text = wording != nullptr
                               ? fmt::format(fmt::runtime(wording->text), called(option),
                                             shown_value(scenario, option, setting), per_node(option))
                               : fmt::format("For {}, the {} is {}", called(option),
                                             title_of(setting, option.terms, scenario.calendar()),
                                             show_setting(setting, scenario.currency()));
  return fmt::format("{} ({}).", text, standing(option, setting));
}

}  // namespace

Bullets key_assumptions(const Comparison& comparison) {
  const Scenario& scenario = comparison.resolved.settings();
  const Flip* flip = comparison.flip(FlipKind::speed);
  const std::string_view flipping_gpu =
      flip != nullptr ? scenario.option(flip->input.value().option).terms.text("gpu") : "";
  Bullets bullets;
  for (const Assumption& assumption : comparison.assumptions) {
    const auto& [option, setting] = assumption.used;
    // The speed at which the verdict flips has a line of its own.
    if (setting->key == Key("speed") && option->terms.text("gpu") == flipping_gpu) continue;
    std::string text = describe_assumption(scenario, *option, *setting);
    if (bullets.items.size() < assumptions_shown && !includes(bullets.items, text))
      bullets.items.push_back(std::move(text));
  }
  if (bullets.items.size() < assumptions_shown) bullets.items.push_back(describe_discounting(scenario.top));
  return bullets;
}

}  // namespace gputco
