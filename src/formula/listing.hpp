#pragma once

#include <map>
#include <string>
#include <vector>

#include "formula/evaluator.hpp"

namespace gputco {

/// Formulas as a list of steps, each after its operands, for an evaluator outside this program. Only the
/// varied inputs remain inputs. A single number that none of them moves is worked out here, and equal steps
/// are listed once.
class FormulaListing {
 public:
  struct Step {
    Op op = Op::constant;
    bool monthly = false;
    bool per_level = false;
    std::vector<std::size_t>
        operands;                ///< Places in the list; for an input, its place among the varied ones.
    std::vector<double> values;  ///< Of a constant or a table.
  };

  FormulaListing() = default;
  explicit FormulaListing(std::vector<std::string> varied_paths) : varied_paths_(std::move(varied_paths)) {}

  /// Gives the place of each formula's last step. `base` has the values of the inputs that are not varied.
  std::vector<std::size_t> add(const std::vector<Formula>& formulas, Evaluator& base);
  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }

 private:
  class Walk;

  std::vector<std::string> varied_paths_;
  std::vector<Step> steps_;
  std::map<std::string, std::size_t> places_;  ///< By all that a step holds, as text.
};

}  // namespace gputco
