#include <fmt/format.h>

#include "support/harness.hpp"

namespace gputco::test {
namespace {

std::string trial_of(std::string_view a, std::string_view b, std::string_view more = "job: {gpus: 8}\n") {
  return fmt::format("providers:\n  a: {{{}}}\n  b: {{{}}}\n{}", a, b, more);
}

Json provider(const Json& result, std::string_view name) {
  return item(result.at("providers"), "name", name);
}

Json quote_of(std::string_view flags) {
  return run_json(split("quote " + std::string(flags), ' '));
}

bool is_flagged(const Json& result, std::string_view code) {
  return std::ranges::any_of(result.at("flags").get<std::vector<Json>>(),
                             [&](const Json& flag) { return flag.at("code") == std::string(code); });
}

}  // namespace

TEST_CASE("A job stretched from 20 to 28 hours costs 40% more") {
  const Json result = json_of(
      "score", trial_of("run_hours: 28, price_per_gpu_hour: 2.5", "run_hours: 20, price_per_gpu_hour: 2.5"));
  CHECK(provider(result, "b").at("cost_per_run") == cents(400));
  CHECK(provider(result, "a").at("cost_per_run") == cents(560));
  CHECK(provider(result, "a").at("score") == Approx(100 / 1.4));
  CHECK(result.at("providers").at(0).at("name") == "b");
}

TEST_CASE("A cluster at 2.00 that takes 58 hours loses to one at 3.00 that takes 30") {
  const Json result = json_of("score", trial_of("run_hours: 58, price_per_gpu_hour: 2",
                                                "run_hours: 30, price_per_gpu_hour: 3", "job: {gpus: 16}\n"));
  CHECK(provider(result, "a").at("cost_per_run") == cents(1856));
  CHECK(provider(result, "b").at("cost_per_run") == cents(1440));
  CHECK(result.at("providers").at(0).at("name") == "b");
}

TEST_CASE("Throughput gives scaling, time and cost") {
  const std::string_view both =
      "throughput: {2: 250, 8: 800}, checkpoint_minutes: 0, restart_minutes: 0, price_per_gpu_hour: 2";
  const Json result = json_of(
      "score",
      trial_of(fmt::format("{}, wait_hours: 3, first_batch_minutes: 30, failed_runs: 20%, egress_per_gb: 0.1",
                           both),
               both, "job: {gpus: 8, work: 28.8M, egress_gb: 50}\n"));
  const Json a = provider(result, "a");
  CHECK(a.at("scaling_efficiency") == Approx(0.8));
  CHECK(a.at("hours_to_target") == Approx(3 + (10.5 / 0.8)));
  CHECK(a.at("cost_per_run") == cents((16 * 10.5 / 0.8) + 5));
  // A missing price is not zero, and what one provider lacks counts for neither.
  CHECK(provider(result, "b").at("cost_per_run").is_null());
  CHECK(a.at("cost_score").is_null());
  CHECK(has_warning(result, "missing_measure"));
}

TEST_CASE("The winner changes at the weight that score names") {
  const std::string sheet =
      trial_of("ratings: {security: 5, support: 1}", "ratings: {security: 3, support: 4}");
  // a leads by 40 on security, weighing 10, and trails by 60 on support.
  const Json result = json_of("score", sheet);
  CHECK(item(result.at("weights"), "criterion", "support").at("flips_at") == Approx(400.0 / 60));
  CHECK(item(result.at("weights"), "criterion", "security").at("flips_at") == Approx(7.5));
  CHECK(result.at("weight_missing") == Approx(0.85));
  CHECK(json_of("score", sheet, {"--weight", "support=6.6"}).at("providers").at(0).at("name") == "a");
  CHECK(json_of("score", sheet, {"--weight", "support=6.7"}).at("providers").at(0).at("name") == "b");
}

TEST_CASE("A rent that is nearer to a node's than to a GPU's is questioned") {
  const auto output_at = [](const std::string& rent) {
    return run_json({"quote", "--gpu", "h100", "--gpus", "8", "--price-per-gpu-hour", rent}).dump();
  };
  CHECK(contains(output_at("30"), "not the price of a node of 8 GPUs"));
  CHECK_FALSE(contains(output_at("8"), "price of a node"));
}

TEST_CASE("Bus bandwidth is read from nccl-tests at the largest message") {
  const Json result = run_json({"score", project_file("examples/vetting/trial.yaml")});
  CHECK(item(result.at("measures"), "measure", "bus_bandwidth").at("value") == 375);
  const Folder folder;
  const std::string whole = read_file(project_file("examples/vetting/nccl.txt"));
  const std::string sheet =
      folder.write("trial.yaml", trial_of("nccl_tests: n.txt", "bus_bandwidth_gb_per_s: 75"));
  CAPTURE(folder.write(
      "n.txt", replaced(whole, "   134217728",
                        "node:12:12 [0] NCCL INFO Connected all rings and trees as planned\n   134217728")));
  CHECK(provider(run_json({"score", sheet}), "b").at("score") == Approx(20));
  for (const std::string& bad : {whole.substr(0, whole.find("  8589934592")),
                                 replaced(whole, "0 OK", "2 FAILED"), std::string("hello")}) {
    CAPTURE(folder.write("n.txt", bad));
    CHECK(run({"score", sheet}).status == 2);
  }
}

TEST_CASE("A bad trial sheet is refused with its line") {
  const auto [more, words] = GENERATE(table<std::string, std::string>({
      {"weights: {cost: -5}", "negative"},
      {"weights: {secuirty: 5}", "security"},
      {"wieghts: {cost: 5}", "weights"},
      {"job: {gpus: 1.5}", "whole"},
  }));
  const Result result = run_on("score", trial_of("run_hours: 1", "run_hours: 2", more + "\n"));
  CAPTURE(result.err);
  CHECK(result.status == 2);
  CHECK(contains(result.err, "scenario.yaml:4"));
  CHECK(contains(result.err, words));
}

TEST_CASE("The blank trial sheet is valid, and asks to be filled in") {
  const Folder folder;
  REQUIRE(run({"init", "--trial", folder.path("t.yaml")}).status == 0);
  CHECK(contains(run({"score", folder.path("t.yaml")}).err, "filled in"));
  CHECK(run_on("score", replaced(read_file(folder.path("t.yaml")), "wait_hours:", "wait_hours: 2")).status ==
        0);
}

TEST_CASE("A price is too cheap only for its kind of provider") {
  CHECK_FALSE(is_flagged(quote_of("--gpu h100 --gpus 8 --price-per-gpu-hour 2.2 --provider-kind marketplace"),
                         "below_market"));
  CHECK_FALSE(
      is_flagged(quote_of("--gpu h100 --gpus 8 --price-per-gpu-hour 2.2 --provider vast --term-months 1"),
                 "below_market"));
  const Json cluster = run_json({"quote", project_file("examples/vetting/quote.yaml")});
  CHECK(is_flagged(cluster, "below_market"));
  CHECK(is_flagged(cluster, "large_deposit"));
  CHECK(cluster.at("market_term_months") == 12);
  CHECK(quote_of("--gpu h100 --gpus 8 --price-per-gpu-hour 4 --term-months 3y --provider-kind hyperscaler")
            .at("market_term_months") == 36);
  for (const char* word : {"fraud", "safe", "scam"}) CHECK_FALSE(contains(cluster.dump(), word));
}

TEST_CASE("A quote adds up by hand") {
  const Folder folder;
  const std::string prices =
      folder.write("p.csv", "provider,gpu,price_per_gpu_hour\na,H100,3\nb,H100,4\nc,H100,6\n");
  const Json result = quote_of(
      "--gpu h100 --gpus 10 --price-per-gpu-hour 2.6 --term-months 12 --setup-fee 8760 --fees-per-month 730 "
      "--deposit 25% "
      "--storage-gb 7300 --storage-per-gb-month 0.5 --no-builtin --catalog " +
      prices);
  CHECK(result.at("total_commitment") == cents(2.8 * 87'600));
  CHECK(result.at("deposit_amount") == cents(0.7 * 87'600));
  CHECK(result.at("all_in_per_gpu_hour") == Approx(3.3));
  CHECK(result.at("break_even_utilization") == Approx(0.7));
  CHECK(is_flagged(result, "below_market"));
}

TEST_CASE("Each flag of a quote is raised by its cause alone") {
  const Words sound = split(
      "gpu: B200|gpus: 16|price_per_gpu_hour: 6|provider_kind: gpu-cloud|term_months: 12|deposit: "
      "50%|interconnect: infiniband|"
      "sold_as: dedicated|tenancy: dedicated|delivery_weeks: 12|data_center: Hall 2|references: yes|trial: "
      "yes|"
      "storage_per_gb_month: 0|egress_per_gb: 0|reseller_pays: 5",
      '|');
  const auto flags_with = [&](const std::string& key, std::string_view value) {
    std::string text;
    for (const std::string& line : sound)
      text += (line.starts_with(key + ":") ? fmt::format("{}: {}", key, value) : line) + "\n";
    return json_of("quote", text).at("flags");
  };
  CHECK(flags_with("gpus", "16").empty());
  const auto [key, value, code] = GENERATE(table<std::string, std::string, std::string>({
      {"price_per_gpu_hour", "3.5", "below_market"},
      {"reseller_pays", "4.5", "reseller_markup"},
      {"deposit", "51%", "large_deposit"},
      {"delivery_weeks", "0", "instant_delivery"},
      {"data_center", "", "no_data_center"},
      {"references", "no", "no_references"},
      {"trial", "", "no_trial"},
      {"tenancy", "mig", "shared_as_dedicated"},
      {"interconnect", "", "no_interconnect"},
      {"storage_per_gb_month", "", "storage_unpriced"},
      {"egress_per_gb", "", "egress_unpriced"},
  }));
  const Json flags = flags_with(key, value);
  REQUIRE(flags.size() == 1);
  CHECK(flags.at(0).at("code") == code);
  CHECK(contains(flags.at(0).at("message").get<std::string>(), "Ask"));
}

}  // namespace gputco::test
