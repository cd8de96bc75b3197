#include "analysis/compare/outcome.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/stale_prices.hpp"
#include "base/lists.hpp"
#include "base/strings.hpp"
#include "resolve/fabric.hpp"

namespace gputco {
namespace {

/// Of a price that an option has a default for and does not pay, as one server pays for no fabric.
bool is_unpaid(Key key, const CostSummary& price) {
  return (key == Key("cluster.network_per_gpu") && !price.buys_network) ||
         (key == Key("cluster.room_per_kw_month") && !price.pays_for_room) ||
         (key == Key("staff_cost_per_year") && !price.pays_staff);
}

void warn_of_us_figures(std::span<const Outcome> outcomes, Warnings& warnings) {
  std::vector<std::string> keys;
  for (const Outcome& outcome : outcomes) {
    for (const Key key : outcome.us_figures) {
      if (!includes(keys, key.field().path)) keys.emplace_back(key.field().path);
    }
  }
  if (!keys.empty())
    warn(warnings, "us_default", fmt::format("US figures stand in for {}. Give your own.", listed(keys)));
}

std::vector<PlacedSetting> catalog_prices(const Pricer& pricer, const CostSummary& price) {
  const Option& option = pricer.option();
  std::vector<PlacedSetting> prices =
      pricer.shared().resolved.settings().settings_behind(pricer.totals().npv, option);
  std::erase_if(prices, [&](const PlacedSetting& used) {
    const Setting& setting = *used.setting;
    return setting.origin->kind != Origin::Kind::catalog || setting.origin->is_assumption() ||
           setting.field().type.kind != ValueKind::money ||
           (used.option == &option && is_unpaid(setting.key, price));
  });
  return prices;
}

/// Only an option that names no catalog entry can lack a price. One of the user's own `costs` may stand for a
/// line.
std::vector<UnpricedLine> lines_left_out(const Section& top, const Option& option, const CostSummary& price) {
  std::vector<UnpricedLine> lines;
  if (!option.catalog_entry().empty()) return lines;
  const Section& terms = option.terms;
  const auto usual = [&](std::string_view line, bool priced, std::optional<bool> in_workload = {}) {
    for (std::size_t i = 0; i < terms.count("costs[]"); ++i)
      priced = priced || terms.text("costs[].name", i) == line;
    if (!priced) lines.push_back({line, in_workload});
  };
  if (option.is(procured::edge)) {
    usual("installation", terms.has("install_per_site"));
    usual("connectivity", terms.has("connectivity_per_site_month"));
    usual("site_visits", terms.has("failures_per_node_year"));
  }
  if (option.is(procured::onprem) && price.nodes > 1)
    usual("network", terms.has("network_per_gpu") || price.buys_network);
  if (option.is(procured::owned)) {
    usual("power", terms.has("electricity_per_kwh"));
    if (option.is(procured::onprem)) usual("colocation", terms.has("colocation_per_kw_month"));
    usual("maintenance", terms.has("maintenance_per_year"));
    usual("staff", terms.has("staff_fte") || terms.has("cluster.fte_at_128_gpus"));
    usual("resale", terms.has("lease.per_node_month") || terms.has("resale_share") || price.is_resold);
  }
  usual("storage", terms.has("storage_per_gb_month"), top.greatest("workload.storage_gb") > 0);
  usual("egress", terms.find_within("egress_per_gb") != nullptr,
        top.greatest("workload.egress_gb_per_month") > 0);
  if (!option.is(procured::edge) && top.number("workload.upload_gb_per_site_month") > 0)
    usual("upload", terms.has("upload_per_gb"), true);
  return lines;
}

}  // namespace

Outcome bare_outcome_of(Pricer& pricer, double largest_job) {
  const Case& resolved = pricer.shared().resolved;
  const Option& option = pricer.option();
  Outcome outcome{.option = &option,
                  .lacks_fabric = lacks_fabric_for(resolved.top(), largest_job, option),
                  .has_suspect_price = has_suspect_price(resolved, option)};
  if (pricer.is_feasible()) {
    outcome.price = CostSummary{.npv = pricer.npv()};
  } else if (pricer.fails_only_for(beyond_supply)) {
    outcome.npv_if_supplied = pricer.npv();
  } else if (!resolved.top().has("workload.gpus_per_job") && pricer.fails_only_for(no_fabric)) {
    outcome.npv_for_small_jobs = pricer.npv();
  }
  return outcome;
}

Outcome outcome_without_waits(Pricer& pricer) {
  const Case& resolved = pricer.shared().resolved;
  const Option& option = pricer.option();
  Outcome outcome = bare_outcome_of(pricer, largest_possible_job(resolved));
  outcome.reason = pricer.reason();
  if (!outcome.price) return outcome;
  const CostSummary& price = outcome.price.emplace(pricer.price());
  outcome.chain = chain_of(pricer);
  outcome.sizes_for_wait = pricer.sizes_for_wait();
  outcome.left_out = lines_left_out(resolved.top(), option, price);
  outcome.catalog_prices = catalog_prices(pricer, price);
  outcome.us_figures = filtered(option.us_figures, [&](Key key) { return !is_unpaid(key, price); });
  for (const Option* link : resolved.settings().links_of({&option})) warn(outcome.warnings, link->warnings);
  warn(outcome.warnings, pricer.warnings());
  return outcome;
}

Outcome outcome_of(Pricer& pricer) {
  const Case& resolved = pricer.shared().resolved;
  Outcome outcome = outcome_without_waits(pricer);
  if (outcome.price) outcome.waits = pricer.waits();
  if (outcome.waits && (outcome.waits->longest > 0 || resolved.settings().limits_waits()))
    warn_if_arrivals_are_starts(resolved, outcome.warnings);
  return outcome;
}

Outcome price_option(const Case& resolved, const Option& option) {
  Pricer pricer(resolved, option);
  return outcome_of(pricer);
}

bool has_suspect_price(const Case& resolved, const Option& option) {
  return std::ranges::any_of(resolved.settings().chain(option), &Option::has_suspect_price);
}

Warnings warnings_for(const Case& resolved, std::span<const Outcome> outcomes, Date today) {
  Warnings warnings = resolved.settings().warnings;
  for (const Outcome& outcome : outcomes) warn(warnings, outcome.warnings);
  warn_of_us_figures(outcomes, warnings);
  std::vector<PlacedSetting> prices;
  for (const Outcome& outcome : outcomes)
    prices.insert(prices.end(), outcome.catalog_prices.begin(), outcome.catalog_prices.end());
  warn_of_stale_prices(prices, today, warnings);
  return warnings;
}

void warn_of_ruled_out(const Case& resolved, std::span<const Outcome> outcomes, Warnings& warnings) {
  for (const Outcome& outcome : outcomes) {
    if (outcome.price) continue;
    const std::optional<double> npv = outcome.npv_if_supplied;
    warn(warnings, "ruled_out",
         fmt::format(
             "{} is left out: {}.{}", outcome.option->name, outcome.reason,
             npv ? " If it could be had, its NPV would be " + resolved.currency().rounded(*npv) + "." : ""));
  }
}

void warn_if_arrivals_are_starts(const Case& resolved, Warnings& warnings) {
  const std::size_t without = resolved.replayer()->trace().count_jobs_without_submit();
  if (without == 0) return;
  warn(warnings, "no_submit_times",
       fmt::format(
           "The log has no time of submission for {}, so each arrives at its start. That hides any waits "
           "that they had: export the submit times too.",
           show_count(without, "job")));
}

void warn_if_quota_is_needed(const Scenario& scenario, const Option& option, Warnings& warnings) {
  if (scenario.drawn_from_catalog && option.is(procured::on_demand | procured::spot) &&
      option.terms.has("max_gpus") && option.terms.text("provider_kind") == "hyperscaler")
    warn(warnings, "needs_quota", option.name + ": a new account must first be granted a GPU quota.");
}

void warn_if_for_separate_jobs(const Case& resolved, const Outcome& outcome, Warnings& warnings) {
  if (!outcome.lacks_fabric || resolved.top().has("workload.gpus_per_job")) return;
  warn(warnings, "no_fabric",
       outcome.option->name + ": it " + fabric_shortfall(*outcome.option) +
           ", so it suits separate jobs only.");
}

}  // namespace gputco
