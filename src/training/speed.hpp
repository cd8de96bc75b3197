#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/units.hpp"
#include "catalog/entries.hpp"
#include "training/model.hpp"
#include "training/recipe.hpp"
#include "training/speed_constants.hpp"

namespace gputco {

/// `typical` is stock code in a real project, `tuned` what a good training framework reaches, and `vendor`
/// the best case of the GPU's maker.
enum class Efficiency : std::uint8_t { typical, tuned, vendor };
[[nodiscard]] std::string_view name_of(Efficiency efficiency);
/// Throws BadValue.
[[nodiscard]] Efficiency parse_efficiency(std::string_view text);

/// `shared` is a whole GPU on a host with other tenants, and `mig` a GPU that is cut into instances.
enum class Tenancy : std::uint8_t { dedicated, shared, mig };

struct Cluster {
  const Gpu* gpu = nullptr;
  double gpus = 1;
  double gpus_per_node = usual_node_gpus;
  /// Between nodes; `none` and `unknown` count as plain Ethernet. Within a node the GPU's own link is used,
  /// or else PCIe.
  Interconnect interconnect = Interconnect::infiniband;
  Tenancy tenancy = Tenancy::dedicated;
  std::optional<double> loader_tokens_per_second;  ///< The most that the data loader feeds one GPU.
  bool pcie_only = false;                          ///< The GPUs of a node do not use their own link.
  std::optional<double> network_gbps;  ///< Of one node, in place of what is usual for the interconnect.
};

/// While running: what failures and saves lose is goodput.
struct Speed {
  double tokens_per_second_per_gpu = 0;
  /// Four runs in five take from `low` to `high` times the GPU-hours that follow from this speed.
  double low = 1;
  double high = 1;
  /// Shares of a step's time. The rest is computing.
  double communication = 0;
  double waiting_for_data = 0;
  double waiting_for_host = 0;   ///< Where a micro-batch is too small to keep the GPU busy.
  double gpus_per_sequence = 1;  ///< More than one where the job fits only with tensor parallelism.
};

/// Nothing where the catalog lacks the GPU's peak FLOPS. A GPU without FP8 runs an FP8 recipe in 16 bits.
[[nodiscard]] std::optional<Speed> training_speed(const Model& model, const Recipe& recipe,
                                                  const Cluster& cluster, Efficiency efficiency,
                                                  const SpeedConstants& constants);

/// The dense peak, in operations a second.
[[nodiscard]] std::optional<double> peak_flops(const Gpu& gpu, Precision precision);

/// For a job whose model is not known: its speed on this cluster over its speed with InfiniBand between
/// nodes. The job is taken to be a typical full fine-tune of 7B parameters on sequences of 4,096 tokens.
[[nodiscard]] double network_speed_factor(const Cluster& cluster, const SpeedConstants& constants);

}  // namespace gputco
