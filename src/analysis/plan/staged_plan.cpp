#include "analysis/plan/staged_plan.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/plan/step_search.hpp"
#include "base/units.hpp"

namespace gputco {
namespace {

/// Joining a log's levels into so many moves an NPV by about a ten-thousandth.
constexpr std::size_t levels_searched = 64;
/// Each rental first gets a quick search, and a thorough one only if that came within this share of the best.
constexpr double glance_error = 0.02;
constexpr std::size_t most_bursts_searched = 2;
constexpr int most_tightenings = 3;
constexpr int most_plans_polished = 400;

/// A fleet with `rank: false` is of use only behind one that overflows to it.
std::vector<const FleetChoice*> reachable(const std::vector<const FleetChoice*>& fleets) {
  return filtered(fleets, [&](const FleetChoice* fleet) {
    return fleet->option->is_ranked() || std::ranges::any_of(fleets, [&](const FleetChoice* other) {
             return other->option->overflow() == fleet->option->name;
           });
  });
}

}  // namespace

StagedPlanner::StagedPlanner(const Case& base, const MixChoices& choices, const StepDates& dates)
    : StagedPlanner(base, shortlist_for_steps(base, choices), dates) {}

StagedPlanner::StagedPlanner(const Case& base, const PlanShortlist& shortlist, const StepDates& dates)
    : exact_(&base),
      rough_(base.with_merged_levels(levels_searched)),
      bursts_(shortlist.bursts),
      choices_(base, reachable(shortlist.fleets), dates),
      costs_(rough_, choices_) {
  overflows_.reserve(bursts_.size());
  for (const BurstChain* burst : bursts_) overflows_.emplace_back(costs_, *burst);
}

std::optional<Pricer> StagedPlanner::pricer_of(const Case& base, const Candidate& candidate) const {
  const Case chain = choices_.case_with(base, candidate.sizes, candidate.order, *bursts_[candidate.burst]);
  const std::vector<Option>& links = chain.options();
  const auto is_used = [&](std::size_t fleet) { return choices_.uses(candidate.sizes, fleet); };
  const auto is_misused = [&](std::size_t fleet) {
    return is_used(fleet) && !choices_.may_use(fleet, is_used);
  };
  const auto is_too_long = [](const Option& link) { return link.terms.purchases().size() > most_purchases; };
  if (links.empty() || std::ranges::any_of(candidate.order, is_misused) ||
      std::ranges::any_of(links, is_too_long))
    return std::nullopt;
  return Pricer(chain, links.front());
}

double StagedPlanner::npv_of(const Case& base, const Candidate& candidate) const {
  std::optional<Pricer> pricer = pricer_of(base, candidate);
  if (!pricer) return impossible;
  // With nothing to rent, a fleet that lets work wait would always win, and not for the same service.
  const bool rents = !bursts_[candidate.burst]->empty();
  const auto is_unfit = [&](const Remark& remark) {
    return (remark.code == below_job_size || remark.code == below_least_size ||
            (remark.code == work_waits && !rents)) &&
           pricer->values().value(remark.applies) != 0;
  };
  return std::ranges::any_of(pricer->costing().warnings, is_unfit) ? impossible : npv_within_limits(*pricer);
}

std::vector<std::size_t> StagedPlanner::promising_bursts(const std::vector<bool>& open) {
  std::vector<std::pair<double, std::size_t>> glances;
  for (std::size_t burst = 0; burst < bursts_.size(); ++burst) {
    const Draft empty(costs_, overflows_[burst], PlanLimits(exact_->top()));
    glances.emplace_back(search_steps(empty, costs_, open, Effort::glance).front().score(), burst);
  }
  std::ranges::sort(glances);
  const double near = glances.front().first + (std::abs(glances.front().first) * glance_error);
  std::erase_if(glances, [&](const auto& glance) { return glance.first > near; });
  glances.resize(std::min(glances.size(), most_bursts_searched));
  return mapped(glances, &std::pair<double, std::size_t>::second);
}

void StagedPlanner::search_with(std::size_t burst, const std::vector<bool>& open, Candidate& best,
                                StagedPlan& plan) {
  const PlanLimits written(exact_->top());
  PlanLimits limits = written;
  for (int round = 0; round < most_tightenings; ++round) {
    const std::vector<Draft> drafts =
        search_steps(Draft(costs_, overflows_[burst], limits), costs_, open, Effort::thorough);
    for (const Draft& draft : drafts) {
      Candidate candidate{draft.sizes(), costs_.merit_order(), burst};
      candidate.npv = npv_of(rough_, candidate);
      if (candidate.npv < best.npv - negligible_amount) best = std::move(candidate);
    }
    if (round == 0 && plan.obstacles.empty()) plan.obstacles = drafts.front().obstacles();
    // Spares come whole, so the capital may be a little more than the search took it for.
    std::optional<Pricer> pricer = pricer_of(rough_, {drafts.front().sizes(), costs_.merit_order(), burst});
    const double capital = pricer ? pricer->values().value(pricer->totals().capital) : 0;
    if (!drafts.front().obstacles().empty() || capital <= written.capital + negligible_amount) return;
    plan.obstacles = {{Obstacle::Kind::capital, capital, written.capital}};
    limits.capital -= capital - written.capital;
  }
}

/// With one unit more or less, one unit moved to the step before or after, or two fleets
/// exchanged.
std::vector<StagedPlanner::Candidate> StagedPlanner::neighbours_of(const Candidate& candidate,
                                                                   const std::vector<bool>& open) const {
  std::vector<Candidate> found;
  const std::vector<Step>& steps = choices_.steps;
  const auto has_room = [&](std::size_t step) {
    return open[step] && candidate.sizes[step] < costs_.of_step(step).most;
  };
  for (std::size_t step = 0; step < steps.size(); ++step) {
    if (candidate.sizes[step] == 0) continue;
    if (has_room(step)) ++found.emplace_back(candidate).sizes[step];
    Candidate fewer = candidate;
    --fewer.sizes[step];
    found.push_back(fewer);
    // Step 0 has no step before it, and the index then wraps past the end.
    for (const std::size_t other : {step - 1, step + 1}) {
      if (other < steps.size() && steps[other].fleet == steps[step].fleet && has_room(other))
        ++found.emplace_back(fewer).sizes[other];
    }
  }
  const std::vector<std::size_t> used =
      filtered(candidate.order, [&](std::size_t fleet) { return choices_.uses(candidate.sizes, fleet); });
  for (std::size_t i = 1; i < used.size(); ++i) {
    std::vector<std::size_t>& order = found.emplace_back(candidate).order;
    std::iter_swap(std::ranges::find(order, used[i - 1]), std::ranges::find(order, used[i]));
  }
  return found;
}

/// What `StepCosts` only comes near, such as credits, tiers of egress and a shared cluster, is priced exactly
/// here.
void StagedPlanner::polish(Candidate& best, const std::vector<bool>& open) const {
  int left = most_plans_polished;
  for (bool saved = std::isfinite(best.npv); saved;) {
    saved = false;
    for (Candidate& other : neighbours_of(best, open)) {
      other.npv = left-- > 0 ? npv_of(rough_, other) : impossible;
      if (other.npv >= best.npv - half_a_cent) continue;
      best = std::move(other);
      saved = true;
    }
  }
}

StagedPlan StagedPlanner::cheapest(int earliest_month) {
  const std::vector<bool> open = mapped(choices_.steps, [&](const Step& step) {
    return step.signed_in >= earliest_month || is_owned_already(choices_.quotes[step.quote].terms);
  });
  StagedPlan plan;
  Candidate best;
  for (const std::size_t burst : promising_bursts(open)) search_with(burst, open, best, plan);
  polish(best, open);
  if (std::isfinite(best.npv)) plan.npv = npv_of(*exact_, best);
  if (!std::isfinite(plan.npv)) return plan;
  return {choices_.case_with(*exact_, best.sizes, best.order, *bursts_[best.burst]), plan.npv};
}

}  // namespace gputco
