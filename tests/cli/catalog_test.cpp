#include <algorithm>

#include "support/harness.hpp"
#include "text/csv.hpp"
#include "text/files.hpp"

namespace gputco::test {
namespace {

Json listed_offers(Words flags) {
  flags.insert(flags.begin(), {"catalog", "list"});
  return run_json(flags).at("offers");
}

Json built_from(const std::string& system, const std::string& gpu, int gpus, const Words& flags = {}) {
  return option(json_of("compare",
                        "workload: {gpu: " + gpu + ", gpus: " + std::to_string(gpus) +
                            ", utilization: 50%}\noptions:\n  own: {system: " + system + "}\n",
                        flags),
                "own");
}

constexpr std::string_view own_prices =
    "provider,instance,region,gpu,gpus,pricing,price_per_node_hour,as_of,source\n"
    "aws,p5.48xlarge,us-east-1,H100,8,on-demand,40,2026-12-01,our agreement\n"
    "acme,big,,H100,8,on-demand,4,2026-01-01,a quote\n";

}  // namespace

TEST_CASE("The catalog takes the providers and the names that compare does") {
  const auto offers_of = [](const std::string& providers) {
    return run_json({"catalog", "list", "--provider", providers}).at("offers").size();
  };
  CHECK(offers_of("aws, Google") == offers_of("aws") + offers_of("gcp"));
  CHECK(run_json({"catalog", "show", "own-hgx-b200"}) == run_json({"catalog", "show", "hgx-b200"}));
}

TEST_CASE("Every built-in row has a source and a date") {
  const std::string name = GENERATE("defaults", "gpus", "offers", "providers", "regions", "systems");
  Source source = Files().open(project_file("data/" + name + ".csv"));
  auto table = CsvReader::open(source, [](const Header& header) { return header.has("as_of"); });
  REQUIRE(table.has_value());
  int rows = 0;
  for (; table->next(); ++rows) {
    INFO(table->position().text());
    CHECK_FALSE((*table)[table->header().find({"source"})].empty());
    CHECK(parse_date((*table)[table->header().find({"as_of"})]).year() >= 2015);
  }
  CHECK(rows > 10);
}

TEST_CASE("Every provider has offers and each offer's two prices agree") {
  for (const char* provider : {"aws", "gcp", "azure", "oci", "coreweave", "lambda", "runpod", "vast",
                               "hyperstack", "nebius", "tensordock", "crusoe"}) {
    INFO(provider);
    CHECK_FALSE(listed_offers({"--provider", provider}).empty());
  }
  for (const Json& offer : listed_offers({})) {
    const double each = offer.at("price_per_gpu_hour");
    CHECK(each > 0);
    CHECK(offer.at("price_per_node_hour").get<double>() == Approx(each * offer.at("gpus").get<double>()));
  }
}

TEST_CASE("A filter keeps all the matching offers and no others") {
  const Json all = listed_offers({});
  const std::vector<Words> filters{{"gpu", "h100", "H100-SXM"},
                                   {"provider", "AWS", "aws"},
                                   {"pricing", "spot", "spot"},
                                   {"region", "eu-central-1", "eu-central-1"}};
  for (const Words& filter : filters) {
    INFO(filter[0]);
    const auto matches = [&](const Json& offer) { return offer.at(filter[0]) == filter[2]; };
    const Json kept = listed_offers({"--" + filter[0], filter[1]});
    CHECK_FALSE(kept.empty());
    CHECK(std::ranges::all_of(kept, matches));
    CHECK(std::ssize(kept) == std::ranges::count_if(all, matches));
  }
  const Json in_eu = listed_offers({"--region", "eu", "--provider", "aws"});
  CHECK_FALSE(in_eu.empty());
  for (const Json& offer : in_eu) CHECK(offer.at("region").get<std::string>().starts_with("eu-"));
}

TEST_CASE("Offers are filtered and sorted by the memory of each GPU") {
  const Json gpus = run_json({"catalog", "list", "gpus"}).at("gpus");
  std::vector<double> memory;
  for (const Json& offer : listed_offers({"--min-memory", "80", "--sort", "memory"}))
    memory.push_back(item(gpus, "id", offer.at("gpu").get<std::string>()).at("memory_gb"));
  REQUIRE_FALSE(memory.empty());
  CHECK(std::ranges::min(memory) == 80);
  CHECK((std::ranges::is_sorted(memory) || std::ranges::is_sorted(memory, std::greater())));
}

TEST_CASE("Offers are sorted by price unless another order is asked for") {
  const auto sorted_by = [](const Json& offers, const char* key) {
    return std::ranges::is_sorted(offers.get<std::vector<Json>>(),
                                  [&](const Json& a, const Json& b) { return a.at(key) < b.at(key); });
  };
  CHECK(sorted_by(listed_offers({}), "price_per_gpu_hour"));
  CHECK(sorted_by(listed_offers({"--sort", "provider"}), "provider"));
  CHECK(sorted_by(listed_offers({"--sort", "gpu"}), "gpu"));
}

TEST_CASE("Showing an entry gives its rows and a misspelt one gets the nearest name") {
  const Json offers = run_json({"catalog", "show", "aws/p5.48xlarge"}).at("offers");
  CHECK(offers.size() >= 3);
  for (const Json& offer : offers) CHECK(offer.at("instance") == "p5.48xlarge");
  const Result misspelt = run({"catalog", "show", "hgx-h10"});
  CHECK(misspelt.status == 2);
  CHECK(contains(misspelt.err, "hgx-h100"));
}

TEST_CASE("A user's catalog replaces matching rows and adds the rest") {
  const Folder folder;
  const std::string prices = folder.write("prices.csv", own_prices);
  const Json laid_over = listed_offers({"--catalog", prices});
  CHECK(laid_over.size() == listed_offers({}).size() + 1);
  CHECK(item(laid_over, "source", "our agreement").at("price_per_gpu_hour") == 5);
  CHECK(listed_offers({"--catalog", prices, "--no-builtin"}).size() == 2);
  const std::string later = folder.write("later.csv", replaced(own_prices, ",40,", ",32,"));
  CHECK(item(listed_offers({"--catalog", prices, "--catalog", later}), "source", "our agreement")
            .at("price_per_gpu_hour") == 4);
}

TEST_CASE("A scenario's catalogs are found beside it") {
  const Folder folder;
  REQUIRE_FALSE(folder.write("plans/prices/ours.csv", own_prices).empty());
  const std::string scenario = folder.write("plans/plan.yaml", R"(
catalogs: [prices/ours.csv]
workload: {gpu: H100, gpus: 8, utilization: 50%}
options:
  aws: {offer: aws/p5.48xlarge}
)");
  CHECK(line(option(run_json({"compare", scenario}), "aws"), "compute") == cents(36 * 365 * 40));
}

TEST_CASE("A price warns from its ninety-first day and only when it is used") {
  const Folder folder;
  const std::string prices = folder.write("prices.csv", own_prices);
  const auto stale = [&](const std::string& day, const std::string& terms) {
    return has_warning(
        json_of(
            "compare",
            "workload: {gpu: H100, gpus: 8, utilization: 50%}\noptions:\n  a: {offer: acme/big" + terms + "}",
            {"--catalog", prices, "--as-of", day}),
        "stale_price");
  };
  CHECK_FALSE(stale("2026-04-01", ""));
  CHECK(stale("2026-04-02", ""));
  CHECK_FALSE(stale("2026-04-02", ", price_per_node_hour: 20"));
}

TEST_CASE("A bad catalog row is refused with its line") {
  const Folder folder;
  const Result result =
      run({"catalog", "list", "--catalog", folder.write("prices.csv", replaced(own_prices, ",4,", ",-4,"))});
  CHECK(result.status == 2);
  CHECK(contains(result.err, "prices.csv:3"));
}

TEST_CASE("A workstation needs no rack or staff or fabric") {
  const Json own = built_from("dual-rtx-4090", "RTX-4090", 2);
  CHECK(line(own, "power") > 0);
  for (const char* id : {"colocation", "staff", "network"}) CHECK(line(own, id) == 0);
}

TEST_CASE("One server needs no fabric and two do") {
  CHECK(line(built_from("hgx-h100", "H100", 8), "network") == 0);
  CHECK(line(built_from("hgx-h100", "H100", 16), "network") > 0);
}

TEST_CASE("Staff grow with the fleet and any key overrides its default") {
  const auto people = [](int gpus, Words flags) {
    flags.insert(flags.end(), {"--set", "options.own.staff_cost_per_year=100k"});
    return line(built_from("hgx-h100", "H100", gpus, flags), "staff") / 300'000;
  };
  CHECK(people(8, {}) < 1);
  CHECK(people(1000, {}) > 2);
  CHECK(people(1000, {"--set", "options.own.staff_fte=1.5"}) == Approx(1.5));
}

TEST_CASE("The shortlist has the same winner as the whole catalog") {
  const std::string gpu = GENERATE("h100", "a100", "rtx5090");
  const Json few = run_json({"compare", "--gpu", gpu, "--gpus", "16", "--utilization", "70%"});
  const Json all = run_json({"compare", "--gpu", gpu, "--gpus", "16", "--utilization", "70%", "--all"});
  CHECK(few.at("options").size() < all.at("options").size());
  CHECK(few.at("options").at(0) == all.at("options").at(0));
}

}  // namespace gputco::test
