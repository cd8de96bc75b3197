#include "report/wait_phrases.hpp"

#include <fmt/format.h>

namespace gputco {

std::string describe_waits(const Waits& waits) {
  if (waits.p50 > 0)
    return fmt::format("the median job waits {}, and one in ten {} or more", show_wait(waits.p50),
                       show_wait(waits.p90));
  if (waits.p90 > 0)
    return fmt::format("most jobs start at once, and one in ten waits {} or more", show_wait(waits.p90));
  if (waits.longest > 0)
    return "nine jobs in ten start at once, and the longest wait is " + show_wait(waits.longest);
  return "no job waits";
}

std::string waiting_caveat(const Case& resolved, const CostSummary& price,
                           const std::optional<Waits>& waits) {
  const bool is_limited = resolved.settings().limits_waits();
  const std::string share = price.waiting.empty() ? "" : " But " + price.waiting;
  if (!waits)
    return share.empty() || resolved.replayer() == nullptr ? share : share + " No record says for how long.";
  if (price.waiting.empty() && waits->longest == 0) return {};
  const bool varies = resolved.demand().factor()->monthly || !resolved.demand().bursts().is_literal(0);
  return fmt::format("{} When the log is replayed{}, {} ({}).", share, varies ? " for the busiest month" : "",
                     describe_waits(*waits),
                     is_limited ? "`gputco queue` shows other sizes" : "--max-wait limits that");
}

Json waits_data(const std::optional<Waits>& waits) {
  if (!waits) return {};
  return Json::object({{"mean_wait_hours", waits->mean},
                       {"p50_wait_hours", waits->p50},
                       {"p90_wait_hours", waits->p90},
                       {"max_wait_hours", waits->longest}});
}

}  // namespace gputco
