#include <fmt/format.h>

#include "support/queues.hpp"

namespace gputco::test {
namespace {

/// On 8 GPUs the second job waits 10 hours. The log is 100 hours long, with 168 GPU-hours.
const std::vector<HourlyJob>& three_jobs() {
  static const std::vector<HourlyJob> jobs{{0, 10, 8}, {0, 10, 8}, {99, 1, 8}};
  return jobs;
}

Json queue_of(const std::vector<HourlyJob>& jobs, const Words& flags) {
  const Folder folder;
  return json_of("queue", cluster_or_cloud, with_jobs(flags, folder.write("jobs.csv", log_of(jobs))));
}

Json only_size(const std::vector<HourlyJob>& jobs, Words flags) {
  flags.insert(flags.end(), {"--nodes", "1"});
  return queue_of(jobs, flags).at("sizes").at(0);
}

}  // namespace

TEST_CASE("The worked queue gives its expected waits") {
  const Json expected = Json::parse(read_file(project_file("tests/cases/queue-waits.json")));
  for (const std::string policy : {"fifo", "backfill"}) {
    const Json sizes =
        json_of("queue", cluster_or_cloud, with_jobs({"--nodes", "1:3", "--policy", policy})).at("sizes");
    REQUIRE(sizes.size() == 3);
    for (const Json& size : sizes) {
      for (const auto& [key, hours] :
           expected.at(fmt::format("{} GPUs, {}", size.at("gpus").get<int>(), policy)).items())
        CHECK(size.at(key).get<double>() == Approx(hours.get<double>()).margin(1e-4));
      CHECK(size.at("total") == 100'000 * size.at("nodes").get<int>());
      CHECK((size.at("oversize_jobs") > 0) == (size.at("gpus") < 16));
      CHECK(size.at("keeps_up") == (size.at("gpus") > 8));
    }
  }
}

TEST_CASE("A job on another GPU takes enough of them, for the time that keeps its work") {
  // Twice as fast, with the same memory: each job keeps its 8 GPUs, for half the time.
  const Words faster{"--set", "options.own.speed=2"};
  CHECK(only_size(three_jobs(), faster).at("max_wait_hours") == 5);
  // With twice the memory too, two jobs of 4 GPUs run side by side.
  CHECK(only_size(three_jobs(), {faster[0], faster[1], "--set", "options.own.gpu_memory_gb=160"})
            .at("max_wait_hours") == 0);
  // Half as fast: a job wants 16, and takes 20 hours on 8. The second waits 20, and then 10 more count.
  const Json slower = only_size(three_jobs(), {"--set", "options.own.speed=0.5"});
  CHECK(slower.at("max_wait_hours") == 30);
  CHECK(slower.at("oversize_jobs") == 3);
}

TEST_CASE("A job that has waited long enough leaves for the overflow, which is paid for its work") {
  const Json size = only_size(three_jobs(), {"--burst-after", "4h", "--set", "options.own.overflow=cloud"});
  CHECK(size.at("max_wait_hours") == 4);
  CHECK(size.at("burst_gpu_hours") == 80);
  CHECK(size.at("total").get<double>() == cents(100'000 + (80.0 / 100 * 8760 * 10)));
  CHECK(size.at("without_burst").at("max_wait_hours") == 10);
  CHECK(size.at("without_burst").at("total") == 100'000);
  CHECK(
      only_size(three_jobs(), {"--burst-after", "10h", "--set", "options.own.overflow=cloud"}).at("total") ==
      100'000);
}

TEST_CASE("Until a fleet is delivered its overflow does the work, and afterwards jobs wait") {
  const Json size = only_size(
      three_jobs(), {"--set", "options.own.overflow=cloud", "--set", "options.own.lead_time_months=3"});
  CHECK(size.at("max_wait_hours") == 10);
  CHECK(size.at("total").get<double>() == cents(100'000 + (1.68 * 3 * 730 * 10)));
}

TEST_CASE("A queue has the jobs of the busiest month, by the scenario's scale and growth") {
  // Twice the jobs: four of 10 hours in turn.
  CHECK(only_size(three_jobs(), {"--set", "workload.scale=2"}).at("max_wait_hours") == 30);
  const Words growing{"--set", "workload.growth_per_year=100%", "--horizon", "13m"};
  const Json grown = only_size(three_jobs(), growing);
  CHECK(grown.at("month") == 13);
  CHECK(grown.at("max_wait_hours") == 30);
  CHECK(contains(run_on("queue", cluster_or_cloud, with_jobs(growing)).out,
                 "month 13, which has 2 times the log's"));
}

TEST_CASE("What spills in each month follows that month's demand") {
  // One job of two leaves at the log's own demand, and three of four at twice that, with one of the two short
  // ones staying.
  const Json size =
      only_size(three_jobs(), {"--burst-after", "4h", "--set", "options.own.overflow=cloud", "--horizon",
                               "2m", "--set", "workload.scale.1=1", "--set", "workload.scale.2=2"});
  CHECK(size.at("total").get<double>() == cents(100'000 + ((80.0 + 240) / 100 * 730 * 10)));
}

TEST_CASE("Committed GPUs are part of the pool") {
  const Json size =
      only_size(three_jobs(), {"--set", "committed.old.type=onprem", "--set", "committed.old.nodes=8",
                               "--set", "committed.old.price_per_node=0"});
  CHECK(size.at("pool_gpus") == 16);
  CHECK(size.at("max_wait_hours") == 0);
}

TEST_CASE("The knee has the least cost times time to finish") {
  // Jobs run 7 hours on average. A second node doubles the cost and saves 3.3 of 10.3 hours; with staff it
  // adds a tenth.
  CHECK(queue_of(three_jobs(), {"--nodes", "1:4"}).at("knee_nodes") == 1);
  CHECK(queue_of(three_jobs(),
                 {"--set", "options.own.staff_fte=1", "--set", "options.own.staff_cost_per_year=900k"})
            .at("knee_nodes") == 2);
}

TEST_CASE("A log's real waits stand beside their replay") {
  const std::vector<HourlyJob> jobs{{0, 10, 8}, {0, 10, 8, 30}};
  const Json result = queue_of(jobs, {"--gpus-installed", "8"});
  CHECK(result.at("logged_waits").at("mean_wait_hours") == 15);
  CHECK(result.at("replayed_waits").at("mean_wait_hours") == 5);
  CHECK(has_warning(queue_of(three_jobs(), {"--gpus-installed", "8"}), "no_real_waits"));
  const Folder folder;
  CHECK(run_json({"usage", folder.write("jobs.csv", log_of(jobs))}).at("waits").at("max_wait_hours") == 30);
}

TEST_CASE("A log without submit times arrives at its starts, with a warning") {
  const Folder folder;
  const std::string log = folder.write("jobs.csv",
                                       "start,end,gpus\n2026-09-01 00:00,2026-09-01 10:00,8\n"
                                       "2026-09-01 04:00,2026-09-01 05:00,8\n");
  const Json result = json_of("queue", cluster_or_cloud, with_jobs({"--nodes", "1"}, log));
  CHECK(result.at("sizes").at(0).at("max_wait_hours") == 6);
  CHECK(has_warning(result, "no_submit_times"));
}

TEST_CASE("A bill or a time series has no jobs to replay, and is told what to export") {
  const std::string file = GENERATE("focus-gcp-g4.csv", "dcgm49-grafana.csv");
  for (const auto& [command, flags] : std::vector<std::pair<std::string, Words>>{
           {"queue", {}}, {"compare", {"--max-wait", "4h"}}, {"plan", {"--spend", "1M"}}}) {
    const Result result =
        run_on(command, cluster_or_cloud, with_jobs(flags, project_file("tests/cases/files/" + file)));
    CHECK(result.status == 2);
    CHECK(contains(result.err, "a bill or a time series"));
    CHECK(contains(result.err, "sacct"));
  }
}

TEST_CASE("A queue that cannot be replayed as asked says why") {
  const auto [flags, cause] = GENERATE(table<Words, std::string>({
      {{"--nodes", "4:2"}, "ends before it begins"},
      {{"--nodes", "0:2"}, "--nodes 0:2"},
      {{"--nodes", "1:"}, "not a range of nodes"},
      {{"--nodes", "1:100000"}, "limit of 2,000 sizes"},
      {{"--option", "cloud"}, "rented by the hour"},
      {{"--option", "onw"}, "did you mean 'own'"},
      {{"--policy", "fair"}, "unknown policy"},
      {{"--burst-after", "4"}, "not a length of time"},
      {{"--burst-after", "4h"}, "has no overflow"},
  }));
  const Result result = run_on("queue", cluster_or_cloud, with_jobs(flags));
  CHECK(result.status == 2);
  CHECK(contains(result.err, cause));
}

}  // namespace gputco::test
