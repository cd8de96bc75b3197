#include "analysis/prepare.hpp"
#include "resolve/load.hpp"
#include "support/harness.hpp"

namespace gputco::test {
namespace {

Case case_with(const std::vector<Override>& overrides) {
  Files files;
  CatalogCache catalogs;
  return prepare_case({.overrides = overrides}, files, catalogs);
}

}  // namespace

TEST_CASE("A case gives the demand of each month, scaled and grown") {
  const Case resolved = case_with({{"workload.gpus", "10"},
                                   {"workload.utilization", "40%"},
                                   {"workload.scale", "2"},
                                   {"workload.growth_per_year", "50%"},
                                   {"horizon_months", "24"}});
  CHECK(resolved.calendar().horizon_months == 24);
  CHECK(resolved.replayer() == nullptr);
  CHECK(resolved.demand().in_month(1).at(0).gpus == Approx(20));
  CHECK(resolved.demand().in_month(13).at(0).gpus == Approx(30));
  CHECK(resolved.demand().in_month(13).at(0).share == Approx(0.4));
}

TEST_CASE("A case keeps the jobs of its log, in the order of their submission") {
  const Folder folder;
  const std::string log =
      folder.write("log.txt",
                   "JobID|Submit|Start|End|AllocTRES\n"
                   "2|2026-03-01T06:00:00|2026-03-01T07:00:00|2026-03-01T10:00:00|gres/gpu=8\n"
                   "1|2026-03-01T05:00:00|2026-03-01T09:00:00|2026-03-02T09:00:00|gres/gpu=2\n");
  const Case resolved = case_with({{"workload.gpu", "H100"}, {"workload.usage", log}});
  REQUIRE(resolved.replayer() != nullptr);
  const std::vector<TracedJob> jobs = resolved.replayer()->trace().jobs();
  REQUIRE(jobs.size() == 2);
  CHECK(jobs[0].gpus == 2);
  CHECK(jobs[0].seconds == 24 * 3600);
  CHECK(jobs[0].start - jobs[0].submit.value() == 4 * 3600);
  CHECK(jobs[1].gpus == 8);
  CHECK(jobs[1].seconds == 3 * 3600);
}

}  // namespace gputco::test
