#include "resolve/resolve.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "resolve/catalog_options.hpp"
#include "resolve/defaults.hpp"
#include "resolve/fabric.hpp"
#include "resolve/job_placement.hpp"
#include "resolve/job_size.hpp"
#include "resolve/jobs.hpp"
#include "resolve/options.hpp"
#include "resolve/plausibility.hpp"
#include "resolve/purchases.hpp"
#include "resolve/sites.hpp"
#include "resolve/spot.hpp"
#include "resolve/top_level.hpp"
#include "scenario/dates.hpp"
#include "scenario/validate.hpp"
#include "scenario/validate_dates.hpp"

namespace gputco {
namespace {

constexpr double assumed_utilization = 0.5;

/// With flags alone: the smallest system that has the GPU, busy half the time; or one run a month.
void assume_workload(Section& top, const Catalog& catalog) {
  top.add_default(text_setting("workload.gpu", usual_gpu, standard_default()));
  const auto has_key = [&](Key key) { return top.has(key); };
  if (count_jobs(top) > 0 && std::ranges::none_of(job_frequency_keys, has_key) &&
      !top.has("workload.jobs[].runs"))
    top.add({"workload.jobs[].runs_per_month", 1, standard_default()});
  const Gpu* gpu = catalog.find_gpu(top.text("workload.gpu"));
  std::optional<double> gpus;
  for (const System& system : catalog.systems()) {
    if (gpu != nullptr && system.gpu == gpu->id) gpus = std::min(system.gpus, gpus.value_or(system.gpus));
  }
  top.add_default({"workload.gpus", gpus.value_or(1), standard_default()});
  top.add_default({"workload.utilization", assumed_utilization, standard_default()});
}

/// Validation and warnings change no cost, so what they read is kept out of the record.
template <typename Check>
void unrecorded(Check check) {
  const ReadLog::Scope scope(nullptr);
  check();
}

class Resolver {
 public:
  /// Without a revision, it resolves the whole scenario and warns.
  Resolver(const std::shared_ptr<const LoadedScenario>& source, const Revision* revision)
      : source_(source),
        revision_(revision),
        catalog_(source->catalog.get()),
        scenario_(source->written),
        problems_(source->problems) {}

  Case resolve() && {
    const std::vector<RecurringJob> jobs = resolve_workload();
    gather_options(jobs.empty() ? Drawn::like_the_reference : Drawn::any_hardware);
    scenario_.for_each_option(
        [&](Option& option) { place_on_calendar(option.terms, option.prefix(), calendar_, problems_); });
    // An option that could not be read would be reported again, as incomplete.
    const bool complete = problems_.empty();
    if (!complete) {
      for (std::vector<Option>* list : {&scenario_.committed, &scenario_.options})
        std::erase_if(*list, [](const Option& option) { return !option.terms.has("type"); });
    }
    resolve_options(scenario_, *catalog_, problems_);
    if (complete) unrecorded([&] { validate(); });
    problems_.throw_if_any();

    if (revision_ == nullptr) {
      warn_of_implausible_values(scenario_, *catalog_);
      warn_of_unused_dates(scenario_);
    }
    scenario_.for_each_option([&](Option& option) {
      resolve_with_purchases(option, [&](Option& one) {
        place_jobs(scenario_, jobs, one, *catalog_);
        slow_by_network(scenario_.top, one, *catalog_);
      });
      if (const std::optional<double> gpus = is_scaled_to_job(option) ? job_on(option) : std::nullopt)
        scale_spot_to_job(scenario_, option, *gpus);
      if (revision_ == nullptr) warn_if_job_needs_fabric(scenario_, option);
      if (option.is_committed && !option.ruled_out.empty())
        refuse_in(option, option.where, option.ruled_out, "complete it, or take it out of `committed`",
                  problems_);
    });
    problems_.throw_if_any();
    if (revision_ == nullptr) warn_if_job_exceeds_workload(scenario_, source_->log.levels);
    return Case(std::move(scenario_), source_);
  }

 private:
  /// Where no job's size is stated, one may span all the demand. An option that the user wrote is then taken
  /// to run separate jobs, as it is for its fabric.
  std::optional<double> job_on(const Option& option) {
    const Section& top = scenario_.top;
    if (option.terms.has("job_gpus") || count_jobs(top) > 0) return option.terms.given("job_gpus");
    if (top.has("workload.gpus_per_job"))
      return converted_job(top, option, top.number("workload.gpus_per_job"));
    if (!scenario_.drawn_from_catalog) return std::nullopt;
    if (!design_peak_) design_peak_ = DemandProfile(top, calendar_, source_->log.levels).design_peak_gpus();
    return converted_job(top, option, round_up(*design_peak_ / top.number("workload.sites")));
  }

  void apply_changes(bool of_options) {
    if (revision_ == nullptr) return;
    for (const Change& change : revision_->changes) {
      if (change.input.field().of_option() == of_options) change.apply_to(scenario_);
    }
  }

  std::vector<RecurringJob> resolve_workload() {
    apply_changes(false);
    calendar_ = scenario_.calendar();
    if (source_->log.pattern) add_usage_factor(*source_->log.pattern, calendar_, scenario_.top);
    place_on_calendar(scenario_.top, "", calendar_, problems_);
    // A value that could not be read would be reported again, as missing.
    const bool well_read = problems_.empty();
    if (!source_->has_document) assume_workload(scenario_.top, *catalog_);
    if (well_read || scenario_.top.has("workload.gpu")) resolve_top(scenario_, *catalog_, problems_);
    if (well_read) unrecorded([&] { validate_top(scenario_, problems_); });
    if (well_read) refuse_waits_without_jobs();
    if (catalog_->find_gpu(scenario_.top.text("workload.gpu")) == nullptr || scenario_.options.empty())
      problems_.throw_if_any();
    return problems_.empty() ? resolve_jobs(scenario_, *catalog_, source_->job_models)
                             : std::vector<RecurringJob>();
  }

  void refuse_waits_without_jobs() {
    for (const auto& [key, what] : {std::pair(Key("requirements.max_wait_hours"), "a limit on waits"),
                                    std::pair(Key("plan.spend"), "finding the shortest waits for a sum")}) {
      if (scenario_.top.has(key) && !source_->log.replayer)
        problems_.add(InputError({lack_of_jobs(scenario_, what, scenario_.position(key))}));
    }
  }

  void gather_options(Drawn drawn) {
    const std::vector<Override>& overrides = source_->option_overrides;
    const auto is_needed = [&](const std::string& name, const Offer& offer) {
      return !is_partial() || !overrides.empty() || is_kept(name, offer.pricing) ||
             std::ranges::any_of(revision_->changes,
                                 [&](const Change& change) { return change.input.option == name; });
    };
    if (scenario_.options.empty() && std::ranges::none_of(overrides, adds_option)) {
      draw_options(scenario_, *catalog_, source_->cheapest_offers, drawn, is_needed);
      refuse_empty_draw(scenario_);
    }
    for (const Override& change : overrides) apply_override(scenario_, change, problems_);
    apply_changes(true);
    if (!is_partial()) return;
    std::erase_if(scenario_.options,
                  [&](const Option& option) { return !is_kept(option.name, option.procurement()); });
  }

  [[nodiscard]] bool is_kept(const std::string& name, Procurement procurement) const {
    return includes(revision_->options, name) ||
           (revision_->with_on_demand && procurement == Procurement::on_demand);
  }

  [[nodiscard]] bool is_partial() const { return revision_ != nullptr && !revision_->options.empty(); }

  void validate() {
    scenario_.for_each_option([&](const Option& option) { validate_option(scenario_, option, problems_); });
    if (!is_partial()) validate_choice_of_options(scenario_, problems_);
  }

  std::shared_ptr<const LoadedScenario> source_;
  const Revision* revision_;
  const Catalog* catalog_;
  Scenario scenario_;
  Problems problems_;
  Calendar calendar_;
  std::optional<double> design_peak_;
};

}  // namespace

Case resolve_case(const std::shared_ptr<const LoadedScenario>& source) {
  return Resolver(source, nullptr).resolve();
}

Case resolve_again(const Case& base, const Revision& revision) {
  return Resolver(base.source(), &revision).resolve().with_merged_levels(base.most_levels());
}

}  // namespace gputco
