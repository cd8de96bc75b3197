#include "support/harness.hpp"

namespace gputco::test {
namespace {

// 8 GPUs x 2 x 730 h x 50% x 12 = 70,080.
constexpr std::string_view plain_rental = R"(horizon_months: 12
workload: {gpu: H100, gpus: 8, utilization: 50%}
options:
  rent: {type: cloud, price_per_gpu_hour: 2}
)";

Json diff_with(std::string_view scenario, const Words& changes) {
  const Folder folder;
  const std::string file = folder.write("scenario.yaml", scenario);
  Words words{"diff", folder.write("old.json", run({"compare", file, "--format", "json"}).out), file};
  for (const std::string& change : changes) words.insert(words.end(), {"--set", change});
  return run_json(words);
}

double caused_by(const Json& option, std::string_view cause) {
  return item(option.at("causes"), "cause", cause).at("amount");
}

}  // namespace

TEST_CASE("A single kind of change is put down to its own cause") {
  for (const auto& [change, cause] :
       {std::pair("options.rent.price_per_gpu_hour=3", "prices"),
        std::pair("options.rent.price_per_node_hour=3", "prices"),
        std::pair("workload.utilization=75%", "workload"), std::pair("horizon_months=18", "assumptions")}) {
    const Json rent = option(diff_with(plain_rental, {change}), "rent");
    CHECK(rent.at("change").get<double>() == cents(35'040));
    CHECK(rent.at("change_share").get<double>() == Approx(0.5));
    CHECK(caused_by(rent, cause) == cents(35'040));
    CHECK(item(rent.at("lines"), "id", "compute").at("change").get<double>() == cents(35'040));
  }
}

TEST_CASE("A fleet whose size has changed is listed") {
  const std::string scenario =
      std::string(plain_rental) +
      "  signed: {type: cloud, pricing: reserved, term_months: 12, price_per_gpu_hour: 1}\n";
  const Json changes = diff_with(scenario, {"workload.gpus=3"});
  CHECK(option(changes, "signed").at("old_nodes") == 8);
  CHECK(option(changes, "signed").at("new_nodes") == 3);
  CHECK(option(changes, "rent").at("new_nodes").is_null());
  const Folder folder;
  const std::string file = folder.write("scenario.yaml", scenario);
  CHECK(contains(replaced(run({"diff", file, file, "--gpus", "3"}).out, "\n", " "),
                 "signed has 3 nodes, not 8. A fleet that states no size"));
}

TEST_CASE("Two causes share what they do together equally") {
  // The price alone adds 70,080, the work alone 35,040, and together they add 35,040 more.
  const Json rent =
      option(diff_with(plain_rental, {"options.rent.price_per_gpu_hour=4", "workload.gpus=12"}), "rent");
  CHECK(caused_by(rent, "prices") == cents(70'080 + 17'520));
  CHECK(caused_by(rent, "workload") == cents(35'040 + 17'520));
  CHECK(caused_by(rent, "assumptions") == 0);
}

TEST_CASE("Every example is unchanged against its saved result and its causes add up") {
  for (const auto& entry : std::filesystem::directory_iterator(project_file("examples"))) {
    if (entry.path().extension() != ".yaml") continue;
    INFO(entry.path());
    const Folder folder;
    const std::string file = entry.path().string();
    const std::string saved = folder.write("old.json", run({"compare", file, "--format", "json"}).out);
    const Json same = run_json({"diff", saved, file});
    CHECK(same.at("inputs").empty());
    for (const Json& one : same.at("options"))
      CHECK((one.at("change") == 0 || one.at("status") == "infeasible"));
    const Json moved =
        run_json({"diff", saved, file, "--set", "workload.growth_per_year=10%", "--horizon", "30"});
    for (const Json& one : moved.at("options")) {
      if (one.at("change").is_null()) continue;
      CHECK(one.at("causes").size() == 3);
      CHECK(caused_by(one, "prices") + caused_by(one, "workload") + caused_by(one, "assumptions") ==
            cents(one.at("change")));
    }
  }
}

TEST_CASE("Options that come and go and a zero baseline have no share") {
  const Json swapped =
      diff_with(plain_rental, {"options.other={type: cloud, price_per_gpu_hour: 1}", "options.rent=null"});
  CHECK(option(swapped, "other").at("status") == "added");
  CHECK(option(swapped, "other").at("old_total").is_null());
  CHECK(option(swapped, "rent").at("status") == "removed");
  CHECK(option(swapped, "rent").at("new_total").is_null());

  const std::string idle = replaced(plain_rental, "50%", "0%");
  CHECK(option(diff_with(idle, {}), "rent").at("change") == 0);
  const Json woken = option(diff_with(idle, {"workload.utilization=50%"}), "rent");
  CHECK(woken.at("change").get<double>() == cents(70'080));
  CHECK(woken.at("change_share").is_null());
}

TEST_CASE("A saved figure that the inputs do not give is put down to the method") {
  const Folder folder;
  Json saved = json_of("compare", plain_rental);
  saved["options"][0]["total"] = 70'000;
  CHECK(caused_by(option(run_json({"diff", folder.write("old.json", saved.dump()),
                                   folder.write("new.yaml", plain_rental)}),
                         "rent"),
                  "method") == cents(80));
}

TEST_CASE("Unlike currencies and other kinds of result are refused") {
  const Folder folder;
  const std::string file = folder.write("scenario.yaml", plain_rental);
  CHECK(contains(run({"diff", file, file, "--set", "currency=EUR"}).err, "it is in USD"));
  CHECK(run({"diff", folder.write("list.json", run({"catalog", "list", "--format", "json"}).out), file})
            .status == 2);
  CHECK(run({"diff", folder.write("cut.json", run({"compare", file, "--format", "json"}).out.substr(0, 500)),
             file})
            .status == 2);
}

}  // namespace gputco::test
