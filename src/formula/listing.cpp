#include "formula/listing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <unordered_map>

#include "base/lists.hpp"

namespace gputco {

/// One pass over the formulas of one evaluator, whose nodes it remembers by their addresses.
class FormulaListing::Walk {
 public:
  Walk(FormulaListing& listing, Evaluator& base) : listing_(&listing), base_(&base) {}

  std::size_t place_of(const Formula& formula) {
    if (formula->op == Op::named || formula->op == Op::line) return place_of(formula->operands.front());
    if (const auto known = places_.find(&*formula); known != places_.end()) return known->second;
    Step step = step_of(formula);
    const std::string key = fmt::format("{} {} {} {} {}", static_cast<int>(step.op), step.monthly,
                                        step.per_level, step.operands, step.values);
    const auto [entry, is_new] = listing_->places_.try_emplace(key, listing_->steps_.size());
    if (is_new) listing_->steps_.push_back(std::move(step));
    return places_[&*formula] = entry->second;
  }

 private:
  bool varies(const Formula& formula) {
    if (const auto known = varies_.find(&*formula); known != varies_.end()) return known->second;
    const bool moves =
        formula->op == Op::input
            ? includes(listing_->varied_paths_, formula->path)
            : std::ranges::any_of(formula->operands, [&](const Formula& one) { return varies(one); });
    return varies_[&*formula] = moves;
  }

  Step step_of(const Formula& formula) {
    Step step{formula->op, formula->monthly, formula->per_level};
    if (!formula->monthly && !formula->per_level && !varies(formula))
      return {.values = {base_->value(formula)}};
    if (formula->op == Op::input) step.operands = {index_in(listing_->varied_paths_, formula->path)};
    if (formula->op == Op::table) step.values = formula->table;
    for (const Formula& operand : formula->operands) step.operands.push_back(place_of(operand));
    return step;
  }

  FormulaListing* listing_;
  Evaluator* base_;
  std::unordered_map<const ExprNode*, std::size_t> places_;
  std::unordered_map<const ExprNode*, bool> varies_;
};

std::vector<std::size_t> FormulaListing::add(const std::vector<Formula>& formulas, Evaluator& base) {
  Walk walk(*this, base);
  return mapped(formulas, [&](const Formula& formula) { return walk.place_of(formula); });
}

}  // namespace gputco
