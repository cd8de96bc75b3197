// Speeds by kind of work, work that is given in hours, networks of a stated speed, and MIG.
#include <algorithm>
#include <cmath>

#include "support/harness.hpp"

namespace gputco::test {
namespace {

constexpr std::string_view two_rentals = R"(
horizon_months: 12
finance: {discount_rate: 0}
workload: {gpu: H100, gpus: 1, utilization: 100%}
options:
  hopper: {type: cloud, price_per_gpu_hour: 2}
  blackwell: {type: cloud, gpu: B200, price_per_gpu_hour: 3}
)";

Json listed_speed(const std::string& gpu, std::string_view kind) {
  return item(run_json({"catalog", "list", "speeds", gpu}).at("speeds"), "kind", kind);
}

double answer_of(const Words& words, std::string_view key) {
  return run_json(words).at("estimate").at(std::string(key)).get<double>();
}

}  // namespace

TEST_CASE("A B200's speed depends on the kind of work, and so may the verdict") {
  // MLPerf and Megatron-Bridge; MLPerf's other benchmarks and Lambda's; Unsloth's LoRA.
  const auto [kind, speed] =
      GENERATE(table<std::string, double>({{"llm-vendor", 2.16}, {"other", 1.7}, {"fine-tune", 1.2}}));
  const Json result = json_of("compare", two_rentals, {"--kind", kind});
  CHECK(option(result, "blackwell").at("total").get<double>() == Approx(8760 * 3 / speed).epsilon(0.03));
  CHECK(result.at("cheapest") == (speed > 1.5 ? "blackwell" : "hopper"));
}

TEST_CASE("No estimate makes an AMD GPU faster than its maker has measured, and each has a wider range") {
  for (const std::string gpu : {"MI300X", "MI325X"}) {
    const Json measured = listed_speed(gpu, "llm-vendor");
    for (const std::string_view kind : {"llm", "fine-tune", "other"}) {
      CAPTURE(gpu, kind);
      CHECK(listed_speed(gpu, kind).at("speed") < measured.at("speed"));
      CHECK(listed_speed(gpu, kind).at("spread") > 1.2 * measured.at("spread").get<double>());
    }
  }
}

TEST_CASE("A fine-tune that fits only with tensor parallelism says so, and more GPUs may cost less") {
  const auto on_cards = [](const Words& more) {
    Words words{"estimate", "gemma-4-31b", "--method", "lora", "--tokens", "300M", "--gpu", "4090"};
    words.insert(words.end(), more.begin(), more.end());
    return run_json(words);
  };
  CHECK(has_warning(on_cards({"--gpus", "4"}), "needs_tensor_parallelism"));
  CHECK_FALSE(has_warning(on_cards({"--gpus", "8", "--fused-loss"}), "needs_tensor_parallelism"));
  const Json free_count = on_cards({});
  CHECK(free_count.at("estimate").at("gpus") > 4);
  for (const Json& size : free_count.at("by_gpu_count")) {
    if (!size.at("cost").is_null()) CHECK(size.at("cost") >= free_count.at("estimate").at("cost"));
  }
}

TEST_CASE("The verdict gives the speed at which it flips, whichever GPU wins") {
  for (const std::string kind : {"llm", "fine-tune"}) {
    const Json flip = item(json_of("compare", two_rentals, {"--kind", kind}).at("flips"), "kind", "speed");
    CHECK(flip.at("value").get<double>() == Approx(3.0 / 2).epsilon(0.002));
  }
}

TEST_CASE("risk draws a speed from its range, unless it is written or pinned by the first release") {
  const Json listed = listed_speed("b200", "llm");
  const std::string certain =
      replaced(two_rentals, "gpus: 1, utilization: 100%", "gpus: 1, utilization: 50%");
  const Json range = item(json_of("risk", certain).at("ranges"), "name", "speed of B200");
  CHECK(range.at("high").get<double>() == Approx(listed.at("spread").get<double>()));
  // Use and rents move both options alike, so the B200 loses where its speed is drawn below the ratio of the
  // rents.
  const double z = std::log(1.5 / listed.at("speed").get<double>()) /
                   (std::log(listed.at("spread").get<double>()) / 1.28155);
  CHECK(option(json_of("risk", certain), "hopper").at("probability_cheapest").get<double>() ==
        Approx(std::erfc(-z / std::sqrt(2)) / 2).margin(0.01));

  for (const std::string& setting :
       {std::string("options.blackwell.speed=2"), "lock=" + project_file("tests/released/1/drawn.lock")})
    CHECK(option(json_of("risk", certain, {"--set", setting}), "blackwell").at("probability_cheapest") == 1);
}

TEST_CASE(
    "A lock pins each kind's speed and the speed model, and the first release's has one speed for all "
    "kinds") {
  const Folder folder;
  const std::string file = folder.write("jobs.yaml", R"(
workload: {jobs: [{model: llama-3.1-8b, method: lora, tokens: 1B, runs_per_month: 4}]}
options: {rent: {type: cloud, gpu: B200, price_per_gpu_hour: 3}}
)");
  const Json before = option(run_json({"compare", file}), "rent").at("total");
  REQUIRE(run({"lock", file}).status == 0);
  CHECK(option(run_json({"compare", file}), "rent").at("total") == before);
  const std::string lock = folder.path("jobs.lock");
  CHECK(option(json_of("compare", two_rentals, {"--kind", "other", "--set", "lock=" + lock}), "blackwell")
            .at("total") ==
        option(json_of("compare", two_rentals, {"--kind", "other"}), "blackwell").at("total"));
  const std::string slower =
      folder.write("slower.lock", replaced(read_file(lock), "\nstock_loss,0.", "\nstock_loss,1."));
  CHECK(option(run_json({"compare", file, "--set", "lock=" + slower}), "rent").at("total") > before);

  const Json released =
      json_of("compare", two_rentals,
              {"--kind", "other", "--set", "lock=" + project_file("tests/released/1/drawn.lock")});
  CHECK(option(released, "blackwell").at("total").get<double>() == cents(8760 * 3 / 2.26));
  CHECK(has_warning(released, "kind_unused"));
}

TEST_CASE("A catalog may give its own speed for one kind of work") {
  const Folder folder;
  const std::string own = folder.write("speeds.csv", "gpu,kind,speed\nb200,other,3\n");
  CHECK(option(json_of("compare", two_rentals, {"--kind", "other", "--catalog", own}), "blackwell")
            .at("total")
            .get<double>() == cents(8760));
  CHECK(run_on("compare", two_rentals, {"--catalog", folder.write("bad.csv", "gpu,kind,speed\nb200,art,3\n")})
            .status == 2);
}

TEST_CASE("Every GPU that can train has a peak, and a speed for each kind") {
  const Json gpus = run_json({"catalog", "list", "gpus"}).at("gpus");
  const auto training = std::ranges::count_if(gpus, [](const Json& gpu) { return gpu.at("trains") != "no"; });
  CHECK(std::ranges::count_if(gpus, [](const Json& gpu) { return gpu.at("bf16_tflops").is_number(); }) ==
        training);
  CHECK(std::ssize(run_json({"catalog", "list", "speeds"}).at("speeds")) == 4 * training);
}

TEST_CASE("estimate prices any work from GPUs and hours") {
  const Words asked{
      "estimate", "--gpu",           "h100", "--gpus", "32",   "--hours", "72", "--price-per-gpu-hour",
      "2",        "--setup-minutes", "0",    "--kind", "other"};
  CHECK(answer_of(asked, "cost") == cents(32 * 72 * 2));
  CHECK(answer_of({"estimate", "--gpus", "32", "--hours", "3d"}, "gpu_hours") == Approx(32 * 72));
  CHECK(has_warning(run_json({"estimate", "--gpus", "32", "--hours", "72"}), "default_gpu"));
  const Json candidates = run_json(asked).at("candidates");
  CHECK(item(candidates, "gpu", "B200").at("gpu_hours").get<double>() ==
        Approx(32 * 72 / listed_speed("b200", "other").at("speed").get<double>()).epsilon(0.02));
  CHECK(has_warning(run_json({"estimate", "7B", "--tokens", "10B", "--gpus", "32", "--hours", "1"}),
                    "implausible_value"));
  CHECK(run({"estimate", "--hours", "72"}).status == 2);
  CHECK(run({"estimate", "--gpus", "8", "--hours", "72", "--gpu-hours", "9"}).status == 2);
}

TEST_CASE("estimate needs no offer beside a price of your own") {
  Words asked = split("estimate --params 7B --tokens 1B --gpu a6000 --setup-minutes 0 --no-builtin", ' ');
  CHECK(run(asked).status == 2);
  asked.insert(asked.end(), {"--price-per-gpu-hour", "3"});
  CHECK(answer_of(asked, "cost") == cents(3 * answer_of(asked, "gpu_hours")));
}

TEST_CASE("A network's speed and accumulation count in estimate as in a scenario") {
  const Words asked{"estimate", "--params",       "7B",   "--method",     "full", "--tokens",
                    "10B",      "--gpu",          "h100", "--gpus",       "32",   "--price-per-gpu-hour",
                    "2",        "--network-gbps", "100",  "--grad-accum", "16"};
  const Json result = json_of("compare", R"(
horizon_months: 1
workload: {jobs: [{params: 7B, tokens: 10B, gpus: 32, grad_accum: 16, runs_per_month: 1}]}
options: {rent: {type: cloud, price_per_gpu_hour: 2, network_gbps: 100}}
)");
  CHECK(option(result, "rent").at("total").get<double>() == Approx(2 * answer_of(asked, "gpu_hours")));
  CHECK(answer_of(Words(asked.begin(), asked.end() - 2), "gpu_hours") > 4 * answer_of(asked, "gpu_hours"));
}

TEST_CASE("An option's network slows a job of a stated size, and warns without one") {
  const Words network{"--set", "options.hopper.network_gbps=25", "--gpus", "32"};
  const Json idle = json_of("compare", two_rentals, network);
  CHECK(has_warning(idle, "network_unused"));
  Words sized = network;
  sized.insert(sized.end(), {"--gpus-per-job", "32"});
  CHECK(option(json_of("compare", two_rentals, sized), "hopper").at("total") >
        10 * option(idle, "hopper").at("total").get<double>());
}

TEST_CASE("A MIG instance has its own memory, speed and price") {
  const Json device =
      run_json({"fit", "llama-3.1-8b", "--method", "lora", "--gpu", "a100", "--mig", "1g.10gb"})
          .at("devices")
          .at(0);
  CHECK(device.at("memory_gib") == 10);
  CHECK(device.at("fits") == false);

  const Folder folder;
  Words asked{
      "estimate",
      "llama-3.1-8b",
      "--method",
      "qlora",
      "--tokens",
      "100M",
      "--gpu",
      "a100",
      "--gpus",
      "1",
      "--efficiency",
      "vendor",
      "--no-builtin",
      "--catalog",
      folder.write("prices.csv", "provider,instance,gpu,gpus,price_per_gpu_hour\nacme,one,A100,1,3\n"),
      "--setup-minutes",
      "0"};
  const double whole_hours = answer_of(asked, "gpu_hours");
  asked.insert(asked.end(), {"--mig", "3g.40gb"});
  const double hours = answer_of(asked, "gpu_hours");
  CHECK(hours > 2 * whole_hours);
  CHECK(hours < 3 * whole_hours);
  // Two such instances fit one card, and a provider that is not known bills whole hours.
  CHECK(answer_of(asked, "cost") == cents(std::ceil(hours) * 3 / 2));

  CHECK(run_json({"estimate", "1B", "--tokens", "1B", "--gpu", "h100", "--mig", "3g.40gb", "--gpus", "2"})
            .at("estimate")
            .is_null());
  CHECK(contains(run({"fit", "7B", "--gpu", "h100", "--mig", "3g.20gb"}).err, "3g.40gb"));
  CHECK(contains(run({"fit", "7B", "--gpu", "4090", "--mig", "1g.6gb"}).err, "has no MIG"));
  CHECK(run({"fit", "7B", "--mig", "1g.10gb"}).status == 2);
  CHECK(run({"fit", "7B", "--gpu", "h200", "--mig", "2g.35gb"}).status == 0);
}

}  // namespace gputco::test
