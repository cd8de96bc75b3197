#include "analysis/review/demand_fit.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace gputco {
namespace {

constexpr int most_fitting_rounds = 60;
/// Where the hours have a ceiling, no factor may fit.
constexpr double greatest_demand_factor = 1e4;

class FactorSearch {
 public:
  explicit FactorSearch(double target) : target_(target) {}

  /// The next factor to try, or nothing where this one will do.
  std::optional<double> after(double factor, double hours, int round) {
    constexpr double precision_of_hours = 1e-9;
    constexpr double precision_of_an_edge = 1e-4;
    if (std::abs(hours - target_) <= precision_of_hours * std::max(target_, 1.0) &&
        (target_ > 0 || round == 0))
      return std::nullopt;
    if (hours > target_) {
      above_ = {factor, hours};
    } else {
      below_ = {factor, hours};
    }
    if (!above_)
      return factor < greatest_demand_factor ? std::optional(std::max(2 * factor, 1.0)) : std::nullopt;
    if (target_ == 0 && hours == 0 && above_->factor - factor < precision_of_an_edge) return std::nullopt;
    // Hours are a broken line, on one stretch of which a secant is exact. Halving finds that stretch.
    const bool by_secant = target_ > 0 && round % 2 == 1;
    return std::lerp(below_.factor, above_->factor,
                     by_secant ? (target_ - below_.hours) / (above_->hours - below_.hours) : 0.5);
  }

 private:
  struct Probe {
    double factor = 0;
    double hours = 0;
  };

  double target_;
  Probe below_;
  std::optional<Probe> above_;
};

}  // namespace

std::vector<double> fit_demand_factors(
    const std::function<std::vector<double>(const std::vector<double>&)>& hours_at,
    std::vector<double> guesses, const std::vector<double>& targets) {
  std::vector<std::optional<FactorSearch>> searches(targets.begin(), targets.end());
  const auto is_open = [](const std::optional<FactorSearch>& search) { return search.has_value(); };
  for (int round = 0; round < most_fitting_rounds && std::ranges::any_of(searches, is_open); ++round) {
    const std::vector<double> hours = hours_at(guesses);
    for (std::size_t i = 0; i < searches.size(); ++i) {
      std::optional<FactorSearch>& search = searches[i];
      const std::optional<double> next = search ? search->after(guesses[i], hours[i], round) : std::nullopt;
      guesses[i] = next.value_or(guesses[i]);
      if (!next) search.reset();
    }
  }
  return guesses;
}

}  // namespace gputco
