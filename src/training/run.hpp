#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "training/goodput.hpp"
#include "training/speed.hpp"
#include "training/spot.hpp"

// One training run on one set of machines: whether it fits, and how long it takes.
namespace gputco {

/// A speed that the user knows, in one of three ways. Other machines are scaled from it.
struct Measurement {
  const Gpu* gpu = nullptr;
  std::optional<double> gpus;
  Interconnect interconnect = Interconnect::infiniband;
  Tenancy tenancy = Tenancy::dedicated;
  std::optional<double> tokens_per_second_per_gpu;
  std::optional<double> mfu;        ///< Of the dense peak, counting 6 operations a parameter and token.
  std::optional<double> gpu_hours;  ///< Of one run that finished, with what failures lost.
  std::optional<double> network_gbps;
};

struct Job {
  std::optional<Model> model;
  Recipe recipe;
  double tokens = 0;
  std::optional<Measurement> measured;
  SpeedConstants constants;
  Efficiency efficiency = Efficiency::typical;
  WorkKind kind =
      WorkKind::llm;  ///< By which a measurement is carried to other GPUs, where the model is not known.
  std::optional<double> loader_tokens_per_second;
  bool pcie_only = false;
  Reliability reliability = usual_reliability();
  std::optional<double> goodput;  ///< In place of what follows from `reliability`.
};

/// Machines of one kind, as many as are wanted.
struct Site {
  const Gpu* gpu = nullptr;
  double memory_gib = 0;
  double gpus_per_node = 1;     ///< What is rented or bought whole.
  double gpus_per_machine = 1;  ///< What works together without a network.
  double most_gpus = std::numeric_limits<double>::infinity();
  Interconnect interconnect = Interconnect::unknown;
  Tenancy tenancy = Tenancy::dedicated;
  std::optional<double> network_gbps;
  std::optional<Spot> spot;

  [[nodiscard]] bool needs_network_for(double gpus) const { return gpus > gpus_per_machine; }
};

struct Run {
  double gpus = 0;
  std::optional<double> tokens_per_second_per_gpu;
  double running_gpu_hours = 0;  ///< If nothing ever stopped it.
  Goodput goodput;
  double availability = 1;     ///< The share of hours in which it can run. It waits in the others.
  double on_demand_share = 0;  ///< Of a spot run's GPU-hours: those that fall back on demand.
  /// Four runs in five take from `low` to `high` times as long.
  double low = 1;
  double high = 1;
  double communication = 0;  ///< Shares of a step's time.
  double waiting_for_data = 0;
  double waiting_for_host = 0;
  double gpus_per_sequence = 1;  ///< More than one where the job fits only with tensor parallelism.

  [[nodiscard]] double gpu_hours() const { return running_gpu_hours / goodput.share; }
  [[nodiscard]] double wall_hours() const { return gpu_hours() / gpus / availability; }
};

/// What runs that finish take, together with the share that fail and are repeated whole. `Number` is a double
/// or a Formula.
template <typename Number>
[[nodiscard]] Number with_failed_runs(const Number& amount, const Number& failed_share) {
  return amount / (1 - failed_share);
}

/// Why the job's measurement cannot be right, or nothing.
[[nodiscard]] std::string faster_than_peak(const Job& job);

/// Throws BadValue where the job does not say enough to be timed.
void check_job(const Job& job);

/// Whatever the memory. Nothing where the GPU's speed is not known, or where no work is ever saved.
[[nodiscard]] std::optional<Run> run_on(const Job& job, const Site& site, double gpus);

/// The sizes worth trying, smallest first, or else why there is none.
struct Sizes {
  std::vector<double> gpus;
  std::string obstacle;
  std::optional<double> least_gpus;  ///< That memory allows, where the model is known.
};

/// Doubling from the least that fits, or only `wanted`.
[[nodiscard]] Sizes sizes_for(const Job& job, const Site& site, std::optional<double> wanted);

/// The run on the smallest of `sizes` that ends within `hours`, or failing that the quickest.
[[nodiscard]] std::optional<Run> smallest_run(const Job& job, const Site& site,
                                              const std::vector<double>& sizes, double hours);

}  // namespace gputco
