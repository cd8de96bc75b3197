#include "calibration/rent_ranges.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/lists.hpp"
#include "calibration/pages.hpp"
#include "math/distributions.hpp"
#include "math/roots.hpp"

namespace gputco::calibration {
namespace {

struct RentWindow {
  std::string gpu;
  /// The logarithm of the steady yearly factor that gives the window's mean rent.
  double yearly_change = 0;
};

/// A quarter's rent is that of its first month, with a straight line to the next, as in `risk --history`.
double steady_change_of(std::span<const double> rents, int months) {
  const auto above_path = [&](double yearly_change) {
    double sum = 0;
    for (int month = 0; month < months; ++month) {
      const auto quarter = static_cast<std::size_t>(month / months_in_quarter);
      const double rent = std::lerp(rents[quarter], rents[std::min(quarter + 1, rents.size() - 1)],
                                    (month % months_in_quarter) / double{months_in_quarter});
      sum += std::exp(yearly_change * month / 12) - (rent / rents.front());
    }
    return sum;
  };
  return sign_changes(above_path, std::array{-5.0, 5.0}, false).at(0).at;
}

/// One from each quarter that was read, as long as the series lasts.
std::vector<RentWindow> windows_of(const std::vector<IndexedRents>& index, RentKind kind, int months) {
  std::vector<RentWindow> windows;
  for (const IndexedRents& one : index) {
    for (std::size_t i = 0; one.series.kind == kind && i < one.providers.size(); ++i) {
      const std::span<const double> rents = one.series.from(one.series.quarter_at(i));
      if (one.providers[i] > 0 && std::ssize(rents) * months_in_quarter >= months)
        windows.push_back({one.series.gpu, steady_change_of(rents, months)});
    }
  }
  return windows;
}

/// Of a log-normal factor that is centred on no change: the logarithm of its 90th percentile.
double log_spread_of(const std::vector<RentWindow>& windows) {
  double squares = 0;
  for (const RentWindow& window : windows) squares += window.yearly_change * window.yearly_change;
  return normal_quantile(0.9) * std::sqrt(squares / static_cast<double>(windows.size()));
}

std::size_t count_held_out_in_range(const std::vector<RentWindow>& windows) {
  constexpr double precision_of_roots = 1e-6;
  return static_cast<std::size_t>(std::ranges::count_if(windows, [&](const RentWindow& window) {
    const std::vector<RentWindow> others =
        filtered(windows, [&](const RentWindow& other) { return other.gpu != window.gpu; });
    return std::abs(window.yearly_change) <= log_spread_of(others) + precision_of_roots;
  }));
}

std::string held_cells(std::size_t held, std::size_t windows) {
  return fmt::format("{} of {} | {:.0f}%", held, windows,
                     100.0 * static_cast<double>(held) / static_cast<double>(windows));
}

}  // namespace

std::string rent_ranges_csv(const std::vector<IndexedRents>& index) {
  const Date newest = std::ranges::max(mapped(index, &IndexedRents::newest));
  std::string text = "applies_to,key,value,as_of,source\n";
  for (const RentKind kind : rent_kinds) {
    for (const int months : fitted_horizons) {
      const std::vector<RentWindow> windows = windows_of(index, kind, months);
      text += fmt::format(
          "{},{},{:.3f},{},fitted to {} overlapping windows of {} months in the rent index (derived)\n",
          rent_range_scope(kind), rent_range_key(months), std::exp(log_spread_of(windows)), newest.text(),
          windows.size(), months);
    }
  }
  return text;
}

std::string with_rent_ranges(std::string page, const std::vector<IndexedRents>& index) {
  std::string table =
      "| Months | Kind | Yearly change, four times in five | Windows in range | Share "
      "|\n|--:|---|---|--:|--:|\n";
  for (const int months : fitted_horizons) {
    std::size_t all_held = 0;
    std::size_t all_windows = 0;
    for (const RentKind kind : rent_kinds) {
      const std::vector<RentWindow> windows = windows_of(index, kind, months);
      const double spread = std::exp(log_spread_of(windows));
      const std::size_t held = count_held_out_in_range(windows);
      table += fmt::format("| {} | `{}` | {:+.0f}% to {:+.0f}% | {} |\n", months, name_of(kind),
                           (100 / spread) - 100, (100 * spread) - 100, held_cells(held, windows.size()));
      all_held += held;
      all_windows += windows.size();
    }
    table += fmt::format("| **{}** | **all** | | {} |\n", months, held_cells(all_held, all_windows));
  }
  replace_table(page, "rent ranges", table);
  return page;
}

}  // namespace gputco::calibration
