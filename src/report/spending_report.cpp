#include "report/spending_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.hpp"
#include "report/phrases.hpp"
#include "report/wait_phrases.hpp"
#include "report/workload_phrases.hpp"
#include "resolve/job_size.hpp"

namespace gputco {
namespace {

constexpr std::size_t most_catalog_fleets_listed = 6;

std::string describe_nothing_bought(const Spending& spending, const Currency& currency) {
  const UnaffordableFleet& nearest = *std::ranges::min_element(
      spending.passed_over, {},
      [](const UnaffordableFleet& one) { return std::pair(!one.least_capital, one.least_capital); });
  return fmt::format("{} buys no hardware that can do the work. The nearest is {}: {}.",
                     currency.rounded(spending.amount), called(*nearest.option), nearest.reason);
}

std::string describe_shortfalls(const Plan& plan, const AffordableFleet& best) {
  const Section& top = plan.resolved.top();
  std::string text;
  if (best.is_held_by_limit) {
    std::vector<std::string> limits;
    if (top.has("plan.max_site_kw")) limits.emplace_back("the limit on power");
    if (top.has("plan.max_capital")) limits.emplace_back("the limit on capital");
    if (limits.empty() || best.option->terms.has("max_nodes")) limits.emplace_back("how many can be had");
    text += fmt::format(" The sum would buy more, but for {}.", listed(limits, "or"));
  }
  if (!best.keeps_up()) {
    text += fmt::format(
        " But it can do only {} of the busiest month's work, so the queue grows without end. Keeping up "
        "takes {}.",
        show_share(1 / best.work_over_capacity, 2),
        plan.resolved.currency().rounded(best.capital_to_keep_up.value()));
  }
  if (const double job = converted_job(top, *best.option, top.number("workload.gpus_per_job"));
      job > best.gpus)
    text += fmt::format(" The log's large jobs want {}, and are taken to run for longer on fewer.",
                        show_count(job, "GPU"));
  if (const std::optional<double> limit = top.given("requirements.max_wait_hours");
      limit && best.waits.p90 > *limit)
    text += " That misses the limit on waits.";
  return text;
}

Bullets spending_notes(const Plan& plan) {
  const Spending& spending = plan.spending.value();
  const Option& option = *spending.fleets.front().option;
  const Section& top = plan.resolved.top();
  const Currency currency = plan.resolved.currency();
  std::vector<std::string> parts{"running costs", "resale"};
  if (option.terms.has("grant")) parts.emplace_back("its grant");
  if (plan.price.value().pays_for_overflow) parts.emplace_back("rent while it is not in service");
  Bullets notes{{fmt::format(
      "Capital counts nodes, spares, fabric, capital items and sales tax. With {}, {} costs {} over {}.",
      listed(parts), called(option), currency.rounded(plan.price.value().total),
      show_span(plan.resolved.calendar().horizon_months))}};
  if (option.terms.text("gpu") != top.text("workload.gpu")) {
    notes.items.push_back(fmt::format(
        "This counts one {} as {} x {}; measure your own jobs before you commit.", option.terms.text("gpu"),
        show_number(option.terms.number("speed"), 3), top.text("workload.gpu")));
  }
  for (const UnaffordableFleet& fleet : spending.passed_over) {
    if (!plan.resolved.settings().drawn_from_catalog)
      notes.items.push_back(fmt::format("{} is passed over: {}.", called(*fleet.option), fleet.reason));
  }
  notes.items.push_back(
      fmt::format("Waits are those of the whole log, replayed at the demand of the busiest month. `gputco "
                  "queue --option {}` shows "
                  "other sizes, and --write FILE saves this one as a scenario.",
                  option.name));
  return notes;
}

}  // namespace

std::string spending_verdict(const Plan& plan) {
  const Spending& spending = plan.spending.value();
  const Currency currency = plan.resolved.currency();
  if (spending.fleets.empty()) return describe_nothing_bought(spending, currency);
  const AffordableFleet& best = spending.fleets.front();
  const std::string text = fmt::format(
      "For {}, the shortest waits come from {} of {} ({} x {}): {}. That takes {} of capital, and {} a year "
      "to run.",
      currency.rounded(spending.amount), show_count(best.nodes, "node"), called(*best.option),
      show_number(best.gpus), short_gpu_name(best.option->terms.text("gpu")), describe_waits(best.waits),
      currency.rounded(best.capital), currency.rounded(best.yearly_running_cost));
  return text + (plan.has_suspect_price ? " But its price is suspect, so check that first." : "") +
         describe_shortfalls(plan, best);
}

Blocks spending_blocks(const Plan& plan) {
  Blocks blocks{Verdict{spending_verdict(plan)}};
  const std::vector<AffordableFleet>& fleets = plan.spending.value().fleets;
  if (fleets.empty()) return blocks;
  Table table{{{"Option"},
               {"GPUs", Shown::number},
               {"Capital", Shown::rounded_amount},
               {"A year", Shown::rounded_amount},
               {"Mean wait", Shown::number},
               {"P90", Shown::number}}};
  bool has_too_small = false;
  for (const AffordableFleet& fleet : fleets) {
    if (plan.resolved.settings().drawn_from_catalog && table.rows.size() == most_catalog_fleets_listed) break;
    const bool is_too_small = !fleet.keeps_up();
    has_too_small = has_too_small || is_too_small;
    table.rows.push_back({fleet.option->name + (is_too_small ? " *" : ""), fleet.gpus, fleet.capital,
                          fleet.yearly_running_cost, show_wait(fleet.waits.mean),
                          show_wait(fleet.waits.p90)});
  }
  add_section(blocks, describe_workload(plan.resolved), table);
  if (has_too_small)
    add_paragraph(blocks, "* It cannot keep up with the work, so its waits grow beyond these.");
  add_section(blocks, "Notes", spending_notes(plan));
  return blocks;
}

Json spending_data(const Spending& spending) {
  const auto fleet_data = [](const AffordableFleet& fleet) {
    Json data = Json::object({{"option", fleet.option->name},
                              {"gpu", fleet.option->terms.text("gpu")},
                              {"nodes", fleet.nodes},
                              {"gpus", fleet.gpus},
                              {"capital", fleet.capital},
                              {"yearly_running_cost", fleet.yearly_running_cost},
                              {"keeps_up", fleet.keeps_up()}});
    data.merge(waits_data(fleet.waits));
    return data;
  };
  const auto reason_data = [](const UnaffordableFleet& fleet) {
    return Json::object({{"option", fleet.option->name}, {"reason", fleet.reason}});
  };
  return Json::object({{"amount", spending.amount},
                       {"yearly_running_cost",
                        spending.fleets.empty() ? Json() : Json(spending.fleets.front().yearly_running_cost)},
                       {"fleets", mapped(spending.fleets, fleet_data)},
                       {"passed_over", mapped(spending.passed_over, reason_data)}});
}

}  // namespace gputco
