#include "report/verdict.hpp"

#include <fmt/format.h>

#include "report/chain_report.hpp"
#include "report/flip_phrases.hpp"
#include "report/irr_phrases.hpp"
#include "report/phrases.hpp"
#include "report/wait_phrases.hpp"
#include "resolve/fabric.hpp"

namespace gputco {
namespace {

std::string_view role_of(const Outcome& other, const Outcome& winner) {
  if (other.option->is(procured::cloud) == winner.option->is(procured::cloud)) return "the next cheapest";
  return other.option->is(procured::cloud) ? "the cheapest rental" : "the cheapest way to own";
}

std::string margin(const Currency& currency, const Outcome& winner, const Outcome& other) {
  const double npv = other.price.value().npv;
  const double saving = npv - winner.price.value().npv;
  if (!is_money(saving)) return fmt::format("It costs the same as {}.", called(*other.option));
  return fmt::format("In present value that is {}{} less than {}, {}.", currency.rounded(saving),
                     npv > 0 ? " (" + show_share(saving / npv, 2) + ")" : "", called(*other.option),
                     role_of(other, winner));
}

std::string fabric_caveat(const Comparison& comparison) {
  const Outcome* unfit = comparison.contender_without_fabric();
  if (unfit == nullptr) return {};
  const std::string job = show_number(comparison.largest_job);
  std::string text = fmt::format("{} {}: it suits separate jobs, not one job across {} GPUs.",
                                 called(*unfit->option), fabric_shortfall(*unfit->option), job);
  if (const Outcome* sound = comparison.ranking.cheapest(
          [](const Outcome& one) { return one.option->is(procured::hourly) && !one.lacks_fabric; })) {
    text +=
        fmt::format(" By the hour, the cheapest with a fabric is {}, at an NPV of {}.",
                    called(*sound->option), comparison.resolved.currency().rounded(sound->price.value().npv));
  }
  if (comparison.resolved.settings().drawn_from_catalog)
    text += fmt::format(" --gpus-per-job {} ranks only what can run such a job.", job);
  return text;
}

std::string typical_price_caveat(const Option& winner) {
  return has_typical_price(winner)
             ? "That rent is the median of published contracts, and no one's offer: get quotes."
             : "";
}

std::string suspect_price_caveat(const Ranking& ranking) {
  if (!ranking.cheapest()->has_suspect_price) return {};
  const Outcome* sound = ranking.cheapest([](const Outcome& one) { return !one.has_suspect_price; });
  return " But its price is suspect, so check it first" +
         (sound != nullptr ? "; without it, " + called(*sound->option) + " is cheapest." : ".");
}

std::string speed_caveat(const Comparison& comparison, const Outcome& winner) {
  const Section& terms = winner.option->terms;
  const std::string_view reference = comparison.resolved.top().text("workload.gpu");
  if (!terms.has("speed") || terms.is_written("speed") || terms.text("gpu") == reference) return {};
  const Origin& origin = *terms.find("speed")->origin;
  std::string text = fmt::format(
      "This counts one {} as {} x {}{}; measure your own job before you commit.", terms.text("gpu"),
      show_number(terms.number("speed"), 3), reference,
      origin.is_estimate || origin.kind == Origin::Kind::derived ? ", an estimate" : ", from benchmarks");
  if (const Outcome* same = comparison.ranking.cheapest(
          [&](const Outcome& one) { return one.option->terms.text("gpu") == reference; })) {
    text += fmt::format(" With {} itself, {} is cheapest, at an NPV of {}.", reference, called(*same->option),
                        comparison.resolved.currency().rounded(same->price.value().npv));
  }
  return text;
}

}  // namespace

std::string no_rental_caveat(const Comparison& comparison) {
  const Scenario& scenario = comparison.resolved.settings();
  const Ranking& ranking = comparison.ranking;
  if (!scenario.drawn_from_catalog || !ranking.cheapest()->option->is(procured::owned) ||
      scenario.top.truth("requirements.on_premises") == true)
    return {};
  const std::vector<const Option*> typical = pointers_to(scenario.options, has_typical_price);
  const bool lacks_contracts = !typical.empty() && std::ranges::none_of(typical, [](const Option* one) {
    return one->ruled_out.empty();
  });
  const bool lacks_rentals = ranking.cheapest(procured::cloud) == nullptr;
  if (!lacks_rentals && !lacks_contracts) return {};
  return fmt::format(
      "No {} in the catalog is known to meet these needs, which favours owning: add quotes with --catalog. ",
      lacks_rentals ? "rental" : "typical contract");
}

std::string verdict_text(const Comparison& comparison) {
  const Ranking& ranking = comparison.ranking;
  const Outcome* winner = ranking.cheapest();
  if (winner == nullptr) return "No option can do this work. The reasons follow.";
  const Currency currency = comparison.resolved.currency();
  const CostSummary& price = winner->price.value();
  const Outcome* second = ranking.runner_up();
  const std::string_view alone = comparison.resolved.ranked_options().size() == 1
                                     ? "the only option"
                                     : "the only option that can do the work";
  std::string text =
      no_rental_caveat(comparison) +
      fmt::format("{} is {}: {}, for {} over {}.{}", called(*winner->option),
                  second != nullptr ? "cheapest" : alone, describe(*winner, comparison.resolved.calendar()),
                  currency.rounded(price.total), show_span(comparison.resolved.calendar().horizon_months),
                  suspect_price_caveat(ranking));
  // The verdict mentions waiting work, because the other options may be paying to do that work on time.
  text += waiting_caveat(comparison.resolved, price, winner->waits);
  if (second == nullptr) return text + describe_obligations(*winner, currency);

  text += " " + margin(currency, *winner, *ranking.rival());
  if (second != ranking.rival())
    text += fmt::format(" Next is {}, {} dearer.", called(*second->option),
                        currency.rounded(second->price.value().npv - price.npv));
  if (second->price.value().npv < price.npv * (1 + near_tie))
    text += " That is too close to call on cost alone.";
  text += describe_obligations(*winner, currency);
  const PaybackResult& payback = comparison.payback.value();
  // That the dearer of the two does not pay back goes without saying.
  const bool is_telling = payback.pair[0] == winner->option || payback.plain.months;
  if (is_telling && (payback.prices[0].upfront_without_loans > 0 || payback.pair[0]->is(procured::owned)))
    text += " " + describe_payback(comparison.resolved, payback);
  return text + likely_flips_text(comparison);
}

std::vector<std::string> verdict_caveats(const Comparison& comparison) {
  const Outcome* winner = comparison.ranking.cheapest();
  if (winner == nullptr) return {};
  std::vector<std::string> caveats{typical_price_caveat(*winner->option), speed_caveat(comparison, *winner),
                                   fabric_caveat(comparison)};
  std::erase(caveats, "");
  return caveats;
}

Blocks verdict_blocks(const Comparison& comparison) {
  Blocks blocks{Verdict{verdict_text(comparison)}};
  if (comparison.breakdown == Breakdown::yearly && comparison.payback)
    add_paragraph(blocks, describe_irr(comparison.resolved.settings(), *comparison.payback));
  for (std::string& caveat : verdict_caveats(comparison)) add_paragraph(blocks, std::move(caveat));
  return blocks;
}

}  // namespace gputco
