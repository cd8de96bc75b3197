#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/vet/rent_record.hpp"
#include "math/ledger.hpp"
#include "scenario/record.hpp"
#include "scenario/scenario.hpp"

namespace gputco {

/// Something to ask the provider about. It does not show that anything is wrong.
struct QuoteFlag {
  std::string_view code;
  std::string message;
  std::string ask;
};

struct VettedQuote {
  const Gpu* gpu = nullptr;
  std::string kind;
  int term_months = 0;
  std::optional<double> exchange_rate;
  bool has_fees = false;
  Ledger ledger;  ///< Always busy, over the term or else one month.
  double all_in_per_gpu_hour = 0;
  double rent_per_gpu_hour = 0;       ///< With fees, but not storage and egress, as catalog prices are.
  std::optional<double> commitment;   ///< That rent over the term.
  std::optional<PriceMarket> market;  ///< The medians of these two are in the quote's currency.
  std::optional<PriceMarket> on_demand;
  std::optional<double> break_even_utilization;  ///< Above 1 where on demand is always cheaper.
  std::optional<RentInRecord> record;            ///< Of on-demand rents at its kind of provider.
  std::vector<QuoteFlag> flags;

  /// For a GPU-hour, in the quote's currency.
  [[nodiscard]] double price_of(const Offer& offer) const {
    return from_dollars(offer.effective_per_gpu_hour(), exchange_rate);
  }
};

/// Throws InputError.
[[nodiscard]] VettedQuote vet_quote(const Record& quote, const Catalog& catalog);

[[nodiscard]] std::vector<QuoteFlag> quote_flags(const Record& quote, const VettedQuote& vetted);

}  // namespace gputco
