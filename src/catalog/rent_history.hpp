#pragma once

#include <array>
#include <span>

#include "catalog/catalog.hpp"
#include "catalog/rent_kind.hpp"
#include "text/source.hpp"

// How rents have moved, quarter by quarter, and the ranges that were fitted to that.
namespace gputco {

inline constexpr int months_in_quarter = 3;

struct Quarter {
  int count = 0;  ///< Since the first of year 0.

  [[nodiscard]] static Quarter of(Date date) {
    return {(date.year() * 4) + ((date.month() - 1) / months_in_quarter)};
  }
  /// "2025-Q3".
  [[nodiscard]] std::string text() const;
  friend auto operator<=>(Quarter, Quarter) = default;
};

struct RentSeries {
  std::string gpu;
  RentKind kind = RentKind::gpu_cloud;
  Quarter first;
  std::vector<double> rents;  ///< In US dollars a GPU-hour, for consecutive quarters.

  [[nodiscard]] Quarter quarter_at(std::size_t place) const {
    return {first.count + static_cast<int>(place)};
  }
  [[nodiscard]] Quarter last() const { return quarter_at(rents.size() - 1); }
  /// Empty for a quarter outside the series.
  [[nodiscard]] std::span<const double> from(Quarter start) const;
};

using RentHistory = std::vector<RentSeries>;

/// data/rent_index.csv.
[[nodiscard]] const RentHistory& builtin_rent_history();
/// A table like it. Throws InputError.
[[nodiscard]] RentHistory read_rent_history(Source source);
[[nodiscard]] const RentSeries* find_series(const RentHistory& history, std::string_view gpu, RentKind kind);

/// The horizons, in months, to which ranges are fitted.
inline constexpr std::array fitted_horizons{12, 24, 36};
/// The scope and the key of the catalog's default that holds one such range.
[[nodiscard]] std::string rent_range_scope(RentKind kind);
[[nodiscard]] std::string rent_range_key(int horizon_months);

/// Four times in five, rents change by a yearly factor between 1 / `spread` and `spread`.
struct RentRange {
  double spread = 1;
  SharedOrigin origin;
};

/// Nothing for a lock file that lacks the ranges. Throws InputError for a user's row that is no spread.
[[nodiscard]] std::optional<RentRange> rent_range(const Catalog& catalog, RentKind kind, int horizon_months);

}  // namespace gputco
