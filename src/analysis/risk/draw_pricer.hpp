#pragma once

#include <cmath>

#include "analysis/risk/sampler.hpp"
#include "cost/pricer.hpp"
#include "formula/batch_program.hpp"
#include "resolve/uncertainty.hpp"

namespace gputco {

struct Contender {
  const Option* option = nullptr;
  const Option* pays_back_against = nullptr;  ///< Another contender, or null.
  bool must_not_wait = false;  ///< It cannot deliver in a draw that leaves any of its work waiting.
};

/// An input that each draw patches into the formulas, and the range that it belongs to.
struct DrawnInput {
  std::size_t range = 0;
  const VariedInput* input = nullptr;
};

struct DrawnOption {
  std::optional<std::size_t> rival;  ///< The place of the pricer that it pays back against.
  /// For a fleet on which work must not wait: the peak that it was sized for, in its own GPUs. A higher one,
  /// or a lower speed, may outgrow it.
  std::optional<double> sized_for_gpus;
};

/// The greatest demand, in the GPUs of the pricer's option.
[[nodiscard]] Formula peak_in_own_gpus(const Pricer& pricer);

/// The figures of some options as a program, which prices a block of draws at a time.
class DrawPricer {
 public:
  /// `options` has one entry for each pricer.
  DrawPricer(PricerSet& pricers, const std::vector<DrawnOption>& options, const Uncertainty& uncertainty,
             const std::vector<DrawnInput>& inputs);

  [[nodiscard]] std::size_t steps() const { return program_.size(); }

  /// The figures of up to `BatchProgram::block` draws.
  class Block {
   public:
    explicit Block(const DrawPricer& pricer) : pricer_(&pricer), rows_(pricer.program_.workspace()) {}

    void price(const Sampler& sampler, std::span<const std::uint32_t> draws);
    /// NaN where the option cannot do the work.
    [[nodiscard]] double npv(std::size_t option, std::size_t lane) const {
      const double value = output(option, 0, lane);
      return output(option, 1, lane) == 0 && std::abs(value) < largest_cost ? value : NAN;
    }
    [[nodiscard]] bool pays_back(std::size_t option, std::size_t lane) const {
      return output(option, 2, lane) != 0;
    }

   private:
    [[nodiscard]] double output(std::size_t option, std::size_t figure, std::size_t lane) const {
      return pricer_->program_.output(rows_, (option * figures) + figure, lane);
    }

    const DrawPricer* pricer_;
    std::vector<double> rows_;
    std::vector<double> drawn_;
  };

 private:
  /// Of each option: its NPV, whether it fails, and whether it pays back.
  static constexpr std::size_t figures = 3;

  const Uncertainty* uncertainty_;
  const std::vector<DrawnInput>* inputs_;
  BatchProgram program_;
};

}  // namespace gputco
