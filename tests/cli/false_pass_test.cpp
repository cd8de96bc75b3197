// Ordinary mistakes that a gate must not let through.
#include <fmt/format.h>

#include "support/harness.hpp"

namespace gputco::test {
namespace {

/// A run takes 10,000 GPU-hours at 2, and its 80 GPUs finish it within a week.
std::string job_that_runs(std::string_view frequency, int months) {
  return fmt::format(R"(horizon_months: {}
workload: {{gpu: H100, jobs: [{{name: pre, gpu_hours: 10000, goodput: 100%, gpus: 80, {}}}]}}
options: {{rent: {{type: cloud, gpus_per_node: 8, price_per_gpu_hour: 2, goodput: 100%}}}}
)",
                     months, frequency);
}

std::string steady_use_of(std::string_view options) {
  return fmt::format("horizon_months: 12\nworkload: {{gpu: H100, gpus: 8, utilization: 100%}}\noptions: {}\n",
                     options);
}

std::string rental_at_two() {
  return steady_use_of("{rent: {type: cloud, price_per_gpu_hour: 2}}");
}

double actual_of(std::string_view scenario, const std::string& flag, std::string_view name) {
  return item(json_of("check", scenario, {flag, "9M"}).at("checks"), "name", name).at("actual");
}

}  // namespace

TEST_CASE("A job that runs less than once a month is judged in whole runs") {
  CHECK(actual_of(job_that_runs("runs_per_year: 1", 3), "--max-total", "max_total") == cents(20'000));
  CHECK(actual_of(job_that_runs("runs_per_year: 3", 6), "--max-total", "max_total") == cents(40'000));
  CHECK(actual_of(job_that_runs("runs_per_month: 0.5", 12), "--max-total", "max_total") == cents(120'000));
  CHECK(actual_of(job_that_runs("runs_per_year: 1", 12), "--max-monthly", "max_monthly") == cents(20'000));
  CHECK(actual_of(job_that_runs("runs_per_month: 1.5", 1), "--max-total", "max_total") == cents(30'000));
  CHECK(run_on("check", job_that_runs("runs_per_year: 1", 3), {"--max-p90", "10k"}).status == 1);
}

TEST_CASE("Whole runs are no increase over the same scenario's saved result") {
  const Folder folder;
  const std::string scenario = job_that_runs("runs_per_year: 1", 3);
  const std::string saved = folder.write("old.json", run_on("compare", scenario, {"--json"}).out);
  CHECK(run_on("check", scenario, {"--baseline", saved, "--max-increase", "0%"}).status == 0);
}

TEST_CASE("An increase is not measured across two horizons") {
  const Folder folder;
  const Words gate{"--baseline",     folder.write("old.yaml", rental_at_two()),
                   "--max-increase", "10%",
                   "--gpus",         "16",
                   "--horizon",      "6"};
  const Result result = run_on("check", rental_at_two(), gate);
  CHECK(result.status == 2);
  CHECK(contains(result.err, "covers 12 months, and the scenario 6"));
  Words once = gate;
  once.insert(once.end(), {"--warn", "max-increase"});
  CHECK(json_of("check", rental_at_two(), once).at("checks").at(0).at("actual").is_null());
}

TEST_CASE("A GPU's price that is given as the node's fails the gate, locked or not") {
  const Folder folder;
  const std::string catalog =
      folder.write("deal.csv", "provider,instance,gpu,gpus,price_per_node_hour\nme,big,H100,8,2.49\n");
  for (const std::string_view options :
       {"{a: {type: cloud, gpus_per_node: 8, price_per_node_hour: 2.49}}",
        "{a: {offer: aws/p5.48xlarge, price_per_node_hour: 6.88}}",
        "{a: {type: cloud, gpus_per_node: 4, price_per_node_hour: 2.99}}",
        "{a: {system: hgx-h100, price_per_node: 32k}}", "{a: {offer: me/big}}",
        "{a: {type: cloud, price_per_gpu_hour: 0}}",
        "{a: {system: hgx-h100, purchases: [{nodes: 1}, {nodes: 1, price_per_node: 32k}]}}",
        "{a: {system: hgx-h100, overflow: b}, b: {type: cloud, price_per_gpu_hour: 0, rank: false}}"}) {
    INFO(options);
    const Folder own;
    const std::string file = own.write("a.yaml", steady_use_of(options));
    const Words gate{"check", file, "--catalog", catalog, "--max-total", "9M"};
    CHECK(item(run_json(gate, 1).at("checks"), "name", "suspect_price").at("passed") == false);
    REQUIRE(run({"lock", file, "--catalog", catalog}).status == 0);
    CHECK(run(gate).status == 1);
    CHECK(
        run({"check", file, "--catalog", catalog, "--max-total", "9M", "--allow", "suspect_price"}).status ==
        0);
  }
}

TEST_CASE("A good deal is no suspect price") {
  for (const std::string_view options : {"{a: {type: cloud, gpus_per_node: 8, price_per_node_hour: 12}}",
                                         "{a: {offer: aws/p5.48xlarge, price_per_node_hour: 24}}",
                                         "{a: {system: hgx-h100, price_per_node: 100k}}",
                                         "{a: {type: cloud, gpus_per_node: 2, price_per_node_hour: 4}}"}) {
    INFO(options);
    CHECK(run_on("check", steady_use_of(options), {"--max-total", "9M"}).status == 0);
  }
}

TEST_CASE("An inverted exchange rate fails the gate") {
  const std::string scenario =
      steady_use_of("{a: {offer: aws/p5.48xlarge}}") + "currency: JPY\nexchange_rate: 0.0067\n";
  CHECK(run_on("check", scenario, {"--max-total", "9M"}).status == 1);
}

TEST_CASE("A total that passes only by its resale warns, and max_cash limits what is paid out") {
  const auto bought = [](std::string_view more) {
    return steady_use_of(
        fmt::format("{{own: {{type: onprem, gpus_per_node: 8, price_per_node: 300k, life_months: 12, "
                    "resale_share: 50%, costs: [{{name: upkeep, per_month: 1000}}]{}}}}}",
                    more));
  };
  CHECK(has_warning(json_of("check", bought(""), {"--max-total", "200k"}), "cash_over_total"));
  CHECK_FALSE(has_warning(json_of("check", bought(""), {"--max-total", "312k"}), "cash_over_total"));
  CHECK(run_on("check", bought(""), {"--max-total", "200k", "--strict"}).status == 1);
  CHECK(run_on("check", bought(""), {"--max-cash", "311,999"}).status == 1);
  CHECK(actual_of(bought(""), "--max-cash", "max_cash") == cents(312'000));
  CHECK(actual_of(bought(", grant: 100k") + "finance: {tax_rate: 25%}\n", "--max-cash", "max_cash") ==
        cents(312'000));
  CHECK(actual_of(bought(", loan: {rate: 0%, term_months: 12}"), "--max-cash", "max_cash") == cents(312'000));
}

TEST_CASE("diff lists limits that are raised or deleted") {
  const Folder folder;
  const std::string old = folder.write(
      "old.yaml", rental_at_two() + "budget: {max_total: 200k, max_monthly: 20k, max_upfront: 5k}\n");
  const std::string now =
      folder.write("new.yaml", rental_at_two() + "budget: {max_total: 2M, max_upfront: 1k, warn: all}\n");
  const std::string saved = folder.write("old.json", run({"compare", old, "--json"}).out);
  for (const std::string& baseline : {old, saved}) {
    const Json limits = run_json({"diff", baseline, now}).at("limits");
    CHECK(item(limits, "name", "max_total") ==
          Json{{"name", "max_total"}, {"old", 200'000}, {"new", 2e6}, {"is_looser", true}});
    CHECK(item(limits, "name", "max_monthly").at("new").is_null());
    CHECK(item(limits, "name", "max_upfront").at("is_looser") == false);
    CHECK(item(limits, "name", "warn").at("is_looser") == true);
  }
  CHECK(contains(replaced(run({"diff", old, now}).out, "\n", " "),
                 "max_total is raised from $200,000 to $2,000,000"));
  CHECK(run_json({"diff", old, old}).at("limits").empty());
}

TEST_CASE("A discount from a catalog of defaults on a negotiated price warns") {
  const Folder folder;
  const std::string discount =
      folder.write("discount.csv", "applies_to,key,value\nprovider:aws,discount,20%\n");
  const std::string deal =
      folder.write("deal.csv", "provider,instance,gpu,gpus,price_per_node_hour\naws,p5.48xlarge,H100,8,40\n");
  const std::string listed_price = steady_use_of("{a: {offer: aws/p5.48xlarge}}");
  CHECK_FALSE(has_warning(json_of("compare", listed_price, {"--catalog", discount}), "double_discount"));
  CHECK(has_warning(json_of("compare", listed_price, {"--catalog", discount, "--catalog", deal}),
                    "double_discount"));
  CHECK(has_warning(json_of("compare", steady_use_of("{a: {offer: aws/p5.48xlarge, price_per_gpu_hour: 5}}"),
                            {"--catalog", discount}),
                    "double_discount"));
}

TEST_CASE("An option that is renamed or switched is held against the one that was in use") {
  const Folder folder;
  const std::string two =
      steady_use_of("{a: {type: cloud, price_per_gpu_hour: 2}, b: {type: cloud, price_per_gpu_hour: 3}}");
  const auto increase = [&](const std::string& old, const std::string& now) {
    return json_of("check", now, {"--baseline", folder.write("old.yaml", old), "--max-increase", "99%"})
        .at("checks")
        .at(0);
  };
  const Json renamed = increase(rental_at_two(), replaced(rental_at_two(), "rent:", "hire:"));
  CHECK(renamed.at("actual") == 0);
  CHECK(contains(renamed.at("message").get<std::string>(), "new, in place of rent"));
  CHECK(increase(two + "budget: {option: a}\n", two + "budget: {option: b}\n").at("actual").get<double>() ==
        Approx(0.5));
  const Json unmatched = increase(two, rental_at_two());
  CHECK(unmatched.at("passed") == true);
  CHECK(contains(unmatched.at("message").get<std::string>(), "rent is new"));
}

TEST_CASE("A strict gate fails on warnings and on limits that only warn, except those that are allowed") {
  const std::string stale = steady_use_of("{a: {offer: coreweave/8x-h100-sxm}}");
  const Words old{"--max-total", "9M", "--as-of", "2030-01-01"};
  const auto status = [&](const std::string& scenario, Words flags, const Words& more) {
    flags.insert(flags.end(), more.begin(), more.end());
    return run_on("check", scenario, flags).status;
  };
  CHECK(status(stale, old, {}) == 0);
  CHECK(status(stale, old, {"--strict"}) == 1);
  CHECK(status(stale + "budget: {strict: true}\n", old, {}) == 1);
  CHECK(status(stale, old, {"--strict", "--allow", "stale-price"}) == 0);
  CHECK(status(stale + "budget: {allow: stale_price}\n", old, {"--strict", "--allow", "left_out"}) == 0);
  CHECK(status(rental_at_two(), old, {"--strict"}) == 0);
  CHECK(status(rental_at_two(), {"--max-total", "1", "--warn", "all"}, {"--strict"}) == 1);
}

TEST_CASE("A plan is never written over its scenario's baseline") {
  const Folder folder;
  const std::string baseline = folder.write("approved.yaml", rental_at_two());
  const std::string file =
      folder.write("a.yaml", rental_at_two() + "budget: {baseline: approved.yaml, max_increase: 5%}\n");
  CHECK(run({"plan", file, "--write", baseline}).status == 2);
  CHECK(read_file(baseline) == rental_at_two());
}

}  // namespace gputco::test
