// The record of rents: its index, the ranges of `risk`, and `risk --history`.
#include <cmath>

#include "support/harness.hpp"

namespace gputco::test {
namespace {

constexpr std::string_view rent_or_renew = R"(
horizon_months: 6
finance: {discount_rate: 0}
workload: {gpu: H100, gpus: 1, utilization: 100%}
options:
  renew: {type: cloud, pricing: reserved, term_months: 3, price_per_gpu_hour: 1, upfront_per_node: 219}
  rent: {type: cloud, price_per_gpu_hour: 1.2}
)";

/// Rows from the first quarter of 2020.
std::string series_of(const std::string& kind, const Words& rents) {
  std::string rows;
  for (std::size_t i = 0; i < rents.size(); ++i)
    rows += "X," + kind + "," + std::to_string(2020 + (i / 4)) + "-Q" + std::to_string((i % 4) + 1) + "," +
            rents[i] + "\n";
  return rows;
}

std::string history_file(const Folder& folder, const std::string& rows) {
  return folder.write("rents.csv", "gpu,kind,quarter,usd_per_gpu_hour\n" + rows);
}

double npv_on(const Json& path, std::string_view name) {
  return option(path, name).at("npv");
}

Json range_named(std::string_view scenario, std::string_view name, Words flags = {}) {
  flags.insert(flags.end(), {"--draws", "10"});
  return item(json_of("risk", scenario, flags).at("ranges"), "name", name);
}

}  // namespace

TEST_CASE("A flat history gives the figures of compare") {
  const Folder folder;
  const Words flat(5, "2.5");
  const std::string rents = history_file(
      folder, series_of("gpu-cloud", flat) + series_of("hyperscaler", flat) + series_of("spot", flat));
  const std::string scenario = project_file(GENERATE("examples/cluster-128-h100.yaml", "examples/bursty.yaml",
                                                     "examples/signed.yaml", "examples/from-usage.yaml"));
  const Json compared = run_json({"compare", scenario});
  const Json paths = run_json({"risk", scenario, "--history", "--rents", rents}).at("history");
  REQUIRE(paths.size() == 2);
  for (const Json& path : paths) {
    CHECK(path.at("cheapest") == compared.at("cheapest"));
    for (const Json& one : path.at("options"))
      CHECK(one.at("npv").get<double>() == cents(npv_on(compared, one.at("name").get<std::string>())));
  }
}

TEST_CASE("A path moves hourly rents month by month, and a contract at its renewal") {
  const Folder folder;
  const Json result = json_of(
      "risk", rent_or_renew, {"--rents", history_file(folder, series_of("gpu-cloud", {"4", "1", "1", "4"}))});
  const Json& paths = result.at("history");
  REQUIRE(paths.size() == 3);
  CHECK(paths[0].at("from") == "2020-Q1");
  CHECK(npv_on(paths[0], "rent") == cents(730 * 1.2 * (1 + 0.75 + 0.5 + 0.25 + 0.25 + 0.25)));
  CHECK(npv_on(paths[0], "renew") == cents(((730 * 3) + 219) * 1.25));
  CHECK(paths[0].at("cheapest") == "rent");
  CHECK(npv_on(paths[1], "rent") == cents(730 * 1.2 * (1 + 1 + 1 + 1 + 2 + 3)));
  CHECK(paths[1].at("cheapest") == "renew");
  CHECK(option(result, "renew").at("paths_won") == 2);
  CHECK(option(result, "renew").at("worst_regret").get<double>() == cents(3011.25 - 2628));
}

TEST_CASE("A path that is shorter than the horizon is marked, and its last rent holds") {
  const Folder folder;
  const std::string rents = history_file(folder, series_of("gpu-cloud", {"1", "1", "1", "2"}));
  const Json path = json_of("risk", rent_or_renew, {"--rents", rents, "--horizon", "24"}).at("history").at(0);
  CHECK(path.at("months") == 12);
  CHECK(path.at("is_short") == true);
  CHECK(npv_on(path, "rent") == cents(730 * 1.2 * (7 + (4.0 / 3) + (5.0 / 3) + (15 * 2))));
}

TEST_CASE("Spot and its fallback each follow their own market, in place of the scenario's forecast") {
  constexpr std::string_view spot = R"(
horizon_months: 3
finance: {discount_rate: 0}
workload: {gpu: H100, gpus: 1, utilization: 100%}
options:
  spot: {type: cloud, pricing: spot, provider_kind: hyperscaler, price_per_node_hour: 1, availability: 50%,
         on_demand_price_per_node_hour: 10, price_change_per_year: -50%}
)";
  const Folder folder;
  const Json result = json_of("risk", spot,
                              {"--rents", history_file(folder, series_of("spot", {"1", "4"}) +
                                                                   series_of("hyperscaler", {"9", "9"}))});
  CHECK(npv_on(result.at("history").at(0), "spot") == cents(365 * (1 + 2 + 3 + 30)));
  CHECK(has_warning(result, "forecast_replaced"));
  CHECK(range_named(spot, "rent_change of spot").at("inputs") == Json::array({"options.spot.price_factor"}));
  CHECK(range_named(spot, "rent_change of hyperscaler").at("inputs") ==
        Json::array({"options.spot.price_change_per_year"}));
}

TEST_CASE("The default range of a kind of rent depends on the horizon") {
  const Folder folder;
  const std::string ranges = folder.write(
      "ranges.csv",
      "applies_to,key,value\nrents:gpu-cloud,yearly_spread_over_12_months,4\n"
      "rents:gpu-cloud,yearly_spread_over_24_months,1\nrents:gpu-cloud,yearly_spread_over_36_months,9\n");
  const auto [months, spread] =
      GENERATE(table<std::string, double>({{"12", 4}, {"18", 2}, {"36", 9}, {"144", 3}, {"3", 16}}));
  const Json range = range_named(rent_or_renew, "rent_change of gpu-cloud",
                                 {"--catalog", ranges, "--horizon", months + "m"});
  CHECK(range.at("high").get<double>() == Approx(spread));
  CHECK(range.at("low").get<double>() == Approx(1 / spread));
  CHECK(range.at("inputs").size() == 2);
}

TEST_CASE("The index of rents has the turning points of its readings") {
  const Json series = run_json({"catalog", "history", "--gpu", "h100"}).at("series");
  const auto rent_in = [&](std::string_view kind, std::string_view quarter) -> double {
    return item(item(series, "kind", kind).at("quarters"), "quarter", quarter).at("usd_per_gpu_hour");
  };
  // Of three hyperscalers, AWS alone cut its price, by 44% in June 2025.
  CHECK(rent_in("hyperscaler", "2025-Q2") / rent_in("hyperscaler", "2025-Q1") ==
        Approx(std::cbrt(0.56)).epsilon(0.005));
  // The same readings, chained by another program.
  CHECK(rent_in("gpu-cloud", "2024-Q1") == Approx(4.484).epsilon(0.03));
  CHECK(rent_in("gpu-cloud", "2025-Q3") == Approx(2.968).epsilon(0.03));
  CHECK(rent_in("gpu-cloud", "2026-Q4") == Approx(4.07).epsilon(0.03));
  CHECK(contains(run({"catalog", "history", "rtx5090"}).err, "H100-SXM"));
}

TEST_CASE("A quote is placed among past rents") {
  const auto record_at = [](const std::string& price) {
    return run_json({"quote", "--gpu", "h100", "--gpus", "8", "--price-per-gpu-hour", price}).at("history");
  };
  const Json cheap = record_at("1");
  CHECK(cheap.at("dearer_quarters") == cheap.at("quarters").size());
  CHECK(record_at("20").at("dearer_quarters") == 0);
}

TEST_CASE("A history with a hole, a repeat or no rents of the right kind is refused") {
  const auto [rows, message] = GENERATE(
      table<std::string, std::string>({{"X,spot,2020-Q1,1\nX,spot,2020-Q3,1\n", "no rent for 2020-Q2"},
                                       {"X,spot,2020-Q1,1\nX,spot,2020-02,1\n", "has a rent already"},
                                       {"X,spot,2020-Q1,1\n", "gpu-cloud"}}));
  const Folder folder;
  const Result result = run_on("risk", rent_or_renew, {"--rents", history_file(folder, rows)});
  CHECK(result.status == 2);
  CHECK(contains(join(split(replaced(result.err, "\n", " "), ' '), " "), message));
}

}  // namespace gputco::test
