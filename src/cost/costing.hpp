#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "cost/demand.hpp"
#include "cost/inputs.hpp"
#include "formula/evaluator.hpp"
#include "resolve/inputs.hpp"
#include "scenario/scenario.hpp"

namespace gputco {

/// Money in each month, with the part of it that lowers taxable profit in each month.
struct Flow {
  Formula cash;
  Formula deductible;

  [[nodiscard]] Flow operator+(const Flow& other) const {
    return {cash + other.cash, deductible + other.deductible};
  }
};

/// What a flow is in the books.
enum class FlowKind : std::uint8_t {
  operating,     ///< Deducted as it is paid, or over the term that it prepays.
  asset,         ///< A purchase, deducted as depreciation.
  sale,          ///< Proceeds; the book value less the proceeds is deducted.
  forgone_sale,  ///< The opposite of selling existing nodes in month 0.
  loan,          ///< Borrowing and payments, of which the interest is deducted.
  overflow,      ///< All the flows of another link, which has their kinds.
};

struct Posting {
  FlowKind kind;
  Flow flow;
};

struct CostLine {
  std::string id;
  Flow flow;
};

/// The codes of the remarks that analyses act on.
inline constexpr std::string_view work_waits = "work_waits";
inline constexpr std::string_view waits_too_long = "waits_too_long";
inline constexpr std::string_view over_quota = "too_large";
inline constexpr std::string_view beyond_supply = "beyond_supply";
inline constexpr std::string_view no_fabric = "no_fabric";
inline constexpr std::string_view idle_overflow_fleet = "idle_overflow_fleet";
inline constexpr std::string_view below_job_size = "below_job_size";
inline constexpr std::string_view below_least_size = "below_least_size";

/// Something to tell the user whenever `applies` is not 0.
struct Remark {
  std::string_view code;
  Formula applies;
  std::function<std::string(Evaluator&)> text;
  std::string_view advice;  ///< A further sentence, which a verdict leaves out.
};

/// The sizes among which the cheapest fleet is sought. Its size is the input at `path`.
struct FleetSearch {
  std::string path;
  Formula least;
  Formula most;
  Formula step;
};

/// The size of a fleet, or of one term, that is raised until waits are within `requirements.max_wait_hours`.
struct SizeForWait {
  Formula nodes;  ///< An input.
  Formula least;
  Formula step;
  Formula first_month;
  Formula last_month;
};

enum class Acquisition : std::uint8_t { buy, lease, keep, reserve };

/// Nodes that are ordered together, or a term of a contract that sets its size. `Number` is a Formula or a
/// double.
template <typename Number>
struct Order {
  Acquisition way = Acquisition::buy;
  Number month;  ///< Of the order, or the term's first.
  Number nodes;
  Number commits;  ///< All that signing makes due: the price with its fabric, the lease, or the whole term.
  std::string catalog_entry;
  int term_months = 0;
  bool renews = false;      ///< Within the horizon.
  bool is_renewal = false;  ///< Of a contract that is sized afresh for each term.
  std::string gpu;          ///< Empty for the workload's own.
  Number gpus_per_node = 1;
};

/// The formulas of one option for one demand, before tax.
struct Costing {
  const Option* option = nullptr;
  std::vector<CostLine> lines;
  std::unordered_map<std::string, std::size_t> later_lines;  ///< The places of all but the first few, by id.
  std::vector<Posting> postings;                             ///< The same flows as `lines`, by kind.
  Formula served;                                            ///< The reference GPU-hours that it does itself.
  Formula busy_node_hours;
  Formula busy_gpu_hours;  ///< Of a fleet, in its own GPUs.
  Formula gpus_in_service;
  std::optional<Formula> nodes;  ///< Of all a fleet's purchases; for a reservation, in its first term.
  std::vector<Formula> sizes;    ///< Of a fleet without `purchases`: one for each term that is sized afresh.
  std::vector<Order<Formula>> orders;
  Formula capacity;              ///< The reference GPUs that a fleet has in service, or that a quota allows.
  Formula most_gpus;             ///< The most of its own GPUs that a fleet has at once.
  Formula standing = running();  ///< 1 in the months in which it pays staff, storage and recurring costs.
  std::optional<Formula> utilization;
  std::optional<FleetSearch> search;
  std::vector<SizeForWait> sizes_for_wait;
  std::optional<Formula> energy;  ///< Its own kWh in each month, where its draw is known.
  std::optional<Formula> co2;     ///< Its own kg of CO2 in each month, where that is known.
  Formula staff_fte;
  /// Purchases, capital items and first prepayments, along its overflows. What is committed needs no
  /// approval.
  Formula capital;
  Formula grant;  ///< What it is given, which its own capital caps.
  /// How its own first purchases are deducted in each month: as they depreciate, and when they are sold.
  Formula first_depreciation;
  Formula first_book_value_sold;
  Formula owed_after_horizon;  ///< By all its links, for the renewals that the horizon cuts short.
  Formula site_kw;             ///< The rated power that all its links have in service.
  Formula replacements;        ///< What it pays in each month to buy worn-out things again.
  Formula refreshes;           ///< 1 in each month in which its own hardware is sold and bought again.
  Formula room;                ///< What its own colocation or room costs a month.
  Formula network;             ///< What its own fabric costs.
  Formula passed_on_cash;      ///< What it pays for the work that it does not do itself.
  Formula data_cash;           ///< Its own storage and egress.
  Formula hourly_cash;         ///< What it pays by the hour, for nodes or power, before sales tax.
  Formula rent;  ///< What a provider bills for its nodes, with each prepayment spread over its term.
  Formula credits_used;
  Formula sales;         ///< What selling hardware brings in, as a negative amount.
  Flow outside_payback;  ///< Loans, and the sales at the horizon.
  Flow outside_upfront;  ///< A forgone sale, which costs no cash upfront.
  std::vector<Remark> failures;
  std::vector<Remark> warnings;
  std::optional<Demand> passed_on;
  std::shared_ptr<const Costing> overflow;
  Flow overflow_flow;
  std::vector<std::shared_ptr<const Costing>> committed;  ///< Of the option that is chosen.
  std::optional<std::vector<CostLine>> lines_without_links;

  /// Adds to the line of that id. An amount that is literally zero makes no line.
  void add(std::string_view id, const Flow& flow, FlowKind kind = FlowKind::operating);
  /// A cost that is deductible as it is paid.
  void add_expense(std::string_view id, const Formula& amount) { add(id, {amount, amount}); }
  void add_hourly_expense(std::string_view id, const Formula& amount) {
    add_expense(id, amount);
    hourly_cash = hourly_cash + amount;
  }

  [[nodiscard]] Flow sum() const;
  /// Without those that stand for other links.
  [[nodiscard]] const std::vector<CostLine>& own_lines() const {
    return lines_without_links ? *lines_without_links : lines;
  }
  /// In the order in which they take work: the committed fleets, itself, and its overflows.
  [[nodiscard]] std::vector<const Costing*> links() const;
  /// The flows of one kind, without those of its other links.
  [[nodiscard]] Flow own_sum_of(FlowKind kind) const;
  /// What all its links are granted.
  [[nodiscard]] Formula all_grants() const { return sum_of_all(mapped(links(), &Costing::grant)); }
  /// The flows of one kind, in all its links.
  [[nodiscard]] Flow sum_of(FlowKind kind) const;
};

/// What a cost model works from.
struct CostInputs {
  const SharedInputs& shared;
  const Option& option;
  const Inputs& terms;
  const Demand& demand;
  const Option& head;  ///< The first link of the chain.

  [[nodiscard]] bool takes_overflow() const { return &option != &head; }
  [[nodiscard]] bool has_whole_demand() const { return &demand == &shared.demand; }
  /// Whether another link takes what a fleet cannot serve.
  [[nodiscard]] bool passes_on() const { return option.is_committed || !option.overflow().empty(); }
};

/// The committed fleets, and the demand that they leave.
struct Commitments {
  explicit Commitments(const SharedInputs& shared);

  std::vector<std::shared_ptr<const Costing>> fleets;
  Demand rest;
};

/// An option's lines, with its chain of overflows as the line `overflow`, and then the line `committed`.
[[nodiscard]] Costing cost_option(const SharedInputs& shared, const Option& option);
/// An option and its overflows, for some part of the demand.
[[nodiscard]] Costing cost_of_serving(const SharedInputs& shared, const Option& option, const Demand& demand);

}  // namespace gputco
