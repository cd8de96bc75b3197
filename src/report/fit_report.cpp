#include "report/fit_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "report/fit_phrases.hpp"
#include "report/phrases.hpp"

namespace gputco {
namespace {

Json savings_flags(const DeviceFit& device) {
  return device.savings ? Json(join(device.savings->flags, " ")) : Json();
}

Table device_rows(const Fit& fit) {
  Table table = Table::with_columns(
      "gpu edge memory_gb usable_gib gpus fits least_gpus needed_gib zero_stage checkpointing "
      "activation_shards savings obstacle memory_gib");
  for (const DeviceFit& device : fit.devices) {
    const auto chosen = [&](auto member) { return device.layout ? Json(*device.layout.*member) : Json(); };
    table.rows.push_back({device.gpu->id, device.edge, device.gpu->memory_gb, device.usable / bytes_per_gib,
                          device.gpus, device.fits(), device.least_gpus, device.needed / bytes_per_gib,
                          chosen(&Layout::zero_stage), chosen(&Layout::checkpointing),
                          chosen(&Layout::activation_shards), savings_flags(device),
                          Json::text_or_null(device.obstacle), device.gpu->memory_gib()});
  }
  return table;
}

Table purchase_rows(const FitQuestion& question, const Fit& fit) {
  Table table = Table::with_columns(
      "system nodes gpu gpus price within_budget speed fits savings obstacle as_of source");
  std::vector<SystemToBuy> purchases = fit.purchases;
  if (fit.cheapest_beyond_budget) purchases.push_back(*fit.cheapest_beyond_budget);
  for (const SystemToBuy& purchase : purchases) {
    const System& system = *purchase.system;
    table.rows.push_back({system.id, purchase.nodes, system.gpu, purchase.fit.gpus, purchase.price(),
                          purchase.price() <= question.budget, purchase.speed, purchase.fit.fits(),
                          savings_flags(purchase.fit), Json::text_or_null(purchase.fit.obstacle),
                          date_data(*system.origin), system.origin->source});
  }
  return table;
}

Json fit_data(const FitQuestion& question, const Fit& fit) {
  const Model& model = question.model;
  const Recipe& recipe = question.recipe;
  const Memory& memory = fit.memory;
  return Json::object({{"model", model.name},
                       {"model_source", model.source},
                       {"parameters", model.parameters},
                       {"active_parameters", model.active_parameters},
                       {"trained_parameters", trained_parameters(model, recipe)},
                       {"layers", model.layers},
                       {"hidden", model.hidden},
                       {"shape_is_estimated", model.shape_is_estimated},
                       {"parameters_are_estimated", model.count_is_estimated},
                       {"method", name_of(recipe.method)},
                       {"precision", name_of(recipe.precision)},
                       {"optimizer", recipe.trains() ? Json(name_of(recipe.optimizer)) : Json()},
                       {"seq_len", recipe.sequence_length},
                       {"micro_batch", recipe.micro_batch},
                       {"gpus", question.gpus},
                       {"zero_stage", fit.layout.zero_stage},
                       {"checkpointing", fit.layout.checkpointing},
                       {"activation_shards", fit.layout.activation_shards},
                       {"memory_gib_per_gpu", memory.total() / bytes_per_gib},
                       {"model_state_gib_per_gpu", memory.model_state() / bytes_per_gib},
                       {"weights_gib_per_gpu", memory.weights / bytes_per_gib},
                       {"gradients_gib_per_gpu", memory.gradients / bytes_per_gib},
                       {"optimizer_gib_per_gpu", memory.optimizer / bytes_per_gib},
                       {"activations_gib_per_gpu", memory.activations / bytes_per_gib},
                       {"overhead_gib_per_gpu", memory.overhead / bytes_per_gib},
                       {"offloaded_gib_per_gpu", memory.offloaded / bytes_per_gib},
                       {"fits", std::ranges::any_of(fit.devices, &DeviceFit::fits)},
                       {"devices", device_rows(fit).objects()}});
}

Table memory_split(const Memory& memory, const Recipe& recipe) {
  Table table{{{"On each GPU"}, {"GiB", Shown::number}, {"Share", Shown::share}}};
  const auto add = [&](std::string_view part, double bytes) {
    if (bytes > 0)
      table.rows.push_back(
          {part, show_fixed(bytes / bytes_per_gib, 2), show_fixed(100 * bytes / memory.total()) + "%"});
  };
  add("Weights", memory.weights);
  add("Gradients", memory.gradients);
  add("Optimizer", memory.optimizer);
  add(recipe.trains() ? "Activations" : "Cache and activations", memory.activations);
  add("Runtime and buffers", memory.overhead);
  add("Total", memory.total());
  return table;
}

std::string fit_cell(const DeviceFit& device) {
  if (!device.obstacle.empty()) return "no: " + device.obstacle;
  if (device.savings) return "with " + describe_savings(device);
  if (!device.fits()) return "no";
  return device.is_tight() ? "yes, barely" : "yes";
}

/// GPUs with the same memory and the same answer share a row.
Table gpus_by_memory(const FitQuestion& question, const Fit& fit) {
  constexpr std::size_t most_named = 2;
  Table table{{{"GB", Shown::number},
               {"Such as"},
               {"Fewest", Shown::number},
               {"Fits on " + show_number(question.gpus)}}};
  const auto answer = [](const DeviceFit* device) {
    return std::tuple(device->gpu->memory_gb, device->least_gpus, fit_cell(*device));
  };
  const std::vector<const DeviceFit*> devices =
      pointers_to(fit.devices, [](const DeviceFit& one) { return !one.edge; });
  for (const DeviceFit* device : devices) {
    std::vector<const DeviceFit*> alike =
        filtered(devices, [&](const DeviceFit* other) { return answer(other) == answer(device); });
    if (alike.front() != device) continue;
    alike.resize(std::min(alike.size(), most_named));
    table.rows.push_back({device->gpu->memory_gb,
                          join(mapped(alike, [](const DeviceFit* one) { return one->gpu->id; }), ", "),
                          device->least_gpus, fit_cell(*device)});
  }
  return table;
}

Table edge_devices(const Fit& fit) {
  Table table{{{"GB", Shown::number}, {"Device"}, {"Fits on one"}}};
  for (const DeviceFit& device : fit.devices) {
    if (device.edge) table.rows.push_back({device.gpu->memory_gb, device.gpu->id, fit_cell(device)});
  }
  return table;
}

Table purchases_for_people(const Fit& fit) {
  Table table{{{"System"}, {"Price", Shown::amount}, {"Speed", Shown::number}, {"Fits"}}};
  for (const SystemToBuy& purchase : fit.purchases) {
    table.rows.push_back({describe_purchase(purchase), purchase.price(),
                          purchase.speed ? Json(show_number(*purchase.speed, 3)) : Json(),
                          fit_cell(purchase.fit)});
  }
  return table;
}

void warn_if_tight(const DeviceFit& device, Warnings& warnings) {
  if (!device.is_tight()) return;
  warn(warnings, "tight_fit",
       fmt::format("On {} only {} is to spare, which is within the error of this estimate. Try the job "
                   "before you pay.",
                   device.gpu->id, show_gib(device.usable - device.least_needed)));
}

void warn_if_cache_is_not_split(const FitQuestion& question, Warnings& warnings) {
  const std::optional<double> heads = question.model.key_heads;
  if (question.recipe.trains() || !heads || question.gpus <= *heads) return;
  warn(warnings, "cache_split",
       fmt::format("The cache counts as split over all {} GPUs, which takes data-parallel or "
                   "context-parallel attention. Tensor parallelism alone holds {} times as much on each.",
                   show_number(question.gpus), show_number(question.gpus / *heads, 3)));
}

void add_budget(const FitQuestion& question, const Fit& fit, Date today, Blocks& blocks, Warnings& warnings) {
  if (fit.purchases.empty()) return;
  add_section(blocks, "Within the budget", purchases_for_people(fit));
  add_paragraph(blocks,
                fmt::format("Speed is {}, with one H100 SXM as 1. Prices are for the hardware alone; `gputco "
                            "compare` adds the cost of running it.",
                            question.recipe.trains() ? "in training" : "memory bandwidth"));
  warn_if_tight(fit.purchases.front().fit, warnings);
  const System& first = *fit.purchases.front().system;
  if (is_stale(*first.origin, today, hardware_stale_after_days)) {
    warn(warnings, "stale_price",
         fmt::format("The price of {} is {}. Get a quote before you buy.", first.id,
                     first.origin->as_of ? "from " + date_data(*first.origin).text() : "undated"));
  }
}

void add_named_gpu(const DeviceFit& device, const Recipe& recipe, Blocks& blocks, Warnings& warnings) {
  warn_if_tight(device, warnings);
  if (!device.layout || !recipe.trains()) return;
  add_paragraph(blocks, fmt::format("The fastest layout that fits on {} takes {}: {}.", device.gpu->id,
                                    show_gib(device.needed), describe_layout(*device.layout, recipe)));
}

}  // namespace

Report fit_report(const FitQuestion& question, const Fit& fit, Date today) {
  Warnings warnings = question.model.warnings;
  warn_if_cache_is_not_split(question, warnings);
  Json data = fit_data(question, fit);
  const Table csv = question.budget ? purchase_rows(question, fit) : device_rows(fit);
  Blocks blocks{Verdict{fit_verdict(question, fit)}, Paragraph{describe_job(question, fit.layout)},
                memory_split(fit.memory, question.recipe)};
  if (fit.memory.offloaded > 0)
    add_paragraph(blocks, "The host holds another " + show_gib(fit.memory.offloaded) + " for each GPU.");
  if (question.budget) {
    data.set("budget", question.budget);
    data.set("purchases", csv.objects());
    add_budget(question, fit, today, blocks, warnings);
  } else if (question.named.size() == 1) {
    add_named_gpu(fit.devices.front(), question.recipe, blocks, warnings);
  } else {
    add_section(blocks, "GPUs", gpus_by_memory(question, fit));
    add_section(blocks, "Edge devices", edge_devices(fit));
  }
  return {"gputco.fit/1", {}, warnings, ready(data), ready(csv), ready(blocks)};
}

}  // namespace gputco
