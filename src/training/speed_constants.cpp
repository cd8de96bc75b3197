#include "training/speed_constants.hpp"

#include <array>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "catalog/row.hpp"

namespace gputco {
namespace {

struct NamedSpeedConstant {
  std::string_view name;
  SpeedConstant member;
};

constexpr auto named_speed_constants = std::to_array<NamedSpeedConstant>({
    {"bytes_per_thousand_operations", &SpeedConstants::bytes_per_thousand_operations},
    {"fp8_time_saved", &SpeedConstants::fp8_time_saved},
    {"attention_cost", &SpeedConstants::attention_cost},
    {"bytes_per_activation", &SpeedConstants::bytes_per_activation},
    {"routing_bytes_per_activation", &SpeedConstants::routing_bytes_per_activation},
    {"recomputed_share", &SpeedConstants::recomputed_share},
    {"loss_per_doubling", &SpeedConstants::loss_per_doubling},
    {"tuned_tokens_per_exchange", &SpeedConstants::tuned_tokens_per_exchange},
    {"ethernet_tokens_per_exchange", &SpeedConstants::ethernet_tokens_per_exchange},
    {"project_slowdown", &SpeedConstants::project_slowdown},
    {"tuned_range", &SpeedConstants::tuned_range},
    {"typical_low", &SpeedConstants::typical_low},
    {"typical_high", &SpeedConstants::typical_high},
    {"infiniband_gb_per_s", &SpeedConstants::infiniband_gb_per_s},
    {"roce_gb_per_s", &SpeedConstants::roce_gb_per_s},
    {"efa_gb_per_s", &SpeedConstants::efa_gb_per_s},
    {"tcpx_gb_per_s", &SpeedConstants::tcpx_gb_per_s},
    {"tcpxo_gb_per_s", &SpeedConstants::tcpxo_gb_per_s},
    {"ethernet_gb_per_s", &SpeedConstants::ethernet_gb_per_s},
    {"pcie_gb_per_s", &SpeedConstants::pcie_gb_per_s},
    {"typical_tokens_per_exchange", &SpeedConstants::typical_tokens_per_exchange},
    {"longest_exchange", &SpeedConstants::longest_exchange},
    {"small_project_slowdown", &SpeedConstants::small_project_slowdown},
    {"large_project_gpus", &SpeedConstants::large_project_gpus},
    {"qlora_slowdown", &SpeedConstants::qlora_slowdown},
    {"offload_slowdown", &SpeedConstants::offload_slowdown},
    {"amd_slowdown", &SpeedConstants::amd_slowdown},
    {"shared_slowdown", &SpeedConstants::shared_slowdown},
    {"mig_slowdown", &SpeedConstants::mig_slowdown},
    {"operations_per_byte", &SpeedConstants::operations_per_byte},
    {"unknown_gpu_tflops", &SpeedConstants::unknown_gpu_tflops},
    {"unmeasured_range_power", &SpeedConstants::unmeasured_range_power},
    {"stated_recomputed_share", &SpeedConstants::stated_recomputed_share},
    {"routing_loss", &SpeedConstants::routing_loss},
    {"framework_loss_per_petaflop", &SpeedConstants::framework_loss_per_petaflop},
    {"stock_loss", &SpeedConstants::stock_loss},
    {"stock_loss_per_petaflop", &SpeedConstants::stock_loss_per_petaflop},
    {"stock_seconds_per_layer", &SpeedConstants::stock_seconds_per_layer},
    {"exchange_overlap", &SpeedConstants::exchange_overlap},
    {"vendor_range", &SpeedConstants::vendor_range},
    {"stock_range", &SpeedConstants::stock_range},
    {"small_fine_tune_slowdown", &SpeedConstants::small_fine_tune_slowdown},
    {"window_saving", &SpeedConstants::window_saving},
    {"ethernet_bus_share", &SpeedConstants::ethernet_bus_share},
    {"fabric_bus_share", &SpeedConstants::fabric_bus_share},
    {"allocator_slack", &SpeedConstants::allocator_slack},
    {"amd_stock_slowdown", &SpeedConstants::amd_stock_slowdown},
    {"exposed_activation_exchange", &SpeedConstants::exposed_activation_exchange},
});

void set_constant(const SpeedConstantRow& row, SpeedConstants& constants) {
  if (row.name.starts_with(measured_gpu_prefix)) {
    constants.measured_gpus.push_back(row.name.substr(measured_gpu_prefix.size()));
    return;
  }
  const SpeedConstant member = speed_constant_named(row.name);
  if (member == nullptr)
    throw InputError(row.origin->where, "the speed model has no constant " + in_quotes(row.name),
                     "remove the row, or upgrade gputco");
  if (row.value == 0 && constants.*member > 0)
    throw InputError(row.origin->where, "the speed model's " + row.name + " cannot be zero",
                     "correct the row, or remove it");
  constants.*member = row.value;
}

}  // namespace

SpeedConstant speed_constant_named(std::string_view name) {
  const NamedSpeedConstant* found = first_with(named_speed_constants, &NamedSpeedConstant::name, name);
  return found != nullptr ? found->member : nullptr;
}

SpeedConstants speed_constants_of(const Catalog& catalog) {
  static const SpeedConstants unpinned = [] {
    SpeedConstants read;
    for_each_embedded_row("speed_constants_unpinned.csv", [&](const Row& row) {
      set_constant({row.text("speed_constant"), row.number(row.column("value")).value(), row.origin()}, read);
    });
    return read;
  }();
  SpeedConstants constants = unpinned;
  for (const SpeedConstantRow& row : catalog.speed_constants()) set_constant(row, constants);
  return constants;
}

}  // namespace gputco
