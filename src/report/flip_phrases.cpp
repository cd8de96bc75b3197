#include "report/flip_phrases.hpp"

#include <fmt/format.h>

#include <array>

#include "base/strings.hpp"
#include "report/phrases.hpp"
#include "report/wait_phrases.hpp"
#include "resolve/relative_speed.hpp"

namespace gputco {
namespace {

constexpr std::array<std::string_view, 9> flip_kind_names{
    "hardware_price", "lead_time", "rent", "use", "speed", "supply", "job_size", "queue", "steadiness"};

std::string_view side_of(const Flip& flip) {
  return flip.value > flip.input.value().current ? "above" : "below";
}

/// Only where the option's speed is the catalog's for one kind of work.
std::string describe_kind(const Case& resolved, const Option& option) {
  return spread_of_speed(resolved, option.terms) > 1
             ? fmt::format(" (--kind {})", name_of(kind_of_work(resolved.top())))
             : "";
}

class FlipWriter {
 public:
  explicit FlipWriter(const Comparison& comparison)
      : resolved_(&comparison.resolved),
        scenario_(&comparison.resolved.settings()),
        currency_(scenario_->currency()),
        winner_(comparison.ranking.cheapest()) {}

  [[nodiscard]] std::string sentence(const Flip& flip) const {
    const std::string name = called(*flip.option);
    switch (flip.kind) {
      case FlipKind::hardware_price:
      case FlipKind::lead_time:
      case FlipKind::rent:
        return flip.is_within_usual ? "The verdict flips " + usual_clause(flip) + "." : at_prices({&flip});
      case FlipKind::use:
        return fmt::format("{} is cheaper {} {}.", name, side_of(flip), amount_of_use(flip));
      case FlipKind::speed:
        return fmt::format("One {} counts as {} x {}{}; {} {}, {} is cheaper.",
                           short_gpu_name(priced_by(flip).terms.text("gpu")),
                           show_number(flip.input.value().current.value(), 3),
                           short_gpu_name(scenario_->top.text("workload.gpu")),
                           describe_kind(*resolved_, priced_by(flip)), side_of(flip),
                           show_number(flip.value.value(), 3), name);
      case FlipKind::supply:
        return describe_if_supplied(name, currency_.rounded(flip.npv.value()) + " in NPV");
      case FlipKind::job_size:
        return fmt::format("For jobs that need no fabric, {} costs {} less (--gpus-per-job {}).", name,
                           show_share(-excess_of(flip), 2), show_number(flip.value.value()));
      case FlipKind::queue:
        return fmt::format("If work may queue, {} of {} {} {} less (--may-wait){}.",
                           show_count(flip.value.value(), "node"), name, flip.value == 1 ? "costs" : "cost",
                           show_share(-excess_of(flip), 2),
                           flip.waits ? "; then " + describe_waits(*flip.waits) : "");
      default:
        return fmt::format("Without spot or a marketplace, {} is cheapest, at {} more.", name,
                           show_excess(flip));
    }
  }

  /// For a flip that lies within what is usual.
  [[nodiscard]] std::string usual_clause(const Flip& flip) const {
    if (flip.kind == FlipKind::lead_time) {
      return fmt::format("at a lead time of {}, where {} is usual", show_count(flip.value.value(), "month"),
                         show_number(winner_->option->terms.number("usual_lead_time_months")));
    }
    const Option& priced = priced_by(flip);
    const auto [low, high] = recent_prices(*scenario_, priced).value();
    return fmt::format("{}{} {} {}, within recent prices of {} to {}",
                       &priced == winner_->option ? "" : "to " + called(priced) + " ", side_of(flip),
                       currency_.rounded(flip.value.value()), per_node(priced), currency_.rounded(low),
                       currency_.rounded(high));
  }

  /// The flips must be in favour of one option.
  [[nodiscard]] std::string at_prices(const std::vector<const Flip*>& flips) const {
    return fmt::format("{} is cheaper at {}.", called(*flips.front()->option),
                       join(mapped(flips, [&](const Flip* flip) { return price_clause(*flip); }), ", or "));
  }

 private:
  [[nodiscard]] double excess_of(const Flip& flip) const {
    return (flip.npv.value() / winner_->price.value().npv) - 1;
  }

  /// A share of a winner that costs nothing has no meaning, so that is an amount.
  [[nodiscard]] std::string show_excess(const Flip& flip) const {
    const double npv = winner_->price.value().npv;
    return npv > 0 ? show_share(excess_of(flip), 2) : currency_.rounded(flip.npv.value() - npv);
  }

  [[nodiscard]] const Option& priced_by(const Flip& flip) const {
    return scenario_->option(flip.input.value().option);
  }

  [[nodiscard]] std::string price_clause(const Flip& flip) const {
    const Option& priced = priced_by(flip);
    // Between two of a kind, the words must say whose price it is.
    const bool is_ambiguous = flip.option->is(procured::cloud) == winner_->option->is(procured::cloud);
    const std::string whose = is_ambiguous ? " for " + quoted_title(priced) : "";
    if (flip.kind == FlipKind::hardware_price)
      return fmt::format("a price{} {} {} {}", whose, side_of(flip), currency_.rounded(flip.value.value()),
                         per_node(priced));
    const double gpus =
        flip.input.value().slot.key == Key("price_per_node_hour") ? priced.terms.number("gpus_per_node") : 1;
    return fmt::format("a rent{} {} {} a GPU-hour", whose, side_of(flip),
                       currency_.price(flip.value.value() / gpus));
  }

  static std::string amount_of_use(const Flip& flip) {
    const VariedInput& input = flip.input.value();
    const double value = flip.value.value();
    if (input.slot.key == Key("workload.utilization")) return show_share(value, 2) + " use";
    if (input.slot.key == Key("workload.hours_per_week")) return show_number(value, 2) + " hours a week";
    return show_number(value / input.current.value_or(1), 2) + " times this work";
  }

  const Case* resolved_;
  const Scenario* scenario_;
  Currency currency_;
  const Outcome* winner_;
};

}  // namespace

std::string describe_if_supplied(const std::string& option, const std::string& cost) {
  return fmt::format("If it could be had, {} would cost {} (--any-supply).", option, cost);
}

std::string likely_flips_text(const Comparison& comparison) {
  std::vector<std::string> clauses;
  for (const Flip& flip : comparison.flips) {
    if (flip.is_within_usual) clauses.push_back(FlipWriter(comparison).usual_clause(flip));
  }
  return clauses.empty() ? "" : " But the verdict flips " + join(clauses, "; and ") + ".";
}

Bullets flip_notes(const Comparison& comparison) {
  Bullets notes;
  if (comparison.ranking.cheapest() == nullptr) return notes;
  const FlipWriter writer(comparison);
  for (const FlipKind kind : {FlipKind::queue, FlipKind::supply, FlipKind::job_size, FlipKind::steadiness,
                              FlipKind::speed, FlipKind::use}) {
    if (const Flip* flip = comparison.flip(kind)) notes.items.push_back(writer.sentence(*flip));
  }
  std::vector<const Flip*> prices{comparison.flip(FlipKind::rent), comparison.flip(FlipKind::hardware_price)};
  std::erase_if(prices, [](const Flip* flip) { return flip == nullptr || flip->is_within_usual; });
  if (!prices.empty()) notes.items.push_back(writer.at_prices(prices));
  return notes;
}

Json flips_data(const Comparison& comparison) {
  return mapped(comparison.flips, [&](const Flip& flip) {
    return Json::object({{"kind", flip_kind_names.at(static_cast<std::size_t>(flip.kind))},
                         {"option", flip.option->name},
                         {"input", flip.input ? Json(flip.input->path) : Json()},
                         {"value", flip.value},
                         {"npv", flip.npv},
                         {"within_usual", flip.is_within_usual},
                         {"text", FlipWriter(comparison).sentence(flip)}});
  });
}

}  // namespace gputco
