#include "calibration/rent_index.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "base/lists.hpp"
#include "catalog/row.hpp"
#include "text/files.hpp"

namespace gputco::calibration {
namespace {

constexpr int longest_gap_in_quarters = 8;
constexpr std::size_t fewest_quarters_read = 5;

/// Rents are compared only within one of these.
struct PriceList {
  std::string provider;
  std::string product;
  std::string basis;

  friend auto operator<=>(const PriceList&, const PriceList&) = default;
};

/// Those of one GPU and kind.
struct RentReadings {
  std::map<PriceList, std::map<int, std::vector<double>>> log_rents;  ///< By the count of the quarter.
  Date newest;
};

using ByProvider = std::map<std::string, std::vector<double>>;

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// Each provider counts once, however many products it lists.
double mean_of_providers(const ByProvider& values) {
  return mean_of(mapped(values, [](const auto& provider) { return mean_of(provider.second); }));
}

struct ChainedQuarter {
  ByProvider log_changes;  ///< From the quarter before.
  std::set<std::string> providers_read;
};

/// A gap is bridged evenly, but a hyperscaler's price holds until its next reading.
std::map<int, ChainedQuarter> chain_quarters(const RentReadings& readings, RentKind kind) {
  const bool holds = kind == RentKind::hyperscaler;
  std::map<int, ChainedQuarter> quarters;
  for (const auto& [list, rents] : readings.log_rents) {
    for (auto before = rents.begin(), after = std::next(before); after != rents.end(); before = after++) {
      const int gap = after->first - before->first;
      if (gap > longest_gap_in_quarters && !holds) continue;
      const double change = mean_of(after->second) - mean_of(before->second);
      quarters[before->first].providers_read.insert(list.provider);
      for (int quarter = before->first + 1; quarter <= after->first; ++quarter) {
        const bool is_read = quarter == after->first;
        const double share_if_held = is_read ? 1 : 0;
        quarters[quarter].log_changes[list.provider].push_back(change * (holds ? share_if_held : 1.0 / gap));
        if (is_read || holds) quarters[quarter].providers_read.insert(list.provider);
      }
    }
  }
  return quarters;
}

/// The longest unbroken chain that begins and ends in quarters that enough providers were read in, as most of
/// its quarters must be. Its rents are logarithms, and have no level yet.
std::optional<IndexedRents> longest_chain(const RentReadings& readings, RentKind kind) {
  // GPU clouds price each in their own way, so one of them is no market.
  const std::size_t fewest_providers = kind == RentKind::gpu_cloud ? 2 : 1;
  std::optional<IndexedRents> longest;
  IndexedRents chain;
  std::size_t quarters_read = 0;
  for (const auto& [count, quarter] : chain_quarters(readings, kind)) {
    const bool is_read = quarter.providers_read.size() >= fewest_providers;
    std::vector<double>& logs = chain.series.rents;
    if (quarter.log_changes.empty() || logs.empty()) {
      chain = {{.first = {count}}};
      quarters_read = 0;
      if (!is_read) continue;
    }
    logs.push_back(logs.empty() ? 0 : logs.back() + mean_of_providers(quarter.log_changes));
    chain.providers.push_back(quarter.providers_read.size());
    quarters_read += is_read ? 1 : 0;
    if (is_read && quarters_read >= fewest_quarters_read && 2 * quarters_read > logs.size() &&
        (!longest || logs.size() > longest->series.rents.size()))
      longest = chain;
  }
  return longest;
}

/// The level fits the readings of the GPU itself, or else of the one product that was read.
void set_level(const RentReadings& readings, IndexedRents& index) {
  const bool has_gpu = std::ranges::any_of(
      readings.log_rents, [&](const auto& list) { return list.first.product == index.series.gpu; });
  index.product = has_gpu ? index.series.gpu : readings.log_rents.begin()->first.product;
  ByProvider gaps;
  for (const auto& [list, rents] : readings.log_rents) {
    for (const auto& [quarter, logs] : rents) {
      const std::span<const double> chained = index.series.from({quarter});
      if (list.product == index.product && !chained.empty())
        gaps[list.provider].push_back(mean_of(logs) - chained.front());
    }
  }
  const double level = mean_of_providers(gaps);
  for (double& rent : index.series.rents) rent = std::exp(rent + level);
}

}  // namespace

std::vector<IndexedRents> index_rents(const std::string& readings_file) {
  std::map<std::pair<std::string, RentKind>, RentReadings> markets;
  Source source = Files().open(readings_file);
  CsvReader table = CsvReader::open(source, [](const Header& header) { return header.has("basis"); }).value();
  for_each_row(table, readings_file, [&](const Row& row) {
    RentReadings& readings = markets[{row.text("gpu"), parse_rent_kind(row.text("kind"))}];
    const Date date = row.origin()->as_of.value();
    readings
        .log_rents[{row.text("provider"), row.text("product"), row.text("basis")}][Quarter::of(date).count]
        .push_back(std::log(row.positive(row.column("usd_per_gpu_hour"))));
    readings.newest = std::max(readings.newest, date);
  });
  std::vector<IndexedRents> index;
  for (const auto& [market, readings] : markets) {
    std::optional<IndexedRents> chain = longest_chain(readings, market.second);
    if (!chain) continue;
    std::tie(chain->series.gpu, chain->series.kind) = market;
    chain->newest = readings.newest;
    set_level(readings, index.emplace_back(std::move(*chain)));
  }
  return index;
}

std::string rent_index_csv(const std::vector<IndexedRents>& index) {
  std::string text = "gpu,kind,quarter,usd_per_gpu_hour,providers,source\n";
  for (const auto& [series, providers, product, newest] : index) {
    for (std::size_t i = 0; i < providers.size(); ++i) {
      text += fmt::format("{},{},{},{:.3f},{},measured/rents.csv at the level of {} (derived)\n", series.gpu,
                          name_of(series.kind), series.quarter_at(i).text(), series.rents[i], providers[i],
                          product);
    }
  }
  return text;
}

}  // namespace gputco::calibration
