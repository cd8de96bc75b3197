// The searches of memory.hpp: for a layout, a number of GPUs, and savings.
#include <algorithm>
#include <array>
#include <cmath>

#include "training/memory.hpp"

namespace gputco {
namespace {

constexpr double most_gpus_in_a_job = 131072;
/// Tensor parallelism spans a node. Beyond it, context parallelism leaves each GPU a piece of the sequence.
constexpr double most_tensor_shards = 8;
constexpr double shortest_piece = 4096;

bool layout_fits(const Model& model, const Recipe& recipe, const Layout& layout, double memory_gib) {
  return memory_per_gpu(model, recipe, layout).total() <= usable_bytes(memory_gib);
}

bool fits_somehow(const Model& model, const Recipe& recipe, double memory_gib, double gpus) {
  Layout layout = leanest_layout(recipe, gpus);
  if (layout_fits(model, recipe, layout, memory_gib)) return true;
  // Stage 3's buffers can outweigh the little that it saves of a small model.
  layout.zero_stage = recipe.zero_stage.value_or(2);
  return layout_fits(model, recipe, layout, memory_gib);
}

constexpr std::string_view offload_flag = "--offload";

struct Saving {
  std::string_view flag;
  bool changes_result;
  /// Returns false where the saving does not apply to the recipe.
  bool (*apply)(Recipe&);
};

template <typename Value, typename New>
bool change_to(Value& value, New wanted) {
  value = wanted;
  return true;
}

template <int Tokens>
bool shorten_to(Recipe& recipe) {
  return recipe.sequence_length > Tokens && change_to(recipe.sequence_length, Tokens);
}

/// The savings are listed mildest first, and a later one may replace an earlier one.
constexpr auto savings_ladder = std::to_array<Saving>({
    {"--zero 3", false, [](Recipe& r) { return r.zero_stage.value_or(3) < 3 && change_to(r.zero_stage, 3); }},
    {"--fused-loss", false,
     [](Recipe& r) { return r.trains() && !r.fused_loss && change_to(r.fused_loss, true); }},
    {"--micro-batch 1", false, [](Recipe& r) { return r.micro_batch > 1 && change_to(r.micro_batch, 1); }},
    {"--checkpointing on", false,
     [](Recipe& r) { return r.checkpointing == false && change_to(r.checkpointing, true); }},
    {"--precision bf16", false,
     [](Recipe& r) { return r.precision == Precision::fp32 && change_to(r.precision, Precision::bf16); }},
    {"--optimizer adam-8bit", false,
     [](Recipe& r) { return r.trains() && change_to(r.optimizer, Optimizer::adam_8bit); }},
    {offload_flag, false, [](Recipe& r) { return r.trains() && change_to(r.offload, true); }},
    {"--precision int8", true,
     [](Recipe& r) {
       return !r.trains() && !is_integer(r.precision) && change_to(r.precision, Precision::int8);
     }},
    {"--precision int4", true,
     [](Recipe& r) {
       return (!r.trains() || r.precision == Precision::int8) && change_to(r.precision, Precision::int4);
     }},
    {"--method lora", true,
     [](Recipe& r) { return r.method == Method::full && change_to(r.method, Method::lora); }},
    {"--method qlora", true,
     [](Recipe& r) {
       return (r.method == Method::full || r.method == Method::lora) && change_to(r.method, Method::qlora);
     }},
    {"--method dpo-lora", true,
     [](Recipe& r) { return r.method == Method::dpo && change_to(r.method, Method::dpo_lora); }},
    {"--method dpo-qlora", true,
     [](Recipe& r) {
       return r.learns_preferences() && !r.quantises() && change_to(r.method, Method::dpo_qlora);
     }},
    {"--seq-len 131072", true, shorten_to<131072>},
    {"--seq-len 32768", true, shorten_to<32768>},
    {"--seq-len 8192", true, shorten_to<8192>},
    {"--seq-len 2048", true, shorten_to<2048>},
    {"--seq-len 512", true, shorten_to<512>},
});

using SavingSet = std::array<bool, savings_ladder.size()>;

Recipe with_savings(Recipe recipe, const SavingSet& chosen, std::vector<std::string>* flags = nullptr) {
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    if (chosen.at(i) && savings_ladder.at(i).apply(recipe) && flags != nullptr)
      flags->emplace_back(savings_ladder.at(i).flag);
  }
  return recipe;
}

}  // namespace

Layout lean_layout(const Recipe& recipe, double gpus) {
  if (!recipe.trains()) return {.gpus = gpus, .activation_shards = gpus};
  return {gpus, recipe.zero_stage.value_or(gpus > 1 ? 3 : 0), recipe.checkpointing.value_or(true)};
}

Layout leanest_layout(const Recipe& recipe, double gpus) {
  Layout layout = lean_layout(recipe, gpus);
  const double most =
      std::min(gpus, most_tensor_shards * std::max(1.0, recipe.sequence_length / shortest_piece));
  while (2 * layout.activation_shards <= most) layout.activation_shards *= 2;
  return layout;
}

std::optional<Layout> find_layout(const Model& model, const Recipe& recipe, double memory_gib, double gpus) {
  if (!fits_somehow(model, recipe, memory_gib, gpus)) return std::nullopt;
  const Layout leanest = leanest_layout(recipe, gpus);
  if (!recipe.trains()) return leanest;
  for (int shards = 1; shards <= leanest.activation_shards; shards *= 2) {
    for (const bool checkpointing : {false, true}) {
      if (recipe.checkpointing.value_or(checkpointing) != checkpointing) continue;
      for (int stage = recipe.zero_stage.value_or(0); stage <= leanest.zero_stage; ++stage) {
        const Layout layout{gpus, stage, checkpointing, static_cast<double>(shards)};
        if (layout_fits(model, recipe, layout, memory_gib)) return layout;
      }
    }
  }
  return std::nullopt;
}

std::optional<double> least_gpus(const Model& model, const Recipe& recipe, double memory_gib) {
  double enough = 1;
  while (!fits_somehow(model, recipe, memory_gib, enough)) {
    if (enough >= most_gpus_in_a_job) return std::nullopt;
    enough *= 2;
  }
  double too_few = std::floor(enough / 2);
  while (enough - too_few > 1) {
    const double middle = (enough + too_few) / 2;
    (fits_somehow(model, recipe, memory_gib, middle) ? enough : too_few) = middle;
  }
  return enough;
}

std::optional<Savings> savings_to_fit(const Model& model, const Recipe& recipe, double memory_gib,
                                      double gpus, bool keep_method, bool can_offload) {
  SavingSet chosen{};
  const auto fits = [&] { return fits_somehow(model, with_savings(recipe, chosen), memory_gib, gpus); };
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const Saving& saving = savings_ladder.at(i);
    chosen.at(i) = !(keep_method && saving.changes_result) && (can_offload || saving.flag != offload_flag);
  }
  if (!fits()) return std::nullopt;
  // Savings that turn out not to be needed are dropped again, the harshest first.
  for (std::size_t i = chosen.size(); i-- > 0;) {
    if (!chosen.at(i)) continue;
    chosen.at(i) = false;
    chosen.at(i) = !fits();
  }
  Savings savings;
  savings.recipe = with_savings(recipe, chosen, &savings.flags);
  return savings;
}

}  // namespace gputco
