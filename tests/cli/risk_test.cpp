#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "analysis/prepare.hpp"
#include "analysis/risk/simulation.hpp"
#include "base/figures.hpp"
#include "support/harness.hpp"
#include "text/files.hpp"

namespace gputco::test {
namespace {

/// One GPU for one undiscounted year: `rent` costs 8,760 x use x price, and `own` its price.
std::string one_year(std::string_view ranges, std::string_view more = "") {
  return fmt::format(R"(
horizon_months: 12
finance: {{discount_rate: 0}}
workload: {{gpu: H100, gpus: 1, utilization: 50%}}
options:
  own: {{type: onprem, price_per_node: 3504, life_months: 12}}
  rent: {{type: cloud, price_per_gpu_hour: 1}}
{}uncertainty:
{})",
                     more, ranges);
}

Approx near(double value, double share = 0.004) {
  return Approx(value).epsilon(share);
}

/// Holds some draws against `compare` with the same values set, and the fleets of the base case.
void check_draws_against_compare(const std::string& file, std::string_view ranges) {
  const Folder folder;
  const std::string text = read_file(project_file(file)) + "uncertainty:\n" + std::string(ranges);
  const std::string path = folder.write("scenario.yaml", text);
  CatalogCache catalogs;
  Files files;
  const Case resolved = prepare_case({parse_yaml(path, text)}, files, catalogs);
  const Uncertainty uncertainty = uncertainty_of(resolved);
  const Json base = run_json({"compare", path});
  std::vector<Contender> contenders;
  Words fixed{"compare", path};
  for (const Json& one : base.at("options")) {
    contenders.push_back({&resolved.settings().option(one.at("name").get<std::string>())});
    if (one.at("nodes").is_number())
      fixed.insert(fixed.end(),
                   {"--set", contenders.back().option->prefix() + "nodes=" + one.at("nodes").dump()});
  }
  const Draws draws = price_draws(resolved, contenders, uncertainty, {.draws = 150, .seed = 3});
  for (std::uint32_t draw = 0; draw < 150; draw += 21) {
    Words words = fixed;
    for (const Change& change : Sampler(draws.uncertainty, 3).changes_in(draw))
      words.insert(words.end(), {"--set", change.input.path + "=" + show_exact(change.value)});
    const Json priced = run_json(words);
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      const Json npv = option(priced, contenders[i].option->name).at("npv");
      CAPTURE(words, contenders[i].option->name, npv);
      CHECK((npv.is_null() ? std::isnan(draws.npv[i][draw]) : draws.npv[i][draw] == cents(npv)));
    }
  }
}

}  // namespace

TEST_CASE("A uniform range gives the closed forms") {
  const Json result =
      json_of("risk", one_year("  workload.utilization: {min: 20%, max: 100%}\n"), {"--draws", "400k"});
  const Json rent = option(result, "rent");
  const Json own = option(result, "own");
  CHECK(rent.at("mean") == near(8760 * 0.6));
  CHECK(rent.at("p10") == near(8760 * 0.28));
  CHECK(rent.at("p50") == near(8760 * 0.6));
  CHECK(rent.at("p90") == near(8760 * 0.92));
  // Buying wins above 40%, and loses 8,760 x 10% on average in the quarter of draws below.
  const double error = std::sqrt(0.75 * 0.25 / 400'000);
  CHECK(own.at("probability_cheapest") == Approx(0.75).margin(4 * error));
  CHECK(own.at("probability_cheapest_error") == near(error));
  CHECK(own.at("probability_payback") == own.at("probability_cheapest"));
  CHECK(own.at("expected_regret") == near(0.25 * 876, 0.015));
  CHECK(rent.at("expected_regret") == near(0.75 * 8760 * 0.3, 0.01));
  CHECK(rent.at("probability_payback").is_null());
  CHECK(rent.at("histogram").at(20) == near(400'000 * 0.99 / 40, 0.05));
}

TEST_CASE("Triangular and log-normal ranges give the closed forms") {
  const auto rent_with = [](std::string_view range) {
    return option(json_of("risk", one_year(fmt::format("  options.rent.price_per_gpu_hour: {}\n", range)),
                          {"--draws", "400k"}),
                  "rent");
  };
  const Json triangular = rent_with("{min: 1, likely: 2, max: 6}");
  CHECK(triangular.at("mean") == near(4380 * 3));
  CHECK(triangular.at("p10") == near(4380 * (1 + std::sqrt(0.1 * 5))));
  CHECK(triangular.at("p90") == near(4380 * (6 - std::sqrt(0.1 * 20))));
  const Json log_normal = rent_with("{p10: $1, p90: $4}");
  const double sigma = std::numbers::ln2 / 1.2815515655;
  CHECK(log_normal.at("p10") == near(4380, 0.006));
  CHECK(log_normal.at("p50") == near(4380 * 2));
  CHECK(log_normal.at("p90") == near(4380 * 4, 0.006));
  CHECK(log_normal.at("mean") == near(4380 * 2 * std::exp(sigma * sigma / 2)));
}

TEST_CASE("Correlated inputs give the mean of a product") {
  const double correlation = GENERATE(-1.0, -0.5, 0.0, 0.8);
  const std::string ranges = fmt::format(
      "  workload.utilization: {{min: 0%, max: 100%}}\n  rents: {{min: 0x, max: 1x}}\n"
      "  correlations: [{{between: [rents, workload.utilization], value: {}}}]\n",
      correlation);
  // Two uniforms from normals with correlation r have the covariance asin(r / 2) / 2 pi.
  const double product = 0.25 + (std::asin(correlation / 2) / (2 * std::numbers::pi));
  CHECK(option(json_of("risk", one_year(ranges), {"--draws", "300k"}), "rent").at("mean") ==
        near(8760 * product, 0.006));
}

TEST_CASE("Inputs that move together never change their order, and a tie is shared") {
  const Json result = json_of(
      "risk",
      one_year(
          "  options.*.price_per_gpu_hour: {min: 0.1x, max: 0.5x}\n",
          "  same: {type: cloud, price_per_gpu_hour: 1}\n  dear: {type: cloud, price_per_gpu_hour: 1.01}\n"));
  CHECK(option(result, "rent").at("probability_cheapest") == 0.5);
  CHECK(option(result, "same").at("probability_cheapest") == 0.5);
  CHECK(option(result, "dear").at("probability_cheapest") == 0);
}

TEST_CASE("A fleet keeps its size, and a draw that it cannot serve is never a win") {
  // The one node can do the work of two GPUs at 50%, and then always costs less.
  const Json result = json_of("risk", one_year("  workload.gpus: {min: 1, max: 5}\n"));
  const Json own = option(result, "own");
  CHECK(own.at("probability_cannot_deliver") == Approx(0.75).margin(0.006));
  CHECK(own.at("probability_cheapest") == Approx(0.25).margin(0.006));
  CHECK(own.at("p90") == cents(3504));
  CHECK(has_warning(result, "cannot_deliver"));
  const Json growing = json_of("risk", read_file(project_file("tests/cases/growth.yaml")) +
                                           "uncertainty: {workload.growth_per_year: {min: 1x, max: 1x}}\n");
  for (const Json& one : growing.at("options")) CHECK(one.at("p50") == cents(one.at("base_npv")));
}

TEST_CASE("A draw in a block equals the same inputs through compare") {
  check_draws_against_compare("tests/cases/hybrid.yaml", R"(
  workload.growth_per_year: {min: -10%, max: 30%}
  workload.levels[1].gpus: {min: 100, max: 300}
  workload.egress_gb_per_month: {p10: 5000, p90: 90000}
  finance.discount_rate: {min: 0%, max: 15%}
  rents: {p10: 0.7x, p90: 1.3x}
  options.*.price_change_per_year: {min: -30%, max: 20%}
  options.own.value_loss_per_year: {min: 10%, max: 50%}
  options.own.lead_time_months: {min: 1, max: 9}
  options.own.spare_nodes: {min: 0, max: 3}
  options.spot.availability: {min: 20%, max: 100%}
  options.spot.hours_between_interruptions: {p10: 2, p90: 30}
  options.aws.credits: {min: 0, max: 2M}
)");
  check_draws_against_compare("tests/cases/after-tax.yaml", R"(
  workload.gpus: {min: 8, max: 30}
  finance.tax_rate: {min: 0%, max: 35%}
  horizon_months: {min: 30, max: 72}
  options.loan.loan.rate: {min: 0%, max: 12%}
  options.*.resale_share: {min: 0%, max: 40%}
)");
  check_draws_against_compare("examples/regulated-eur.yaml",
                              "  exchange_rate: {min: 0.8, max: 1.1}\n  rents: {min: 0.8x, max: 1.2x}\n");
}

TEST_CASE("The same seed gives the same bytes at any thread count") {
  const auto text_of = [](std::string seed, std::string threads) {
    return run({"risk", project_file("examples/uncertain.yaml"), "--draws", "5001", "--seed", std::move(seed),
                "--threads", std::move(threads), "--format", "json"})
        .out;
  };
  REQUIRE(contains(text_of("7", "1"), "probability_cheapest"));
  CHECK(text_of("7", "1") == text_of("7", "5"));
  CHECK(text_of("7", "1") != text_of("8", "1"));
}

TEST_CASE("Without ranges, risk states its own, on every example") {
  for (const auto& entry : std::filesystem::directory_iterator(project_file("examples"))) {
    if (entry.path().extension() != ".yaml") continue;
    const Json result = run_json({"risk", entry.path().string(), "--draws", "300"});
    double chances = result.at("probability_none_delivers");
    for (const Json& one : result.at("options")) chances += one.at("probability_cheapest").get<double>();
    CAPTURE(entry.path());
    CHECK(chances == Approx(1));
    CHECK(result.at("ranges").size() >= 2);
  }
}

TEST_CASE("check limits the P90, and a draw that cannot deliver is over it") {
  const std::string scenario = one_year("  workload.utilization: {min: 20%, max: 100%}\n");
  CHECK(run_on("check", scenario, {"--option", "rent", "--max-p90", "8100"}).status == 0);
  CHECK(run_on("check", scenario, {"--option", "rent", "--max-p90", "8000"}).status == 1);
  CHECK(
      run_on("check", one_year("  workload.gpus: {min: 1, max: 3}\n"), {"--option", "own", "--max-p90", "1M"})
          .status == 1);
}

TEST_CASE("A bad range is refused at its line") {
  const auto [ranges, words] = GENERATE(table<std::string, std::string>({
      {"workload.utilization: {min: 80%, max: 20%}", "reversed"},
      {"workload.utilisation: {min: 20%, max: 80%}", "utilization"},
      {"options.onw.price_per_node: {min: 1, max: 2}", "own"},
      {"workload.utilization: {min: 20%, max: 140%}", "out of range"},
      {"workload.utilization: {min: 20%, likely: 90%, max: 80%}", "likely"},
      {"workload.utilization: {min: 20%, p90: 80%}", "{p10, p90}"},
      {"workload.growth_per_year: {p10: -5%, p90: 20%}", "log-normal"},
      {"workload.gpu: {min: 1, max: 2}", "not a number"},
      {"rents: {min: 1, max: 2}", "factors"},
      {"options.own.lead_time_months: {min: 0, max: 3}", "overflow"},
      {"rents: {min: 1x, max: 2x}\n  options.rent.price_per_node_hour: {min: 1, max: 2}", "both move"},
      {"rents: {min: 1x, max: 2x}\n  correlations: [{between: [rents, power], value: 0.5}]", "no range"},
      {"rents: {min: 1x, max: 2x}\n  workload.gpus: {min: 1, max: 2}\n  correlations: [{between: [rents, "
       "workload.gpus], value: 1.5}]",
       "impossible"},
      {"rents: {min: 1x, max: 2x}\n  workload.gpus: {min: 1, max: 2}\n  workload.scale: {min: 1, max: 2}\n  "
       "correlations: "
       "[{between: [rents, workload.gpus], value: 0.9}, {between: [rents, workload.scale], value: 0.9}]",
       "impossible together"},
  }));
  const Result result = run_on("risk", one_year("  " + ranges + "\n"));
  CAPTURE(ranges, result.err);
  CHECK(result.status == 2);
  CHECK(contains(replaced(result.err, "\n ", ""), words));
  CHECK((contains(result.err, "scenario.yaml:9") || contains(result.err, "scenario.yaml:1")));
}

}  // namespace gputco::test
