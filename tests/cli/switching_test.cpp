// Stay or switch: what each option costs from the last month reviewed.
#include <cmath>

#include "support/reviews.hpp"

namespace gputco::test {
namespace {

/// So many GPUs in all hours of the first months.
Json switching_after(std::string_view plan, const std::string& name, int months, int gpus) {
  std::string rows;
  for (int month = 1; month <= months; ++month)
    rows += std::to_string(month) + "," + std::to_string(gpus * 730) + ",\n";
  return review_of(plan, name, {totals(rows)}).at("stay_or_switch");
}

}  // namespace

TEST_CASE("A signed term is paid whether one stays or not, and a renewal is not") {
  const std::string plan = replaced(replaced(steady_plan, "horizon_months: 12", "horizon_months: 24"),
                                    "nodes: 1,", "nodes: 1, prepaid: 50%,");
  // Two GPUs cost 2,920 a month on demand. Half of the contract's 8,760 a month is paid as a term is signed.
  const auto [months, owed] = GENERATE(table<int, double>({{4, 8 * 4380}, {12, 0}}));
  const Json switching = switching_after(plan, "signed", months, 2);
  CHECK(figure(switching, "npv_of_staying") == cents(owed + (12 * 8760)));
  CHECK(figure(option(switching, "rent"), "npv") == cents(owed + (12 * 2920)));
  CHECK(switching.at("switch_to") == "rent");
  const Json renewed = switching_after(plan, "signed", 13, 2);
  CHECK(figure(option(renewed, "rent"), "npv") == cents(11 * 4380));
  CHECK(renewed.at("switch_to").is_null());
  CHECK(renewed.at("signed_until") == "2028-12");
}

TEST_CASE("A new contract is sized for the demand to come, and is owed for its whole term") {
  const Json switching = switching_after(replaced(steady_plan, "rate: 0", "rate: 10%"), "rent", 1, 24);
  double months_left = 0;
  for (int month = 1; month <= 11; ++month) months_left += std::pow(1.1, -month / 12.0);
  CHECK(figure(switching, "npv_of_staying") == cents(24 * 730 * 2 * months_left));
  const Json contract = option(switching, "signed");
  CHECK(contract.at("nodes") == 3);
  CHECK(contract.at("from") == "2027-02");
  CHECK(figure(contract, "npv") == cents(3 * 8760 * (months_left + std::pow(1.1, -11 / 12.0))));
}

TEST_CASE("A switch goes by the real levels, and without them the verdict names its doubt") {
  // A quarter of the planned GPU-hours: 16 GPUs for 6 hours a day would leave a contract mostly idle.
  const std::string plan = replaced(replaced(steady_plan, "gpus_per_node: 8, nodes: 1", "nodes: 16"),
                                    "term_months: 12", "term_months: 11");
  std::string log = "start,end,gpus\n";
  for (int day = 1; day <= 31; ++day) {
    const std::string date = (day < 10 ? "2027-01-0" : "2027-01-") + std::to_string(day);
    log.append(date).append("T09:00:00,").append(date).append("T15:00:00,16\n");
  }
  const Json logged = review_of(plan, "rent", {log}).at("stay_or_switch");
  CHECK(logged.at("switch_to").is_null());
  CHECK(figure(logged, "npv_of_staying") == cents(11 * 5840));
  const Json stated = review_of(plan, "rent", {totals("2027-01,2920,5840\n")});
  CHECK(option(stated.at("stay_or_switch"), "signed").at("nodes") == 4);
  CHECK(contains(stated.at("verdict").get<std::string>(),
                 "if it is the hours of use that changed, and not the number of GPUs, staying is better"));
}

TEST_CASE("An option that lists purchases is sized afresh too") {
  const std::string plan = std::string(steady_plan) +
                           "  own: {type: onprem, gpus_per_node: 8, price_per_node: 60k, overflow: rent, "
                           "purchases: [{nodes: 2}]}\n";
  const Json own = option(switching_after(plan, "rent", 3, 8), "own");
  CHECK(own.at("nodes") == 1);
  CHECK(figure(own, "npv") == cents(60'000));
}

TEST_CASE("The price of owned nodes is sunk, and they may be kept or sold") {
  const std::string plan = std::string(steady_plan) +
                           "  own: {type: onprem, gpus_per_node: 8, nodes: 2, price_per_node: 60k, costs: "
                           "[{name: room, per_month: 1000}]}\n";
  // After three months of twelve the nodes are worth 90,000, and at the horizon nothing.
  const Json idle = switching_after(plan, "own", 3, 1);
  CHECK(figure(idle, "npv_of_staying") == cents(9000));
  CHECK(figure(option(idle, "rent"), "sale_value") == cents(90'000));
  CHECK(figure(option(idle, "rent"), "npv") == cents((9 * 1460) - 90'000));
  const Json busy = switching_after(plan, "own", 3, 16);
  CHECK(option(busy, "rent").at("sale_value").is_null());
  CHECK(figure(option(busy, "rent"), "npv") == cents(9000));
  CHECK(busy.at("switch_to").is_null());
}

TEST_CASE("A purchase that is not yet ordered can be called off") {
  const std::string plan = std::string(steady_plan) +
                           "  own: {type: onprem, gpus_per_node: 8, price_per_node: 60k, overflow: rent, "
                           "purchases: [{nodes: 1}, {nodes: 1, order_month: 6}]}\n";
  const Json switching = switching_after(plan, "own", 3, 8);
  CHECK(figure(switching, "npv_of_staying") == cents(60'000));
  CHECK(figure(option(switching, "rent"), "npv") == cents(0));
}

TEST_CASE("Credits that are spent do not come again, and there is no switch once the horizon is over") {
  const std::string plan = replaced(steady_plan, "hour: 2}", "hour: 2, credits: 30k}");
  const Json switching =
      switching_after(replaced(plan, "nodes: 1, ", "nodes: 1, max_nodes: 1, "), "rent", 1, 16);
  CHECK(figure(switching, "npv_of_staying") == cents((11 * 23'360) - 6640));
  CHECK(figure(option(switching, "signed"), "npv") == cents((12 * 8760) + (11 * 11'680) - 6640));
  CHECK(switching_after(steady_plan, "rent", 12, 16).is_null());
}

}  // namespace gputco::test
