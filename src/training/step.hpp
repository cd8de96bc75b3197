#pragma once

#include <cmath>

#include "training/memory.hpp"
#include "training/speed.hpp"

// The parts of the speed model, which docs/accuracy.md states. Every time is in seconds for one token on one
// GPU.
namespace gputco {

struct TrainingStep {
  const Model& model;
  const Recipe& recipe;
  const Cluster& cluster;
  const Gpu& gpu;
  const SpeedConstants& constants;
  Efficiency efficiency;
  Layout layout;
  double peak;  ///< In 16 bits, or in 32 for a recipe in 32.

  [[nodiscard]] bool trains_all_weights() const { return recipe.trains() && !recipe.has_adapter(); }
  [[nodiscard]] double nodes() const { return std::ceil(cluster.gpus / cluster.gpus_per_node); }
  [[nodiscard]] double bytes_per_number() const { return recipe.precision == Precision::fp32 ? 4 : 2; }
};

/// What the exchange of weights and gradients between GPUs adds to the time of computing.
[[nodiscard]] double exchange_time(const TrainingStep& step, double computing);
/// What GPUs that share a sequence spend on exchanging its activations.
[[nodiscard]] double activation_exchange_time(const TrainingStep& step);

}  // namespace gputco
