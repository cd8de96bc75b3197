// Reservations: every hour of a term is paid, used or not.
#include <fmt/format.h>

#include "base/units.hpp"
#include "cost/cloud.hpp"
#include "cost/fleet.hpp"

namespace gputco {
namespace {

/// The month in which the first term is signed, which is the one before it begins.
Formula first_signing(const Inputs& terms) {
  return terms.has("from") ? terms["from"] - 1 : 0;
}

/// The terms of one purchase that fall within the horizon. A term is known by the month in which it is
/// signed.
class Contract {
 public:
  Contract(const CostInputs& given, Inputs terms, Costing& costing)
      : terms_(std::move(terms)),
        first_term_(terms_.settings()),
        horizon_months_(given.shared.horizon_months),
        renews_(first_term_.renews && first_term_.until < horizon_months_),
        horizon_(given.shared.horizon),
        first_(first_signing(terms_)),
        quoted_in_(first_signing(given.terms)),
        has_own_start_(terms_.has("from") && terms_.settings().find("from")->purchase),
        length_(terms_.has("until") ? named("term_months", "months", terms_["until"] - first_)
                                    : terms_["term_months"]) {
    if (const std::optional<int> month = given.option.not_renewed_after; month && renews_)
      last_month_ = first_term_.last_month_of_term_in(*month);
    const bool resized =
        given.option.settled_sizes.empty()
            ? !terms_.has("nodes") && given.option.overflow().empty() && may_change_over_time(given)
            : given.option.settled_sizes.size() > 1;
    for (int i = 0; i <= (resized ? renewals() : 0); ++i) {
      const Formula last = resized || !renews_ ? signing(i + 1) : horizon_;
      sizes_.push_back(fleet_size(given, terms_, signing(i) + 1, last, costing));
    }
    current_ = renews_ ? named("term_signed_in", "",
                               first_ + length_ * floor(max(month() - terms_["from"], 0) / length_))
                       : first_;
  }

  [[nodiscard]] Purchase purchase() const {
    const Formula begun = first_term_.from > 1 ? month() > first_ : running();
    if (last_month_) return {terms_, nodes(current_), when(begun, month() <= *last_month_)};
    const bool ends = !renews_ && first_term_.until < horizon_months_;
    return {terms_, nodes(current_),
            ends ? named("in_term", "", when(begun, month() <= first_ + length_)) : begun};
  }

  void add_orders(Costing& costing) const {
    for (std::size_t term = 0; term < sizes_.size(); ++term) {
      const Formula signed_in = signing(static_cast<int>(term));
      costing.orders.push_back(
          {Acquisition::reserve, signed_in + 1, sizes_[term], length_ * monthly_cost(signed_in),
           std::string(terms_.settings().text("offer")), first_term_.months(), renews_ && sizes_.size() == 1,
           term > 0, std::string(terms_.settings().text("gpu")), terms_["gpus_per_node"]});
    }
  }

  /// The months of the first term that come after the horizon.
  [[nodiscard]] int months_stranded() const { return std::max(first_term_.until - horizon_months_, 0); }
  /// Likewise of the last renewal.
  [[nodiscard]] int months_owed() const {
    return renews_ ? first_term_.until + (renewals() * first_term_.months()) - horizon_months_ : 0;
  }

  void add_lines(const Purchase& served, Costing& costing) const {
    if (terms_.has("upfront_per_node") || terms_.has("prepaid")) add_upfront(served.in_service, costing);
    const Formula hourly = named("node_price", "$/node-hour",
                                 price(list_price_of(current_) * (1 - terms_["prepaid"]), current_));
    costing.add_hourly_expense("compute", served.busy_node_hours * hourly);
    const Formula idle =
        named("idle_node_hours", "node-hours",
              when(served.in_service, served.nodes * hours_per_month - served.busy_node_hours));
    costing.add_hourly_expense("unused_commitment", idle * hourly);
    costing.rent = costing.rent + when(served.in_service, monthly_rent(current_));
    if (months_stranded() > 0) {
      const Formula hours = (first_ + length_ - horizon_) * hours_per_month;
      costing.add_expense("stranded_commitment", in_month(horizon_, served.nodes * hours * hourly));
    }
    if (months_owed() > 0) {
      const Formula last = signing(renewals());
      costing.owed_after_horizon =
          costing.owed_after_horizon + (last + length_ - horizon_) * monthly_cost(last);
    }
  }

 private:
  [[nodiscard]] int renewals() const {
    return renews_ ? (horizon_months_ - first_term_.from) / first_term_.months() : 0;
  }
  [[nodiscard]] Formula signing(int term) const { return first_ + length_ * term; }

  [[nodiscard]] Formula is_signing_month() const {
    if (!renews_) return equals(month(), first_);
    const Formula terms_past =
        floor(first_.is_literal(0) ? month() / length_ : max(month() - first_, 0) / length_);
    return when(month() < (last_month_ ? min(horizon_, *last_month_) : horizon_),
                equals(month(), first_ + length_ * terms_past));
  }

  [[nodiscard]] Formula nodes(const Formula& signed_in) const {
    Formula size = sizes_.back();
    for (std::size_t i = sizes_.size() - 1; i > 0; --i)
      size = choice(signed_in < signing(static_cast<int>(i)), sizes_[i - 1], size);
    return sizes_.size() == 1 ? size : named("nodes_reserved", "nodes", size);
  }

  [[nodiscard]] Formula list_price_of(const Formula& signed_in) const {
    return list_price(terms_, signed_in + 1);
  }

  [[nodiscard]] Formula upfront_fee_of(const Formula& signed_in) const {
    return terms_["upfront_per_node"] * terms_.as_of("price_factor", signed_in + 1);
  }

  /// A price is fixed for a term, and a quote holds for the start that its option names.
  [[nodiscard]] Formula price(const Formula& list, const Formula& signed_in) const {
    return net_of_terms(terms_, list) *
           (renews_ || has_own_start_
                ? power(1 + terms_["price_change_per_year"], (signed_in - quoted_in_) / 12)
                : 1);
  }

  /// A month's share of all that a term costs.
  [[nodiscard]] Formula monthly_rent(const Formula& signed_in) const {
    return nodes(signed_in) *
           price(list_price_of(signed_in) * hours_per_month + upfront_fee_of(signed_in) / length_, signed_in);
  }

  [[nodiscard]] Formula monthly_cost(const Formula& signed_in) const {
    return monthly_rent(signed_in) * (1 + terms_["sales_tax"]);
  }

  [[nodiscard]] Formula months_within_horizon(const Formula& signed_in) const {
    return min(length_, horizon_ - signed_in);
  }

  /// A renewal that the horizon cuts short is charged pro rata; the first term never is.
  [[nodiscard]] Formula upfront(const Formula& signed_in) const {
    const Formula prepaid = terms_["prepaid"] * list_price_of(signed_in) * length_ * hours_per_month;
    const Formula whole = nodes(signed_in) * price(upfront_fee_of(signed_in) + prepaid, signed_in);
    return renews_ ? whole * months_within_horizon(signed_in) / length_ : whole;
  }

  /// What was paid before month 0 is sunk, and so is neither cash nor a deduction.
  void add_upfront(const Formula& in_service, Costing& costing) const {
    const bool began_earlier = first_term_.from < 1;
    if (!began_earlier) costing.capital = costing.capital + upfront(first_);
    const Formula deducted =
        when(began_earlier ? 0 <= current_ : 1, upfront(current_) / months_within_horizon(current_));
    costing.add("upfront", {when(is_signing_month(), upfront(month())), when(in_service, deducted)});
  }

  Inputs terms_;
  FirstTerm first_term_;
  int horizon_months_;
  bool renews_;  ///< Within the horizon.
  Formula horizon_;
  Formula first_;
  Formula quoted_in_;
  bool has_own_start_;
  Formula length_;
  Formula current_;  ///< When the term was signed that a month of service belongs to.
  std::vector<Formula> sizes_;
  std::optional<int> last_month_;  ///< Where an analysis ends a contract that would renew.
};

void warn_of_months_after_horizon(const CostInputs& given, const std::vector<Contract>& contracts,
                                  Costing& costing) {
  const int horizon = given.shared.horizon_months;
  if (const int months = std::ranges::max(mapped(contracts, &Contract::months_stranded)); months > 0) {
    costing.warnings.push_back({"stranded_commitment", 1, [=](Evaluator&) {
                                  return fmt::format(
                                      "its term runs {} past the horizon, and they are still owed. A horizon "
                                      "of {} months would cover it.",
                                      show_count(months, "month"), horizon + months);
                                }});
  }
  if (const int months = std::ranges::max(mapped(contracts, &Contract::months_owed)); months > 0) {
    const Formula owed = costing.owed_after_horizon;
    costing.warnings.push_back(
        {"owed_after_horizon", owed, [=, currency = given.shared.resolved.currency()](Evaluator& values) {
           return fmt::format(
               "its last renewal runs {} past the horizon. That owes {} more, which its total leaves out.",
               show_count(months, "month"), currency.rounded(values.value(owed)));
         }});
  }
}

}  // namespace

void cost_reserved(const CostInputs& given, Costing& costing) {
  const std::vector<Contract> contracts =
      mapped(purchases_of(given.terms), [&](const Inputs& terms) { return Contract(given, terms, costing); });
  std::vector<Purchase> purchases = mapped(contracts, &Contract::purchase);
  serve_with_fleet(given, purchases, costing);
  for (const Contract& contract : contracts) contract.add_orders(costing);
  costing.standing = purchases.size() == 1
                         ? purchases.front().in_service
                         : named("in_term", "", sum_over(purchases, &Purchase::in_service) > 0);
  for (std::size_t i = 0; i < contracts.size(); ++i) contracts[i].add_lines(purchases[i], costing);

  warn_of_months_after_horizon(given, contracts, costing);
  if (!given.option.overflow().empty() && !given.option.has_purchases() &&
      given.shared.top.has("workload.growth_per_year")) {
    costing.warnings.push_back(
        {"one_size_for_all_terms", 1 - equals(given.shared.top["workload.growth_per_year"], 0),
         [](Evaluator&) {
           return "demand changes over time, yet the same number of nodes is reserved throughout. Resizing "
                  "at a renewal may cost less.";
         }});
  }
}

}  // namespace gputco
