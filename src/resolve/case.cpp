#include "resolve/case.hpp"

#include <algorithm>

#include "resolve/load.hpp"

namespace gputco {

Case::Case(Scenario settings, std::shared_ptr<const LoadedScenario> source) {
  const Calendar calendar = settings.calendar();
  auto demand = std::make_shared<const DemandProfile>(
      settings.top, calendar, source ? source->log.levels_for(settings.top) : std::nullopt);
  parts_ = std::make_shared<const Parts>(
      Parts{std::move(settings), calendar, std::move(demand), std::move(source)});
}

const Replayer* Case::replayer() const {
  return source() ? source()->log.replayer.get() : nullptr;
}

Case Case::with_options(std::vector<Option> options, std::vector<Option> committed) const {
  const Scenario& own = settings();
  Scenario other{own.where,    own.top,       std::move(options), own.drawn_from_catalog,
                 own.warnings, own.pinned_by, own.uncertainty,    std::move(committed)};
  return Case(std::make_shared<const Parts>(
      Parts{std::move(other), calendar(), parts_->demand, source(), most_levels()}));
}

Case Case::with_demand(const RevisedDemand& revision) const {
  Parts revised = *parts_;
  revised.demand = std::make_shared<const DemandProfile>(demand().revised(revision));
  return Case(std::make_shared<const Parts>(std::move(revised)));
}

Case Case::with_merged_levels(std::size_t most) const {
  if (!has_more_levels_than(most)) return *this;
  std::vector<DemandLevel> levels = demand().stated_levels();
  std::ranges::sort(levels, {}, &DemandLevel::gpus);
  Parts merged = *parts_;
  merged.demand = std::make_shared<const DemandProfile>(
      top(), calendar(),
      LevelTable{merged_levels(levels, most), derived_by("near levels of demand, joined at their mean")});
  merged.most_levels = most;
  return Case(std::make_shared<const Parts>(std::move(merged)));
}

Scenario Case::with_levels_as_settings() const {
  Scenario all = settings();
  const std::optional<LevelTable>& table = demand().table();
  if (!table) return all;
  all.top.remove_within("workload.levels");
  for (std::size_t i = 0; i < table->levels.size(); ++i) {
    all.top.add({"workload.levels[].gpus", table->levels[i].gpus, table->origin, i});
    all.top.add({"workload.levels[].share", table->levels[i].share, table->origin, i});
  }
  return all;
}

}  // namespace gputco
