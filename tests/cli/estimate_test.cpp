#include "support/harness.hpp"

namespace gputco::test {
namespace {

Json estimate_of(std::string_view flags) {
  return run_json(split("estimate " + std::string(flags), ' '));
}

double figure_of(std::string_view flags, const char* key) {
  return estimate_of(flags).at("estimate").at(key).get<double>();
}

}  // namespace

TEST_CASE("An MFU counts dense FLOPS") {
  // 6 x 70e9 x 1e12 / (0.4 x 989e12) / 3600. The sparse peak would halve it.
  CHECK(figure_of("--params 70B --tokens 1T --gpu h100 --gpus 512 --mfu 40% --goodput 100%", "gpu_hours") ==
        Approx(294'911).margin(1));
}

TEST_CASE("A mixture of experts computes with its active parameters") {
  CHECK(figure_of(
            "--params 120B --active-params 10B --tokens 1T --gpu h100 --gpus 512 --mfu 40% --goodput 100%",
            "gpu_hours") == Approx(294'911.0 / 7).margin(1));
}

TEST_CASE("Published costs of a run come out") {
  // SemiAnalysis, August 2025: 29.1M as published, 29.2M recomputed.
  CHECK(figure_of("--params 405B --tokens 15T --gpu h100 --gpus 2304 --tokens-per-second-per-gpu 202.5 "
                  "--price-per-gpu-hour 1.42 --goodput 100%",
                  "cost") == Approx(29.2e6).margin(0.05e6));
  // DeepSeek-V3's report, arXiv 2412.19437.
  CHECK(figure_of("--gpu-hours 2788000 --gpu h100 --gpus 2048 --price-per-gpu-hour 2 --setup-minutes 0",
                  "cost") == cents(5'576'000));
}

TEST_CASE("GPU-hours follow from speed and goodput, and lie within their range") {
  const Json run =
      estimate_of("--params 7B --tokens 1T --gpu h100 --gpus 256 --failed-runs 20%").at("estimate");
  const double hours = run.at("gpu_hours");
  CHECK(hours == Approx(1e12 / run.at("tokens_per_second_per_gpu").get<double>() / 3600 /
                        run.at("goodput").get<double>()));
  CHECK(run.at("wall_hours") == Approx(hours / 256));
  CHECK(run.at("gpu_hours_low") < hours);
  CHECK(run.at("gpu_hours_high") > hours);
  CHECK(run.at("goodput") < 0.8);
  CHECK(hours >
        figure_of("--params 7B --tokens 1T --gpu h100 --gpus 256 --failed-runs 20% --efficiency tuned",
                  "gpu_hours"));
}

TEST_CASE("The bill adds up by hand") {
  const Folder folder;
  const std::string prices =
      folder.write("prices.csv", "provider,instance,gpu,gpus,price_per_node_hour\naws,box,H100,8,40\n");
  const Json run =
      estimate_of(
          "--gpu-hours 400 --gpu h100 --gpus 4 --no-builtin --catalog " + prices +
          " --setup-minutes 30 --wait-hours 20.375 --failed-runs 20% --dataset-gb 900 --checkpoint-gb 50 "
          "--egress-gb 300 --public-ips 2 --engineer-hours 3 --engineer-per-hour $100")
          .at("estimate");
  // 100 hours on 4 of a node's 8 GPUs, and a quarter of a run more for the failures: 146 hours with the wait.
  CHECK(run.at("elapsed_hours") == Approx(146));
  CHECK(line(run, "compute") == cents(4000));
  CHECK(line(run, "setup") == cents(20));
  CHECK(line(run, "failed_runs") == cents(1005));
  CHECK(line(run, "storage") == cents(1000 * 0.2 * 0.023));
  CHECK(line(run, "egress") == cents(200 * 0.09));
  CHECK(line(run, "public_ips") == cents(2 * 146 * 0.005));
  CHECK(line(run, "engineering") == cents(300));
  CHECK(run.at("cost") == cents(4000 + 20 + 1005 + 4.6 + 18 + 1.46 + 300));
}

TEST_CASE("A Capacity Block is paid in whole days, and in whole weeks beyond two") {
  const auto block_for = [](int hours) {
    const Json result =
        estimate_of("--gpu h100 --gpus 8 --public-ips 0 --setup-minutes 0 --pricing block --gpu-hours " +
                    std::to_string(8 * hours));
    return item(result.at("candidates"), "name", "aws-8xh100-block").at("cost").get<double>();
  };
  CHECK(block_for(25) == cents(48 * 41.528));
  CHECK(block_for(15 * 24) == cents(21 * 24 * 41.528));
}

TEST_CASE("Slow Ethernet loses a job across machines, and not one within a machine") {
  const std::string job = "--params 13B --method full --tokens 1B --gpu h100 --gpus ";
  CHECK(figure_of(job + "16 --interconnect ethernet", "wall_hours") >
        1.9 * figure_of(job + "16 --interconnect infiniband", "wall_hours"));
  CHECK(figure_of(job + "8 --interconnect pcie", "wall_hours") >
        1.1 * figure_of(job + "8 --interconnect nvlink", "wall_hours"));
  CHECK(figure_of(job + "8 --interconnect ethernet", "wall_hours") ==
        Approx(figure_of(job + "8", "wall_hours")));
  const Json ranked = estimate_of(job + "64 --pricing on-demand --any-supply").at("candidates");
  CHECK(item(ranked, "name", "vast-h100").at("cost") > item(ranked, "name", "coreweave-8xh100").at("cost"));
  CHECK(contains(
      item(estimate_of(job + "64").at("ruled_out"), "name", "lambda-8xh100").at("reason").get<std::string>(),
      "not known"));
}

TEST_CASE("A loader, a neighbour or MIG slows a run") {
  const std::string job = "--params 1B --tokens 1B --gpu h100 --gpus 1";
  const char* speed = "tokens_per_second_per_gpu";
  CHECK(figure_of(job + " --loader-tokens-per-second 500", speed) == Approx(500).epsilon(0.02));
  CHECK(figure_of(job + " --tenancy shared", speed) < figure_of(job, speed));
  CHECK(figure_of(job + " --tenancy mig", speed) < figure_of(job, speed));
}

TEST_CASE("Candidates are ranked, and each ends within the deadline") {
  const Json result = estimate_of("--model llama-3.1-8b --method full --tokens 5B --deadline 12h");
  double last = 0;
  REQUIRE(result.at("candidates").size() > 20);
  for (const Json& candidate : result.at("candidates")) {
    CHECK(candidate.at("cost") >= last);
    CHECK(candidate.at("elapsed_hours") <= 12);
    last = candidate.at("cost");
  }
  CHECK(result.at("by_gpu_count").size() > 1);
}

TEST_CASE("Four GPUs of an eight-GPU node pay for eight") {
  const auto cost_on = [](std::string_view gpus) {
    return item(estimate_of("--gpu-hours 800 --gpu h100 --setup-minutes 0 --gpus " + std::string(gpus))
                    .at("candidates"),
                "name", "coreweave-8xh100")
        .at("cost")
        .get<double>();
  };
  CHECK(cost_on("4") == Approx(2 * cost_on("8")).epsilon(0.001));
}

TEST_CASE("A deadline that nothing meets, or a model that fits nowhere, is said with the nearest miss") {
  const Json late = estimate_of("--params 70B --tokens 10T --deadline 1h");
  CHECK(late.at("estimate").is_null());
  CHECK(late.at("candidates").empty());
  CHECK(late.at("nearest_miss").at("elapsed_hours") > 1);
  CHECK(contains(late.at("verdict").get<std::string>(), "Nothing finishes within 1 hour"));
  const Json large = estimate_of("--params 405B --tokens 1B --gpus 2");
  CHECK(large.at("estimate").is_null());
  CHECK(contains(large.at("verdict").get<std::string>(), "The fewest GPUs that it fits on are"));
  CHECK(contains(
      estimate_of("--params 405B --tokens 1B --gpu rtx4090 --gpus 1").at("verdict").get<std::string>(),
      "the model needs"));
}

TEST_CASE("The answer is bought in the way that is asked for") {
  CHECK(estimate_of("--params 7B --tokens 1B --gpu h100 --gpus 8 --pricing spot")
            .at("estimate")
            .at("pricing") == "spot");
}

TEST_CASE("A GPU that nobody rents has a time and no cost") {
  const Json run = estimate_of("--params 70B --tokens 1T --gpu gb300 --gpus 64").at("estimate");
  CHECK(run.at("gpu_hours") > 0);
  CHECK(run.at("cost").is_null());
}

TEST_CASE("A measured run is answered on its own GPUs, whatever the pricing") {
  const std::string pricing = GENERATE("on-demand", "spot", "reserved", "owned");
  const Json run = estimate_of("--hours 10 --gpu h100 --gpus 8 --pricing " + pricing).at("estimate");
  CHECK(run.at("gpu") == "H100-SXM");
  CHECK(run.at("gpus") == 8);
  CHECK(run.at("cost") > 0);
}

TEST_CASE("estimate refuses what it cannot time") {
  const auto [flags, words] = GENERATE(table<std::string, std::string>({
      {"--params 7B", "give tokens"},
      {"--tokens 1B", "nothing says what is trained"},
      {"--params 7B --tokens 1B --gpu h100 --tokens-per-second-per-gpu 100000", "the speed of one GPU"},
      {"--params 7B --tokens 1B --mfu 40%", "add --gpu"},
      {"--params 7B --tokens 1B --gpu h100 --mfu 40", "40%"},
      {"--params 7B --tokens -1", "negative"},
      {"--params 7B --tokens 1B --deadline 3", "36h"},
      {"--params 7B --tokens 1B --method inference", "not a training run"},
      {"--params 7B --tokens 1B --gpu h100 --mfu 40% --gpu-hours 3", "keep one"},
  }));
  const Result result = run(split("estimate " + flags, ' '));
  CAPTURE(flags, result.err);
  CHECK(result.status == 2);
  CHECK(contains(result.err, words));
}

}  // namespace gputco::test
