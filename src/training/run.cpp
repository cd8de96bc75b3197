#include "training/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/figures.hpp"
#include "base/units.hpp"
#include "catalog/constants.hpp"
#include "text/scalars.hpp"
#include "text/timestamps.hpp"
#include "training/devices.hpp"
#include "training/interruptions.hpp"
#include "training/memory.hpp"

namespace gputco {
namespace {

constexpr double largest_cluster = 131'072;
constexpr double operations_per_parameter = 6;

Goodput goodput_on(const Job& job, const std::optional<Spot>& spot, double gpus) {
  if (!spot) return job.goodput ? Goodput{*job.goodput} : goodput_of(job.reliability, gpus);
  Reliability reliability = spot->reliability;
  // A stated goodput stands for the failures, and interruptions come on top.
  reliability.gpu_hours_between_failures =
      job.goodput ? std::numeric_limits<double>::max() : job.reliability.gpu_hours_between_failures;
  Goodput goodput = goodput_of(reliability, gpus);
  goodput.share *= job.goodput.value_or(1);
  return goodput;
}

double measured_running_hours(const Job& job, double gpus) {
  const Measurement& measured = job.measured.value();
  if (measured.gpu_hours) return *measured.gpu_hours * goodput_on(job, std::nullopt, gpus).share;
  if (measured.tokens_per_second_per_gpu)
    return job.tokens / *measured.tokens_per_second_per_gpu / seconds_per_hour;
  return operations_per_parameter * job.model.value().active_parameters * job.tokens /
         (measured.mfu.value() * peak_flops(*measured.gpu, job.recipe.precision).value()) / seconds_per_hour;
}

std::optional<Speed> modelled_speed(const Job& job, const Cluster& cluster) {
  return job.model ? training_speed(*job.model, job.recipe, cluster, job.efficiency, job.constants)
                   : std::nullopt;
}

/// By the speed model where the job's model is known, else by the catalog's figure for its kind of work.
std::optional<double> speed_ratio(const Job& job, const Cluster& cluster, const Cluster& measured_on) {
  const std::optional<Speed> here = modelled_speed(job, cluster);
  const std::optional<Speed> there = modelled_speed(job, measured_on);
  if (here && there) return here->tokens_per_second_per_gpu / there->tokens_per_second_per_gpu;
  const double network =
      network_speed_factor(cluster, job.constants) / network_speed_factor(measured_on, job.constants);
  if (cluster.gpu == measured_on.gpu) return network;
  const std::optional<double> speed = cluster.gpu->speed(job.kind);
  const std::optional<double> measured_speed = measured_on.gpu->speed(job.kind);
  return speed && measured_speed ? std::optional(network * *speed / *measured_speed) : std::nullopt;
}

std::optional<Run> carried_over(const Job& job, const Cluster& cluster) {
  const Measurement& measured = job.measured.value();
  const Cluster measured_on{.gpu = measured.gpu,
                            .gpus = measured.gpus.value_or(cluster.gpus),
                            .interconnect = measured.interconnect,
                            .tenancy = measured.tenancy,
                            .pcie_only = job.pcie_only,
                            .network_gbps = measured.network_gbps};
  const std::optional<double> ratio = speed_ratio(job, cluster, measured_on);
  if (!ratio) return std::nullopt;
  const bool alike = cluster.gpu == measured.gpu && std::abs(*ratio - 1) < 0.1;
  const double spread = run_defaults()[alike ? "measured_spread" : "carried_over_spread"].value;
  Run run{.running_gpu_hours = measured_running_hours(job, measured_on.gpus) / *ratio,
          .low = 1 / spread,
          .high = spread};
  if (job.tokens == 0) return run;
  if (job.loader_tokens_per_second) {
    run.running_gpu_hours =
        std::max(run.running_gpu_hours, job.tokens / *job.loader_tokens_per_second / seconds_per_hour);
  }
  run.tokens_per_second_per_gpu = job.tokens / run.running_gpu_hours / seconds_per_hour;
  return run;
}

std::optional<Run> predicted(const Job& job, const Cluster& cluster) {
  const std::optional<Speed> speed = modelled_speed(job, cluster);
  if (!speed) return std::nullopt;
  return Run{.tokens_per_second_per_gpu = speed->tokens_per_second_per_gpu,
             .running_gpu_hours = job.tokens / speed->tokens_per_second_per_gpu / seconds_per_hour,
             .low = speed->low,
             .high = speed->high,
             .communication = speed->communication,
             .waiting_for_data = speed->waiting_for_data,
             .waiting_for_host = speed->waiting_for_host,
             .gpus_per_sequence = speed->gpus_per_sequence};
}

std::string shortfall(const Job& job, const Site& site, double needed, double most) {
  const std::string need =
      fmt::format("{} needs {} x {}", job.model ? "the model" : "the job", show_number(needed), site.gpu->id);
  if (most < site.most_gpus) return need + ", and the network between its machines is not known";
  return fmt::format("{}, and it has at most {}", need, show_number(most));
}

}  // namespace

std::string faster_than_peak(const Job& job) {
  if (!job.model || !job.measured) return {};
  const Measurement& measured = *job.measured;
  const double speed = measured.gpu_hours ? job.tokens / *measured.gpu_hours / seconds_per_hour
                                          : measured.tokens_per_second_per_gpu.value_or(0);
  // Even with frozen weights, a token takes four operations a parameter.
  const double most =
      peak_flops(*measured.gpu, job.recipe.precision).value_or(INFINITY) / (4 * job.model->active_parameters);
  if (speed <= most) return {};
  return fmt::format("at its peak, one {} trains this model at under {} tokens a second", measured.gpu->id,
                     show_number(most, 3));
}

void check_job(const Job& job) {
  const Measurement measured = job.measured.value_or(Measurement{});
  if (job.recipe.method == Method::inference)
    throw BadValue("inference is not a training run", "use pretrain, full, lora, qlora or dpo");
  if (!job.model && !job.measured) {
    throw BadValue(
        "nothing says what is trained",
        "give a model or its params with tokens, or the GPU-hours that a run was measured to take");
  }
  if (job.tokens == 0 && !measured.gpu_hours)
    throw BadValue("nothing says how much is trained on", "give tokens, such as 2B");
  if (const std::string too_fast = faster_than_peak(job);
      !too_fast.empty() && measured.tokens_per_second_per_gpu)
    throw BadValue(too_fast, "give the speed of one GPU, not that of the whole job");
  if (measured.mfu && !job.model)
    throw BadValue("an MFU needs the model's size", "give a model or its params");
  if (measured.mfu && !peak_flops(*measured.gpu, job.recipe.precision))
    throw BadValue("the peak FLOPS of " + measured.gpu->id + " are not known",
                   "give tokens a second instead");
}

std::optional<Run> run_on(const Job& job, const Site& site, double gpus) {
  const Cluster cluster{site.gpu,
                        gpus,
                        site.gpus_per_machine,
                        site.interconnect,
                        site.tenancy,
                        job.loader_tokens_per_second,
                        job.pcie_only,
                        site.network_gbps};
  std::optional<Run> run = job.measured ? carried_over(job, cluster) : predicted(job, cluster);
  if (!run) return std::nullopt;
  run->gpus = gpus;
  const std::optional<Spot> spot =
      site.spot ? std::optional(site.spot->for_job_of(std::max(gpus, site.gpus_per_node))) : std::nullopt;
  run->goodput = goodput_on(job, spot, gpus);
  if (run->goodput.share < least_goodput) return std::nullopt;
  if (spot && spot->falls_back_on_demand) {
    // Spot does its available share of the work, as in `compare`, and each part has its own goodput.
    const double on_spot = spot->availability / run->goodput.share;
    const double on_demand = (1 - spot->availability) / goodput_on(job, std::nullopt, gpus).share;
    run->goodput.share = 1 / (on_spot + on_demand);
    run->on_demand_share = on_demand * run->goodput.share;
  } else if (spot) {
    run->availability = spot->availability;
  }
  return run->availability > 0 ? run : std::nullopt;
}

Sizes sizes_for(const Job& job, const Site& site, std::optional<double> wanted) {
  Sizes sizes;
  const bool edge = site.gpu->trains != Training::yes;
  const bool alone = edge || site.gpu->is_mig_instance;
  if (job.model) {
    sizes.obstacle = training_obstacle(*job.model, job.recipe, *site.gpu);
    if (!sizes.obstacle.empty()) return {{}, "it " + sizes.obstacle};
    sizes.least_gpus =
        least_gpus(*job.model, job.recipe, edge ? as_gpu_memory(site.memory_gib) : site.memory_gib);
    if (!sizes.least_gpus) return {{}, "the model fits on no number of " + site.gpu->id};
  }
  const double least = sizes.least_gpus.value_or(1);
  const double most = site.interconnect == Interconnect::unknown
                          ? std::min(site.most_gpus, site.gpus_per_machine)
                          : site.most_gpus;
  if (alone && std::max(least, wanted.value_or(1)) > 1) {
    sizes.obstacle = least > 1 ? "the model does not fit on one " + site.gpu->id + ", which works alone"
                               : "it works alone";
  } else if (wanted && least > *wanted) {
    sizes.obstacle = fmt::format("the model needs {} x {}", show_number(least), site.gpu->id);
  } else if (wanted.value_or(least) > most) {
    sizes.obstacle = shortfall(job, site, wanted.value_or(least), most);
  } else if (wanted || alone) {
    sizes.gpus = {wanted.value_or(1)};
  } else {
    // A node is paid for whole, so a job that may choose its size uses all of it.
    const double node = std::max(1.0, std::floor(site.gpus_per_node));
    double gpus = node * std::exp2(std::max(0.0, round_up(std::log2(least / node))));
    while (gpus < std::min(most, largest_cluster)) sizes.gpus.push_back(std::exchange(gpus, 2 * gpus));
    sizes.gpus.push_back(std::min(gpus, most));
  }
  return sizes;
}

std::optional<Run> smallest_run(const Job& job, const Site& site, const std::vector<double>& sizes,
                                double hours) {
  std::optional<Run> quickest;
  for (const double gpus : sizes) {
    const std::optional<Run> run = run_on(job, site, gpus);
    if (run && run->wall_hours() <= hours) return run;
    if (run && (!quickest || run->wall_hours() < quickest->wall_hours())) quickest = run;
  }
  return quickest;
}

}  // namespace gputco
