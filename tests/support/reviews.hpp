#pragma once

#include "support/harness.hpp"

namespace gputco::test {

/// 16 GPUs in all hours: 11,680 GPU-hours a month. `rent` costs 23,360 a month, and `signed` 8,760 for its
/// eight GPUs and 11,680 for the rest.
inline constexpr std::string_view steady_plan = R"(
start: 2027-01
horizon_months: 12
finance: {discount_rate: 0}
workload: {gpu: H100, gpus: 16, utilization: 100%}
options:
  rent: {type: cloud, price_per_gpu_hour: 2}
  signed: {type: cloud, pricing: reserved, term_months: 12, gpus_per_node: 8, nodes: 1, price_per_gpu_hour: 1.5, overflow: rent}
)";

inline Words review_command(const Folder& folder, std::string_view plan, const Words& actuals,
                            const Words& flags) {
  Words words{"review", folder.write("plan.yaml", plan)};
  for (const std::string& text : actuals)
    words.push_back(folder.write("actuals" + std::to_string(words.size()) + ".csv", text));
  words.insert(words.end(), flags.begin(), flags.end());
  return words;
}

inline Json review_of(std::string_view plan, const std::string& name, const Words& actuals,
                      Words flags = {}) {
  flags.insert(flags.end(), {"--option", name});
  return run_json(review_command(Folder(), plan, actuals, flags));
}

inline std::string totals(const std::string& rows) {
  return "month,gpu_hours,cost\n" + rows;
}

inline double figure(const Json& object, const std::string& key) {
  return object.at(key);
}

}  // namespace gputco::test
