#include "resolve/uncertainty.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "resolve/resolve.hpp"
#include "scenario/dates.hpp"
#include "scenario/values.hpp"
#include "text/scalars.hpp"

namespace gputco {
namespace {

constexpr std::size_t most_ranges = 100;
constexpr std::string_view every_option = "options.*.";
constexpr std::string_view range_forms = "write {min, max}, {min, likely, max} or {p10, p90}";

using Effect = UncertainRange::Effect;
using Shape = Distribution::Shape;

/// A factor moves all the points of a schedule, where a value would replace them.
std::vector<VariedInput> input_or_points(const Scenario& scenario, const std::string& path,
                                         const Position& where, bool by_factor) {
  const VariedInput input = varied_input(scenario, path, where);
  if (!by_factor || input.current || input.slot.point) return {input};
  std::vector<VariedInput> points = values_of(scenario, scenario.find_any(input.option), input.slot.key);
  std::erase_if(points, [&](const VariedInput& one) {
    return input.slot.purchase && one.slot.purchase != input.slot.purchase;
  });
  return points.empty() ? std::vector{input} : points;
}

/// An option's input, and the purchases and points of a schedule that state it too.
std::vector<VariedInput> wherever_stated(const Scenario& scenario, const Option& option,
                                         const VariedInput& input, bool by_factor) {
  if (!input.field().applies_to.has(option.procurement())) return {};
  std::vector<VariedInput> inputs;
  if (input.current || (!by_factor && option.terms.is_scheduled(input.slot.key))) inputs.push_back(input);
  for (const VariedInput& other : values_of(scenario, &option, input.slot.key)) {
    if (other.slot.index == input.slot.index &&
        (other.slot.purchase || (other.slot.point && by_factor && !input.slot.point)))
      inputs.push_back(other);
  }
  return inputs;
}

/// Committed fleets are left out of `rents` and `options.*`, since their prices are signed.
std::vector<VariedInput> inputs_named(const Scenario& scenario, const std::string& name,
                                      const Position& where, bool by_factor) {
  if (name != "rents" && !name.starts_with(every_option))
    return input_or_points(scenario, name, where, by_factor);
  std::vector<VariedInput> inputs;
  for (const Option& option : scenario.options) {
    if (name == "rents") {
      for (const Key key : {Key("price_per_node_hour"), Key("price_per_gpu_hour"),
                            Key("on_demand_price_per_node_hour"), Key("upfront_per_node")})
        std::ranges::copy(values_of(scenario, &option, key), std::back_inserter(inputs));
    } else if (option.ruled_out.empty()) {
      const VariedInput input =
          varied_input(scenario, option.prefix() + name.substr(every_option.size()), where);
      std::ranges::copy(wherever_stated(scenario, option, input, by_factor), std::back_inserter(inputs));
    }
  }
  if (inputs.empty()) throw InputError(where, "no option has " + name, "remove the range");
  return inputs;
}

class RangeReader {
 public:
  RangeReader(const Scenario& scenario, const Node& node, Position where)
      : scenario_(&scenario), node_(&node), where_(std::move(where)) {}

  [[nodiscard]] UncertainRange read() const {
    UncertainRange range{node_->key, inputs_named(*scenario_, node_->key, where_, count_factors() > 0)};
    range.origin = written_at(where_);
    range.effect = effect(range);
    const Shape shape = shape_of_keys();
    const bool log_normal = shape == Shape::log_normal;
    const double low = number(range, log_normal ? "p10" : "min");
    const double high = number(range, log_normal ? "p90" : "max");
    range.distribution = {shape, low, shape == Shape::triangular ? number(range, "likely") : low, high};
    if (low > high) refuse("the range is reversed", "swap its two ends");
    if (range.distribution.likely < low || range.distribution.likely > high)
      refuse("likely lies outside min and max", "put it between them");
    if (log_normal && low <= 0)
      refuse("a log-normal range cannot reach zero or below", "write {min, max} or {min, likely, max}");
    return range;
  }

 private:
  [[noreturn]] void refuse(std::string_view cause, std::string_view fix) const {
    throw InputError(where_, fmt::format("uncertainty of {}: {}", node_->key, cause), std::string(fix));
  }

  [[nodiscard]] Shape shape_of_keys() const {
    std::vector<std::string> keys = mapped(node_->children, &Node::key);
    std::ranges::sort(keys);
    const std::string all = join(keys, " ");
    if (all == "max min") return Shape::uniform;
    if (all == "likely max min") return Shape::triangular;
    if (all != "p10 p90") refuse("this is not a range", range_forms);
    return Shape::log_normal;
  }

  [[nodiscard]] std::ptrdiff_t count_factors() const {
    return std::ranges::count_if(node_->children,
                                 [](const Node& member) { return member.text.ends_with('x'); });
  }

  [[nodiscard]] Effect effect(const UncertainRange& range) const {
    const std::ptrdiff_t factors = count_factors();
    if (factors == 0 && range.name != "rents") return Effect::replaces;
    if (factors != std::ssize(node_->children))
      refuse("its values must all be factors", "write them like 0.8x and 1.3x");
    if (!range.inputs.front().current)
      refuse("it has no value for a factor to multiply", "write the range in values");
    return Effect::multiplies;
  }

  [[nodiscard]] double number(const UncertainRange& range, std::string_view key) const {
    const std::string& text = (*node_)[key].text;
    try {
      if (range.effect == Effect::replaces)
        return parse_value(range.inputs.front().slot.key, text, *scenario_);
      const double factor = parse_number(text.substr(0, text.size() - 1));
      if (factor < 0 || factor > 1e6)
        throw BadValue(in_quotes(text) + " is out of range", "write a factor of 0x or more");
      return factor;
    } catch (const BadValue& bad) {
      refuse(fmt::format("{}: {}", key, bad.what()), bad.fix());
    }
  }

  const Scenario* scenario_;
  const Node* node_;
  Position where_;
};

/// Both ends of each range must give a valid scenario, alone and with all the others at the same end.
void check_ends(const Case& resolved, const std::vector<UncertainRange>& ranges) {
  const auto check = [&](std::span<const UncertainRange> some, double Distribution::* end) {
    Revision revision;
    for (const UncertainRange& range : some) {
      for (const VariedInput& input : range.inputs)
        revision.changes.push_back({input, range.value_of(input, range.distribution.*end)});
    }
    const Scenario& scenario = resolved.settings();
    if (const Option* only =
            revision.changes.size() == 1 ? scenario.find(revision.changes.front().input.option) : nullptr)
      revision.options = mapped(scenario.chain(*only), &Option::name);
    try {
      std::ignore = resolve_again(resolved, revision);
    } catch (const InputError& error) {
      const Problem& first = error.problems().front();
      throw InputError(some.back().origin->where,
                       fmt::format("uncertainty of {}: at one end, {}", some.back().name, first.cause),
                       "narrow the range, or " + first.fix);
    }
  };
  for (const auto end : {&Distribution::low, &Distribution::high}) {
    for (const UncertainRange& range : ranges) check({&range, 1}, end);
    if (ranges.size() > 1) check(ranges, end);
  }
}

void refuse_overlaps(const std::vector<UncertainRange>& ranges) {
  std::vector<std::pair<const UncertainRange*, const VariedInput*>> seen;
  for (const UncertainRange& range : ranges) {
    for (const VariedInput& input : range.inputs) {
      for (const auto& [other, known] : seen) {
        if (known->overlaps(input))
          throw InputError(range.origin->where,
                           fmt::format("{} and {} both move {}", other->name, range.name, input.path),
                           "keep one of the two");
      }
      seen.emplace_back(&range, &input);
    }
  }
}

Matrix read_correlations(const Document& written, const std::vector<UncertainRange>& ranges) {
  const Node& list = written.root;
  const std::string form = "write correlations: [{between: [PATH, PATH], value: 0.5}]";
  if (list.kind != Node::Kind::list)
    throw InputError(written.position(list), "correlations must be a list", form);
  const std::vector<std::string> names = mapped(ranges, &UncertainRange::name);
  Matrix matrix(ranges.size(), std::vector<double>(ranges.size()));
  for (std::size_t i = 0; i < ranges.size(); ++i) matrix[i][i] = 1;
  for (const Node& item : list.children) {
    const Position where = written.position(item);
    const std::optional<double> value = plain_number(item["value"].text);
    if (item.children.size() != 2 || item["between"].children.size() != 2 || !value)
      throw InputError(where, "a correlation needs two inputs and a number", form);
    const auto index = [&](std::size_t side) {
      const std::string& name = item["between"].children[side].text;
      if (includes(names, name)) return index_in(names, name);
      throw InputError(where, in_quotes(name) + " has no range under uncertainty",
                       suggest(name, names, "give it one"));
    };
    const auto [a, b] = std::pair(index(0), index(1));
    if (std::abs(*value) > 1)
      throw InputError(where, "a correlation of " + item["value"].text + " is impossible",
                       "write a value from -1 to 1");
    if (matrix[a][b] != 0)
      throw InputError(where, "these two have a correlation already", "name two different inputs, once");
    matrix[a][b] = matrix[b][a] = *value;
  }
  if (!cholesky(matrix)) {
    throw InputError(written.position(list), "these correlations are impossible together",
                     "weaken them, or add those that they imply: a pair that is not listed counts as 0");
  }
  return matrix;
}

}  // namespace

Uncertainty uncertainty_of(const Case& resolved, const WrittenRanges& written) {
  if (written.empty()) return {default_ranges(resolved), {}, true};
  if (written.size() > most_ranges) {
    throw InputError(written.back().position(written.back().root),
                     fmt::format("uncertainty has more ranges than the limit of {}", most_ranges),
                     "keep those that `gputco sensitivity` shows to matter");
  }
  const auto is_correlations = [](const Document& member) { return member.root.key == "correlations"; };
  Uncertainty uncertainty;
  Problems problems;
  for (const Document& member : written) {
    try {
      if (!is_correlations(member))
        uncertainty.ranges.push_back(
            RangeReader(resolved.settings(), member.root, member.position(member.root)).read());
    } catch (const InputError& error) {
      problems.add(error);
    }
  }
  problems.throw_if_any();
  refuse_overlaps(uncertainty.ranges);
  check_ends(resolved, uncertainty.ranges);
  if (const Document* list = first_where(written, is_correlations))
    uncertainty.correlations = read_correlations(*list, uncertainty.ranges);
  return uncertainty;
}

}  // namespace gputco
