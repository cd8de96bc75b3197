// What to charge for a fleet's hours, and grants.
#include "support/harness.hpp"

namespace gputco::test {
namespace {

/// 16 GPUs of speed 2 do 8 x 17,520 reference GPU-hours in 70,080 hours of their own, a quarter of their
/// time. Running them costs 40,000 for maintenance and 8,760 x 0.10 for power; the capital less resale is
/// 150,000.
constexpr std::string_view granted_fleet = R"(
horizon_months: 24
finance: {discount_rate: 0}
workload: {gpu: H100, gpus: 16, utilization: 50%}
options:
  own:
    type: onprem
    gpu: B200
    speed: 2
    gpus_per_node: 8
    nodes: 2
    price_per_node: 100k
    resale_share: 25%
    maintenance_per_year: 10%
    load_kw_per_node: 1
    electricity_per_kwh: 0.10
    grant: 60k
  cloud: {type: cloud, gpu: B200, price_per_gpu_hour: 5, discount: 20%}
)";
constexpr double own_busy_hours = 70'080;

void check_rates(const Json& rates, double operating, double net_of_grant, double full, double hours) {
  CHECK(rates.at("operating").get<double>() == Approx(operating / hours));
  CHECK(rates.at("net_of_grant").get<double>() == Approx(net_of_grant / hours));
  CHECK(rates.at("full").get<double>() == Approx(full / hours));
}

}  // namespace

TEST_CASE("A recharge rate is for a busy hour of the fleet's own GPU, before tax") {
  const Json result = json_of("recharge", granted_fleet, {"--set", "finance.tax_rate=25%"});
  check_rates(result.at("rates"), 40'876, 130'876, 190'876, own_busy_hours);
  CHECK(result.at("utilization").get<double>() == Approx(0.25));
  CHECK(item(result.at("cloud"), "name", "cloud").at("price_per_gpu_hour") == 4);
  // At half the use only the power halves.
  check_rates(result.at("by_use").at(0).at("rates"), 40'438, 130'438, 190'438, own_busy_hours / 2);
  CHECK(result.at("by_use").back().at("busy_gpu_hours").get<double>() == Approx(1.5 * own_busy_hours));
}

TEST_CASE("Net of a grant, a rate is never below running costs") {
  check_rates(json_of("recharge", granted_fleet, {"--set", "options.own.grant=190k"}).at("rates"), 40'876,
              40'876, 190'876, own_busy_hours);
}

TEST_CASE("A recharge leaves out the overflow, its hours and its cost") {
  const Json result =
      json_of("recharge", granted_fleet, {"--gpus", "64", "--set", "options.own.overflow=cloud"});
  check_rates(result.at("rates"), 41'752, 131'752, 191'752, 2 * own_busy_hours);
}

TEST_CASE("The rates of the years recover the whole cost, and a year without a fleet has none") {
  const Json result =
      json_of("recharge", granted_fleet,
              {"--horizon", "40m", "--set", "options.own.overflow=cloud", "--set",
               "options.own.lead_time_months=14", "--set", "workload.growth_per_year=20%", "--set",
               "options.own.loan.rate=6%", "--set", "options.own.loan.term_months=24"});
  REQUIRE(result.at("by_year").size() == 4);
  CHECK(result.at("by_year").at(0).at("rates").is_null());
  double recovered = 0;
  for (const Json& year : result.at("by_year")) {
    if (!year.at("rates").is_null())
      recovered += year.at("rates").at("full").get<double>() * year.at("busy_gpu_hours").get<double>();
  }
  CHECK(recovered ==
        cents(result.at("rates").at("full").get<double>() * result.at("busy_gpu_hours").get<double>()));
  // 24 payments of 8,864.12 on 200,000 at 0.5% a month.
  CHECK(result.at("costs").at("capital").get<double>() == Approx(150'000 + (24 * 8'864.122) - 200'000));
}

TEST_CASE("A grant arrives with the first order, up to the capital bought") {
  const Words late{"--monthly", "--set", "options.own.order_month=3", "--set", "options.own.overflow=cloud"};
  const Json own = option(json_of("compare", granted_fleet, late), "own");
  CHECK(item(own.at("lines"), "id", "grant").at("by_month").at(3) == -60'000);
  CHECK(own.at("capital") == 200'000);
  const Json capped = json_of("compare", granted_fleet,
                              {"--set", "options.own.grant=1M", "--set", "options.own.life_months=12"});
  CHECK(line(option(capped, "own"), "grant") == -200'000);
  CHECK(has_warning(capped, "grant_capped"));
}

TEST_CASE("A grant lowers the cost that is depreciated, but not that of a replacement") {
  const auto years_with = [](const std::string& life) {
    return option(json_of("compare", granted_fleet, {"--yearly", "--set", "options.own.life_months=" + life}),
                  "own")
        .at("by_year");
  };
  const Json replaced = years_with("12");
  CHECK(replaced.at(1).at("book").at("depreciation").get<double>() == cents(140'000));
  CHECK(replaced.at(2).at("book").at("depreciation").get<double>() == cents(200'000));
  // Sold half way through its life, for 125,000 against a book value of 70,000.
  const Json sold_early = years_with("48");
  CHECK(sold_early.at(1).at("book").at("depreciation").get<double>() == cents(35'000));
  CHECK(sold_early.at(2).at("book").at("loss_on_sales").get<double>() == cents(-55'000));
  const Json taxed = option(json_of("compare", granted_fleet, {"--set", "finance.tax_rate=25%"}), "own");
  CHECK(taxed.at("total").get<double>() == cents(0.75 * 130'876));
}

TEST_CASE("A plan does not add up the grants of rival options") {
  // With both grants, one node of each would be free.
  constexpr std::string_view rivals = R"(
horizon_months: 12
finance: {discount_rate: 0}
workload: {gpu: H100, gpus: 16, utilization: 100%}
options:
  one: {type: onprem, gpus_per_node: 8, price_per_node: 100k, grant: 100k}
  other: {type: onprem, gpus_per_node: 8, price_per_node: 110k, grant: 110k}
)";
  CHECK(json_of("plan", rivals).at("total") == cents(100'000));
  CHECK(json_of("plan", rivals, {"--every", "3m"}).at("total") == cents(100'000));
}

TEST_CASE("A plan in steps counts a grant once") {
  const Json plan =
      json_of("plan", granted_fleet,
              {"--every", "6m", "--set", "workload.growth_per_year=150%", "--utilization", "90%"});
  const Json without = json_of("plan", granted_fleet,
                               {"--every", "6m", "--set", "workload.growth_per_year=150%", "--utilization",
                                "90%", "--set", "options.own.grant=0"});
  CHECK(plan.at("steps").size() > 1);
  CHECK(plan.at("npv").get<double>() == cents(without.at("npv").get<double>() - 60'000));
}

TEST_CASE("The catalog's rent for the same card is in the scenario's currency") {
  const Json dollars = json_of("recharge", granted_fleet).at("cloud");
  const Json euros =
      json_of("recharge", granted_fleet, {"--set", "currency=EUR", "--set", "exchange_rate=0.5"}).at("cloud");
  CHECK(item(euros, "provider_kind", "hyperscaler").at("price_per_gpu_hour").get<double>() ==
        Approx(item(dollars, "provider_kind", "hyperscaler").at("price_per_gpu_hour").get<double>() / 2));
  CHECK(has_warning(json_of("recharge", granted_fleet, {"--set", "currency=EUR"}), "no_exchange_rate"));
}

}  // namespace gputco::test
