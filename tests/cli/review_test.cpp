// A plan against its bills, logs and monthly totals.
#include <array>
#include <functional>

#include "support/reviews.hpp"

namespace gputco::test {
namespace {

constexpr std::array hours_of_first_quarter{744, 672, 744};
constexpr long start_of_2027 = 1'798'761'600;

std::string period_of(int first_hour, int hours) {
  return std::to_string(start_of_2027 + (first_hour * 3600L)) + "," +
         std::to_string(start_of_2027 + ((first_hour + hours) * 3600L));
}

struct BilledHour {
  int nodes = 0;  ///< Of 8 H100s.
  double cost = 0;
};

/// A FOCUS bill from the start of 2027, with a row for each hour that has any nodes.
std::string hourly_bill(int hours, const std::function<BilledHour(int)>& billed_in) {
  std::string text =
      "ChargePeriodStart,ChargePeriodEnd,BilledCost,EffectiveCost,BillingCurrency,ChargeCategory,"
      "ChargeDescription,ConsumedQuantity,ConsumedUnit\n";
  for (int hour = 0; hour < hours; ++hour) {
    const BilledHour billed = billed_in(hour);
    const std::string cost = "," + std::to_string(billed.cost);
    if (billed.nodes > 0)
      text += period_of(hour, 1).append(cost).append(cost) + ",USD,Usage,Linux p5.48xlarge Instance Hour," +
              std::to_string(billed.nodes) + ",Hours\n";
  }
  return text;
}

std::string steady_bill(int nodes, double cost, int hours = 2160) {
  return hourly_bill(hours, [&](int) { return BilledHour{nodes, cost}; });
}

void check_effects(const Json& month, double volume, double price) {
  CHECK(figure(month, "volume_effect") == cents(volume));
  CHECK(figure(month, "price_effect") == cents(price));
}

std::string refusal_of_review(std::string_view plan, const Words& actuals) {
  const Result result = run(review_command(Folder(), plan, actuals, {"--option", "rent"}));
  CHECK(result.status == 2);
  return join(split(replaced(result.err, "\n", " "), ' '), " ");
}

std::string own_then_rent() {
  return std::string(steady_plan) +
         "  own: {type: onprem, gpus_per_node: 8, nodes: 1, price_per_node: 60k, load_kw_per_node: 10, "
         "electricity_per_kwh: 0.1, overflow: rent}\n";
}

}  // namespace

TEST_CASE("An hourly bill splits into use and price, in months of 28 to 31 days") {
  // An hour of the plan costs 12 for the contract and 16 on demand.
  const auto [nodes, cost, by_use, by_price] = GENERATE(
      table<int, double, double, double>({{2, 28, 0, 0}, {3, 44, 16, 0}, {2, 35, 0, 7}, {1, 13, -16, 1}}));
  const Json review = review_of(steady_plan, "signed", {steady_bill(nodes, cost)});
  REQUIRE(review.at("months").size() == 3);
  for (std::size_t i = 0; i < 3; ++i) {
    const Json& month = review.at("months")[i];
    CHECK(month.at("month") == "2027-0" + std::to_string(i + 1));
    CHECK(figure(month, "planned") == cents(28 * hours_of_first_quarter.at(i)));
    check_effects(month, by_use * hours_of_first_quarter.at(i), by_price * hours_of_first_quarter.at(i));
  }
  CHECK(figure(review, "planned_total") == cents(28 * 8760));
  CHECK(figure(review, "forecast_total") ==
        cents((28 * 8760) + ((by_use + by_price) * 2160) + (by_use * 9 * 730)));
}

TEST_CASE("Monthly totals split likewise, whether their months have 730 hours or those of the calendar") {
  const bool by_calendar = GENERATE(false, true);
  const auto [gpus, cost, by_use, by_price] =
      GENERATE(table<int, double, double, double>({{16, 28, 0, 0}, {20, 36, 8, 0}, {16, 35, 0, 7}}));
  std::string rows;
  const auto hours_in = [&](std::size_t month) {
    return by_calendar ? hours_of_first_quarter.at(month) : 730;
  };
  for (std::size_t i = 0; i < 3; ++i)
    rows += "2027-0" + std::to_string(i + 1) + "," + std::to_string(gpus * hours_in(i)) + "," +
            std::to_string(cost * hours_in(i)) + "\n";
  const Json review = review_of(steady_plan, "signed", {totals(rows)});
  CHECK(review.at("month_hours") == (by_calendar ? "calendar" : "730"));
  for (std::size_t i = 0; i < 3; ++i)
    check_effects(review.at("months").at(i), by_use * hours_in(i), by_price * hours_in(i));
}

TEST_CASE("The cash of a plan, given back as monthly totals, has no gaps") {
  const std::string scenario = project_file("examples/renew-buy-or-wait.yaml");
  const Folder folder;
  const std::string saved = folder.write("saved.json", run({"compare", scenario, "--format", "json"}).out);
  const Json compared = Json::parse(read_file(saved));
  for (const Json& one : compared.at("options")) {
    if (one.at("feasible") == false) continue;
    const Words flags{"--option",      one.at("name"), "--covers", "all",
                      "--month-hours", "730",          "--as-of",  "2028-03-01"};
    const auto review_with = [&](const std::string& rows) {
      return run_json(review_command(folder, read_file(saved), {totals(rows)}, flags));
    };
    std::string empty_months;
    for (int month = 1; month <= 14; ++month) empty_months += std::to_string(month) + ",0,0\n";
    std::string rows;
    std::size_t number = 0;
    const Json months = review_with(empty_months).at("months");
    for (const Json& month : months)
      rows += month.at("month").get<std::string>() + "," + month.at("planned_gpu_hours").dump() + "," +
              one.at("cash_by_month").at(++number).dump() + "\n";
    const Json review = review_with(rows);
    for (const Json& month : review.at("months")) check_effects(month, 0, 0);
    CHECK(figure(review, "forecast_total") == cents(one.at("total")));
  }
}

TEST_CASE("The same hours in bursts cost more beside a contract, and that is an effect of use") {
  // Four nodes in every other hour: the contract's 12 in all hours, and 48 on demand in half of them.
  const std::string bill =
      hourly_bill(744, [](int hour) { return hour % 2 == 0 ? BilledHour{4, 72} : BilledHour{}; });
  const Json month = review_of(steady_plan, "signed", {bill}).at("months").at(0);
  CHECK(month.at("partial") == false);
  CHECK(figure(month, "actual_gpu_hours") == Approx(figure(month, "planned_gpu_hours")));
  check_effects(month, 8 * 744, 0);
}

TEST_CASE("Peaks that go on cost more than the forecast, and check warns of that") {
  const std::string bill =
      hourly_bill(744, [](int hour) { return hour % 2 == 0 ? BilledHour{4, 72} : BilledHour{}; });
  const Json review = review_of(steady_plan, "signed", {bill});
  CHECK(figure(review, "forecast_total") == cents((28 * 8760) + (8 * 744)));
  CHECK(figure(review, "forecast_total_as_so_far") == cents((28 * 8760) + (8 * (744 + (11 * 730)))));
  const Folder folder;
  const Words flags{"--option", "signed", "--max-total", "260k", "--actuals"};
  const auto with_bill = [&](const std::string& text) {
    Words words = flags;
    words.push_back(folder.write("bill.csv", text));
    return words;
  };
  CHECK(has_warning(json_of("check", steady_plan, with_bill(bill)), "would_breach"));
  CHECK(run_on("check", steady_plan,
               with_bill(bill + period_of(0, 1) +
                         ",9000,9000,USD,Usage,Linux p9.48xlarge Instance Hour,1,Hours\n"))
            .status == 2);
}

TEST_CASE("A node that runs for more hours, or fewer, is not taken for more GPUs") {
  const std::string plan =
      replaced(replaced(steady_plan, "gpus: 16, utilization: 100%", "gpus: 8, utilization: 50%"), "hour: 2}",
               "hour: 2, gpus_per_node: 8}");
  const Json stated = review_of(plan, "rent", {totals("2027-01,3212,6424\n")});
  check_effects(stated.at("months").at(0), 584, 0);
  CHECK(figure(stated, "forecast_total") == cents(12 * 6424));
  const Json billed = review_of(
      plan, "rent",
      {hourly_bill(744, [](int hour) { return hour % 4 == 0 ? BilledHour{1, 16} : BilledHour{}; })});
  CHECK(figure(billed, "demand_ratio") == Approx(0.5));
  CHECK(figure(billed, "forecast_total") == cents((12 * 5840) - (4 * 744) - (11 * 2920)));
  // Costs that do show a second node keep it.
  check_effects(review_of(plan, "rent", {totals("2027-01,4380,11680\n")}).at("months").at(0), 5840, 0);
}

TEST_CASE("A contract keeps its planned size when use falls") {
  const std::string unsized = replaced(steady_plan, "nodes: 1, ", "");
  const Json review = review_of(unsized, "signed", {totals("2027-01,2920,17520\n")});
  check_effects(review.at("months").at(0), 0, 0);
  CHECK(figure(review, "forecast_total") == cents(17'520 * 12));
}

TEST_CASE("A part month is marked, and is not read as low use") {
  const Json billed = review_of(steady_plan, "rent", {steady_bill(2, 32, 744 + 240)});
  const Json stated = review_of(steady_plan, "rent",
                                {"month,gpu_hours,cost,days\n2027-01,11904,23808,\n2027-02,3840,7680,10\n"});
  const Json running = review_of(steady_plan, "rent", {totals("2027-01,11904,23808\n2027-02,3840,7680\n")},
                                 {"--as-of", "2027-02-10"});
  for (const Json& review : {billed, stated, running}) {
    CHECK(review.at("months").at(0).at("partial") == false);
    CHECK(review.at("months").at(1).at("partial") == true);
    check_effects(review.at("months").at(1), 0, 0);
    CHECK(figure(review, "forecast_total") == cents(23'360 * 12));
  }
}

TEST_CASE("The current month is whole where a later month has figures") {
  const Json review = review_of(steady_plan, "rent", {totals("2027-01,11680,23360\n2027-02,11680,23360\n")},
                                {"--as-of", "2027-01-03"});
  CHECK(review.at("months").at(0).at("partial") == false);
  CHECK(figure(review, "forecast_total") == cents(23'360 * 12));
  CHECK(contains(review.at("warnings").dump(), "January 2027 is taken to be whole"));
}

TEST_CASE("Zeros for the months that are not over are left out, and those of a past month are low use") {
  const std::string sheet = totals("2027-01,11680,23360\n2027-02,0,0\n2027-03,0,0\n");
  const Json early = review_of(steady_plan, "rent", {sheet}, {"--as-of", "2027-02-03"});
  CHECK(early.at("months").size() == 1);
  CHECK(figure(early, "forecast_total") == cents(23'360 * 12));
  CHECK(contains(early.at("warnings").dump(), "left out: 2027-02, 2027-03."));
  const Json with_days =
      review_of(steady_plan, "rent",
                {"month,gpu_hours,cost,days\n2027-01,11680,23360,31\n2027-02,0,0,28\n2027-03,0,0,31\n"},
                {"--as-of", "2027-02-03"});
  CHECK(figure(with_days, "forecast_total") == cents(23'360 * 12));
  const Json numbered = review_of(steady_plan, "rent", {totals("1,11680,23360\n2,3840,7680\n3,0,0\n")},
                                  {"--as-of", "2027-02-10"});
  CHECK(numbered.at("months").size() == 2);
  CHECK(numbered.at("months").at(1).at("partial") == true);
  const Json late = review_of(steady_plan, "rent", {sheet}, {"--as-of", "2027-04-01"});
  check_effects(late.at("months").at(2), -23'360, 0);
}

TEST_CASE("A month whose GPUs stood idle is low use where the bill's other rows cover it") {
  std::string bill = steady_bill(2, 32, 372);
  for (int day = 0; day < 31; ++day) bill += period_of(24 * day, 24) + ",5,5,USD,Usage,Storage,1,GB-Months\n";
  const Json month = review_of(steady_plan, "rent", {bill}).at("months").at(0);
  CHECK(month.at("partial") == false);
  check_effects(month, -32 * 372, 0);
}

TEST_CASE("Only the lines that a bill covers are compared, and tax follows the gaps") {
  const std::string plan =
      replaced(replaced(steady_plan, "hour: 2}", "hour: 2, costs: [{name: support, per_month: 1000}]}"),
               "rate: 0", "rate: 0, tax_rate: 25%");
  const Json review = review_of(plan, "rent", {steady_bill(3, 48, 744)});
  check_effects(review.at("months").at(0), 16 * 744, 0);
  CHECK(figure(review, "forecast_total") == cents(0.75 * ((24'360 * 12) + (16 * (744 + (11 * 730))))));
}

TEST_CASE("A bill has a prepayment spread over its term, and the idle GPUs of a whole node") {
  const std::string plan = replaced(
      replaced(replaced(steady_plan, "nodes: 1,", "nodes: 1, prepaid: 50%,"), "gpus: 16", "gpus: 12"),
      "hour: 2}", "hour: 2, gpus_per_node: 8}");
  const Json review = review_of(plan, "signed", {steady_bill(2, 28, 744)});
  check_effects(review.at("months").at(0), 0, 0);
  CHECK(figure(review, "forecast_total") == cents(28 * 8760));
}

TEST_CASE("Beside owned nodes, a bill shows only the overflow") {
  // Twice the rent means 24 GPUs in place of 16.
  const Json review = review_of(own_then_rent(), "own", {steady_bill(2, 32, 744)});
  check_effects(review.at("months").at(0), 16 * 744, 0);
  CHECK(figure(review, "demand_ratio") == Approx(1.5));
}

TEST_CASE("A log has use and no cost, and beside a bill it is that of the owned nodes") {
  const std::string log = "job_id,start,end,gpus\n1," + period_of(0, 744) + ",4\n";
  const Json alone = review_of(own_then_rent(), "own", {log}).at("months").at(0);
  CHECK(alone.at("actual").is_null());
  CHECK(figure(alone, "expected") == cents(0.5 * 744));
  const Json both = review_of(own_then_rent(), "own", {log, steady_bill(1, 16, 744)}).at("months").at(0);
  CHECK(figure(both, "actual_gpu_hours") == Approx(12 * 744));
  check_effects(both, -8 * 744, 8 * 744);
  CHECK(figure(review_of(steady_plan, "rent", {log, steady_bill(1, 16, 744)}).at("months").at(0),
               "actual_gpu_hours") == Approx(4 * 744));
}

TEST_CASE("A month with a planned burst does not count towards the demand to come") {
  const std::string plan =
      replaced(steady_plan, "100%}", "100%, bursts: [{gpus: 16, from: 2027-02, until: 2027-02}]}");
  const Json review = review_of(plan, "rent", {totals("2027-01,14600,29200\n2027-02,11000,22000\n")});
  CHECK(figure(review, "forecast_total") == cents(29'200 + 22'000 + (10 * 29'200)));
}

TEST_CASE("Monthly totals are read as a spreadsheet saves them") {
  const Json review =
      review_of(steady_plan, "rent",
                {"Budget 2027\r\nMonth;GPU hours;Cost "
                 "(USD);Note\r\nJan-27;11.680,0;23.360,50;x\r\nFeb-27;;;\r\nTotal;11.680,0;23.360,50;\r\n"});
  REQUIRE(review.at("months").size() == 1);
  check_effects(review.at("months").at(0), 0, 0.5);
}

TEST_CASE("Actuals that cannot be held against the plan are refused") {
  CHECK(contains(refusal_of_review(steady_plan, {replaced(steady_bill(1, 9, 2), "USD", "EUR")}),
                 "the bill is in EUR, and the plan is in USD"));
  CHECK(contains(refusal_of_review(steady_plan, {totals("2027-01,1,-5\n")}), "the cost is negative"));
  CHECK(contains(refusal_of_review(steady_plan, {totals("2027-01,1,€5\n")}), "is not in USD"));
  CHECK(contains(refusal_of_review(steady_plan, {"month,gpu_hours,cost_eur\n2027-01,1,5\n"}),
                 "the plan is in USD"));
  CHECK(
      contains(refusal_of_review(steady_plan, {"month,gpu_hours,cost (£)\n2027-01,1,5\n"}), "is not in USD"));
  CHECK(contains(refusal_of_review(steady_plan, {totals("2027-01,1,5\n2028-01,1,5\n")}),
                 ".csv:3: error: 2028-01 is outside the plan"));
  CHECK(contains(refusal_of_review(replaced(steady_plan, "2027-01", "2027-02"), {steady_bill(1, 9, 2)}),
                 "2027-01 is outside the plan"));
  CHECK(contains(refusal_of_review(replaced(steady_plan, "start: 2027-01", ""), {totals("2027-01,1,5\n")}),
                 "the plan has no start"));
  CHECK(contains(refusal_of_review(steady_plan, {totals("2027-01,1,5\n2027-01,1,5\n")}), "given twice"));
  CHECK(contains(refusal_of_review(steady_plan, {totals("2027-01,1,5\n"), steady_bill(1, 9, 2)}),
                 "the same use twice"));
}

TEST_CASE("check judges the forecast, and fails a plan that the demand has outgrown") {
  const Folder folder;
  const std::string actuals = folder.write("actuals.csv", totals("2027-01,14600,29200\n"));
  const auto status = [&](std::string_view plan, const std::string& name, const std::string& flag,
                          const std::string& limit) {
    return run_on("check", plan, {"--option", name, "--actuals", actuals, flag, limit}).status;
  };
  CHECK(status(steady_plan, "rent", "--max-total", "350400") == 0);
  CHECK(status(steady_plan, "rent", "--max-total", "350399") == 1);
  CHECK(status(steady_plan, "rent", "--max-monthly", "29000") == 1);
  CHECK(status(steady_plan, "rent", "--max-cost-per-gpu-hour", "2") == 0);
  CHECK(status(replaced(replaced(steady_plan, ", overflow: rent", ""), "nodes: 1", "nodes: 2"), "signed",
               "--max-total", "9M") == 1);
  CHECK(run_on("check",
               std::string(steady_plan) + "budget: {option: rent, max_total: 300k, actuals: " + actuals + "}")
            .status == 1);
}

}  // namespace gputco::test
