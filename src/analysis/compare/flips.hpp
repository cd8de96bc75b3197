#pragma once

#include "analysis/compare/ranking.hpp"
#include "scenario/varied_input.hpp"

// What would make another option than the winner the one to take.
namespace gputco {

enum class FlipKind : std::uint8_t {
  hardware_price,  ///< The price of a node passes `value`.
  lead_time,       ///< The winner arrives `value` months late.
  rent,            ///< A rent passes `value`.
  use,             ///< The GPUs are wanted for more or fewer hours than `value`.
  speed,           ///< The winner's GPU is slower than `value`.
  supply,          ///< A cheaper offer can be had after all.
  job_size,        ///< Every job has at most `value` GPUs, so that an option without a fabric will do.
  queue,           ///< Work may queue on a fleet of `value` nodes.
  steadiness,      ///< Spot and marketplaces are not acceptable.
};

struct Flip {
  FlipKind kind = FlipKind::use;
  const Option* option = nullptr;  ///< The one to take then.
  std::optional<double> value;
  std::optional<double> npv;         ///< Of `option`, where no input has a threshold.
  std::optional<VariedInput> input;  ///< Where `value` is a threshold of an input.
  bool is_within_usual = false;      ///< It lies within recent prices, or within a usual lead time.
  std::optional<Waits> waits;        ///< Of a log's jobs, if they were to queue.
};

/// In the order of `FlipKind`, and the same for both listings. The ranking needs a winner.
[[nodiscard]] std::vector<Flip> find_flips(const Case& resolved, const Ranking& ranking);

/// The recent prices of an owned option's node, in the scenario's currency, where they are known.
[[nodiscard]] std::optional<std::pair<double, double>> recent_prices(const Scenario& scenario,
                                                                     const Option& option);

}  // namespace gputco
