#include "analysis/plan/mix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/lists.hpp"

namespace gputco {
namespace {

/// A mix has one size for each fleet, so of several purchases it keeps the first.
Slot size_slot(const Option& option) {
  return {
      .key = "nodes",
      .purchase = option.has_purchases() ? std::optional(*option.terms.purchases().begin()) : std::nullopt};
}

std::vector<Option> links_of(const Mix& mix) {
  std::vector<Option> links;
  for (std::size_t i = 0; i < mix.fleets.size(); ++i) {
    const Slot size = size_slot(*mix.fleets[i]->option);
    Section& terms = links.emplace_back(*mix.fleets[i]->option).terms;
    if (size.purchase) terms.remove_where([&](const Setting& one) { return one.purchase > size.purchase; });
    terms.add({size, mix.sizes[i] * mix.fleets[i]->nodes_a_step, chosen_by_plan()});
  }
  return chained(std::move(links), *mix.burst);
}

/// A fleet with `rank: false` only takes overflow, so it needs an option before it that overflows to it.
bool has_every_leader(const std::vector<const FleetChoice*>& fleets) {
  for (auto fleet = fleets.begin(); fleet != fleets.end(); ++fleet) {
    const Option& option = *(*fleet)->option;
    const auto leads = [&](const FleetChoice* earlier) { return earlier->option->overflow() == option.name; };
    if (!option.is_ranked() && std::none_of(fleets.begin(), fleet, leads)) return false;
  }
  return true;
}

bool has_terms_of(const Option& a, const Option& b) {
  return std::ranges::all_of(b.terms.settings(), [&](const Setting& setting) {
    return setting.key == Key("nodes") || setting.key == Key("overflow") || a.terms.agrees_with(setting);
  });
}

/// Options are rivals, so a grant that several of them name is the same money.
void keep_one_grant(std::vector<Option>& links) {
  const auto grant_of = [](const Option& link) { return link.terms.given("grant").value_or(0); };
  const auto largest = std::ranges::max_element(links, {}, grant_of);
  for (Option& link : links) {
    if (&link == std::to_address(largest) || grant_of(link) == 0) continue;
    link.terms.remove("grant");
    warn(link.warnings, "one_grant",
         fmt::format("The plan counts the grant of {}, and not that of {} too. If they are two grants, write "
                     "the mix as an option with an `overflow`.",
                     largest->name, link.name));
  }
}

}  // namespace

bool are_alternatives(const Option& a, const Option& b) {
  const auto is_new = [](const Option& option) {
    return option.is(procured::owned) && !option.is_existing();
  };
  // A second quota, a second stock of nodes or a second lot of credits is worth having.
  const bool is_limited = a.terms.has("max_nodes") || a.terms.has("credits") || a.is_existing();
  if (!is_limited && has_terms_of(a, b) && has_terms_of(b, a)) return true;
  return a.is_ranked() && b.is_ranked() && is_new(a) && is_new(b) && !a.catalog_entry().empty() &&
         !b.catalog_entry().empty() && a.terms.text("gpu") == b.terms.text("gpu") &&
         a.terms.number("order_month") == b.terms.number("order_month");
}

void share_cluster(std::vector<Option>& links) {
  const auto is_server = [](const Option& link) {
    return link.is(procured::onprem) &&
           (link.terms.find_within("cluster") != nullptr || link.terms.has("network_per_gpu"));
  };
  if (std::ranges::count_if(links, is_server) < 2) return;
  for (Option& link : links) {
    if (is_server(link))
      link.terms.add_default({"cluster.shared", 1, derived_by("the plan's servers are one cluster")});
  }
}

const SharedOrigin& chosen_by_plan() {
  static const SharedOrigin origin = derived_by("chosen by gputco plan");
  return origin;
}

std::vector<Option> chained(std::vector<Option> fleets, const BurstChain& burst) {
  std::vector<Option> links = std::move(fleets);
  for (const Option* option : burst) links.push_back(*option);
  for (std::size_t i = 0; i < links.size(); ++i) {
    Section& terms = links[i].terms;
    terms.remove("rank");
    // A label describes the sizes and dates that were written.
    if (links[i].is(procured::fleet)) terms.remove("label");
    if (i > 0) terms.add({"rank", 0, chosen_by_plan()});
    if (terms.text("overflow") != "none") terms.remove("overflow");
    if (i + 1 < links.size()) terms.add(text_setting("overflow", links[i + 1].name, chosen_by_plan()));
  }
  share_cluster(links);
  keep_one_grant(links);
  return links;
}

Case case_of(const Case& base, const Mix& mix) {
  return base.with_options(links_of(mix));
}

bool has_plan_limits(const Section& top) {
  return top.has("plan.max_capital") || top.has("plan.max_site_kw") || top.truth("plan.no_spot") == true;
}

bool is_within_limits(Pricer& pricer) {
  const Section& top = pricer.shared().resolved.top();
  const auto within = [&](Key limit, const Formula& figure) {
    return !top.has(limit) || pricer.values().value(figure) <= top.number(limit) + negligible_amount;
  };
  return within("plan.max_capital", pricer.totals().capital) &&
         within("plan.max_site_kw", pricer.totals().site_kw);
}

double npv_within_limits(Pricer& pricer) {
  return is_within_limits(pricer) && pricer.is_feasible() ? pricer.npv() : impossible;
}

MixPricer::MixPricer(const Case& base, const Mix& mix)
    : fleets_(mix.fleets), sizes_(mix.sizes), rents_(!mix.burst->empty()) {
  if (!has_every_leader(fleets_)) return;
  for (const FleetChoice* fleet : fleets_)
    paths_.push_back(fleet->option->prefix() + size_slot(*fleet->option).path());
  const Case chain = case_of(base, mix);
  pricer_.emplace(chain);
}

double MixPricer::npv(const std::vector<int>& sizes, double to_beat) {
  if (!pricer_) return impossible;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] != sizes_[i]) pricer_->set(paths_[i], sizes[i] * fleets_[i]->nodes_a_step);
  }
  sizes_ = sizes;
  // Holding a mix to a limit on waits takes a replay, so its cost is looked at first.
  if (pricer_->npv() >= to_beat) return impossible;
  // With nothing to rent, a fleet that lets work wait would always win, and not for the same service.
  return rents_ || pricer_->waiting().empty() ? npv_within_limits(*pricer_) : impossible;
}

bool MixPricer::try_sizes(const std::vector<int>& sizes, Mix& mix) {
  const double cost = npv(sizes, mix.npv);
  if (cost >= mix.npv - negligible_amount) return false;
  mix.sizes = sizes;
  mix.npv = cost;
  return true;
}

void MixPricer::try_every_size(Mix& mix) {
  std::vector<int> sizes = mapped(fleets_, &FleetChoice::least);
  for (;;) {
    try_sizes(sizes, mix);
    // The last fleet turns fastest, since the formulas of those before it do not depend on it.
    std::size_t turning = sizes.size();
    for (; turning > 0 && sizes[turning - 1] == fleets_[turning - 1]->most; --turning)
      sizes[turning - 1] = fleets_[turning - 1]->least;
    if (turning == 0) return;
    ++sizes[turning - 1];
  }
}

bool MixPricer::try_line(Mix& mix, std::size_t moved, std::size_t traded, int reach, bool leaps) {
  const std::vector<int> start = mix.sizes;
  const FleetChoice& fleet = *fleets_[moved];
  const FleetChoice& other = *fleets_[traded];
  bool saved = false;
  for (const int direction : {-1, 1}) {
    std::vector<int> sizes = start;
    const int end = direction < 0 ? fleet.least : fleet.most;
    for (int step = 1; sizes[moved] != end && (leaps || step <= reach); step += step < reach ? 1 : step) {
      sizes[moved] = std::clamp(start[moved] + (direction * step), fleet.least, fleet.most);
      const double given_up = (sizes[moved] - start[moved]) * fleet.gpus_a_step / other.gpus_a_step;
      if (moved != traded)
        sizes[traded] = static_cast<int>(
            std::clamp<double>(start[traded] - std::round(given_up), other.least, other.most));
      saved = try_sizes(sizes, mix) || saved;
    }
  }
  return saved;
}

void MixPricer::descend(Mix& mix, int reach, bool leaps) {
  mix.npv = npv(mix.sizes);
  const std::size_t lines = fleets_.size() * fleets_.size();
  for (std::size_t line = 0, in_vain = 0; in_vain < lines; line = (line + 1) % lines) {
    const std::size_t moved = line % fleets_.size();
    const std::size_t traded = (moved + (line / fleets_.size())) % fleets_.size();
    // Between fleets with equal nodes, a trade one way is a trade the other.
    const bool repeats = traded < moved && fleets_[moved]->gpus_a_step == fleets_[traded]->gpus_a_step;
    in_vain = !repeats && try_line(mix, moved, traded, reach, leaps) ? 0 : in_vain + 1;
  }
}

}  // namespace gputco
