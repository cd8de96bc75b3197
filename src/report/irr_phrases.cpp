#include "report/irr_phrases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "report/names.hpp"

namespace gputco {
namespace {

std::string show_yearly_rate(double rate) {
  if (rate > 100) return "over 10,000%";
  return rate < -0.999 ? "nearly -100%" : show_share(std::abs(rate) < 5e-6 ? 0 : rate);
}

/// The one that costs more at first, and the other.
Pair investor_first(Pair pair, const Returns& returns) {
  return returns.a_pays_first ? pair : Pair{pair[1], pair[0]};
}

std::string why_no_irr(Pair pair, const Returns& returns) {
  if (!returns.differ) return "their cash is the same in every month";
  if (returns.rates.empty())
    return called(*investor_first(pair, returns)[1]) + " is cheaper at every discount rate";
  const std::vector<std::string> rates = mapped(returns.rates, show_yearly_rate);
  return fmt::format("they cost the same at {} rates, {}, so go by the NPV", rates.size(), listed(rates));
}

bool has_loan(const Scenario& scenario, Pair pair) {
  return std::ranges::any_of(scenario.with_overflows({pair[0], pair[1]}),
                             [](const Option* link) { return link->terms.has("loan.rate"); });
}

}  // namespace

std::string describe_irr(const Scenario& scenario, const PaybackResult& result) {
  const Pair pair = result.pair;
  const std::string_view loans = has_loan(scenario, pair) ? "Loans aside, " : "";
  const std::optional<double> irr = result.returns.irr();
  if (!irr) {
    return fmt::format("{}{} has no {}IRR against {}: {}.", loans, called(*pair[0]),
                       result.returns.rates.empty() ? "" : "single ", called(*pair[1]),
                       why_no_irr(pair, result.returns));
  }
  const auto [investor, other] = investor_first(pair, result.returns);
  const bool resold = result.prices.at(investor == pair[0] ? 0 : 1).is_resold;
  return fmt::format("{}{} has an IRR of {} a year against {}{}{}; the discount rate is {}.", loans,
                     called(*investor), show_yearly_rate(*irr), called(*other),
                     scenario.top.number("finance.tax_rate") > 0 ? ", after tax" : "",
                     resold ? ", counting its resale" : "",
                     show_share(scenario.top.number("finance.discount_rate")));
}

void add_irr_data(const PaybackResult& result, Json& object) {
  const Pair pair = result.pair;
  const std::optional<double> irr = result.returns.irr();
  object.set("irr", irr);
  object.set("irr_of", irr ? Json(investor_first(pair, result.returns)[0]->name) : Json());
  object.set("irr_reason", irr ? Json() : Json(why_no_irr(pair, result.returns)));
}

}  // namespace gputco
