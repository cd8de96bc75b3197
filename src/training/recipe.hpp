#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace gputco {

/// The last three are direct preference optimisation, of all weights or of an adapter.
enum class Method : std::uint8_t { pretrain, full, lora, qlora, inference, dpo, dpo_lora, dpo_qlora };
/// Of the arithmetic in training, where 16 and 8 bits are mixed precision; of the weights in inference.
enum class Precision : std::uint8_t { fp32, bf16, fp8, int8, int4 };
enum class Optimizer : std::uint8_t { adam, adam_bf16, adam_8bit, sgd };

/// How a model is trained. What is left open is chosen so that the model fits.
struct Recipe {
  Method method = Method::pretrain;
  Precision precision = Precision::bf16;
  double sequence_length = 4096;
  double micro_batch = 1;
  double lora_rank = 16;
  Optimizer optimizer = Optimizer::adam;
  bool offload = false;  ///< The optimizer's state lies in the host's memory.
  std::optional<int> zero_stage;
  std::optional<bool> checkpointing;  ///< Of activations.
  bool fused_loss = false;        ///< The loss is computed in pieces, so that the logits are never all held.
  bool train_embeddings = false;  ///< Beside an adapter.
  std::optional<double> accumulation;  ///< The micro-batches of one step of the optimizer.
  double allocator_slack =
      0;  ///< What the allocator holds beyond the tensors of training, as a share of them.

  [[nodiscard]] bool trains() const { return method != Method::inference; }
  [[nodiscard]] bool quantises() const { return method == Method::qlora || method == Method::dpo_qlora; }
  [[nodiscard]] bool has_adapter() const {
    return method == Method::lora || method == Method::dpo_lora || quantises();
  }
  /// Whether each example is a chosen and a rejected sequence, both of which a frozen reference model scores
  /// too.
  [[nodiscard]] bool learns_preferences() const { return method >= Method::dpo; }
  [[nodiscard]] double micro_batch_tokens() const {
    return sequence_length * micro_batch * (learns_preferences() ? 2 : 1);
  }
};

[[nodiscard]] constexpr bool is_integer(Precision precision) {
  return precision >= Precision::int8;
}

[[nodiscard]] std::string_view name_of(Method method);
[[nodiscard]] std::string_view name_of(Precision precision);
[[nodiscard]] std::string_view name_of(Optimizer optimizer);

/// These throw BadValue.
[[nodiscard]] Method parse_method(std::string_view text);
[[nodiscard]] Precision parse_precision(std::string_view text);
[[nodiscard]] Optimizer parse_optimizer(std::string_view text);

}  // namespace gputco
