#include "training/speed.hpp"

#include <array>

#include "catalog/reader.hpp"
#include "support/harness.hpp"
#include "training/memory.hpp"

namespace gputco::test {
namespace {

const Catalog& catalog_of_gpus() {
  static const Catalog catalog = builtin_catalog(false);
  return catalog;
}

const SpeedConstants& fitted_constants() {
  static const SpeedConstants constants = speed_constants_of(catalog_of_gpus());
  return constants;
}

Cluster cluster_of(std::string_view gpu, double gpus, Interconnect interconnect = Interconnect::infiniband) {
  return {.gpu = &catalog_of_gpus().gpu(gpu), .gpus = gpus, .interconnect = interconnect};
}

Speed speed_of(const ModelSize& size, const Recipe& recipe, const Cluster& cluster,
               Efficiency efficiency = Efficiency::tuned) {
  const auto speed = training_speed(model_of_size(size), recipe, cluster, efficiency, fitted_constants());
  REQUIRE(speed);
  return speed.value_or(Speed{});
}

double rate_of(const ModelSize& size, const Recipe& recipe, const Cluster& cluster,
               Efficiency efficiency = Efficiency::tuned) {
  return speed_of(size, recipe, cluster, efficiency).tokens_per_second_per_gpu;
}

/// Models from 125M to a large mixture, by each method, on slow and fast GPUs.
template <typename Check>
void for_each_training_job(const Check& check) {
  const std::array<ModelSize, 4> sizes{{{125e6}, {7e9}, {70e9}, {671e9, 37e9}}};
  for (const ModelSize& size : sizes) {
    for (const Method method : {Method::pretrain, Method::full, Method::lora, Method::qlora}) {
      for (const std::string_view gpu : {"T4", "RTX-4090", "L40S", "A100", "H100", "GB300", "MI300X"}) {
        for (const Efficiency efficiency : {Efficiency::typical, Efficiency::tuned, Efficiency::vendor}) {
          CAPTURE(size.parameters, name_of(method), gpu, efficiency);
          check(size, Recipe{.method = method}, gpu, efficiency);
        }
      }
    }
  }
}

}  // namespace

TEST_CASE("Speed: the peak is the dense one for the precision") {
  CHECK(peak_flops(*cluster_of("H100", 1).gpu, Precision::bf16) == 989e12);
  CHECK(peak_flops(*cluster_of("H100", 1).gpu, Precision::fp8) == 1979e12);
  CHECK(peak_flops(*cluster_of("A100", 1).gpu, Precision::fp8) == 312e12);
  CHECK(peak_flops(*cluster_of("A100", 1).gpu, Precision::fp32) == 156e12);
  CHECK_FALSE(training_speed(model_of_size({1e9}), {}, cluster_of("Coral", 1), Efficiency::tuned,
                             fitted_constants()));
}

TEST_CASE("Speed: FP8 speeds up part of the work, on GPUs that have it") {
  const auto gain = [](std::string_view gpu, Precision precision) {
    return rate_of({70e9}, {.precision = precision, .sequence_length = 8192}, cluster_of(gpu, 256)) /
           rate_of({70e9}, {.sequence_length = 8192}, cluster_of(gpu, 256));
  };
  // NVIDIA's DGX Cloud benchmarks of Llama 3.1 70B: about 1,524 tokens a second against 1,113.
  CHECK(gain("H100", Precision::fp8) == Approx(1524.0 / 1113).epsilon(0.1));
  CHECK(gain("A100", Precision::fp8) == 1);
  CHECK(gain("A100", Precision::fp32) < 0.55);
}

TEST_CASE("Speed: LoRA and QLoRA are near torchtune's figures") {
  // Its README, for Llama 3.1 8B on an RTX 4090.
  const ModelSize llama{.parameters = 8.03e9, .layers = 32, .hidden = 4096};
  const auto rate = [&](Method method) {
    return rate_of(llama, {.method = method, .sequence_length = 2048, .micro_batch = 2},
                   cluster_of("4090", 1));
  };
  CHECK(rate(Method::lora) == Approx(3083).epsilon(0.15));
  CHECK(rate(Method::qlora) == Approx(2413).epsilon(0.15));
}

TEST_CASE("Speed: long sequences, small models and mixtures use less of the peak") {
  const Cluster cluster = cluster_of("H100", 64);
  const double dense = rate_of({13e9}, {}, cluster);
  CHECK(rate_of({13e9}, {.sequence_length = 65536}, cluster) < dense / 2);
  CHECK(rate_of({130e6}, {}, cluster) < 0.6 * dense * 100);
  CHECK(rate_of({47e9, 13e9}, {}, cluster) < dense);
  CHECK(rate_of({47e9, 13e9}, {}, cluster) > rate_of({47e9}, {}, cluster));
}

TEST_CASE("Speed: checkpointing repeats at most one pass in three, and preferences add one") {
  const Cluster cluster = cluster_of("H100", 1);
  const double plain = rate_of({1e9}, {.checkpointing = false}, cluster);
  CHECK(rate_of({1e9}, {.checkpointing = true}, cluster) >= 0.75 * plain);
  CHECK(rate_of({1e9}, {.checkpointing = true}, cluster) < 0.9 * plain);
  CHECK(rate_of({1e9}, {.method = Method::dpo, .checkpointing = false}, cluster) == Approx(0.75 * plain));
}

TEST_CASE("Speed: stock code gains little from a faster GPU on a small job") {
  // Unsloth's LoRA of Qwen3-0.6B, as Surogate measured it: 22,100 tokens a second on an RTX 5090, 21,300 on
  // an H100 and 19,100 on a B200.
  const ModelSize qwen{.parameters = 596e6, .layers = 28, .hidden = 1024};
  Recipe recipe{.method = Method::lora, .sequence_length = 2048, .micro_batch = 2};
  const auto rate = [&](std::string_view gpu) {
    return rate_of(qwen, recipe, cluster_of(gpu, 1), Efficiency::typical);
  };
  CHECK(rate("H100") == Approx(21'300).epsilon(0.15));
  CHECK(rate("B200") == Approx(19'100).epsilon(0.15));
  CHECK(rate("5090") == Approx(22'100).epsilon(0.2));
  recipe.micro_batch = 32;
  CHECK(rate("B200") > 1.5 * rate("H100"));
}

TEST_CASE("Speed: the exchange over Ethernet shrinks with its speed and with accumulation") {
  const auto exchange = [](double parameters, double gbps, double accumulation) {
    Cluster cluster = cluster_of("H100", 32, Interconnect::ethernet);
    cluster.network_gbps = gbps;
    const Recipe recipe{.method = Method::full, .accumulation = accumulation};
    Cluster unlimited = cluster;
    unlimited.network_gbps = 1e6;
    return 1 / rate_of({parameters}, recipe, cluster) - 1 / rate_of({parameters}, recipe, unlimited);
  };
  // Two rounds of 1B gradients of 2 bytes, 31 parts in 32 from other GPUs, at the measured 3.19 GB/s for
  // 4,096 tokens.
  CHECK(exchange(1e9, 45, 1) == Approx(4e9 * 31 / 32 / 3.19e9 / 4096).epsilon(0.01));
  CHECK(exchange(1e9, 90, 8) == Approx(exchange(1e9, 45, 1) / 16).epsilon(0.02));
  // A model that no node holds gathers its weights across nodes for every micro-batch.
  CHECK(exchange(70e9, 45, 1000) == Approx(exchange(70e9, 45, 1) * 2 / 3).epsilon(0.01));
}

TEST_CASE("Speed: over Ethernet only the tokens of a step count, however they are cut") {
  const Cluster cluster = cluster_of("H100", 32, Interconnect::ethernet);
  CHECK(rate_of({1e9}, {.sequence_length = 512, .accumulation = 8}, cluster) ==
        Approx(rate_of({1e9}, {.sequence_length = 512, .micro_batch = 8}, cluster)));
}

TEST_CASE("Speed: no step is shorter than its exchange over a slow fabric") {
  Cluster cluster = cluster_of("H100", 16, Interconnect::roce);
  cluster.network_gbps = 10;
  const double most_tokens_a_second = 4096 / (4e9 * 15 / 16 / 1.25e9);
  CHECK(rate_of({1e9}, {.accumulation = 1}, cluster) == Approx(most_tokens_a_second).epsilon(0.03));
}

TEST_CASE("Speed: plain Ethernet loses a job that spans nodes, and no other") {
  const auto slowdown = [](double gpus, Method method, Interconnect interconnect) {
    const Recipe recipe{.method = method, .sequence_length = 2048};
    return rate_of({7e9}, recipe, cluster_of("H100", gpus)) /
           rate_of({7e9}, recipe, cluster_of("H100", gpus, interconnect));
  };
  // "IB vs Ethernet: Fine-Tuning at Scale" measured 26 to 57 times.
  CHECK(slowdown(16, Method::full, Interconnect::ethernet) > 26);
  CHECK(slowdown(16, Method::full, Interconnect::ethernet) < 57);
  CHECK(slowdown(16, Method::full, Interconnect::unknown) ==
        slowdown(16, Method::full, Interconnect::ethernet));
  CHECK(slowdown(8, Method::full, Interconnect::ethernet) == 1);
  CHECK(slowdown(16, Method::lora, Interconnect::ethernet) < 2);
}

TEST_CASE("Speed: a worse network is never faster") {
  for_each_training_job(
      [](const ModelSize& size, const Recipe& recipe, std::string_view gpu, Efficiency efficiency) {
        double slower = 0;
        for (const auto network :
             {Interconnect::ethernet, Interconnect::roce, Interconnect::efa, Interconnect::infiniband}) {
          const double rate = rate_of(size, recipe, cluster_of(gpu, 64, network), efficiency);
          CHECK(rate >= slower);
          slower = rate;
        }
      });
}

TEST_CASE("Speed: on a fabric, more GPUs finish sooner") {
  for_each_training_job([](const ModelSize& size, const Recipe& recipe, std::string_view gpu,
                           Efficiency efficiency) {
    double fewer = 0;
    for (const double gpus : {1, 2, 4, 8, 16, 24, 32, 64, 128, 1024, 16384}) {
      const double total = gpus * rate_of(size, recipe, cluster_of(gpu, gpus, Interconnect::efa), efficiency);
      CHECK(total > fewer);
      // A job that does not fit is timed without the tensor parallelism that it needs once it does.
      if (find_layout(model_of_size(size), recipe, catalog_of_gpus().gpu(gpu).memory_gib(), gpus))
        fewer = total;
    }
  });
}

TEST_CASE("Speed: GPUs that share a sequence wait for its activations") {
  const Model model = model_of_size({.parameters = 30e9, .layers = 60, .hidden = 6000});
  const Recipe recipe{.method = Method::lora, .sequence_length = 16384};
  const Cluster cluster = cluster_of("RTX-4090", 8);
  SpeedConstants free_exchange = fitted_constants();
  free_exchange.exposed_activation_exchange = 0;
  const Speed speed = training_speed(model, recipe, cluster, Efficiency::typical, fitted_constants()).value();
  const Speed unhindered = training_speed(model, recipe, cluster, Efficiency::typical, free_exchange).value();
  REQUIRE(speed.gpus_per_sequence > 1);
  // Two all-reduces of 12,000 bytes in each of 60 layers and three passes, in a ring at 16 GB/s.
  const double seconds = 2 * (speed.gpus_per_sequence - 1) * 2 * 60 * 3 * 12000 / 16e9;
  CHECK((1 / speed.tokens_per_second_per_gpu) - (1 / unhindered.tokens_per_second_per_gpu) ==
        Approx(seconds));
}

TEST_CASE("Speed: a second node of one GPU pays on a fabric") {
  for_each_training_job(
      [](const ModelSize& size, const Recipe& recipe, std::string_view gpu, Efficiency efficiency) {
        Cluster pair = cluster_of(gpu, 2, Interconnect::efa);
        pair.gpus_per_node = 1;
        CHECK(2 * rate_of(size, recipe, pair, efficiency) >
              rate_of(size, recipe, cluster_of(gpu, 1), efficiency));
      });
}

TEST_CASE("Speed: the range holds the estimate, and stays below the peak") {
  for_each_training_job(
      [](const ModelSize& size, const Recipe& recipe, std::string_view gpu, Efficiency efficiency) {
        const Cluster cluster = cluster_of(gpu, 8);
        const Speed speed = speed_of(size, recipe, cluster, efficiency);
        const double operations =
            (recipe.has_adapter() ? 4 : 6) * size.active_parameters.value_or(size.parameters);
        CHECK(speed.low < 1);
        CHECK(speed.high > 1);
        CHECK(speed.tokens_per_second_per_gpu / speed.low * operations <=
              1.000001e12 * cluster.gpu->bf16_tflops.value_or(0));
        CHECK(rate_of(size, recipe, cluster, Efficiency::typical) < rate_of(size, recipe, cluster));
        CHECK(rate_of(size, recipe, cluster) < rate_of(size, recipe, cluster, Efficiency::vendor));
      });
}

TEST_CASE("Speed: a GPU without benchmarks has a wider range") {
  CHECK(speed_of({1e9}, {}, cluster_of("L4", 1)).high > speed_of({1e9}, {}, cluster_of("L40S", 1)).high);
}

TEST_CASE("Speed: a slow loader sets the speed, and a fast one changes nothing") {
  Cluster cluster = cluster_of("H100", 8);
  const double unlimited = rate_of({1e9}, {}, cluster);
  cluster.loader_tokens_per_second = unlimited / 4;
  const Speed starved = speed_of({1e9}, {}, cluster);
  CHECK(starved.tokens_per_second_per_gpu == Approx(unlimited / 4));
  CHECK(starved.waiting_for_data == Approx(0.75));
  CHECK(starved.low == Approx(1));
  CHECK(starved.high == Approx(1));
  cluster.loader_tokens_per_second = unlimited * 4;
  CHECK(rate_of({1e9}, {}, cluster) == unlimited);
}

TEST_CASE("Speed: sharing a host or a GPU is slower") {
  const auto rate = [](Tenancy tenancy) {
    Cluster cluster = cluster_of("A100", 1);
    cluster.tenancy = tenancy;
    return rate_of({1e9}, {}, cluster);
  };
  CHECK(rate(Tenancy::shared) < rate(Tenancy::dedicated));
  CHECK(rate(Tenancy::mig) < rate(Tenancy::shared));
}

TEST_CASE("Speed: the network's factor needs neither a model nor the GPU's peak") {
  const auto factor = [](const Cluster& cluster) {
    return network_speed_factor(cluster, fitted_constants());
  };
  CHECK(factor(cluster_of("H100", 8, Interconnect::ethernet)) == 1);
  CHECK(factor(cluster_of("H100", 64)) == 1);
  CHECK(factor(cluster_of("H100", 64, Interconnect::roce)) > 0.9);
  CHECK(factor(cluster_of("H100", 64, Interconnect::ethernet)) < 0.1);
  const double unknown_peak = factor({.gpus = 64, .interconnect = Interconnect::ethernet});
  CHECK(unknown_peak > 0);
  CHECK(unknown_peak < 0.5);
}

}  // namespace gputco::test
