#include "catalog/rent_history.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "base/lists.hpp"
#include "catalog/embedded.hpp"
#include "catalog/row.hpp"
#include "text/choices.hpp"

namespace gputco {
namespace {

constexpr Choices<RentKind, 3> rent_kind_names{"kind of rent", {"gpu-cloud", "hyperscaler", "spot"}};
constexpr std::size_t most_rents = 2000;

/// "2025-Q3" or "2025Q3", or a date within the quarter.
Quarter parse_quarter(std::string_view text) {
  const std::string letters = folded(text);
  if (letters.size() != 6 || letters[4] != 'q' || letters[5] < '1' || letters[5] > '4')
    return Quarter::of(parse_date(text));
  return {Quarter::of(parse_date(letters.substr(0, 4))).count + (letters[5] - '1')};
}

}  // namespace

std::string Quarter::text() const {
  return fmt::format("{}-Q{}", count / 4, (count % 4) + 1);
}

std::string_view name_of(RentKind kind) {
  return rent_kind_names.name(kind);
}

RentKind parse_rent_kind(std::string_view text) {
  return rent_kind_names.parse(text);
}

RentKind rent_kind_of(std::string_view provider_kind, Procurement pricing) {
  if (pricing == Procurement::spot) return RentKind::spot;
  return provider_kind == name_of(RentKind::hyperscaler) ? RentKind::hyperscaler : RentKind::gpu_cloud;
}

std::span<const double> RentSeries::from(Quarter start) const {
  if (start < first || start > last()) return {};
  return std::span(rents).subspan(static_cast<std::size_t>(start.count - first.count));
}

const RentHistory& builtin_rent_history() {
  static const RentHistory history =
      read_rent_history(Source::of_text("rent_index.csv", embedded_file("rent_index.csv")));
  return history;
}

RentHistory read_rent_history(Source source) {
  const std::string form = "give it the header gpu,kind,quarter,usd_per_gpu_hour, and a row for each quarter";
  std::optional<CsvReader> table = CsvReader::open(source, [](const Header& header) {
    return header.has("gpu") && header.has("kind") && header.has("quarter") && header.has("usd_per_gpu_hour");
  });
  if (!table) throw InputError({source.name(), 1}, "this is no history of rents", form);
  std::map<std::tuple<std::string, RentKind, Quarter>, std::pair<double, Position>> rows;
  for_each_row(*table, source.name(), [&](const Row& row) {
    const auto text = [&](std::string_view name) { return row.required_text(row.column(name)); };
    if (rows.size() == most_rents) {
      throw InputError(table->position(),
                       fmt::format("the history has more rows than the limit of {}", most_rents),
                       "keep the GPUs that you use");
    }
    if (!rows.try_emplace({text("gpu"), parse_rent_kind(text("kind")), parse_quarter(text("quarter"))},
                          row.positive(row.column("usd_per_gpu_hour")), table->position())
             .second)
      throw BadValue("this quarter has a rent already", "keep one row for each GPU, kind and quarter");
  });
  RentHistory history;
  for (const auto& [key, rent] : rows) {
    const auto& [gpu, kind, quarter] = key;
    if (history.empty() || history.back().gpu != gpu || history.back().kind != kind)
      history.push_back({gpu, kind, quarter});
    if (const Quarter next = history.back().quarter_at(history.back().rents.size()); next != quarter)
      throw InputError(rent.second, fmt::format("{} has no rent for {}", in_quotes(gpu), next.text()),
                       "add a row for it");
    history.back().rents.push_back(rent.first);
  }
  if (history.empty()) throw InputError({source.name()}, "the history has no rows", form);
  return history;
}

const RentSeries* find_series(const RentHistory& history, std::string_view gpu, RentKind kind) {
  return first_where(history,
                     [&](const RentSeries& series) { return series.gpu == gpu && series.kind == kind; });
}

std::string rent_range_scope(RentKind kind) {
  return fmt::format("rents:{}", name_of(kind));
}

std::string rent_range_key(int horizon_months) {
  return fmt::format("yearly_spread_over_{}_months", horizon_months);
}

std::optional<RentRange> rent_range(const Catalog& catalog, RentKind kind, int horizon_months) {
  const std::vector<const Default*> rows = catalog.defaults_for({rent_range_scope(kind)});
  const auto fitted_to = [&](int months) -> std::optional<RentRange> {
    const auto* const* row = first_with(rows, &Default::key, rent_range_key(months));
    if (row == nullptr) return std::nullopt;
    const double spread = plain_number((*row)->value).value_or(0);
    if (spread >= 1 && spread <= 10) return RentRange{spread, (*row)->origin};
    throw InputError((*row)->origin->where, in_quotes((*row)->value) + " is not a spread",
                     "write a factor from 1 to 10");
  };
  const int within = std::clamp(horizon_months, fitted_horizons.front(), fitted_horizons.back());
  const int longer = *std::ranges::lower_bound(fitted_horizons, within);
  const int shorter = *std::prev(std::ranges::upper_bound(fitted_horizons, within));
  const std::optional<RentRange> low = fitted_to(shorter);
  const std::optional<RentRange> high = fitted_to(longer);
  if (!low || !high) return std::nullopt;
  const double along = longer > shorter ? 1.0 * (within - shorter) / (longer - shorter) : 0;
  // Outside the fitted horizons, rents are taken for a random walk.
  const double beyond = std::sqrt(1.0 * within / horizon_months);
  return RentRange{std::exp(std::lerp(std::log(low->spread), std::log(high->spread), along) * beyond),
                   high->origin};
}

}  // namespace gputco
