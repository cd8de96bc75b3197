#include "analysis/risk/simulation.hpp"

#include <fmt/format.h>

#include <atomic>
#include <numeric>

#include "analysis/prepare.hpp"
#include "analysis/whatif/what_if.hpp"
#include "base/lists.hpp"
#include "base/parallel.hpp"
#include "formula/explanation.hpp"

namespace gputco {
namespace {

constexpr std::size_t most_drawn_values = 40'000'000;
constexpr std::size_t most_levels_drawn = 32;
constexpr std::size_t draws_in_a_task = 16 * BatchProgram::block;
constexpr std::size_t most_models = 5000;
constexpr double most_drawn_steps = 2e11;
/// Building one step of a model takes as long as running it for this many draws.
constexpr double draws_to_build_a_step = 1000;

using DrawList = std::vector<std::uint32_t>;

/// Draws that share one model, because they agree on every input that cannot be patched.
struct DrawGroup {
  std::vector<Change> changes;
  DrawList draws;
};

/// Of a fleet that the catalog sizes to hold the peak.
std::optional<double> peak_that_must_not_wait(Pricer& pricer) {
  const Scenario& scenario = pricer.shared().resolved.settings();
  const Option& option = pricer.option();
  if (!scenario.drawn_from_catalog || !scenario.must_not_wait() || !option.is(procured::fleet) ||
      option.states_size() || option.terms.has("overflow"))
    return std::nullopt;
  return pricer.values().value(peak_in_own_gpus(pricer));
}

class Simulation {
 public:
  Simulation(const Case& resolved, const std::vector<Contender>& contenders, Uncertainty uncertainty,
             const DrawRequest& request)
      : base_(resolved),
        contenders_(&contenders),
        request_(&request),
        result_{std::move(uncertainty)},
        reshapes_(result_.uncertainty.ranges.size()),
        paid_back_(contenders.size()) {
    for (const Contender& contender : contenders) {
      options_.push_back(contender.option);
      Pricer pricer(resolved, *contender.option);
      sized_for_gpus_.push_back(contender.must_not_wait ? 0 : peak_that_must_not_wait(pricer));
      if (pricer.costing().sizes.size() == 1 && !contender.option->terms.has("nodes"))
        fleets_.push_back(fleet_of(resolved.settings(), *contender.option,
                                   pricer.values().value(pricer.costing().sizes.front())));
    }
  }

  /// Which inputs a model reads shows only once it is built, and may depend on the other inputs. So the draws
  /// are grouped afresh whenever a model has read an input that was to be patched.
  Draws run() && {
    do {
      must_regroup_ = false;
      done_ = 0;
      for (std::atomic<std::size_t>& count : paid_back_) count = 0;
      result_.npv.assign(options_.size(), std::vector<double>(request_->draws, NAN));
      const std::vector<DrawGroup> groups = group_draws();
      models_ = groups.size();
      if (!result_.levels_merged && draws_move_many_levels(groups.front())) {
        result_.levels_merged = true;
        base_ = base_.with_merged_levels(most_levels_drawn);
      }
      in_parallel(models_, request_->threads,
                  [&](std::size_t i, bool in_calling_thread) { price_group(groups[i], in_calling_thread); });
    } while (must_regroup_);
    result_.paid_back.assign(paid_back_.begin(), paid_back_.end());
    return std::move(result_);
  }

 private:
  /// A range with too many values to build a model for each is drawn from a grid of equally likely ones.
  void choose_grids() {
    constexpr double usual_models = 1024;
    constexpr double fewest_points = 8;
    constexpr double most_points = 256;
    double models = 1;
    std::vector<UncertainRange*> dense;
    for (std::size_t i = 0; i < reshapes_.size(); ++i) {
      UncertainRange& range = result_.uncertainty.ranges[i];
      if (!reshapes_[i] || range.distribution.low == range.distribution.high) continue;
      const VariedInput& input = range.inputs.front();
      const double span =
          range.value_of(input, range.distribution.high) - range.value_of(input, range.distribution.low);
      if (input.field().is_whole() && span < most_points) {
        models *= span + 1;
      } else if (static_cast<double>(request_->draws) > usual_models) {
        dense.push_back(&range);
      }
    }
    for (UncertainRange* range : dense) {
      const double points =
          round_down(std::pow(usual_models / models, 1 / static_cast<double>(dense.size())));
      range->grid_points = static_cast<std::size_t>(std::clamp(points, fewest_points, most_points));
    }
  }

  /// The inputs that are patched stand at their base-case values, at which reservations are sized.
  [[nodiscard]] std::vector<Change> changes_of_model(const Sampler& sampler, std::uint32_t draw) const {
    std::vector<Change> changes = sampler.changes_in(draw);
    for (Change& change : changes) {
      const auto is_this = [&](const DrawnInput& one) { return one.input->path == change.input.path; };
      if (change.input.current && std::ranges::any_of(patched_, is_this))
        change.value = *change.input.current;
    }
    changes.insert(changes.begin(), fleets_.begin(), fleets_.end());
    return changes;
  }

  std::vector<DrawGroup> group_draws() {
    choose_grids();
    const std::vector<UncertainRange>& ranges = result_.uncertainty.ranges;
    std::vector<DrawnInput> reshaping;
    patched_.clear();
    for (std::size_t i = 0; i < ranges.size(); ++i) {
      for (const VariedInput& input : ranges[i].inputs)
        (reshapes_[i] ? reshaping : patched_).push_back({i, &input});
    }
    const Sampler sampler(result_.uncertainty, request_->seed);
    DrawList all(request_->draws);
    std::iota(all.begin(), all.end(), 0);
    if (reshaping.empty()) return {{changes_of_model(sampler, 0), std::move(all)}};

    std::vector<DrawGroup> groups;
    std::map<std::vector<double>, std::size_t> places;
    std::vector<double> drawn;
    std::vector<double> values(reshaping.size());
    for (const std::uint32_t draw : all) {
      sampler.draw({&draw, 1}, drawn);
      std::ranges::transform(reshaping, values.begin(), [&](const DrawnInput& one) {
        return ranges[one.range].value_of(*one.input, drawn[one.range]);
      });
      const auto [place, fresh] = places.try_emplace(values, groups.size());
      if (fresh) groups.push_back({changes_of_model(sampler, draw)});
      groups[place->second].draws.push_back(draw);
      if (groups.size() <= most_models) continue;
      throw InputError(reshaping.back().input->origin->where,
                       fmt::format("{} and other uncertain inputs each need a model of their own, and "
                                   "combine in more ways than the limit of {}",
                                   reshaping.back().input->path, most_models),
                       fmt::format("narrow their ranges, keep fewer of them, or run `gputco risk --draws {}`",
                                   most_models));
    }
    return groups;
  }

  [[nodiscard]] bool draws_move_many_levels(const DrawGroup& group) const {
    const auto names_level = [](const Change& change) {
      return KeyGroup("workload.levels").has(change.input.slot.key);
    };
    if (!base_.has_more_levels_than(most_levels_drawn) || std::ranges::any_of(group.changes, names_level))
      return false;
    if (models_ > 1) return true;
    WhatIf what_if(base_, options_);
    Formula served;
    for (std::size_t i = what_if.try_set(group.changes) ? what_if.size() : 0; i-- > 0;) {
      for (const Costing* link : what_if.pricer(i).costing().links()) served = served + link->served;
    }
    return std::ranges::any_of(inputs_of(served), [&](const Formula& read) {
      return std::ranges::any_of(patched_,
                                 [&](const DrawnInput& one) { return one.input->path == read->path; });
    });
  }

  /// A contender that is not valid with these values, as when it is delivered after the horizon, cannot
  /// deliver.
  [[nodiscard]] std::vector<const Option*> valid_options(const DrawGroup& group) const {
    return filtered(options_,
                    [&](const Option* option) { return WhatIf(base_, {option}).try_set(group.changes); });
  }

  void price_group(const DrawGroup& group, bool in_calling_thread) {
    if (must_regroup_) return;
    std::vector<const Option*> options = options_;
    WhatIf what_if(base_, options);
    if (!what_if.try_set(group.changes)) {
      if (patched_.size() + fleets_.size() == group.changes.size()) what_if.set(group.changes);
      options = valid_options(group);
      if (options.empty()) return;
      what_if = WhatIf(base_, options);
      what_if.set(group.changes);
    }
    for (const auto& [range, input] : patched_) {
      // The input of an option that the model leaves out cannot matter to it.
      if (input->setting_in(what_if.resolved().settings()) != nullptr && !what_if.can_patch(*input))
        must_regroup_ = reshapes_[range] = true;
    }
    if (must_regroup_) return;
    if (what_if.rentals().size() == 0) {
      price_contenders(what_if.resolved(), options, group.draws, in_calling_thread);
      return;
    }
    for (const auto& [overflow, draws] : by_cheapest(what_if.rentals(), group.draws))
      price_contenders(with_overflow_to(what_if.resolved(), overflow), options, draws, in_calling_thread);
  }

  /// Calls `use` with each priced block, the place of its first draw among `draws`, and how many it holds.
  template <typename Use>
  void for_each_block(const DrawPricer& pricer, const DrawList& draws, Use use) const {
    const double steps = static_cast<double>(std::max<std::size_t>(pricer.steps(), 1));
    const double most =
        std::floor((most_drawn_steps / steps) - (draws_to_build_a_step * static_cast<double>(models_ - 1)));
    if (static_cast<double>(request_->draws) > most) {
      throw InputError(
          {},
          fmt::format("draws times the steps of one draw is more than the limit of {}",
                      show_short(most_drawn_steps)),
          most > 0 ? fmt::format("run `gputco risk --draws {:.0f}`, or keep fewer options or ranges", most)
                   : "keep fewer options or ranges");
    }
    const Sampler sampler(result_.uncertainty, request_->seed);
    const std::size_t tasks = (draws.size() + draws_in_a_task - 1) / draws_in_a_task;
    in_parallel(tasks, models_ > 1 ? 1 : request_->threads, [&](std::size_t task, bool in_calling_thread) {
      DrawPricer::Block block(pricer);
      const std::size_t end = std::min(draws.size(), (task + 1) * draws_in_a_task);
      for (std::size_t first = task * draws_in_a_task; first < end; first += BatchProgram::block) {
        const std::span<const std::uint32_t> some =
            std::span(draws).subspan(first, std::min(BatchProgram::block, end - first));
        block.price(sampler, some);
        use(block, first, some.size(), in_calling_thread);
      }
    });
  }

  /// An overflow is rented by the hour, so it is chosen once the draw is known.
  [[nodiscard]] std::map<std::string, DrawList> by_cheapest(PricerSet& rentals, const DrawList& draws) const {
    std::vector<std::optional<std::size_t>> cheapest(draws.size());
    const DrawPricer pricer(rentals, std::vector<DrawnOption>(rentals.size()), result_.uncertainty, patched_);
    for_each_block(pricer, draws,
                   [&](const DrawPricer::Block& block, std::size_t first, std::size_t count, bool) {
                     std::vector<double> npvs(rentals.size());
                     for (std::size_t lane = 0; lane < count; ++lane) {
                       for (std::size_t i = 0; i < npvs.size(); ++i) npvs[i] = block.npv(i, lane);
                       cheapest[first + lane] = place_of_cheapest(npvs);
                     }
                   });
    std::map<std::string, DrawList> lists;
    for (std::size_t i = 0; i < draws.size(); ++i)
      lists[cheapest[i] ? rentals[*cheapest[i]].option().name : ""].push_back(draws[i]);
    return lists;
  }

  void price_contenders(const Case& model, const std::vector<const Option*>& options, const DrawList& draws,
                        bool may_report) {
    PricerSet pricers;
    std::vector<std::size_t> places;
    std::vector<DrawnOption> drawn;
    for (const Option* option : options) {
      pricers.add(model, model.settings().option(option->name));
      places.push_back(index_in(options_, option));
      const std::size_t rival = index_in(options, (*contenders_)[places.back()].pays_back_against);
      drawn.push_back(
          {rival < options.size() ? std::optional(rival) : std::nullopt, sized_for_gpus_[places.back()]});
    }
    const DrawPricer pricer(pricers, drawn, result_.uncertainty, patched_);
    for_each_block(
        pricer, draws,
        [&](const DrawPricer::Block& block, std::size_t first, std::size_t count, bool in_calling_thread) {
          for (std::size_t i = 0; i < options.size(); ++i) {
            const std::optional<std::size_t> rival = drawn[i].rival;
            std::size_t paid = 0;
            for (std::size_t lane = 0; lane < count; ++lane) {
              const double npv = result_.npv[places[i]][draws[first + lane]] = block.npv(i, lane);
              if (rival && block.pays_back(i, lane) && !std::isnan(npv + block.npv(*rival, lane))) ++paid;
            }
            if (paid > 0) paid_back_[places[i]] += paid;
          }
          const auto done = static_cast<double>(done_ += count);
          if (may_report && in_calling_thread && request_->progress && first % draws_in_a_task == 0)
            request_->progress(done / static_cast<double>(request_->draws));
        });
  }

  Case base_;
  const std::vector<Contender>* contenders_;
  const DrawRequest* request_;
  Draws result_;
  std::vector<const Option*> options_;
  std::vector<Change> fleets_;
  std::vector<std::optional<double>> sized_for_gpus_;  ///< By contender.
  std::vector<std::atomic<bool>> reshapes_;  ///< By range: whether a model has read one of its inputs.
  std::atomic<bool> must_regroup_ = false;
  std::vector<DrawnInput> patched_;
  std::size_t models_ = 1;
  std::vector<std::atomic<std::size_t>> paid_back_;
  std::atomic<std::size_t> done_ = 0;
};

}  // namespace

Draws price_draws(const Case& resolved, const std::vector<Contender>& contenders, Uncertainty uncertainty,
                  const DrawRequest& request) {
  if (request.draws * contenders.size() > most_drawn_values) {
    throw InputError(
        {}, fmt::format("draws times options is more than the limit of {}", show_number(most_drawn_values)),
        fmt::format("lower --draws to {}", most_drawn_values / contenders.size()));
  }
  return Simulation(resolved, contenders, std::move(uncertainty), request).run();
}

}  // namespace gputco
