#include "resolve/options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.hpp"
#include "resolve/country.hpp"
#include "resolve/defaults.hpp"
#include "resolve/jobs.hpp"
#include "resolve/offers.hpp"
#include "resolve/purchases.hpp"
#include "resolve/relative_speed.hpp"
#include "resolve/requirements.hpp"
#include "text/scalars.hpp"

namespace gputco {
namespace {

/// Gives what `look_up` finds for a key's text, or throws InputError at that key.
template <typename LookUp>
decltype(auto) look_up_at(const Section& section, Key key, const Position& where, LookUp look_up,
                          const std::string& hint = {}) {
  try {
    return look_up(section.text(key));
  } catch (const BadValue& bad) {
    throw InputError(where, bad.what(), hint + bad.fix());
  }
}

void rename(Section& section, Key key, std::string_view name) {
  section.add(text_setting(key, name, section.find(key)->origin));
}

class OptionResolver {
 public:
  OptionResolver(const Scenario& scenario, const Catalog& catalog)
      : top_(&scenario.top),
        catalog_(&catalog),
        reference_(&catalog.gpu(scenario.top.text("workload.gpu"))),
        defaults_(catalog, true, scenario.currency()),
        scenario_scopes_(scenario_scopes(scenario)),
        holds_to_supply_(scenario.holds_to_supply()),
        takes_usual_lead_times_(scenario.is_for_plan && scenario.top.truth("plan.usual_lead_times") == true),
        lock_hint_(scenario.pinned_by.empty() ? ""
                                              : "prices are pinned by " + scenario.pinned_by +
                                                    ": run `gputco lock` to renew it; or ") {}

  void resolve(Option& option) {
    infer_type(option);
    if (option.is(procured::cloud) && option.terms.has("offer")) take_offer(option);
    if (option.is(procured::owned) && !option.catalog_entry().empty()) take_system(option);
    if (option.catalog_entry().empty() && !scenario_scopes_.empty()) take_country(option);
    take_gpu(option);
    if (option.is_committed && option.is(procured::reserved))
      option.terms.add_default(
          {"renew", 0, derived_by("a committed contract does not renew unless it says so")});
    if (!option.is_committed) rule_out(option, unmet_requirements(*top_, facts_of(option)));
    if (holds_to_supply_ && !option.is_committed) rule_out_late_delivery(option);
    if (!option.catalog_entry().empty()) rule_out_unknown_prices(option);
    const Setting* usual = option.terms.find("usual_lead_time_months");
    if (takes_usual_lead_times_ && usual != nullptr && !option.is_committed && !option.is_existing() &&
        option.ruled_out.empty())
      option.terms.add_default({"lead_time_months", usual->number(), usual->origin});
  }

 private:
  static void rule_out(Option& option, const std::string& reason) {
    if (!reason.empty()) option.ruled_out += (option.ruled_out.empty() ? "" : "; ") + reason;
  }

  void infer_type(Option& option) const {
    Section& terms = option.terms;
    if (terms.has("type")) return;
    const System* system = catalog_->find_system(option.catalog_entry());
    const bool edge = terms.has("device") || (system != nullptr && system->system_class == SystemClass::edge);
    if (option.catalog_entry().empty()) {
      throw InputError(option.where, "option " + in_quotes(option.name) + " has no type",
                       "add type: cloud, onprem or edge");
    }
    const std::string_view owned_type = edge ? "edge" : "onprem";
    terms.add(text_setting("type", terms.has("offer") ? "cloud" : owned_type, standard_default()));
  }

  void refuse_other_gpu(const Option& option, const std::string& priced_with) const {
    const Gpu* written = catalog_->find_gpu(option.terms.text("gpu"));
    if (written == nullptr || written->id == priced_with) return;
    throw InputError(option.position("gpu"),
                     fmt::format("the catalog prices {} with {}, not {}", option.catalog_entry(), priced_with,
                                 written->id),
                     "name the entry that has that GPU, or write the price too");
  }

  /// An option that is written out takes a price of power only where it would otherwise lack one.
  void take_country(Option& option) {
    const bool needs_power =
        option.terms.has("load_kw_per_node") && !option.terms.has("colocation_per_kw_month");
    add_defaults(option, needs_power ? std::vector{tariff_scope(false)} : std::vector<std::string>());
  }

  [[nodiscard]] std::string tariff_scope(bool is_card) const {
    const std::string_view usual = is_card ? "home" : "business";
    return fmt::format("tariff:{}",
                       top_->has("electricity_tariff") ? top_->text("electricity_tariff") : usual);
  }

  void add_defaults(Option& option, std::vector<std::string> scopes) {
    scopes.insert(scopes.end(), scenario_scopes_.begin(), scenario_scopes_.end());
    const Procurement procurement = option.procurement();
    const bool own_tiers = option.terms.find_within("egress_per_gb") != nullptr;
    for (const Setting& setting : defaults_.of(scopes)) {
      if (own_tiers && lies_within(setting.field().path, "egress_per_gb")) continue;
      if (setting.key == Key("prepaid") && !option.takes_default_prepayment &&
          setting.origin->where.file.empty())
        continue;
      if (setting.field().applies_to.has(procurement)) option.terms.add_default(setting);
    }
  }

  void take_offer(Option& option) {
    const std::vector<const Offer*> rows = look_up_at(
        option.terms, "offer", option.position("offer"),
        [&](std::string_view id) { return catalog_->offers(id); }, lock_hint_);
    rename(option.terms, "offer", rows.front()->id());
    if (!option.terms.has("price_per_node_hour") && !option.terms.has("price_per_gpu_hour"))
      refuse_other_gpu(option, rows.front()->gpu);
    const std::string unpriced = fill_from_offer(option, rows, *top_, *catalog_, lock_hint_);
    rule_out(option, unpriced);
    option.lacks_price = !unpriced.empty();
    add_defaults(option, catalog_->scopes_of(*rows.front(), option.procurement()));
    const std::optional<Setting>& fallback = option.supply_of_fallback;
    if (fallback && top_->truth("workload.may_wait") == false && !option.terms.is_written("max_gpus") &&
        (!option.terms.has("max_gpus") || fallback->number() < option.terms.number("max_gpus")))
      option.terms.add(*fallback);
  }

  void take_system(Option& option) {
    Section& terms = option.terms;
    const Key key = terms.has("system") ? Key("system") : Key("device");
    const System& system = look_up_at(
        terms, key, option.position(key),
        [&](std::string_view id) -> const System& { return catalog_->system(id); }, lock_hint_);
    rename(terms, key, system.id);
    const bool own_price = terms.has("price_per_node") || terms.rival_of("price_per_node") != nullptr;
    if (!own_price) refuse_other_gpu(option, system.gpu);
    if (!own_price && terms.has("gpus_per_node") && terms.number("gpus_per_node") != system.gpus) {
      throw InputError(
          option.position("gpus_per_node"),
          fmt::format("the catalog prices {} with {}", system.id, show_count(system.gpus, "GPU")),
          "give price_per_node too, or remove gpus_per_node");
    }
    // A resale share written without a life means at the end of the horizon, as it does without a catalog.
    const bool life_is_implied =
        terms.has("resale_share") && !terms.has("life_months") && top_->number("horizon_months") <= 72;
    const SharedOrigin power = system.power_source.empty()
                                   ? system.origin
                                   : cited(system.power_source, system.origin->as_of, system.origin->where);
    terms.add_default(text_setting("gpu", system.gpu, system.origin));
    terms.add_default({"gpus_per_node", system.gpus, system.origin});
    terms.add_default(dollar_setting("price_per_node", system.price_per_node, system.origin));
    terms.add_default({"load_kw_per_node", system.load_kw, power});
    if (!terms.has("idle_kw_per_node"))
      terms.add({"idle_kw_per_node", std::min(system.idle_kw, terms.number("load_kw_per_node")), power});
    terms.add_default({"rated_kw_per_node", system.rated_kw, power});
    if (system.interconnect != Interconnect::unknown) {
      terms.add_default(text_setting("interconnect", name_of(system.interconnect), system.origin));
    }
    option.is_from_users_catalog = !system.origin->where.file.empty();
    std::vector<std::string> scopes = catalog_->scopes_of(system);
    scopes.push_back(tariff_scope(system.system_class == SystemClass::card));
    if (option.procurement() == Procurement::edge && top_->number("workload.sites") > 1)
      scopes.emplace_back("sites:edge");
    add_defaults(option, scopes);
    if (life_is_implied) terms.remove("life_months");
    // The market's range says nothing of a price that the user has been quoted.
    for (const Key end : {Key("recent_price.low"), Key("recent_price.high")}) {
      if ((own_price || option.is_from_users_catalog) && !terms.is_written(end)) terms.remove(end);
    }
    if (is_owned_already(terms) && !terms.is_written("cluster.spare_share"))
      terms.remove("cluster.spare_share");
  }

  void take_gpu(Option& option) const {
    Section& terms = option.terms;
    terms.add_default(text_setting("gpu", reference_->id, standard_default()));
    terms.add_default({"gpus_per_node", 1, standard_default()});
    // With its speed and memory written, a GPU need not be in the catalog.
    const bool is_described = terms.has("speed") && terms.has("gpu_memory_gb");
    if (is_described && catalog_->find_gpu(terms.text("gpu")) == nullptr) {
      warn_of_less_memory(option);
      return;
    }
    const Gpu& gpu = look_up_at(terms, "gpu", option.position("gpu"),
                                [&](std::string_view name) -> const Gpu& { return catalog_->gpu(name); });
    rename(terms, "gpu", gpu.id);
    terms.add_default({"gpu_memory_gb", gpu.memory_gb, gpu.origin});
    if (gpu.trains == Training::no) {
      rule_out(option, gpu.id + " cannot train: it only runs finished models");
      return;
    }
    if (gpu.trains == Training::tiny_models) {
      warn(option.warnings, "tiny_models_only",
           fmt::format("{}: {} can train only tiny models.", option.name, gpu.id));
    }
    warn_of_less_memory(option);
    if (&gpu != reference_ && !terms.has("speed") && count_jobs(*top_) == 0)
      terms.add(relative_speed(*top_, option, gpu, *reference_));
  }

  void warn_of_less_memory(Option& option) const {
    const double memory_gb = option.terms.number("gpu_memory_gb");
    if (memory_gb >= reference_->memory_gb || top_->has("requirements.min_gpu_memory_gb")) return;
    warn(
        option.warnings, "less_memory",
        fmt::format("{}: each GPU has {} GB, less than the {} GB of {}, so the work may not fit. Set "
                    "requirements.min_gpu_memory_gb to what it needs.",
                    option.name, show_number(memory_gb), show_number(reference_->memory_gb), reference_->id));
  }

  [[nodiscard]] Facts facts_of(const Option& option) const {
    const Section& terms = option.terms;
    Facts facts{.on_premises = terms.truth("on_premises").value_or(option.is(procured::owned)),
                .dedicated = terms.truth("dedicated"),
                .interconnect = parse_interconnect(terms.text("interconnect")),
                .gpu_memory_gb = terms.number("gpu_memory_gb"),
                .gpu = terms.text("gpu"),
                .provider = option.provider()};
    if (top_->has("requirements.regions"))
      facts.places = catalog_->places(option.provider(), terms.text("region"));
    if (terms.has("compliance")) facts.compliance = terms.list("compliance");
    if (option.is(procured::owned)) facts.dedicated = facts.dedicated.value_or(true);
    return facts;
  }

  void rule_out_late_delivery(Option& option) const {
    const Section& terms = option.terms;
    if (!option.ignores_usual_wait()) return;
    const double months = terms.number("usual_lead_time_months");
    if (months < top_->number("horizon_months")) return;
    rule_out(option,
             fmt::format("it usually takes {} to arrive, by when the horizon is over (--any-supply ranks it)",
                         show_count(months, "month")));
  }

  /// A catalog entry promises a price for every line, so one that is unknown must not count as free.
  void rule_out_unknown_prices(Option& option) const {
    const auto needs = [&](Key amount, KeyGroup price, std::string_view what) {
      if (option.terms.find_within(price) == nullptr && top_->greatest(amount) > 0) {
        rule_out(option, fmt::format("its {} price is not known (set {} in the option)", what,
                                     fields.at(price.first).path));
        option.lacks_price = true;
      }
    };
    needs("workload.storage_gb", "storage_per_gb_month", "storage");
    needs("workload.egress_gb_per_month", "egress_per_gb", "egress");
  }

  const Section* top_;
  const Catalog* catalog_;
  const Gpu* reference_;
  CatalogDefaults defaults_;
  std::vector<std::string> scenario_scopes_;
  bool holds_to_supply_;
  bool takes_usual_lead_times_;
  std::string lock_hint_;  ///< Opens the fix for a missing entry, which today's catalog may have.
};

}  // namespace

void resolve_options(Scenario& scenario, const Catalog& catalog, Problems& problems) {
  OptionResolver resolver(scenario, catalog);
  scenario.for_each_option([&](Option& option) {
    try {
      complete_from_first_purchase(option);
      resolve_with_purchases(option, [&](Option& one) { resolver.resolve(one); });
    } catch (const InputError& error) {
      problems.add(error);
      option.terms.remove("type");  // Validation passes over it, rather than report what follows from this.
    }
  });
}

}  // namespace gputco
