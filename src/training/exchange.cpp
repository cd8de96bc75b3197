// The time that GPUs spend on exchanging weights, gradients and activations.
#include <algorithm>

#include "base/units.hpp"
#include "training/step.hpp"

namespace gputco {
namespace {

/// Gradients are reduced and then weights gathered. Sharded weights are gathered for both passes.
struct ExchangedBytes {
  double gradients = 0;
  double weights = 0;

  [[nodiscard]] double total() const { return gradients + weights; }
};

ExchangedBytes exchanged_bytes(const TrainingStep& step) {
  const double from_others = 1 - 1 / step.cluster.gpus;
  const double weights = step.model.parameters * (step.recipe.quantises() ? 0.5 : step.bytes_per_number());
  const double gradients = trained_parameters(step.model, step.recipe) * step.bytes_per_number();
  const double gatherings = step.recipe.learns_preferences() ? 3 : 2;
  return {gradients * from_others,
          (step.layout.zero_stage == 3 ? gatherings * weights : gradients) * from_others};
}

/// Makers state a link's bandwidth as the sum of both directions.
double link_gb_per_second(const TrainingStep& step) {
  const double own = step.cluster.tenancy == Tenancy::mig || step.cluster.pcie_only
                         ? 0
                         : step.gpu.link_gb_per_s.value_or(0) / 2;
  return std::max(own, step.constants.pcie_gb_per_s);
}

/// A fabric has an adapter for each GPU, so that a smaller node has less of it.
double network_gb_per_second(const TrainingStep& step) {
  const SpeedConstants& constants = step.constants;
  if (const std::optional<double> gbps = step.cluster.network_gbps)
    return *gbps / 8 *
           (is_fabric(step.cluster.interconnect) ? constants.fabric_bus_share : constants.ethernet_bus_share);
  const double share = std::min(1.0, step.cluster.gpus_per_node / usual_node_gpus);
  switch (step.cluster.interconnect) {
    case Interconnect::tcpx: return share * constants.tcpx_gb_per_s;
    case Interconnect::tcpxo: return share * constants.tcpxo_gb_per_s;
    case Interconnect::efa: return share * constants.efa_gb_per_s;
    case Interconnect::roce: return share * constants.roce_gb_per_s;
    case Interconnect::infiniband: return share * constants.infiniband_gb_per_s;
    default: return constants.ethernet_gb_per_s;
  }
}

/// Where the job fits one node, its shards can stay within each node, and only a step's gradients leave it.
bool gathers_across_nodes(const TrainingStep& step) {
  return step.layout.zero_stage == 3 &&
         (step.recipe.zero_stage ||
          !find_layout(step.model, step.recipe, step.gpu.memory_gib(), step.cluster.gpus_per_node));
}

/// Plain Ethernet hides nothing behind computing.
double time_over_ethernet(const TrainingStep& step, double bytes_per_second) {
  const ExchangedBytes bytes = exchanged_bytes(step);
  const double accumulation = step.recipe.accumulation.value_or(1);
  const auto time = [&](double amount, double micro_batches) {
    return amount / bytes_per_second /
           std::max(step.constants.ethernet_tokens_per_exchange,
                    micro_batches * step.recipe.micro_batch_tokens());
  };
  return time(bytes.gradients, accumulation) +
         time(bytes.weights, accumulation > 1 && gathers_across_nodes(step) ? 1 : accumulation);
}

/// The tokens of one GPU for each whole exchange that is not hidden behind computing.
double tokens_per_exposed_exchange(const TrainingStep& step) {
  const SpeedConstants& constants = step.constants;
  const double micro_batch = step.recipe.micro_batch_tokens();
  if (step.recipe.accumulation) return micro_batch * *step.recipe.accumulation * constants.exchange_overlap;
  const double tuned = constants.tuned_tokens_per_exchange;
  return std::max(micro_batch, step.efficiency == Efficiency::typical
                                   ? std::min(constants.typical_tokens_per_exchange, tuned)
                                   : tuned);
}

}  // namespace

double exchange_time(const TrainingStep& step, double computing) {
  const bool one_node = step.nodes() <= 1;
  const double link = link_gb_per_second(step);
  const double bytes_per_second = 1e9 * (one_node ? link : std::min(link, network_gb_per_second(step)));
  if (!one_node && !is_fabric(step.cluster.interconnect)) return time_over_ethernet(step, bytes_per_second);
  // Over fast links the experts stay where they are, and tokens go to them.
  const double active_share = step.model.active_parameters / step.model.parameters;
  const double exposed =
      active_share * exchanged_bytes(step).total() / bytes_per_second / tokens_per_exposed_exchange(step);
  const double usual = std::min(exposed, step.constants.longest_exchange * computing);
  // A fabric of a stated speed may be so slow that computing hides behind the exchange, and not the other way
  // round.
  return one_node || !step.cluster.network_gbps
             ? usual
             : std::max(usual, exposed * step.constants.exchange_overlap - computing);
}

double activation_exchange_time(const TrainingStep& step) {
  // Tensor parallelism stays within a node. Context parallelism beyond it hides behind attention.
  const double shards =
      std::min({step.layout.activation_shards, step.cluster.gpus_per_node, usual_node_gpus});
  // Each pass through a layer reduces the outputs of its attention and of its feed-forward part.
  const double passes = 2 + (step.layout.checkpointing ? 1 : 0) + (step.recipe.learns_preferences() ? 1 : 0);
  const double reduced_bytes = 2 * passes * step.model.layers * step.model.hidden * step.bytes_per_number();
  // In a ring, each of n GPUs sends 2 (n - 1) / n of the bytes, and all n wait.
  return step.constants.exposed_activation_exchange * 2 * (shards - 1) * reduced_bytes /
         (1e9 * link_gb_per_second(step));
}

}  // namespace gputco
