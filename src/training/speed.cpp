#include "training/speed.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/lists.hpp"
#include "base/units.hpp"
#include "text/choices.hpp"
#include "training/step.hpp"

namespace gputco {
namespace {

constexpr Choices<Efficiency, 3> efficiencies{"efficiency", {"typical", "tuned", "vendor"}};

/// A model that does not fit is taken to run with every saving that costs time.
Layout layout_for_speed(const Model& model, const Recipe& recipe, const Cluster& cluster) {
  return find_layout(model, recipe, cluster.gpu->memory_gib(), cluster.gpus)
      .value_or(lean_layout(recipe, cluster.gpus));
}

double memory_bytes_per_second(const TrainingStep& step) {
  const double listed = step.gpu.memory_gb_per_s.value_or(0) * 1e9;
  return listed > 0 ? listed : step.gpu.bf16_tflops.value_or(0) * 1e12 / step.constants.operations_per_byte;
}

/// Two operations for each active weight.
double forward_products_time(const TrainingStep& step) {
  const double bytes = step.constants.bytes_per_thousand_operations / 1000 * step.bytes_per_number() / 2;
  const double per_operation = 1 / step.peak + bytes / memory_bytes_per_second(step);
  // 1 where FP8 doubles the peak, and 0 where it is not used.
  const double fp8_gain =
      2 * (1 - step.peak / peak_flops(step.gpu, step.recipe.precision).value_or(step.peak));
  return 2 * step.model.active_parameters * per_operation * (1 - fp8_gain * step.constants.fp8_time_saved);
}

/// A token attends to half of its sequence on average, or to its window, with four operations for each unit
/// of width.
double forward_attention_time(const TrainingStep& step) {
  const double length = step.recipe.sequence_length;
  double needed = 0;
  for (const Attention& attention : step.model.attention) {
    const double window = std::min(length, attention.window.value_or(length));
    needed += 2 * attention.width * window * (2 - window / length);
  }
  const double all_to_all = 2 * step.model.layers * step.model.attention_width * length;
  return std::lerp(all_to_all, needed, step.constants.window_saving) / step.peak *
         step.constants.attention_cost;
}

/// It grows with the hidden size where products grow with its square, so it weighs most on small models.
double forward_elementwise_time(const TrainingStep& step) {
  const double loss = step.efficiency == Efficiency::vendor ? 0 : step.constants.routing_loss;
  const double routing =
      step.model.is_mixture() ? step.constants.routing_bytes_per_activation * (1 + loss) : 0;
  const double bytes = (step.constants.bytes_per_activation + routing) * step.bytes_per_number() / 2;
  return bytes / 3 * step.model.layers * step.model.hidden / memory_bytes_per_second(step);
}

/// The backward pass is two forward passes, but frozen weights need no gradients of their own.
double passes_time(const TrainingStep& step) {
  const double products = forward_products_time(step);
  const double forward = products + forward_attention_time(step) + forward_elementwise_time(step);
  if (!step.recipe.trains()) return forward;
  const double backward = 2 * forward - (step.trains_all_weights() ? 0 : products);
  const double reference = step.recipe.learns_preferences() ? 1 : 0;
  const double repeated = step.recipe.checkpointing.has_value() ? step.constants.stated_recomputed_share
                                                                : step.constants.recomputed_share;
  return forward * (1 + reference + (step.layout.checkpointing ? repeated : 0)) + backward;
}

/// From 0 on one node to 1 for a large project.
double project_size(const TrainingStep& step) {
  return std::clamp(std::log(step.cluster.gpus / usual_node_gpus) /
                        std::log(step.constants.large_project_gpus / usual_node_gpus),
                    0.0, 1.0);
}

/// From 1 for stock code to 0 for a framework, to which pre-training moves as it grows.
double share_of_stock_code(const TrainingStep& step) {
  if (step.efficiency != Efficiency::typical) return 0;
  return step.recipe.method == Method::pretrain ? 1 - project_size(step) : 1;
}

/// Code that is less tuned than the maker's loses more on a faster GPU.
double slowdown_of_software(const TrainingStep& step) {
  if (step.efficiency == Efficiency::vendor) return 1;
  const SpeedConstants& constants = step.constants;
  const double petaflops = step.peak / 1e15;
  return 1 + constants.framework_loss_per_petaflop * petaflops +
         (constants.stock_loss + constants.stock_loss_per_petaflop * petaflops) * share_of_stock_code(step);
}

double slowdown_of_project(const TrainingStep& step) {
  if (step.efficiency != Efficiency::typical) return 1;
  const SpeedConstants& constants = step.constants;
  const double small = step.recipe.method == Method::pretrain ? constants.small_project_slowdown
                                                              : constants.small_fine_tune_slowdown;
  return std::lerp(small, constants.project_slowdown, project_size(step));
}

/// Stock code launches each layer's kernels from the host, which takes a least time for a micro-batch however
/// small. Pre-training is taken to choose one that is large enough.
double slowdown_of_launching(const TrainingStep& step, double on_gpu) {
  if (step.efficiency != Efficiency::typical || step.recipe.method == Method::pretrain) return 1;
  const double ratio =
      step.constants.stock_seconds_per_layer * step.model.layers / step.recipe.micro_batch_tokens() / on_gpu;
  // The two overlap, so that the longer one all but sets the pace.
  return std::cbrt(1 + ratio * ratio * ratio);
}

double slowdown_of_set_up(const TrainingStep& step) {
  double slowdown = slowdown_of_project(step);
  if (step.recipe.quantises()) slowdown *= step.constants.qlora_slowdown;
  if (step.recipe.offload && step.trains_all_weights()) slowdown *= step.constants.offload_slowdown;
  if (step.gpu.vendor == "amd") {
    slowdown *=
        std::lerp(step.constants.amd_slowdown, step.constants.amd_stock_slowdown, share_of_stock_code(step));
  }
  if (step.cluster.tenancy == Tenancy::shared) slowdown *= step.constants.shared_slowdown;
  if (step.cluster.tenancy == Tenancy::mig) slowdown *= step.constants.mig_slowdown;
  return slowdown;
}

/// No run outpaces the GPU's peak, or its loader.
double highest_possible_speed(const TrainingStep& step) {
  const double backward = step.trains_all_weights() ? 4 : 2;
  const double operations = (2 + (step.recipe.trains() ? backward : 0)) * step.model.active_parameters;
  const double at_peak = peak_flops(step.gpu, step.recipe.precision).value_or(step.peak) / operations;
  return std::min(at_peak, step.cluster.loader_tokens_per_second.value_or(at_peak));
}

/// Small fine-tunes err as benchmarks of stock code do, and other projects as whole runs do.
std::pair<double, double> range_of_times(const TrainingStep& step) {
  const SpeedConstants& constants = step.constants;
  if (step.efficiency == Efficiency::vendor) return {1 / constants.vendor_range, constants.vendor_range};
  if (step.efficiency == Efficiency::tuned) return {1 / constants.tuned_range, constants.tuned_range};
  const double size = step.recipe.method == Method::pretrain ? 1 : project_size(step);
  return {std::lerp(1 / constants.stock_range, constants.typical_low, size),
          std::lerp(constants.stock_range, constants.typical_high, size)};
}

Speed with_range(Speed speed, const TrainingStep& step) {
  const bool measured = includes(step.constants.measured_gpus, step.gpu.id);
  const double power = measured ? 1 : step.constants.unmeasured_range_power;
  const auto [low, high] = range_of_times(step);
  speed.low = std::pow(low, power);
  speed.high = std::pow(high, power);
  // The range of error applies only to the time in which the GPU is busy.
  const double busy = 1 - speed.waiting_for_data;
  const double least = std::min(1.0, speed.tokens_per_second_per_gpu / highest_possible_speed(step));
  speed.low = std::max(speed.low * busy, least);
  speed.high = std::max(speed.high * busy, least);
  return speed;
}

}  // namespace

std::string_view name_of(Efficiency efficiency) {
  return efficiencies.name(efficiency);
}

Efficiency parse_efficiency(std::string_view text) {
  return efficiencies.parse(text, {{"stock", Efficiency::typical}, {"framework", Efficiency::tuned}});
}

std::optional<double> peak_flops(const Gpu& gpu, Precision precision) {
  const double half_precision = gpu.bf16_tflops.value_or(0) * 1e12;
  if (half_precision <= 0) return std::nullopt;
  // 32 bits run as TF32, at half the rate of 16.
  if (precision == Precision::fp32) return half_precision / 2;
  if (precision == Precision::fp8) return std::max(half_precision, gpu.fp8_tflops.value_or(0) * 1e12);
  return half_precision;
}

std::optional<Speed> training_speed(const Model& model, const Recipe& recipe, const Cluster& cluster,
                                    Efficiency efficiency, const SpeedConstants& constants) {
  const Gpu& gpu = *cluster.gpu;
  const auto peak = peak_flops(gpu, recipe.precision == Precision::fp32 ? Precision::fp32 : Precision::bf16);
  if (!peak) return std::nullopt;
  const TrainingStep step{
      model, recipe, cluster, gpu, constants, efficiency, layout_for_speed(model, recipe, cluster), *peak};

  const double on_gpu = passes_time(step) * slowdown_of_software(step);
  const double launching = slowdown_of_launching(step, on_gpu);
  const double computing = on_gpu * launching * slowdown_of_set_up(step);
  const double communicating = exchange_time(step, computing) + activation_exchange_time(step) +
                               computing * constants.loss_per_doubling * std::log2(step.nodes());
  const double busy = computing + communicating;
  const double time =
      cluster.loader_tokens_per_second ? std::max(busy, 1 / *cluster.loader_tokens_per_second) : busy;
  return with_range({.tokens_per_second_per_gpu = 1 / time,
                     .communication = communicating / time,
                     .waiting_for_data = 1 - busy / time,
                     .waiting_for_host = computing * (1 - 1 / launching) / time,
                     .gpus_per_sequence = step.layout.activation_shards},
                    step);
}

double network_speed_factor(const Cluster& cluster, const SpeedConstants& constants) {
  if (cluster.gpus <= cluster.gpus_per_node ||
      (cluster.interconnect == Interconnect::infiniband && !cluster.network_gbps))
    return 1;
  static const Model model = model_of_size({.parameters = 7e9});
  const Recipe recipe{.method = Method::full};
  Gpu gpu = cluster.gpu != nullptr ? *cluster.gpu : Gpu{};
  if (!peak_flops(gpu, recipe.precision)) gpu.bf16_tflops = constants.unknown_gpu_tflops;

  // A project loses as much to other causes at any size, so that a larger job never seems to lose less to its
  // network.
  SpeedConstants of_large_project = constants;
  of_large_project.small_fine_tune_slowdown = constants.project_slowdown;

  const auto speed_over = [&](Interconnect interconnect, std::optional<double> gbps) {
    Cluster changed = cluster;
    changed.gpu = &gpu;
    changed.interconnect = interconnect;
    changed.network_gbps = gbps;
    return training_speed(model, recipe, changed, Efficiency::typical, of_large_project)
        .value_or(Speed{})
        .tokens_per_second_per_gpu;
  };
  return std::min(1.0, speed_over(cluster.interconnect, cluster.network_gbps) /
                           speed_over(Interconnect::infiniband, std::nullopt));
}

}  // namespace gputco
