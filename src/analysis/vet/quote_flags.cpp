#include <fmt/format.h>

#include <cmath>

#include "analysis/vet/quote.hpp"
#include "base/units.hpp"
#include "catalog/constants.hpp"

namespace gputco {
namespace {

using QuoteFlags = std::vector<QuoteFlag>;

const Constants& quote_checks() {
  static const Constants table("quote_checks.csv");
  return table;
}

void flag_price(const Record& quote, const VettedQuote& vetted, QuoteFlags& flags) {
  const double far = quote_checks()["far_from_market"].value - rounding_slack;
  const double above = vetted.market ? (vetted.rent_per_gpu_hour / vetted.market->median) - 1 : 0;
  const std::string ask_to_bypass =
      "Ask who runs the machines, what the seller adds, and for a price from the operator.";
  if (above <= -far) {
    const bool unlike = vetted.market.value().term_months == 0 && vetted.term_months > 0;
    flags.push_back(
        {"below_market",
         fmt::format("The rent is {} under the market's median{}.", show_share(-above, 2),
                     unlike ? " on demand, though a commitment does earn a discount" : ""),
         "Ask why, and for the exact GPU model, who owns the hardware, and a run on it before you pay."});
  }
  if (const std::optional<double> cost = quote.number("reseller_pays")) {
    const double markup = (vetted.rent_per_gpu_hour / *cost) - 1;
    if (markup >= quote_checks()["large_markup"].value - rounding_slack)
      flags.push_back({"reseller_markup",
                       fmt::format("The reseller adds {} to what it pays.", show_share(markup, 2)),
                       ask_to_bypass});
  } else if (above >= far && quote.number("reseller") == 1) {
    flags.push_back({"reseller_markup",
                     fmt::format("The reseller asks {} over the market's median.", show_share(above, 2)),
                     ask_to_bypass});
  } else if (above >= far) {
    const double node_gpus = quote.number("gpus_per_node").value_or(usual_node_gpus);
    // Such a rent is nearer to the median of a whole node than to that of one GPU.
    const bool looks_like_node_rent = node_gpus > 1 && above + 1 > std::sqrt(node_gpus);
    flags.push_back({"above_market",
                     fmt::format("The rent is {} over the market's median, as a reseller's may be.",
                                 show_share(above, 2)),
                     looks_like_node_rent
                         ? fmt::format("Check that it is not the price of a node of {} GPUs. {}",
                                       show_number(node_gpus), ask_to_bypass)
                         : ask_to_bypass});
  }
}

void flag_terms(const Record& quote, const VettedQuote& vetted, QuoteFlags& flags) {
  if (const double deposit = quote.number("deposit").value_or(0);
      deposit > quote_checks()["large_deposit"].value) {
    const std::string amount =
        vetted.commitment ? ": " + quote.currency().rounded(deposit * *vetted.commitment) : "";
    flags.push_back(
        {"large_deposit",
         fmt::format("{} is paid in advance{}.", deposit == 1 ? "Everything" : show_share(deposit), amount),
         "Ask to pay by the month or through escrow, and for a refund if it is not delivered."});
  }
  const Constant* lead = quote_checks().find("lead_weeks:" + vetted.gpu->id);
  if (lead != nullptr && quote.has("delivery_weeks") &&
      quote.number("delivery_weeks") < quote_checks()["instant_weeks"].value) {
    flags.push_back({"instant_delivery",
                     fmt::format("Delivery is almost at once, and new {} take about {} weeks.",
                                 vetted.gpu->id, show_number(lead->value)),
                     "Ask whether they are installed already, and to log in to them."});
  }
  if (quote.text("sold_as") == "dedicated" && quote.has("tenancy") && quote.text("tenancy") != "dedicated") {
    flags.push_back({"shared_as_dedicated",
                     "It is sold as dedicated, and its terms let others share the machines.",
                     "Ask for whole machines and whole GPUs in the contract."});
  }
}

void flag_silences(const Record& quote, QuoteFlags& flags) {
  if (!quote.has("interconnect") &&
      quote.number("gpus") > quote.number("gpus_per_node").value_or(usual_node_gpus)) {
    flags.push_back({"no_interconnect", "It has several nodes, and states no network between them.",
                     "Ask for its kind and speed, and for nccl-tests output across all the nodes."});
  }
  if (!quote.has("data_center"))
    flags.push_back({"no_data_center", "No data centre is named.",
                     "Ask for the facility and its operator, and confirm it with them."});
  if (quote.number("references") != 1)
    flags.push_back({"no_references",
                     quote.has("references") ? "No references are given." : "References are not mentioned.",
                     "Ask for two customers with a cluster of this size."});
  if (quote.number("trial") != 1)
    flags.push_back({"no_trial", quote.has("trial") ? "No trial is offered." : "A trial is not mentioned.",
                     "Ask to run your own job on these machines first."});
  if (!quote.has("storage_per_gb_month"))
    flags.push_back({"storage_unpriced", "The price of storage is not stated.",
                     "Ask for it in writing, with its speed."});
  if (!quote.has("egress_per_gb"))
    flags.push_back({"egress_unpriced", "The price of egress is not stated.",
                     "Ask what it costs to take all your data out."});
}

}  // namespace

std::vector<QuoteFlag> quote_flags(const Record& quote, const VettedQuote& vetted) {
  QuoteFlags flags;
  flag_price(quote, vetted, flags);
  flag_terms(quote, vetted, flags);
  flag_silences(quote, flags);
  return flags;
}

}  // namespace gputco
