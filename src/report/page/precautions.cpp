#include "report/page/precautions.hpp"

#include <fmt/format.h>

#include <map>

#include "base/strings.hpp"
#include "report/phrases.hpp"

namespace gputco {
namespace {

/// The first link that calls for one of these speaks for the rest.
enum class Precaution : std::uint8_t { suspect_price, supply, quote, speed, delivery, steadiness, fabric };

void add_precautions(const Option& link, const Scenario& scenario, std::map<Precaution, std::string>& steps) {
  const Section& terms = link.terms;
  const auto add = [&](Precaution kind, const std::string& step) { steps.try_emplace(kind, step); };
  if (link.has_suspect_price)
    add(Precaution::suspect_price, "check the price of " + quoted_title(link) + ", which looks wrong");
  if (has_typical_price(link)) {
    add(Precaution::quote,
        "get quotes, since the rent is a median of published contracts and no one's offer");
  } else if (!link.is_existing() && link.main_price() != nullptr &&
             !link.main_price()->origin->is_written() && !link.is_from_users_catalog) {
    add(Precaution::quote, link.is(procured::owned)
                               ? "get a quote for the hardware, which is priced from the catalog"
                               : "confirm the rent, which is a list price");
  }
  if (terms.has("speed") && !terms.is_written("speed") &&
      terms.text("gpu") != scenario.top.text("workload.gpu")) {
    add(Precaution::speed,
        fmt::format("measure your own job, since one {} is counted as {} x {}",
                    short_gpu_name(terms.text("gpu")), show_number(terms.number("speed"), 3),
                    short_gpu_name(scenario.top.text("workload.gpu"))));
  }
  if (link.ignores_usual_wait())
    add(Precaution::delivery, "ask for a delivery date, since no wait is priced and " +
                                  show_count(terms.number("usual_lead_time_months"), "month") + " is usual");
  if (link.is_unsteady())
    add(Precaution::steadiness, "make sure that the work can rely on spot or marketplace capacity");
}

}  // namespace

std::string describe_precautions(const Decision& decision) {
  const Recommendation& choice = decision.recommendation.value();
  const Scenario& scenario = decision.comparison.resolved.settings();
  std::map<Precaution, std::string> steps;
  // A plan has its prices and speeds from the options, which know where those came from.
  for (const ChainPart& part : choice.outcome.chain.parts) {
    if (!part.option->is_committed && (part.nodes || part.share_of_work > 0))
      add_precautions(*scenario.find_any(part.option->name), scenario, steps);
  }
  if (choice.exceeds_supply)
    steps.emplace(Precaution::supply,
                  "confirm the supply, since this needs more GPUs at once than can usually be had");
  if (choice.outcome.lacks_fabric)
    steps.emplace(Precaution::fabric, "make sure that no job needs a fast network between nodes");
  const std::string& waiting = choice.outcome.price.value().waiting;
  return std::string(trimmed(
      (steps.empty() ? ""
                     : "Before committing, " +
                           join(mapped(steps, [](const auto& step) { return step.second; }), "; ") + ". ") +
      waiting));
}

}  // namespace gputco
