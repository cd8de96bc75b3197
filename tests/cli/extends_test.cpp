#include "support/harness.hpp"

namespace gputco::test {
namespace {

constexpr std::string_view company_settings = R"(horizon_months: 12
finance: {discount_rate: 0%, tax_rate: 0%}
workload: {gpu: H100, utilization: 50%}
options:
  rent: {type: cloud, gpus_per_node: 8, price_per_gpu_hour: 2, costs: [{name: a, once: 10}, {name: b, once: 20}]}
budget: {max_total: 100k}
)";

/// A team's file beside `company.yaml`'s folder, which it extends.
class Team {
 public:
  explicit Team(std::string_view own, std::string_view company = company_settings) {
    std::filesystem::create_directory(folder.path("teams"));
    std::ignore = folder.write("company.yaml", company);
    file = folder.write("teams/a.yaml", "extends: ../company.yaml\n" + std::string(own));
  }

  [[nodiscard]] double total() const { return option(run_json({"compare", file}), "rent").at("total"); }
  [[nodiscard]] std::string error() const {
    const Result result = run({"compare", file});
    CHECK(result.status == 2);
    return result.err;
  }

  Folder folder;
  std::string file;
};

// 8 GPUs for half of a year's 8,760 hours.
constexpr double team_gpu_hours = 8 * 4380;

}  // namespace

TEST_CASE("A scenario takes the keys that it does not state from the file that it extends") {
  CHECK(Team("workload: {gpus: 8}").total() == cents((2 * team_gpu_hours) + 30));
  CHECK(Team("workload: {gpus: 8}\nhorizon_months: 24").total() == cents((4 * team_gpu_hours) + 30));
  CHECK(run({"check", Team("workload: {gpus: 8}").file}).status == 0);
  CHECK(run({"check", Team("workload: {gpus: 16}").file}).status == 1);
  CHECK(run({"check", Team("workload: {gpus: 16}\nbudget: {max_total: 200k}").file}).status == 0);
}

TEST_CASE("A scenario's own key replaces any other way in which the shared file says the same") {
  CHECK(Team("workload: {gpus: 8, hours_per_week: 168}").total() == cents((4 * team_gpu_hours) + 30));
  CHECK(Team("workload: {gpus: 8}\noptions: {rent: {price_per_node_hour: 24}}").total() ==
        cents((3 * team_gpu_hours) + 30));
  CHECK(Team("workload: {gpus: 8}\noptions: {rent: {costs: [{name: c, once: 5}]}}").total() ==
        cents((2 * team_gpu_hours) + 5));
  const std::string scheduled =
      replaced(company_settings, "utilization: 50%", "utilization: {1: 10%, 12: 90%}");
  CHECK(Team("workload: {gpus: 8, utilization: {6: 50%}}", scheduled).total() ==
        cents((2 * team_gpu_hours) + 30));
}

TEST_CASE("Of several files that are extended a later one wins, and one that is reached twice counts once") {
  const Team team("");
  std::ignore = team.folder.write("long.yaml", "extends: company.yaml\nhorizon_months: 24\n");
  std::ignore =
      team.folder.write("busy.yaml", "extends: company.yaml\nworkload: {gpus: 8, utilization: 100%}\n");
  const std::string both = team.folder.write("both.yaml", "extends: [long.yaml, busy.yaml]\n");
  CHECK(option(run_json({"compare", both}), "rent").at("total").get<double>() ==
        cents((8 * team_gpu_hours) + 30));
}

TEST_CASE("explain, diff, lock and plan see through extends") {
  const Team team("workload: {gpus: 8}\noptions: {cw: {storage_per_gb_month: 0.1}}",
                  std::string(company_settings)
                      .insert(company_settings.find("budget"), "  cw: {offer: coreweave/8x-h100-sxm}\n"));
  const Json inputs = run_json({"explain", team.file, "rent"}).at("inputs");
  const Json shared = item(inputs, "path", "options.rent.price_per_gpu_hour").at("origin");
  CHECK(shared.at("file") == team.folder.path("company.yaml"));
  CHECK(shared.at("line") == 5);
  CHECK(item(inputs, "path", "workload.gpus").at("origin").at("file") == team.file);

  REQUIRE(run({"lock", team.file}).status == 0);
  CHECK(contains(read_file(team.folder.path("teams/a.lock")), "coreweave,8x-h100-sxm"));
  const std::string plan = team.folder.path("plan.yaml");
  REQUIRE(run({"plan", team.file, "--write", plan}).status == 0);
  CHECK_FALSE(contains(read_file(plan), "extends"));
  CHECK(run({"compare", plan}).status == 0);

  const std::string saved = team.folder.write("old.json", run({"compare", team.file, "--json"}).out);
  const std::string company = read_file(team.folder.path("company.yaml"));
  std::ignore =
      team.folder.write("company.yaml", replaced(company, "price_per_gpu_hour: 2", "price_per_gpu_hour: 3"));
  const Json causes = option(run_json({"diff", saved, team.file}), "rent").at("causes");
  CHECK(item(causes, "cause", "prices").at("amount").get<double>() == cents(team_gpu_hours));
  CHECK(run({"compare", team.file, "-o", team.folder.path("company.yaml")}).status == 2);
}

TEST_CASE("A team's catalog lies over the company's, and each path is relative to its own file") {
  const Team team("workload: {gpus: 8}\ncatalogs: [own.csv]",
                  "horizon_months: 12\nworkload: {gpu: H100, utilization: 50%}\ncatalogs: [deals.csv]\n"
                  "options: {rent: {offer: x/h100-sxm}, other: {offer: y/h100-sxm}}\n");
  std::ignore = team.folder.write("deals.csv", "provider,gpu,price_per_gpu_hour\nx,H100,2\ny,H100,4\n");
  std::ignore = team.folder.write("teams/own.csv", "provider,gpu,price_per_gpu_hour\nx,H100,3\n");
  const Json result = run_json({"compare", team.file});
  CHECK(line(option(result, "rent"), "compute") == cents(3 * team_gpu_hours));
  CHECK(line(option(result, "other"), "compute") == cents(4 * team_gpu_hours));
}

TEST_CASE("Ranges are taken over one by one") {
  const Team team("workload: {gpus: 8}\nuncertainty: {workload.utilization: {min: 40%, max: 60%}}",
                  std::string(company_settings) +
                      "uncertainty: {workload.utilization: {min: 1%, max: 2%}, rents: {min: 1x, max: 2x}}\n");
  // The means of the two ranges are 50% and 1.5.
  const Json odds = run_json({"risk", team.file, "--draws", "20000"}).at("options").at(0);
  CHECK(odds.at("mean").get<double>() == Approx(3 * team_gpu_hours).epsilon(0.01));
}

TEST_CASE("A cycle, a missing file and a fault in a shared file name their place") {
  CHECK(contains(Team("", "extends: teams/a.yaml\n").error(),
                 "company.yaml:1:1: error: `extends` goes round in a cycle"));
  CHECK(contains(Team("", "extends: company.yaml\n").error(), "cycle"));
  CHECK(contains(Team("", "extends: gone.yaml\n").error(), "gone.yaml that it extends does not exist"));
  CHECK(contains(Team("", "- 1\n").error(), "holds no keys of a scenario"));
  CHECK(contains(Team("workload: {gpus: 8}", std::string(company_settings) + "finanse: 1\n").error(),
                 "company.yaml:7"));
  CHECK(run({"compare", "--set", "extends=company.yaml"}).status == 2);
}

TEST_CASE("No amount is taken over into another currency, nor a price for another machine") {
  CHECK(contains(Team("workload: {gpus: 8}\ncurrency: EUR").error(), "price_per_gpu_hour is in USD"));
  CHECK(contains(Team("workload: {gpus: 8}\ncountry: de").error(), "is in USD"));
  CHECK(Team("workload: {gpus: 8}\ncountry: de", "currency: USD\n" + std::string(company_settings)).total() ==
        cents((2 * team_gpu_hours) + 30));
  const std::string of_h100 = replaced(company_settings, "type: cloud,", "type: cloud, gpu: H100,");
  CHECK(contains(Team("workload: {gpus: 8}\noptions: {rent: {gpu: B200}}", of_h100).error(),
                 "restate the price"));
}

TEST_CASE("A shared price stays that of the shared GPU and pricing") {
  // The team's work is in B200-hours, and takes more than as many hours of the H100s that the price is for.
  const Json rent = option(run_json({"compare", Team("workload: {gpu: B200, gpus: 8}").file}), "rent");
  CHECK(rent.at("gpu") == "H100-SXM");
  CHECK(line(rent, "compute") > 1.5 * 2 * team_gpu_hours);
  CHECK(Team("workload: {gpu: B200, gpus: 8}\noptions: {rent: {price_per_gpu_hour: 5}}").total() ==
        cents((5 * team_gpu_hours) + 30));
  CHECK(contains(Team("workload: {gpus: 8}\noptions: {rent: {gpu: B200}}").error(), "restate the price"));
  CHECK(contains(Team("workload: {gpus: 8}\noptions: {rent: {pricing: spot}}").error(), "restate the price"));
}

TEST_CASE("A company's discount on a price from another file warns that it may be taken twice") {
  const std::string company =
      "workload: {gpu: H100, gpus: 8, utilization: 50%}\n"
      "options: {rent: {offer: aws/p5.48xlarge, discount: 20%}}\n";
  const auto warns = [&](std::string_view own) {
    return has_warning(run_json({"compare", Team(own, company).file}), "double_discount");
  };
  CHECK(warns("options: {rent: {price_per_gpu_hour: 4}}"));
  CHECK_FALSE(warns(""));
  CHECK_FALSE(warns("options: {rent: {price_per_gpu_hour: 4, discount: 0%}}"));
  CHECK_FALSE(warns("options: {rent: {price_per_gpu_hour: 4, discount: 5%}}"));
}

}  // namespace gputco::test
