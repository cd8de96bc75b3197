#include "analysis/run/estimate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/compare/outcome.hpp"
#include "analysis/run/placement.hpp"
#include "analysis/stale_prices.hpp"
#include "base/figures.hpp"
#include "base/parallel.hpp"
#include "base/strings.hpp"
#include "base/units.hpp"
#include "catalog/constants.hpp"
#include "formula/evaluator.hpp"
#include "resolve/catalog_options.hpp"
#include "resolve/defaults.hpp"
#include "resolve/sites.hpp"
#include "resolve/spot.hpp"
#include "training/devices.hpp"
#include "training/memory.hpp"

namespace gputco {
namespace {

constexpr std::size_t sizes_shown = 8;
constexpr double no_limit = std::numeric_limits<double>::infinity();

bool is_suspect(const PricedRun& priced) {
  return priced.option != nullptr && priced.option->has_suspect_price;
}

class Estimator {
 public:
  Estimator(const EstimateQuestion& question, const Catalog& catalog, Estimate& result)
      : question_(&question),
        catalog_(&catalog),
        result_(&result),
        tariffs_(*result.market),
        pricer_(question.needs, tariffs_) {}

  void rank() {
    const double usual = run_defaults()["longest_sensible_days"].value * 24;
    double limit = question_->deadline_hours.value_or(usual);
    if (!question_->deadline_hours && question_->gpu != nullptr && question_->gpus) limit = no_limit;
    // Other GPUs need a time limit to choose their count by, or the slowest run would often win.
    if (limit == no_limit && question_->job.measured) limit = std::max(usual, 2 * named_hours());
    rank_within(limit);
    if (!question_->deadline_hours && cheapest_rental() == nullptr && result_->quickest)
      rank_within(2 * result_->quickest->elapsed_hours);
    if (!result_->candidates.empty()) result_->quickest.reset();
    const PricedRun* rental = cheapest_rental();
    if (rental != nullptr && result_->beyond_supply && rental->cost <= result_->beyond_supply->cost)
      result_->beyond_supply.reset();
  }

  void answer() {
    if (answers_for_named_gpu()) {
      answer_for_named_gpu();
    } else if (!result_->candidates.empty()) {
      result_->answer = *std::ranges::min_element(result_->candidates, {}, [](const PricedRun& one) {
        return std::pair(!is_one_off(*one.option), is_suspect(one));
      });
    } else if (!result_->quickest) {
      result_->obstacle = nearest_fit();
    }
    for (std::optional<PricedRun>* run : {&result_->quickest, &result_->beyond_supply}) {
      if (!*run) continue;
      *run = pricer_.price((*run)->option, (*run)->site, (*run)->run);
      pricer_.list_inputs(**run);
    }
    if (!result_->answer) return;
    pricer_.list_inputs(*result_->answer);
    add_other_sizes(*result_->answer);
  }

 private:
  /// The answer for a named GPU is its on-demand rent. Where --pricing leaves on-demand out, the cheapest
  /// candidate serves, unless a measurement has brought other GPUs among the candidates.
  [[nodiscard]] bool answers_for_named_gpu() const {
    return question_->gpu != nullptr &&
           (question_->procurements.has(Procurement::on_demand) || question_->job.measured);
  }

  [[nodiscard]] const PricedRun* cheapest_rental() const {
    return first_where(result_->candidates, [](const PricedRun& one) { return is_one_off(*one.option); });
  }

  void take(const Option& option, Placement placed) {
    const auto keep_least = [&](std::optional<PricedRun>& least, std::optional<PricedRun>& run, auto figure) {
      if (run && is_one_off(option) && (!least || (*run).*figure < (*least).*figure)) least = std::move(run);
    };
    keep_least(result_->quickest, placed.late, &PricedRun::elapsed_hours);
    keep_least(result_->beyond_supply, placed.beyond_supply, &PricedRun::cost);
    if (placed.in_time) {
      result_->candidates.push_back(std::move(*placed.in_time));
    } else {
      result_->ruled_out.push_back({option.name, std::move(placed.reason)});
    }
  }

  void rank_within(double limit) {
    result_->limit_hours = limit;
    result_->candidates.clear();
    result_->ruled_out.clear();
    result_->beyond_supply.reset();
    const Scenario& market = *result_->market;
    const std::vector<const Option*> options = pointers_to(market.options, [&](const Option& option) {
      return option.is(question_->procurements) && (question_->gpu == nullptr || question_->job.measured ||
                                                    option.terms.text("gpu") == question_->gpu->id);
    });
    std::vector<Placement> placements(options.size());
    in_parallel(options.size(), [&](std::size_t i) {
      placements[i] = place_run(*question_, market, *options[i], catalog_->gpu(options[i]->terms.text("gpu")),
                                limit, RunPricer(question_->needs, tariffs_));
    });
    for (std::size_t i = 0; i < options.size(); ++i) take(*options[i], std::move(placements[i]));
    std::ranges::stable_sort(result_->candidates, {}, &PricedRun::cost);
  }

  /// Gives the sizes to try on the named GPU. Savings that train the same weights are taken with a warning.
  [[nodiscard]] std::vector<double> named_sizes(const Site& site) const {
    const Job& job = question_->job;
    const Sizes sizes = sizes_for(job, site, question_->gpus);
    if (sizes.obstacle.empty()) return sizes.gpus;
    const bool short_of_memory =
        question_->gpus && job.model && site.gpu->trains == Training::yes && !site.gpu->is_mig_instance;
    const std::optional<Savings> savings =
        short_of_memory ? savings_to_fit(*job.model, job.recipe, site.memory_gib, *question_->gpus, true)
                        : std::nullopt;
    if (short_of_memory && (savings || job.measured)) {
      warn(result_->warnings, "needs_savings",
           fmt::format("As it stands, {}. {}", sizes.obstacle,
                       savings ? "It fits with " + join(savings->flags, " ") +
                                     ", which may slow it; add that to rank offers."
                               : "The measurement is taken at its word."));
      if (savings) result_->needed_savings = savings->flags;
      return {*question_->gpus};
    }
    result_->obstacle = fmt::format("It cannot run on {}{}: {}.",
                                    question_->gpus ? show_number(*question_->gpus) + " x " : "",
                                    site.gpu->id, sizes.obstacle);
    return {};
  }

  [[nodiscard]] Site named_site() const {
    return {.gpu = question_->gpu,
            .memory_gib = question_->gpu->memory_gib(),
            .gpus_per_machine = usual_node_gpus,
            .interconnect = question_->interconnect.value_or(Interconnect::infiniband),
            .tenancy = question_->tenancy.value_or(Tenancy::dedicated),
            .network_gbps = question_->network_gbps};
  }

  [[nodiscard]] double named_hours() {
    const std::optional<Run> run = run_on(question_->job, named_site(), question_->gpus.value());
    return run ? pricer_.price(nullptr, named_site(), *run).elapsed_hours : 0;
  }

  void answer_for_named_gpu() {
    const Site site = named_site();
    const std::vector<double> sizes = named_sizes(site);
    std::optional<PricedRun>& best = result_->answer;
    const auto merit = [&](const PricedRun& one) {
      return std::pair(std::max(one.elapsed_hours, result_->limit_hours), one.cost.value_or(no_limit));
    };
    std::size_t in_time = 0;
    for (const double gpus : sizes) {
      const std::optional<Run> run = run_on(question_->job, site, gpus);
      if (!run) continue;
      PricedRun priced = at_cheapest_rent(site, *run);
      if (!best || merit(priced) < merit(*best)) best = std::move(priced);
      // Without the model nothing says how a job scales, so the fewest GPUs that end in time are taken.
      if (best->elapsed_hours <= result_->limit_hours && (!question_->job.model || ++in_time == sizes_shown))
        break;
    }
    if (!best && !sizes.empty()) {
      result_->obstacle = "The speed of " + site.gpu->id +
                          " is not known, or the run stops too often ever to finish. Give a measurement, "
                          "such as --tokens-per-second-per-gpu.";
    }
  }

  /// At the user's price; or else with the pricing that is asked for; or else on demand; or else, where so
  /// many cannot be had, on a contract.
  [[nodiscard]] PricedRun at_cheapest_rent(const Site& site, const Run& run) {
    if (question_->own_price) return pricer_.price(&result_->market->options.front(), site, run);
    if (!question_->procurements.has(Procurement::on_demand))
      return at_cheapest(site, run, [&](const Option& one) { return one.is(question_->procurements); });
    PricedRun on_demand =
        at_cheapest(site, run, [](const Option& one) { return one.is(procured::on_demand); });
    return on_demand.cost ? on_demand : at_cheapest(site, run, std::mem_fn(&Option::is_signed_for_one_run));
  }

  /// Among the options that pass the test, wherever those GPUs can be had and joined. A run takes longer
  /// on machines that are slower than the named ones.
  template <typename Test>
  [[nodiscard]] PricedRun at_cheapest(const Site& site, const Run& run, Test test) {
    PricedRun best = pricer_.price(nullptr, site, run);
    for (const Option& option : result_->market->options) {
      if (!test(option) || option.terms.text("gpu") != site.gpu->id ||
          !can_be_had(*result_->market, option, run.gpus))
        continue;
      const Site offered = site_of(*result_->market, option, *site.gpu);
      const bool joined = !offered.needs_network_for(run.gpus) || is_fabric(offered.interconnect) ||
                          (!is_fabric(site.interconnect) && site.needs_network_for(run.gpus));
      if (!joined) continue;
      const Site there = site_as_asked(*question_, offered);
      const std::optional<Run> run_there = run_on(question_->job, there, run.gpus);
      if (!run_there) continue;
      PricedRun priced = run_there->gpu_hours() > run.gpu_hours() ? pricer_.price(&option, there, *run_there)
                                                                  : pricer_.price(&option, site, run);
      if (!best.cost || std::pair(is_suspect(priced), priced.cost) < std::pair(is_suspect(best), best.cost))
        best = std::move(priced);
    }
    return best;
  }

  void add_other_sizes(const PricedRun& answer) {
    // Without the model, nothing says how a job scales.
    if (!question_->job.model) return;
    const Site site = answers_for_named_gpu() ? named_site() : answer.site;
    std::vector<double> sizes = sizes_for(question_->job, site, std::nullopt).gpus;
    std::erase_if(sizes, [&](double gpus) { return gpus < answer.run.gpus / 8 || gpus == answer.run.gpus; });
    sizes.resize(std::min(sizes.size(), sizes_shown - 1));
    sizes.insert(std::ranges::upper_bound(sizes, answer.run.gpus), answer.run.gpus);
    for (const double gpus : sizes) {
      const std::optional<Run> run = run_on(question_->job, site, gpus);
      if (!run || (!answers_for_named_gpu() && !can_be_had(*result_->market, *answer.option, gpus))) continue;
      result_->by_gpu_count.push_back(answers_for_named_gpu() ? at_cheapest_rent(site, *run)
                                                              : pricer_.price(answer.option, site, *run));
    }
  }

  [[nodiscard]] std::string nearest_fit() const {
    const Job& job = question_->job;
    std::optional<std::pair<double, const Gpu*>> nearest;
    for (const Option& option : result_->market->options) {
      const Gpu& gpu = catalog_->gpu(option.terms.text("gpu"));
      if (!job.model || !training_obstacle(*job.model, job.recipe, gpu).empty()) continue;
      const std::optional<double> least = least_gpus(*job.model, job.recipe, gpu.memory_gib());
      if (least && (!nearest || *least < nearest->first)) nearest = {*least, &gpu};
    }
    if (!nearest)
      return "The model fits nowhere. `gputco fit` shows the nearest miss, and what would save memory.";
    return fmt::format("Nothing that is asked about can run it. The fewest GPUs that it fits on are {} x {}.",
                       show_number(nearest->first), nearest->second->id);
  }

  const EstimateQuestion* question_;
  const Catalog* catalog_;
  Estimate* result_;
  Tariffs tariffs_;
  RunPricer pricer_;
};

/// Of the answer, and of the cheapest candidate.
void add_price_warnings(Estimate& estimate, Date today) {
  std::vector<const Option*> options;
  if (estimate.answer && estimate.answer->option != nullptr) {
    options.push_back(estimate.answer->option);
    warn_if_quota_is_needed(*estimate.market, *options.front(), estimate.warnings);
  }
  if (!estimate.candidates.empty()) options.push_back(estimate.candidates.front().option);
  std::vector<PlacedSetting> prices;
  for (const Option* option : options) {
    warn(estimate.warnings,
         filtered(option->warnings, [](const Warning& one) { return one.code == "suspect_price"; }));
    if (option->main_price() != nullptr) prices.push_back({option, option->main_price()});
  }
  warn_of_stale_prices(prices, today, estimate.warnings);
}

/// Frameworks spread a sequence over GPUs as a matter of course, and stock code for fine-tuning does not.
void warn_of_tensor_parallelism(Estimate& estimate) {
  const Job& job = estimate.question.job;
  if (!estimate.answer || estimate.answer->run.gpus_per_sequence == 1 ||
      job.efficiency != Efficiency::typical || job.recipe.method == Method::pretrain)
    return;
  const PricedRun& answer = *estimate.answer;
  std::string text = fmt::format(
      "On {} x {} the run fits only with each sequence spread over {} GPUs (tensor parallelism), which stock "
      "code does not do unless it is set up to.",
      show_number(answer.run.gpus), answer.site.gpu->id, show_number(answer.run.gpus_per_sequence));
  Recipe fused = job.recipe;
  fused.fused_loss = true;
  const std::optional<Layout> layout =
      find_layout(*job.model, fused, answer.site.memory_gib, answer.run.gpus);
  const PricedRun* plain = first_where(estimate.candidates, [](const PricedRun& one) {
    return is_one_off(*one.option) && one.run.gpus_per_sequence == 1;
  });
  if (layout && layout->activation_shards == 1) {
    text += " It needs none with --fused-loss.";
  } else if (plain != nullptr) {
    text += fmt::format(" It needs none at {}, for {}.", plain->option->name,
                        Currency().rounded(plain->cost.value()));
  }
  warn(estimate.warnings, "needs_tensor_parallelism", text);
}

Option own_price_option(const EstimateQuestion& question) {
  Option option{"your-price"};
  option.terms.add(text_setting("type", "cloud", standard_default()));
  option.terms.add(text_setting("gpu", question.gpu->id, standard_default()));
  option.terms.add({"gpu_memory_gb", question.gpu->memory_gb, question.gpu->origin});
  option.terms.add(question.own_price.value());
  return option;
}

}  // namespace

Estimate estimate_run(const EstimateQuestion& question, const Catalog& catalog, Date today) {
  const Gpu& reference = question.gpu != nullptr ? *question.gpu : catalog.gpu(usual_gpu);
  std::vector<Setting> settings = question.requirements;
  settings.push_back(question.utilization);
  Estimate result{question, with_failed_runs(1.0, Evaluator(0, 1).value(question.needs.failed_runs)),
                  std::make_unique<Scenario>(draw_market(catalog, reference, settings))};
  for (Option& option : result.market->options) {
    // Without the model, only the memory of the GPU that it was measured on is known to be enough.
    if (!question.job.model && option.terms.number("gpu_memory_gb") < reference.memory_gb)
      option.ruled_out = "it has less memory than " + reference.id;
    if (option.procurement() != Procurement::spot) continue;
    for (const Setting& setting : question.spot_terms) option.terms.replace(setting);
    if (would_wait_unasked(*result.market, option) && option.terms.number("availability") < 1)
      option.ruled_out = waits_unasked;
  }
  if (question.own_price)
    result.market->options.insert(result.market->options.begin(), own_price_option(question));
  refuse_empty_draw(*result.market);
  if (question.job.model) result.warnings = question.job.model->warnings;
  warn(result.warnings, question.warnings);
  Estimator estimator(question, catalog, result);
  estimator.rank();
  estimator.answer();
  warn_of_tensor_parallelism(result);
  add_price_warnings(result, today);
  return result;
}

}  // namespace gputco
