// Schedules, contracts, purchases and committed capacity. tests/scripts/calendar_test.py holds random ones to
// the rules.
#include <fmt/format.h>

#include "support/harness.hpp"

namespace gputco::test {
namespace {

std::string example() {
  return read_file(project_file("examples/renew-buy-or-wait.yaml"));
}

void check_same_costs(const Json& first, const Json& second) {
  REQUIRE(first.at("options").size() == second.at("options").size());
  for (const Json& one : first.at("options")) {
    const Json other = option(second, one.at("name").get<std::string>());
    INFO(one.at("name"));
    REQUIRE(one.at("feasible") == other.at("feasible"));
    if (one.at("feasible") == false) continue;
    CHECK(one.at("nodes") == other.at("nodes"));
    CHECK(one.at("npv").get<double>() == cents(other.at("npv")));
    CHECK(one.at("capital").get<double>() == cents(other.at("capital")));
    for (const Json& cost : one.at("lines"))
      CHECK(cost.at("total").get<double>() == cents(line(other, cost.at("id").get<std::string>())));
  }
}

constexpr std::string_view sized_fleets = R"(
finance: {tax_rate: 21%}
workload: {gpu: H100, gpus: 300, utilization: 70%, growth_per_year: 30%, storage_gb: 9000}
options:
  own: {system: hgx-h100, order_month: 2, lead_time_months: 3, life_months: 20, overflow: rent, SIZE,
        loan: {rate: 8%, term_months: 24}, costs: [{name: audit, per_year: 9k}]}
  contract: {type: cloud, pricing: reserved, gpus_per_node: 8, price_per_gpu_hour: 2, term_months: 14, from: 3,
             prepaid: 20%, price_change_per_year: -10%, overflow: rent, SIZE}
  rent: {type: cloud, price_per_gpu_hour: 4, rank: false}
)";

constexpr std::string_view signed_until_may = R"(
start: 2027-01
horizon_months: 17
finance: {discount_rate: 0}
workload: {gpu: H100, gpus: 16, utilization: 100%}
committed:
  current: {type: cloud, pricing: reserved, gpus_per_node: 8, nodes: 2, price_per_gpu_hour: 2, from: 2026-06,
            term_months: 12, prepaid: 25%}
)";

double input_value(const Json& result, std::string_view path) {
  return item(result.at("inputs"), "path", path).at("value");
}

}  // namespace

TEST_CASE("A constant schedule equals its number") {
  constexpr std::string_view workload =
      "workload: {gpu: H100, gpus: <40>, utilization: <60%>, scale: <1.5>, growth_per_year: 20%, storage_gb: "
      "<900>}\n";
  constexpr std::string_view options = R"(
options:
  own: {system: hgx-h100, electricity_per_kwh: <0.2>, staff_fte: <1>}
  contract: {type: cloud, pricing: reserved, term_months: 12, price_per_gpu_hour: <2>}
  rent: {type: cloud, gpus_per_node: 8, price_per_node_hour: <30>}
)";
  const std::string scenario = std::string(workload) + std::string(GENERATE(true, false) ? options : "");
  std::string numbers;
  std::string schedules;
  for (std::size_t at = 0; at < scenario.size(); ++at) {
    const std::size_t end = scenario[at] == '<' ? scenario.find('>', at) : at;
    const std::string text = end == at ? scenario.substr(at, 1) : scenario.substr(at + 1, end - at - 1);
    numbers += text;
    schedules += end == at ? text : fmt::format("{{2: {0}, 7: {0}, 30: {0}}}", text);
    at = end;
  }
  check_same_costs(json_of("compare", numbers), json_of("compare", schedules));
}

TEST_CASE("One purchase equals nodes, and so do its two parts") {
  const Json whole = json_of("compare", replaced(sized_fleets, "SIZE", "nodes: 40"));
  for (const char* purchases : {"purchases: [{nodes: 40}]", "purchases: [{nodes: 1}, {nodes: 39}]",
                                "purchases: [{nodes: 17}, {nodes: 23}]"}) {
    INFO(purchases);
    check_same_costs(whole, json_of("compare", replaced(sized_fleets, "SIZE", purchases)));
  }
}

TEST_CASE("A purchase of another system has that system's price and speed") {
  constexpr std::string_view scenario = R"(
workload: {gpu: H100, gpus: 400, utilization: 100%}
options:
  both: {system: hgx-b200, price_per_node: 400k, overflow: rent,
         purchases: [{nodes: 2}, {nodes: 3, system: hgx-h100}]}
  newer: {system: hgx-b200, price_per_node: 400k, nodes: 2, overflow: rent}
  older: {system: hgx-h100, nodes: 3, overflow: rent}
  rent: {type: cloud, price_per_gpu_hour: 4, rank: false}
)";
  const Json result = json_of("compare", scenario);
  const auto work = [&](std::string_view name) {
    return option(result, name).at("parts")[0].at("share_of_work").get<double>();
  };
  CHECK(work("older") == Approx(24.0 / 400));
  CHECK(work("both") == Approx(work("newer") + work("older")));
  for (const char* id : {"hardware", "power", "resale"})
    CHECK(line(option(result, "both"), id) ==
          cents(line(option(result, "newer"), id) + line(option(result, "older"), id)));
}

TEST_CASE(
    "What a committed contract paid before month 1 is sunk, and the catalog's fleets start when it ends") {
  const Json result = json_of("compare", signed_until_may, {"--all", "--provider", "coreweave,typical"});
  const Json contract = option(result, "typical-8xh100-1y");
  CHECK(line(contract, "committed") == cents(16 * 2 * 0.75 * 730 * 5));
  CHECK(input_value(result, "options.typical-8xh100-1y.from") == 6);
  CHECK(line(contract, "unused_commitment") == cents(0));
  CHECK(line(contract, "stranded_commitment") == cents(0));
  CHECK(input_value(result, "options.own-hgx-h100.order_month") == 5);
  CHECK(option(result, "own-hgx-h100").at("upfront") == 0);
  CHECK(option(result, "own-hgx-h100").at("parts")[1].at("share_of_work").get<double>() == Approx(12.0 / 17));
}

TEST_CASE("An option that starts after the committed capacity ends cannot deliver") {
  const std::string scenario = std::string(signed_until_may) +
                               "options: {late: {type: cloud, pricing: reserved, price_per_gpu_hour: 2, "
                               "from: 2027-07, until: 2028-05}}";
  CHECK(contains(option(json_of("compare", scenario), "late").at("reason").get<std::string>(),
                 "no nodes in June 2027"));
  CHECK(option(json_of("compare", scenario, {"--set", "options.late.from=2027-06"}), "late")
            .at("total")
            .get<double>() == cents((16 * 2 * 0.75 * 730 * 5) + (16 * 2 * 730 * 12)));
}

TEST_CASE("Standing costs follow a late order, unless an older lock holds the earlier rule") {
  const Folder folder;
  const std::string file = folder.write("late.yaml", R"(
horizon_months: 12
workload: {gpu: H100, gpus: 8, utilization: 50%}
options:
  own: {type: onprem, price_per_node: 30k, nodes: 8, order_month: 4, staff_fte: 1, staff_cost_per_year: 120k, overflow: rent}
  rent: {type: cloud, price_per_gpu_hour: 4}
)");
  CHECK(line(option(run_json({"compare", file}), "own"), "staff") == cents(80'000));
  REQUIRE(run({"lock", file}).status == 0);
  CHECK(line(option(run_json({"compare", file}), "own"), "staff") == cents(80'000));
  const std::string older = "lock=" + project_file("tests/released/1/drawn.lock");
  CHECK(line(option(run_json({"compare", file, "--set", older}), "own"), "staff") == cents(120'000));
}

TEST_CASE("Hardware that is not replaced leaves service, and its site closes") {
  constexpr std::string_view scenario = R"(
horizon_months: 24
finance: {discount_rate: 0, tax_rate: 50%}
workload: {gpu: H100, gpus: 8, utilization: 100%}
options:
  new: {type: onprem, nodes: 8, price_per_node: 10k, life_months: 10, resale_share: 25%, replace: false, overflow: rent,
        staff_fte: 1, staff_cost_per_year: 12k}
  old: {type: onprem, nodes: 8, existing: {market_value_per_node: 1k, remaining_life_months: 6}, replace: false, overflow: rent}
  rent: {type: cloud, price_per_gpu_hour: 1}
)";
  const Json result = json_of("compare", scenario);
  CHECK(option(result, "new").at("cash_by_month")[10].get<double>() ==
        cents(-20'000 + 1000 - (0.5 * (1000 + 8000 - 20'000))));
  CHECK(option(result, "new").at("total").get<double>() == cents(0.5 * (60'000 + 10'000 + (14 * 8 * 730))));
  CHECK(option(result, "old").at("total").get<double>() == cents(8000 - 4000 + (0.5 * 18 * 8 * 730)));
  CHECK(contains(json_of("compare", scenario,
                         {"--set", "options.new.replace=true", "--set", "options.new.price_per_node=1k"})
                     .at("verdict")
                     .get<std::string>(),
                 "spends $16,000 on replacing hardware"));
}

TEST_CASE("The work that waits in an overflow is a share of all the work") {
  const Json result = json_of("compare", R"(
workload: {gpu: H100, gpus: 100, utilization: 10%}
options:
  own: {type: onprem, nodes: 80, price_per_node: 10k, overflow: rent}
  rent: {type: cloud, price_per_gpu_hour: 1, max_nodes: 15, rank: false}
)");
  CHECK(contains(item(result.at("warnings"), "code", "work_waits").at("message").get<std::string>(),
                 " 5% of the work waits"));
}

TEST_CASE("One-off runs are charged whole, in the months in which they run") {
  // Ten runs of 500 hours, four at a time: 32 GPUs for 1,000 hours, and then 16 for 500.
  constexpr std::string_view scenario = R"(
horizon_months: 6
workload:
  growth_per_year: 50%
  jobs: [{name: sweep, gpu_hours: 4000, goodput: 1, gpus: 8, runs: 10, parallel: 4, month: 2}]
options:
  rent: {type: cloud, price_per_gpu_hour: 1, speed: 1, goodput: 1}
  fleet: {type: onprem, price_per_node: 1k, nodes: 16, speed: 1, goodput: 1, overflow: rent}
)";
  const Json result = json_of("compare", scenario);
  const std::vector<double> expected{0, 0, 32 * 730, (32 * 270) + (16 * 460), 16 * 40, 0, 0};
  for (std::size_t month = 0; month < expected.size(); ++month)
    CHECK(option(result, "rent").at("cash_by_month")[month].get<double>() == cents(expected[month]));
  CHECK(option(result, "rent").at("cost_per_run")[0].at("cost").get<double>() == cents(4000));
  CHECK(line(option(result, "fleet"), "overflow") == cents(16 * 1000));
  CHECK_FALSE(has_warning(result, "runs_cut_short"));
  CHECK(has_warning(
      json_of("compare", scenario, {"--horizon", "3m", "--set", "workload.jobs[0].deadline_days=30"}),
      "runs_cut_short"));
}

TEST_CASE("A mistake in a date gets its line, its cause and a fix") {
  const auto [written, mistake, place, cause] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"start: 2027-01", "", ":17:", "2027-01 is a date, and the scenario has no start"},
          {"until: 2027-05", "until: 2026-05", ":30:", "until is May 2026, which is before from"},
          {"2027-12: 128", "1: 128", ":17:", "has a point already, as 2027-01"},
          {"2027-12: 128", "2027-1: 128", ":17:", "the point 2027-01 is given twice"},
          {"order_month: 2027-08", "order_month: 2030-02",
           ":58:", "delivered in May 2030, and the horizon ends with May 2030"},
          {"from: 2027-06", "from: 2030-06", ":39:", "it begins in June 2030"},
          {"from: 2027-06", "from: 2026-06", ":39:", "before the scenario does"},
          {"nodes: 2,", "nodes: 2, pue: 1.1,", ":58:", "pue holds for all of an option's purchases"},
          {"nodes: 2,", "", ":58:", "does not say how many nodes"},
          {"month: 2027-05}", "month: 41}", ":60:", "is bought in May 2030"},
          {"[oct, nov]", "[oct, 13]", ":20:", "'13' is no month of the year"},
          {"    nodes: 8\n", "\n", ":24:", "does not state its size"},
          {"  current:", "  renew:", ":33:", "names both an option and a committed fleet"},
          {"deposit: 30%", "nodes: 3", ":53:", "nodes and purchases cannot both be given"},
      }));
  const Result result = run_on("compare", replaced(example(), written, mistake));
  INFO(result.err);
  CHECK(result.status == 2);
  CHECK(contains(result.err, "scenario.yaml" + place));
  CHECK(contains(result.err, cause));
  CHECK(contains(result.err, "fix: "));
}

TEST_CASE("A point goes by its number or its date, and a flag may replace a whole schedule") {
  const auto with = [](const std::string& setting) {
    return json_of("compare", example(), {"--set", setting});
  };
  const Json edited = json_of("compare", replaced(example(), "2027-12: 128", "2027-12: 150"));
  check_same_costs(edited, with("workload.gpus.12=150"));
  check_same_costs(edited, with("workload.gpus.2027-12=150"));
  check_same_costs(edited, with("workload.gpus={1: 64, 12: 150}"));
  check_same_costs(json_of("compare", replaced(example(), "{2027-01: 64, 2027-12: 128}", "90")),
                   with("workload.gpus=90"));
}

TEST_CASE("A verdict names each purchase of a chain, its month and its capital") {
  const Json result =
      json_of("compare", example(), {"--set", "options.buy=null", "--set", "options.renew=null"});
  const std::string verdict = result.at("verdict");
  CHECK(contains(verdict,
                 "buy 5 nodes in February 2028; reserve 14 nodes of “One more year of the same” for 1 year "
                 "from June 2027"));
  CHECK(option(result, "wait").at("capital").get<double>() == cents((5 * (750'000 + (8 * 5000))) + 300'000));
  CHECK(contains(verdict, "needs $4.25M of capital"));
  CHECK(option(result, "wait").at("label") == "Bridge a year, then buy the next chip");
}

TEST_CASE("A saved result with dates splits its change by cause, with nothing left over") {
  const Folder folder;
  const std::string saved = folder.write("old.json", run_on("compare", example(), {"--format", "json"}).out);
  const std::string newer = folder.write("new.yaml", replaced(example(), "2.60", "2.90"));
  const Json result = run_json({"diff", saved, newer});
  CHECK(result.at("inputs").size() == 1);
  const Json causes = option(result, "buy").at("causes");
  for (const Json& cause : causes)
    CHECK(cause.at("amount").get<double>() == cents(cause.at("cause") == "prices" ? 0.3 * 64 * 730 * 5 : 0));
}

TEST_CASE("A lock pins the entries of purchases and of committed fleets") {
  const Folder folder;
  const std::string file = folder.write("team.yaml", R"(
workload: {gpu: H100, gpus: 64, utilization: 70%}
committed: {signed: {offer: aws/p5.48xlarge, pricing: reserved, term_months: 12, nodes: 2}}
options: {own: {purchases: [{nodes: 6, system: hgx-h100}, {nodes: 2, system: hgx-b200, order_month: 12}]}}
)");
  const Json free = run_json({"compare", file});
  REQUIRE(run({"lock", file}).status == 0);
  CHECK(option(free, "own").at("feasible") == true);
  check_same_costs(free, run_json({"compare", file}));
}

TEST_CASE("A factor in risk moves every point of a schedule") {
  const Json risk = json_of("risk", example(), {"--draws", "2", "--range", "workload.gpus=1.25x:1.25x"});
  const Json moved = json_of("compare", example(), {"--set", "workload.gpus={1: 80, 12: 160}"});
  CHECK(option(risk, "buy").at("mean").get<double>() == cents(option(moved, "buy").at("npv")));
}

TEST_CASE("The dated starter is the example") {
  CHECK(run({"init", "--calendar", "-"}).out == example());
}

}  // namespace gputco::test
