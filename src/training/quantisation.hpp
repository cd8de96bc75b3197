#pragma once

#include <optional>
#include <string_view>

#include "text/document.hpp"

namespace gputco {

/// What a checkpoint stores for each weight of the layers' three parts, scales included.
struct WeightBits {
  double mixers = 16;
  double dense = 16;  ///< Feed-forward parts without experts, and shared experts.
  double experts = 16;
};

/// From a `quantization_config`, and the `expert_dtype` beside it, which may be empty. A part of which any
/// layer is kept wider counts as that wide in all of them. Nothing where it names no scheme that is known
/// here.
[[nodiscard]] std::optional<WeightBits> quantised_bits(const Node& config, std::string_view expert_type);

}  // namespace gputco
