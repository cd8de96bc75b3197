#pragma once

#include "catalog/rent_history.hpp"
#include "resolve/case.hpp"

// A decision, replayed through each past path of rents.
namespace gputco {

/// One GPU's rents from one quarter on.
struct RentPath {
  std::string gpu;
  Quarter from;
  int months = 0;            ///< Of the horizon that the record covers. Rents hold after them.
  std::vector<double> npvs;  ///< For each of the backtest's options.
  std::size_t cheapest = 0;

  [[nodiscard]] double regret_of(std::size_t option) const { return npvs[option] - npvs[cheapest]; }
};

struct BacktestedOption {
  const Option* option = nullptr;
  double base_npv = 0;
  std::size_t wins = 0;
  std::size_t wins_of_whole_paths = 0;
  double mean_regret = 0;
  std::size_t worst_path = 0;  ///< That of its greatest regret.
};

struct Backtest {
  Case resolved;
  std::vector<BacktestedOption> options;  ///< In the order of `compare`.
  std::vector<RentKind> kinds;            ///< Whose rents they pay.
  std::vector<RentPath> paths;
  Warnings warnings;

  [[nodiscard]] bool is_whole(const RentPath& path) const {
    return path.months == resolved.calendar().horizon_months;
  }
};

/// Fleets keep the sizes that `compare` gives them. Throws InputError where there is nothing to replay.
[[nodiscard]] Backtest run_backtest(const Case& resolved, const RentHistory& history, Date today);

}  // namespace gputco
