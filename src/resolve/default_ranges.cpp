#include <algorithm>

#include "catalog/constants.hpp"
#include "catalog/rent_history.hpp"
#include "resolve/load.hpp"
#include "resolve/relative_speed.hpp"
#include "resolve/uncertainty.hpp"

namespace gputco {
namespace {

/// Triangular, and most likely at the scenario's own value.
void add_range(std::string name, std::vector<VariedInput> inputs, std::vector<UncertainRange>& ranges) {
  static const Constants table("risk_ranges.csv");
  const Constant& least = table[name + ":min"];
  const double most = table[name + ":max"].value;
  UncertainRange range{std::move(name),
                       std::move(inputs),
                       {Distribution::Shape::triangular, least.value, 1, most},
                       UncertainRange::Effect::multiplies,
                       least.origin};
  if (range.inputs.empty()) return;
  if (range.name == "rent_change") {
    range.distribution = {Distribution::Shape::triangular, least.value - 1, 0, most - 1};
    range.effect = UncertainRange::Effect::adds;
  }
  if (const VariedInput busiest = std::ranges::max(range.inputs, {}, &VariedInput::current);
      range.name == "utilization" && busiest.current > 0) {
    const double full = busiest.field().type.kind == ValueKind::share ? 1 : busiest.field().type.most;
    range.distribution.high = std::min(most, full / *busiest.current);
  }
  ranges.push_back(std::move(range));
}

/// Each value that the key has, or else the key at its standard or implied value.
std::vector<VariedInput> values_or_standard(const Scenario& scenario, const Option* option, Key key) {
  std::vector<VariedInput> inputs = values_of(scenario, option, key);
  if (!(option != nullptr ? option->terms : scenario.top).has(key)) {
    const std::string path = (option != nullptr ? option->prefix() : "") + std::string(key.field().path);
    inputs.push_back(varied_input(scenario, path, scenario.where));
  }
  return inputs;
}

/// The key's values above zero in all options and committed fleets.
std::vector<VariedInput> positive_values(const Scenario& scenario, Key key) {
  std::vector<VariedInput> inputs;
  scenario.for_each_option([&](const Option& option) {
    if (option.ruled_out.empty())
      std::ranges::copy(values_of(scenario, &option, key), std::back_inserter(inputs));
  });
  return filtered(inputs, [](const VariedInput& input) { return input.current > 0; });
}

template <typename Test>
std::vector<VariedInput> rent_inputs(const Scenario& scenario, Key key, Test is_moved) {
  std::vector<VariedInput> inputs;
  for (const Option& option : scenario.options) {
    if (option.ruled_out.empty() && option.is(procured::cloud) && is_moved(option))
      std::ranges::copy(values_or_standard(scenario, &option, key), std::back_inserter(inputs));
  }
  return inputs;
}

/// A yearly change would also move the on-demand price that spot falls back on. So spot's own range moves the
/// level of its price, by what that change makes of the horizon's middle.
UncertainRange range_of_market(const Case& resolved, RentKind kind, const RentRange& fitted) {
  const bool is_spot = kind == RentKind::spot;
  const auto is_moved = [&](const Option& option) {
    return option.rent_kind() == kind ||
           (option.terms.has("on_demand_price_per_node_hour") && option.on_demand_rent_kind() == kind);
  };
  const double spread =
      is_spot ? std::pow(fitted.spread, (resolved.calendar().horizon_months - 1) / 24.0) : fitted.spread;
  return {.name = "rent_change of " + std::string(name_of(kind)),
          .inputs = rent_inputs(resolved.settings(),
                                is_spot ? Key("price_factor") : Key("price_change_per_year"), is_moved),
          .distribution = {Distribution::Shape::log_normal, 1 / spread, 1 / spread, spread},
          .effect = is_spot ? UncertainRange::Effect::multiplies : UncertainRange::Effect::compounds,
          .origin = fitted.origin,
          .rent_kind = kind};
}

/// A lock file without the record's ranges keeps the one range for all rents that it was written under.
void add_rent_ranges(const Case& resolved, std::vector<UncertainRange>& ranges) {
  std::vector<UncertainRange> by_kind;
  for (const RentKind kind : rent_kinds) {
    const std::optional<RentRange> fitted =
        rent_range(*resolved.source()->catalog, kind, resolved.calendar().horizon_months);
    if (!fitted) {
      add_range("rent_change",
                rent_inputs(resolved.settings(), "price_change_per_year", [](const Option&) { return true; }),
                ranges);
      return;
    }
    by_kind.push_back(range_of_market(resolved, kind, *fitted));
  }
  std::ranges::copy_if(by_kind, std::back_inserter(ranges),
                       [](const UncertainRange& range) { return !range.inputs.empty(); });
}

/// One draw moves the speed of all options and purchases with the same GPU.
void add_speed_ranges(const Case& resolved, const Option& option, std::vector<UncertainRange>& ranges) {
  for (const VariedInput& input : values_of(resolved.settings(), &option, "speed")) {
    const Section terms = input.slot.purchase ? option.terms.of_purchase(*input.slot.purchase) : option.terms;
    const double spread = spread_of_speed(resolved, terms);
    if (spread <= 1) continue;
    const std::string name = "speed of " + std::string(terms.text("gpu"));
    if (first_with(ranges, &UncertainRange::name, name) == nullptr) {
      ranges.push_back({name,
                        {},
                        {Distribution::Shape::log_normal, 1 / spread, 1 / spread, spread},
                        UncertainRange::Effect::multiplies,
                        terms.find("speed")->origin});
    }
    std::ranges::find(ranges, name, &UncertainRange::name)->inputs.push_back(input);
  }
}

}  // namespace

std::vector<UncertainRange> default_ranges(const Case& resolved) {
  const Scenario& scenario = resolved.settings();
  std::vector<UncertainRange> ranges;
  const Section& top = scenario.top;
  if (top.has("workload.gpus") &&
      !(top.is_scheduled("workload.gpus") && top.has("workload.gpu_hours_per_month"))) {
    const Key use =
        top.has("workload.hours_per_week") ? Key("workload.hours_per_week") : Key("workload.utilization");
    add_range("utilization", values_or_standard(scenario, nullptr, use), ranges);
  }
  // A forecast of growth may be wrong in its size as well as in its hours.
  if (!top.has("workload.gpus") || top.is_scheduled("workload.gpus"))
    add_range("demand", values_or_standard(scenario, nullptr, "workload.scale"), ranges);
  add_rent_ranges(resolved, ranges);
  add_range("value_loss", positive_values(scenario, "value_loss_per_year"), ranges);
  add_range("resale", positive_values(scenario, "resale_share"), ranges);
  add_range("electricity", positive_values(scenario, "electricity_per_kwh"), ranges);
  scenario.for_each_option([&](const Option& option) {
    if (option.ruled_out.empty()) add_speed_ranges(resolved, option, ranges);
  });
  return ranges;
}

}  // namespace gputco
