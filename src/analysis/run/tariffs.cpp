#include "analysis/run/tariffs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <unordered_map>

#include "base/figures.hpp"
#include "base/lists.hpp"
#include "base/units.hpp"
#include "catalog/constants.hpp"
#include "cost/cloud.hpp"
#include "cost/pricer.hpp"
#include "cost/shared_lines.hpp"
#include "resolve/catalog_options.hpp"
#include "resolve/options.hpp"
#include "resolve/sites.hpp"
#include "resolve/top_level.hpp"

namespace gputco {
namespace {

void add_capacity_blocks(Scenario& market) {
  std::vector<Option> blocks;
  for (const Option& option : market.options) {
    const Constant* price =
        run_defaults().find(fmt::format("block_per_node_hour:{}", option.terms.text("offer")));
    if (price == nullptr || option.procurement() != Procurement::on_demand) continue;
    Option& block = blocks.emplace_back(option);
    block.name += "-block";
    block.terms.add(text_setting("pricing", name_of(Procurement::block), price->origin));
    block.warnings.clear();
    block.terms.replace(dollar_setting("price_per_node_hour", price->value, price->origin));
    const Constant& most = run_defaults()["block_most_instances"];
    block.terms.add({"max_gpus", most.value * option.terms.number("gpus_per_node"), most.origin});
  }
  std::ranges::move(blocks, std::back_inserter(market.options));
}

/// A run that is too large to rent by the hour is bought as a whole term.
void add_contracts_for_one_run(Scenario& market) {
  std::vector<Option> contracts;
  for (const Option& option : market.options) {
    if (option.provider() != typical_provider) continue;
    Option& contract = contracts.emplace_back(option);
    contract.name += "-whole";
    contract.is_signed_for_one_run = true;
  }
  std::ranges::move(contracts, std::back_inserter(market.options));
}

/// A run pays only its share of a contract, whatever the term, so of the built-in terms for one machine at a
/// GPU cloud only the cheapest can matter. The typical ones stay, since a run may sign one whole.
OfferFilter without_dearer_terms(const Catalog& catalog) {
  const auto is_listed_contract = [&catalog](const Offer& offer) {
    return offer.pricing == Procurement::reserved && offer.origin->where.file.empty() &&
           offer.provider != typical_provider && catalog.provider_kind(offer.provider) == "gpu-cloud";
  };
  std::unordered_map<std::string, double> cheapest;
  for (const Offer* offer : pointers_to(catalog.offers(), is_listed_contract)) {
    double& price = cheapest.try_emplace(offer->id(), offer->effective_per_node_hour()).first->second;
    price = std::min(price, offer->effective_per_node_hour());
  }
  return [=](const std::string& /*name*/, const Offer& offer) {
    return !is_listed_contract(offer) || offer.effective_per_node_hour() <= cheapest.at(offer.id());
  };
}

Formula dearest(const Scenario& market, std::string_view key, std::string_view unit) {
  static const SharedOrigin origin =
      cited("assumption: not published, so the dearest in the catalog", std::nullopt);
  double most = 0;
  for (const Option& option : market.options) {
    for (const Setting& setting : option.terms.settings()) {
      if (setting.field().type.unit == unit && setting.field().path.starts_with(key))
        most = std::max(most, setting.number());
    }
  }
  return input(std::string(key), key.size(), most, unit, origin);
}

Formula billing_step(std::string_view provider, bool several_nodes) {
  for (const std::string& name :
       {fmt::format("{}billing_seconds:{}", several_nodes ? "cluster_" : "", provider),
        fmt::format("billing_seconds:{}", provider)}) {
    if (run_defaults().find(name) != nullptr) return run_default(name, "seconds") / seconds_per_hour;
  }
  return run_default("billing_seconds", "seconds") / seconds_per_hour;
}

}  // namespace

Scenario draw_market(const Catalog& catalog, const Gpu& reference, const std::vector<Setting>& settings) {
  Scenario market;
  market.top.add(text_setting("workload.gpu", reference.id, standard_default()));
  for (const Setting& setting : settings) market.top.add(setting);
  market.top.add({"requirements.min_gpu_memory_gb", 0, standard_default()});
  Problems problems;
  resolve_top(market, catalog, problems);
  problems.throw_if_any();
  draw_options(market, catalog, cheapest_offers(catalog), Drawn::any_hardware, without_dearer_terms(catalog));
  resolve_options(market, catalog, problems);
  problems.throw_if_any();
  add_capacity_blocks(market);
  add_contracts_for_one_run(market);
  return market;
}

Tariffs::Tariffs(const Scenario& market)
    : market_(&market),
      dearest_storage_(dearest(market, "storage_per_gb_month", "$/GB-month")),
      dearest_egress_(dearest(market, "egress_per_gb", "$/GB")) {}

Formula Tariffs::fleet_price(const Option& option, double gpus) const {
  const double per_node = option.terms.number("gpus_per_node");
  Scenario fleet{.top = market_->top};
  fleet.options.push_back(option);
  fleet.top.remove("workload.may_wait");
  fleet.top.add({"workload.gpus", round_up(gpus / per_node) * per_node, standard_default()});
  fleet.options.front().terms.remove("speed");
  const Case resolved(std::move(fleet));
  Pricer pricer(resolved);
  const std::string method = fmt::format(
      "all that `gputco compare` counts over {} months, busy {} of the time",
      resolved.calendar().horizon_months, show_share(resolved.top().number("workload.utilization")));
  constexpr std::string_view name = "cost_per_node_hour";
  return input(std::string(name), name.size(),
               pricer.values().value(pricer.totals().cost_per_gpu_hour) * per_node, "$/node-hour",
               derived_by(method));
}

bool Tariffs::is_same(const Option& option, double gpus, double other_gpus) {
  const double machine = gpus_in_one_machine(option);
  return gpus == other_gpus || (is_one_off(option) && (gpus > machine) == (other_gpus > machine));
}

Tariff Tariffs::of(const Option& option, double gpus) const {
  const Inputs terms(option.terms, option.prefix());

  const std::string_view provider = option.provider();
  Tariff tariff{.gpus_per_node = option.terms.number("gpus_per_node"),
                .price_per_node_hour = is_one_off(option) ? list_price(terms, 1) : fleet_price(option, gpus),
                .billed_hours = [](const Formula& hours) { return hours; },
                .storage_per_gb_month = terms["storage_per_gb_month"],
                .egress = [terms](const Formula& gb) { return egress_cost(terms, gb); }};
  // A price that the user gives is charged as written, with nothing beside it.
  if (option.catalog_entry().empty()) return tariff;
  if (option.falls_back_on_demand()) {
    tariff.on_demand_per_node_hour = terms["on_demand_price_per_node_hour"];
    tariff.price_per_node_hour = min(tariff.price_per_node_hour, tariff.on_demand_per_node_hour);
  }
  if (option.procurement() == Procurement::block) {
    tariff.billed_hours = in_whole_blocks;
  } else if (option.is_signed_for_one_run) {
    tariff.billed_hours = [term = terms["term_months"] * hours_per_month](const Formula& hours) {
      return in_steps_of(hours, term);
    };
  } else if (is_one_off(option)) {
    tariff.billed_hours = [step = billing_step(provider, gpus > gpus_in_one_machine(option))](
                              const Formula& hours) { return in_steps_of(hours, step); };
  }
  if (!terms.has("storage_per_gb_month")) tariff.storage_per_gb_month = dearest_storage_;
  if (option.terms.find_within("egress_per_gb") == nullptr)
    tariff.egress = [price = dearest_egress_](const Formula& gb) { return gb * price; };
  tariff.public_ip_per_hour = run_default(fmt::format("public_ip_per_hour:{}", provider), "$/hour");
  return tariff;
}

}  // namespace gputco
