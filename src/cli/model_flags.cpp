#include "cli/model_flags.hpp"

#include <cmath>
#include <utility>

#include "catalog/mig.hpp"
#include "cli/inputs.hpp"
#include "text/choices.hpp"
#include "training/speed_constants.hpp"

namespace gputco {
namespace {

bool parse_on_or_off(const std::string& text) {
  constexpr Choices<bool, 2> switches{"setting", {"off", "on"}};
  return switches.parse(text, {{"false", false}, {"no", false}, {"true", true}, {"yes", true}});
}

void refuse_flags(const Arguments& arguments, std::initializer_list<std::string_view> flags,
                  const std::string& cause, const std::string& fix) {
  for (const std::string_view flag : flags) {
    if (arguments.has(flag)) throw InputError(arguments.position(flag), cause, fix);
  }
}

void refuse_idle_flags(const Arguments& arguments, const Recipe& recipe) {
  if (!recipe.has_adapter()) {
    refuse_flags(arguments, {"--lora-rank", "--train-embeddings"}, "only LoRA and QLoRA have that",
                 "add --method lora, or remove the flag");
  }
  if (!recipe.trains()) {
    refuse_flags(arguments, {"--zero", "--optimizer", "--checkpointing", "--offload", "--fused-loss"},
                 "only training has that", "remove the flag, or choose another --method");
  } else if (is_integer(recipe.precision) && !recipe.has_adapter()) {
    refuse_flags(arguments, {"--precision"}, "weights that are trained cannot be integers",
                 "add --method qlora or --method inference, or write bf16");
  }
}

}  // namespace

const Flags& model_flags() {
  static const Flags flags{
      {"--model", "NAME", "A built-in model, such as llama-3.1-8b, or a Hugging Face config.json."},
      {"--params", "N", "Or the model's size, such as 7B."},
      {"--active-params", "N", "With --params: those that one token uses in a mixture of experts."},
      {"--layers", "N", "With --params: the number of layers."},
      {"--hidden", "N", "With --params: the hidden size."},
      {"--method", "NAME",
       "pretrain (the default), full (or sft), lora, qlora, dpo, dpo-lora, dpo-qlora or inference."},
      {"--seq-len", "N", "Tokens in a sequence (default 4096)."},
      {"--micro-batch", "N", "Sequences on a GPU at once (default 1)."},
      {"--precision", "NAME", "fp32, bf16 (the default) or fp8; for frozen weights also int8 or int4."},
      {"--zero", "STAGE", "ZeRO stage, 0 to 3; FSDP is 3. Left out, it is chosen to fit."},
      {"--optimizer", "NAME", "adam (the default), adam-bf16, adam-8bit or sgd."},
      {"--checkpointing", "on|off", "Of activations. Left out, it is chosen to fit."},
      {"--offload", "", "Keep the optimizer's state in the host's memory."},
      {"--fused-loss", "", "Compute the loss in pieces, without holding all logits."},
      {"--lora-rank", "N", "The adapter's rank (default 16)."},
      {"--train-embeddings", "", "Train the embeddings beside the adapter."},
  };
  return flags;
}

Arguments with_model_operand_as_flag(Arguments arguments) {
  if (arguments.operands.empty()) return arguments;
  refuse_flags(arguments, {"--model", "--params"}, "the model is named twice", "keep one of the two");
  const std::string& word = arguments.operands.front();
  const bool is_size =
      is_digit(word.empty() ? ' ' : word.front()) && plain_number(word.substr(0, word.size() - 1));
  arguments.flags[is_size ? "--params" : "--model"] = std::exchange(arguments.operands, {});
  return arguments;
}

std::shared_ptr<const Catalog> with_mig_instance(std::shared_ptr<const Catalog> catalog,
                                                 Arguments& arguments) {
  if (!arguments.has(mig_flag.name)) return catalog;
  const std::vector<const Gpu*> cards = gpus_from(arguments, *catalog);
  if (cards.size() != 1)
    throw InputError(arguments.position(mig_flag.name), "a MIG instance is a part of one kind of GPU",
                     "add --gpu with one name, such as --gpu h100");
  auto extended = std::make_shared<Catalog>(*catalog);
  const auto add = [&](const std::string& profile) {
    return add_mig_instance(*extended, *cards.front(), profile);
  };
  arguments.flags["--gpu"] = {arguments.read(mig_flag.name, add).value()};
  return extended;
}

std::optional<double> whole_number(const Arguments& arguments, std::string_view flag, double least,
                                   double most) {
  const std::optional<double> value = arguments.number(flag, least, most);
  if (value && *value != std::floor(*value))
    throw InputError(arguments.position(flag), "this is not a whole number", "write it without a fraction");
  return value;
}

std::optional<Model> model_from(const Arguments& arguments, Files& files) {
  if (arguments.has("--model")) {
    refuse_flags(arguments, {"--params", "--active-params", "--layers", "--hidden"},
                 "--model gives the size and shape already", "keep one of the two");
    Model model =
        arguments.read("--model", [&](const std::string& name) { return find_model(name, files); }).value();
    if (arguments.has("--precision")) model.quantised_bytes.reset();
    return model;
  }
  if (!arguments.has("--params")) {
    refuse_flags(arguments, {"--active-params", "--layers", "--hidden"}, "this needs the model's size",
                 "add --params, such as --params 7B");
  }
  return arguments.read("--params", [&](const std::string&) {
    return model_of_size(
        {arguments.number("--params", 0, 1e15).value_or(0), arguments.number("--active-params", 0, 1e15),
         whole_number(arguments, "--layers", 1, 1e4), whole_number(arguments, "--hidden", 1, 1e6)});
  });
}

Recipe recipe_from(const Arguments& arguments, const Catalog& catalog) {
  Recipe recipe{.allocator_slack = speed_constants_of(catalog).allocator_slack};
  recipe.method = arguments.read("--method", parse_method).value_or(recipe.method);
  recipe.precision = arguments.read("--precision", parse_precision).value_or(recipe.precision);
  recipe.optimizer = arguments.read("--optimizer", parse_optimizer).value_or(recipe.optimizer);
  recipe.sequence_length = whole_number(arguments, "--seq-len", 1, 1e8).value_or(recipe.sequence_length);
  recipe.micro_batch = whole_number(arguments, "--micro-batch", 1, 1e6).value_or(recipe.micro_batch);
  recipe.lora_rank = whole_number(arguments, "--lora-rank", 1, 4096).value_or(recipe.lora_rank);
  if (const auto stage = whole_number(arguments, "--zero", 0, 3))
    recipe.zero_stage = static_cast<int>(*stage);
  recipe.checkpointing = arguments.read("--checkpointing", parse_on_or_off);
  recipe.offload = arguments.has("--offload");
  recipe.fused_loss = arguments.has("--fused-loss");
  recipe.train_embeddings = arguments.has("--train-embeddings");
  refuse_idle_flags(arguments, recipe);
  return recipe;
}

}  // namespace gputco
