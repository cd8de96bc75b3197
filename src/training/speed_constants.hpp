#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "catalog/catalog.hpp"

namespace gputco {

/// data/speed_constants.csv explains each of these and says where it comes from.
struct SpeedConstants {
  double bytes_per_thousand_operations = 0;
  double fp8_time_saved = 0;
  double attention_cost = 0;
  double bytes_per_activation = 0;
  double routing_bytes_per_activation = 0;
  double recomputed_share = 0;
  double loss_per_doubling = 0;
  double tuned_tokens_per_exchange = 0;
  double ethernet_tokens_per_exchange = 0;
  double stated_recomputed_share = 0;
  double routing_loss = 0;
  double framework_loss_per_petaflop = 0;
  double stock_loss = 0;
  double stock_loss_per_petaflop = 0;
  double stock_seconds_per_layer = 0;
  double exchange_overlap = 0;
  double project_slowdown = 0;
  double vendor_range = 0;
  double stock_range = 0;
  double tuned_range = 0;
  double typical_low = 0;
  double typical_high = 0;

  double infiniband_gb_per_s = 0;
  double roce_gb_per_s = 0;
  double efa_gb_per_s = 0;
  double tcpx_gb_per_s = 0;
  double tcpxo_gb_per_s = 0;
  double ethernet_gb_per_s = 0;
  double pcie_gb_per_s = 0;
  double typical_tokens_per_exchange = 0;
  double longest_exchange = 0;
  double small_project_slowdown = 0;
  double large_project_gpus = 0;
  double qlora_slowdown = 0;
  double offload_slowdown = 0;
  double amd_slowdown = 0;
  double shared_slowdown = 0;
  double mig_slowdown = 0;
  double operations_per_byte = 0;
  double unknown_gpu_tflops = 0;
  double unmeasured_range_power = 0;
  double small_fine_tune_slowdown = 0;
  double window_saving = 0;
  double ethernet_bus_share = 0;
  double fabric_bus_share = 0;
  double allocator_slack = 0;
  double amd_stock_slowdown = 0;
  double exposed_activation_exchange = 0;

  std::vector<std::string> measured_gpus;
};

/// A row whose name is this and then a GPU's id says that the GPU has benchmarks.
inline constexpr std::string_view measured_gpu_prefix = "benchmarks:";

using SpeedConstant = double SpeedConstants::*;

/// Null for a name that is not one.
[[nodiscard]] SpeedConstant speed_constant_named(std::string_view name);
/// The catalog's. One that a lock file does not pin has the value that leaves its costs as they were, from
/// data/speed_constants_unpinned.csv. Throws InputError for a bad row.
[[nodiscard]] SpeedConstants speed_constants_of(const Catalog& catalog);

}  // namespace gputco
