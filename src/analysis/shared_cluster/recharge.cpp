#include "analysis/shared_cluster/recharge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/compare/outcome.hpp"
#include "analysis/shared_cluster/queued_fleet.hpp"
#include "base/units.hpp"
#include "catalog/query.hpp"
#include "cost/cloud.hpp"
#include "resolve/load.hpp"

namespace gputco {
namespace {

constexpr std::array use_factors{0.5, 0.75, 1.0, 1.1, 1.25, 1.5};
/// An assumption: few shared fleets stay busier than this, so only the least of the higher uses may pass it.
constexpr double highest_likely_utilization = 0.9;
constexpr std::array<std::string_view, 2> kinds_of_cloud{"gpu-cloud", "hyperscaler"};

/// Month 0 counts with the first year.
Recovery recovery_in(Pricer& pricer, int first_month, int last_month) {
  const Costing& own = pricer.costing();
  const Formula in_service = when(running(), own.gpus_in_service * hours_per_month);
  const auto sum_of = [&](const Formula& monthly) {
    const Formula is_within = when(month() <= last_month, first_month == 1 ? 1 : first_month <= month());
    return pricer.values().value(sum_over_months(when(is_within, monthly)));
  };
  Formula capital = own.grant;
  for (const FlowKind kind : {FlowKind::asset, FlowKind::sale, FlowKind::forgone_sale, FlowKind::loan})
    capital = capital + sum_over_months(own.own_sum_of(kind).cash);
  const Formula share = ratio(in_service, sum_over_months(in_service));
  // A prepayment counts as it is deducted, which is over its term.
  return {sum_of(in_service), sum_of(own.busy_gpu_hours),
          sum_of(own.own_sum_of(FlowKind::operating).deductible), sum_of(share * capital),
          sum_of(share * own.grant)};
}

bool adds_higher_use(const RechargeAtUse& last, const Recovery& next) {
  constexpr double least_rise = 1.01;
  return next.busy_gpu_hours > last.recovery.busy_gpu_hours * least_rise &&
         (last.use_factor == 1 || next.utilization() <= highest_likely_utilization);
}

void add_written_rents(const Pricer& fleet, Recharge& recharge) {
  const Scenario& scenario = recharge.resolved.settings();
  for (const Option& option : scenario.options) {
    const std::string gpu(option.terms.text("gpu"));
    if (scenario.drawn_from_catalog || !option.is(procured::on_demand) || !option.ruled_out.empty() ||
        !includes(recharge.gpu_kinds, gpu))
      continue;
    const Inputs terms = fleet.shared().inputs_of(option);
    const Formula rent = net_of_terms(terms, list_price(terms, 1)) / terms["gpus_per_node"];
    const Setting* price = option.terms.find(terms.has("price_per_gpu_hour") ? Key("price_per_gpu_hour")
                                                                             : Key("price_per_node_hour"));
    recharge.cloud.push_back({option.name, gpu, "", Evaluator(1, 1).value(rent), price->origin});
  }
}

/// The cheapest of each kind of provider, without marketplaces and suspect prices.
void add_catalog_rents(Date today, Recharge& recharge) {
  const Scenario& scenario = recharge.resolved.settings();
  const std::optional<double> exchange_rate = scenario.top.given("exchange_rate");
  if (!scenario.currency().is_dollar() && !exchange_rate) {
    warn(recharge.warnings, "no_exchange_rate",
         "The catalog's rents are in US dollars. Add exchange_rate or country to see them beside these "
         "rates.");
    return;
  }
  const Catalog& catalog = *recharge.resolved.source()->catalog;
  for (const std::string& gpu : recharge.gpu_kinds) {
    const std::vector<const Offer*> offers =
        select_offers(catalog, {.gpus = {gpu}, .pricing = Procurement::on_demand});
    for (const std::string_view kind : kinds_of_cloud) {
      const auto* const* cheapest = first_where(offers, [&](const Offer* offer) {
        return offer->suspect.empty() && offer->gpus >= 1 && catalog.provider_kind(offer->provider) == kind;
      });
      if (cheapest == nullptr) continue;
      const Offer& offer = **cheapest;
      recharge.cloud.push_back({offer.id(), gpu, std::string(kind),
                                from_dollars(offer.effective_per_gpu_hour(), exchange_rate), offer.origin});
      if (is_stale(*offer.origin, today))
        warn(recharge.warnings, "stale_price", fmt::format("The rent of {} is stale.", offer.id()));
    }
  }
}

}  // namespace

std::optional<RechargeRates> Recovery::rates() const {
  if (busy_gpu_hours <= negligible_amount) return std::nullopt;
  return RechargeRates{operating / busy_gpu_hours,
                       (operating + std::max(capital - grant, 0.0)) / busy_gpu_hours,
                       (operating + capital) / busy_gpu_hours};
}

Recharge work_out_recharge(const Case& resolved, const Option& option, Date today) {
  Pricer planned(resolved, option);
  const Costing& own = planned.costing();
  const Outcome outcome = outcome_without_waits(planned);
  Recharge recharge{.resolved = resolved,
                    .option = &option,
                    .nodes = planned.values().value(own.nodes.value()),
                    .gpus = planned.values().value(own.most_gpus),
                    .warnings = warnings_for(resolved, {&outcome, 1}, today)};
  if (!outcome.price) {
    warn(
        recharge.warnings, "ruled_out",
        fmt::format("`compare` rules {} out: {}. Its rates take it to do all the work that it has hours for.",
                    option.name, outcome.reason));
  }
  for (const UnpricedLine& line : outcome.left_out) {
    if (line.in_workload != false && line.id != "resale") recharge.unpriced_lines.push_back(line.id);
  }
  for (const Option& purchase : option.each_purchase()) {
    if (!includes(recharge.gpu_kinds, purchase.terms.text("gpu")))
      recharge.gpu_kinds.emplace_back(purchase.terms.text("gpu"));
  }

  const int horizon = resolved.calendar().horizon_months;
  for (const double factor : use_factors) {
    const Case at_use = settled_fleet(
        resolved, option, own.search ? std::optional(recharge.nodes) : std::nullopt, {factor}, true);
    Pricer pricer(at_use);
    const Recovery recovery = recovery_in(pricer, 1, horizon);
    if (factor > 1 && !adds_higher_use(recharge.uses.back(), recovery)) break;
    recharge.uses.push_back({factor, recovery});
    if (factor != 1) continue;
    recharge.whole = recovery;
    recharge.resale =
        -pricer.values().value(sum_over_months(pricer.costing().own_sum_of(FlowKind::sale).cash));
    for (int first = 1; first <= horizon; first += 12) {
      const int last = std::min(first + 11, horizon);
      recharge.years.push_back({(first / 12) + 1, first, last, recovery_in(pricer, first, last)});
    }
  }
  if (!recharge.whole.rates()) {
    throw InputError(option.where, option.name + " is never busy, so it has no hours to charge for",
                     "give the workload some use that reaches it");
  }
  if (recharge.whole.utilization() > highest_likely_utilization) {
    warn(recharge.warnings, "high_utilization",
         fmt::format("Few shared fleets stay {} busy, and a lower use needs a higher rate.",
                     show_share(recharge.whole.utilization(), 2)));
  }
  add_written_rents(planned, recharge);
  add_catalog_rents(today, recharge);
  return recharge;
}

}  // namespace gputco
