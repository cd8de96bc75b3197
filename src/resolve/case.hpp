#pragma once

#include "base/lists.hpp"
#include "queue/replayer.hpp"
#include "resolve/demand_profile.hpp"
#include "scenario/scenario.hpp"

namespace gputco {

struct LoadedScenario;

/// A scenario with all that pricing needs, so that no file or catalog is asked again. It never changes.
/// Copies share it, so a result that holds a copy can point at its options and settings.
class Case {
 public:
  /// From settings that are resolved already. Only a case with a `source` can be resolved again.
  explicit Case(Scenario settings, std::shared_ptr<const LoadedScenario> source = nullptr);

  [[nodiscard]] const Scenario& settings() const { return parts_->settings; }
  [[nodiscard]] const Section& top() const { return settings().top; }
  [[nodiscard]] const std::vector<Option>& options() const { return settings().options; }
  [[nodiscard]] std::vector<const Option*> ranked_options() const {
    return pointers_to(options(), &Option::is_ranked);
  }
  [[nodiscard]] Currency currency() const { return settings().currency(); }
  [[nodiscard]] const Calendar& calendar() const { return parts_->calendar; }
  [[nodiscard]] const DemandProfile& demand() const { return *parts_->demand; }
  /// Null unless the workload is a log of jobs.
  [[nodiscard]] const Replayer* replayer() const;
  [[nodiscard]] const std::shared_ptr<const LoadedScenario>& source() const { return parts_->source; }

  [[nodiscard]] Case with_options(std::vector<Option> options) const {
    return with_options(std::move(options), settings().committed);
  }
  [[nodiscard]] Case with_options(std::vector<Option> options, std::vector<Option> committed) const;
  [[nodiscard]] Case with_demand(const RevisedDemand& revision) const;
  [[nodiscard]] bool has_more_levels_than(std::size_t most) const {
    return demand().count_stated_levels() > most;
  }
  /// With near levels of demand joined until there are at most this many, which keeps the work and the peak.
  [[nodiscard]] Case with_merged_levels(std::size_t most) const;
  /// The least such limit that it has been given.
  [[nodiscard]] std::size_t most_levels() const { return parts_->most_levels; }
  /// The settings with a table of levels written out as `workload.levels`, as a saved result lists them.
  [[nodiscard]] Scenario with_levels_as_settings() const;

 private:
  struct Parts {
    Scenario settings;
    Calendar calendar;
    std::shared_ptr<const DemandProfile> demand;
    std::shared_ptr<const LoadedScenario> source;
    std::size_t most_levels = most_list_items;
  };

  explicit Case(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

  std::shared_ptr<const Parts> parts_;
};

}  // namespace gputco
