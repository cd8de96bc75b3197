#include "analysis/gate/snapshot.hpp"

#include "analysis/compare/ranking.hpp"
#include "analysis/prepare.hpp"
#include "base/lists.hpp"

namespace gputco {

Snapshot take_snapshot(const ScenarioRequest& request, Files& files, CatalogCache& catalogs) {
  if (request.document && is_saved_result(*request.document)) {
    if (request.overrides.empty()) return read_saved_result(*request.document);
    throw InputError({request.overrides.front().flag},
                     request.document->file + " is a saved result, which cannot be changed",
                     "give the scenario that it came from");
  }
  const Case resolved = prepare_case(request, files, catalogs);
  Snapshot snapshot{resolved.settings().where.file, resolved.currency(), resolved.calendar().horizon_months};
  const std::vector<const Option*> shortlist = rank_options(resolved, Listing::shortlist).options();
  const Ranking ranking = rank_options(resolved, Listing::all);
  for (const Outcome& outcome : ranking.outcomes) {
    SavedOption& option = snapshot.options.emplace_back(
        SavedOption{.name = outcome.option->name, .listed = includes(shortlist, outcome.option)});
    if (!outcome.price) continue;
    option.total = outcome.price->total;
    option.nodes = outcome.price->nodes;
    for (const LedgerLine& line : outcome.price->ledger.lines)
      option.lines.emplace_back(line.id, total(line.amounts));
  }
  snapshot.scenario = ranking.with_sizes_for_wait(resolved.with_levels_as_settings());
  return snapshot;
}

}  // namespace gputco
