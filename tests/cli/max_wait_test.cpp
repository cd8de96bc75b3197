// Waits in `compare` and `plan`: --max-wait, --spend, and what the verdict says.
#include <algorithm>
#include <random>

#include "support/queues.hpp"

namespace gputco::test {
namespace {

Json own_within(const std::string& limit, Words flags = {}) {
  flags.insert(flags.end(), {"--max-wait", limit});
  return option(json_of("compare", cluster_or_cloud, with_jobs(flags)), "own");
}

}  // namespace

TEST_CASE("A limit on waits sizes a fleet, in compare and in plan") {
  // The worked queue's P90 is 28 hours on 16 GPUs, and 7 on 24.
  const auto [limit, nodes] =
      GENERATE(table<std::string, int>({{"1000h", 2}, {"28h", 2}, {"27h", 3}, {"420m", 3}, {"6h", 4}}));
  CHECK(own_within(limit).at("nodes") == nodes);
  const Json plan =
      json_of("plan", cluster_or_cloud,
              with_jobs({"--max-wait", limit, "--set", "options.cloud.price_per_gpu_hour=900"}));
  CHECK(plan.at("total") == 100'000 * nodes);
}

TEST_CASE("An overflow is priced from submission where the log's own waits are over the limit") {
  // Each day three jobs of 8 GPUs come at once, and run one after another for 6 hours each.
  std::vector<HourlyJob> jobs;
  for (int day = 0; day < 30; ++day) {
    for (const int waited : {0, 6, 12}) jobs.push_back({24 * day, 6, 8, waited});
  }
  const Folder folder;
  const auto share_rented = [&](const std::string& limit) {
    const Json result = json_of("compare", cluster_or_cloud,
                                with_jobs({"--max-wait", limit, "--set", "options.own.nodes=1", "--set",
                                           "options.own.overflow=cloud"},
                                          folder.write("full.csv", log_of(jobs))));
    return line(option(result, "own"), "overflow") / option(result, "cloud").at("total").get<double>();
  };
  CHECK(share_rented("12h") == 0);
  CHECK(share_rented("1h") == Approx(2.0 / 3));
}

TEST_CASE("The sizes that queue tries by itself reach past a burst") {
  const Json sizes =
      json_of("queue", cluster_or_cloud, with_jobs({"--set", "workload.bursts=[{gpus: 64, months: [may]}]"}))
          .at("sizes");
  CHECK(sizes.back().at("max_wait_hours") == 0);
}

TEST_CASE("A sum that a limit keeps from being spent says so") {
  const Words flags{"--spend", "1M", "--set", "options.own.rated_kw_per_node=10", "--max-site-kw", "20"};
  CHECK(contains(json_of("plan", cluster_or_cloud, with_jobs(flags)).at("verdict").get<std::string>(),
                 "but for the limit on power"));
}

TEST_CASE("The least size within a limit is found even where the P90 rises with the size") {
  std::mt19937 random(7);
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  const Folder folder;
  int rises = 0;
  for (int round = 0; round < 8; ++round) {
    std::vector<HourlyJob> jobs(20);
    for (HourlyJob& job : jobs) job = {below(30), 1 + below(20), 1 << below(4)};
    jobs.push_back({400, 1, 1});
    const Words flags =
        with_jobs({"--set", "options.own.gpus_per_node=1"}, folder.write("jobs.csv", log_of(jobs)));
    const auto with = [&](std::string flag, std::string value) {
      Words all = flags;
      all.insert(all.end(), {std::move(flag), std::move(value)});
      return all;
    };
    const Json sizes = json_of("queue", cluster_or_cloud, with("--nodes", "8:40")).at("sizes");
    for (std::size_t i = 1; i < sizes.size(); ++i) {
      const Json& limit = sizes[i - 1].at("p90_wait_hours");
      if (sizes[i].at("p90_wait_hours") <= limit) continue;
      ++rises;
      const auto least =
          std::ranges::find_if(sizes, [&](const Json& size) { return size.at("p90_wait_hours") <= limit; });
      CHECK(option(json_of("compare", cluster_or_cloud, with("--max-wait", limit.dump() + "h")), "own")
                .at("nodes") == least->at("nodes"));
    }
  }
  CHECK(rises > 0);
}

TEST_CASE("A limit on waits rules out a stated size, a quota or spot that cannot meet it") {
  const Json small = own_within("24h", {"--set", "options.own.nodes=2"});
  CHECK(small.at("feasible") == false);
  CHECK(contains(small.at("reason").get<std::string>(), "one job in ten waits 28 hours"));
  CHECK(own_within("24h", {"--set", "options.own.nodes=2", "--set", "options.own.overflow=cloud"})
            .at("feasible") == true);
  const auto cloud_with = [](Words flags) {
    flags.insert(flags.end(), {"--max-wait", "24h"});
    return option(json_of("compare", cluster_or_cloud, with_jobs(flags)), "cloud").at("feasible");
  };
  CHECK(cloud_with({"--set", "options.cloud.max_nodes=16"}) == false);
  CHECK(cloud_with({"--set", "options.cloud.max_nodes=24"}) == true);
  CHECK(cloud_with({"--set", "options.cloud.pricing=spot", "--set", "options.cloud.availability=99%"}) ==
        false);
}

TEST_CASE("Under a limit on waits, a contract is sized for each term") {
  const Folder folder;
  const Words flags = with_jobs(
      {"--max-wait", "0", "--horizon", "2y", "--set", "workload.scale.12=1", "--set", "workload.scale.13=2",
       "--set", "options.cloud.pricing=reserved", "--set", "options.cloud.term_months=12"},
      folder.write("jobs.csv", log_of({{0, 10, 8}, {0, 10, 8}, {99, 1, 8}})));
  CHECK(option(json_of("compare", cluster_or_cloud, flags), "cloud").at("total").get<double>() ==
        cents((16 + 32) * 8760 * 10));
}

TEST_CASE("A saved result keeps the size that a limit on waits found") {
  const Folder folder;
  const auto saved = [&](const std::string& name, const std::string& price) {
    return folder.write(
        name, json_of("compare", cluster_or_cloud,
                      with_jobs({"--max-wait", "6h", "--set", "options.own.price_per_node=" + price}))
                  .dump());
  };
  const Json own = option(run_json({"diff", saved("old.json", "100k"), saved("new.json", "110k")}), "own");
  CHECK(item(own.at("causes"), "cause", "prices").at("amount") == 4 * 10'000);
  CHECK(own.at("change") == 4 * 10'000);
}

TEST_CASE("Where a log's work waits, the verdict says for how long") {
  const Words flags = with_jobs({"--set", "options.own.nodes=2"});
  const Json result = json_of("compare", cluster_or_cloud, flags);
  CHECK(contains(result.at("verdict").get<std::string>(),
                 "the median job waits 5 hours, and one in ten 28 hours or more"));
  CHECK(option(result, "own").at("waits").at("p90_wait_hours") == 28);
  CHECK(option(result, "cloud").at("waits").is_null());
  const Json flip = item(json_of("compare", cluster_or_cloud, with_jobs({})).at("flips"), "kind", "queue");
  CHECK(contains(flip.at("text").get<std::string>(), "one in ten waits 7 hours"));
}

TEST_CASE("A sum buys the hardware with the shortest waits, and no more of it than helps") {
  const auto plan_for = [](const std::string& sum) {
    return json_of("plan", std::string(cluster_or_cloud) + R"(
  dear: {type: onprem, gpus_per_node: 8, price_per_node: 150k}
  leased: {type: onprem, gpus_per_node: 8, lease: {per_node_month: 1}}
)",
                   with_jobs({"--spend", sum, "--set", "options.own.maintenance_per_year=10%", "--set",
                              "options.own.network_per_gpu=1k"}));
  };
  const Json plan = plan_for("400k");
  CHECK(plan.at("capital") == 3 * 108'000);
  CHECK(plan.at("mix").at(0).at("option") == "own");
  CHECK(plan.at("waits").at("p90_wait_hours") == 7);
  CHECK(plan.at("spend").at("yearly_running_cost").get<double>() == cents(32'400));
  CHECK(item(plan.at("spend").at("fleets"), "option", "dear").at("p90_wait_hours") == 28);
  CHECK(plan.at("spend").at("passed_over").at(0).at("option") == "leased");

  const double peak = run_json({"usage", project_file("tests/cases/queue-jobs.csv")}).at("peak_gpus");
  CHECK(plan_for("100M").at("mix").at(0).at("nodes") == std::ceil(peak / 8));
  CHECK(contains(plan_for("120k").at("verdict").get<std::string>(), "Keeping up takes $216k"));
  CHECK(contains(plan_for("50k").at("verdict").get<std::string>(), "buys no hardware"));
}

}  // namespace gputco::test
