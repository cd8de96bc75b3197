#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/figures.hpp"
#include "base/lists.hpp"
#include "catalog/rent_kind.hpp"
#include "scenario/key.hpp"
#include "scenario/section.hpp"
#include "scenario/setting.hpp"
#include "text/document.hpp"
#include "usage/levels.hpp"

namespace gputco {

inline constexpr std::size_t most_options = 1000;
inline constexpr std::size_t most_list_items = 1000;
inline constexpr std::size_t most_purchases = 240;
inline constexpr std::size_t longest_chain = 16;

/// A file's name is relative to the scenario, or to the current folder if a flag gave it.
[[nodiscard]] std::string file_named_at(const Position& named_at, std::string_view name);

/// A catalog price in the scenario's currency. `Number` is a double or a Formula.
template <typename Number>
[[nodiscard]] Number from_dollars(const Number& price, const std::optional<Number>& exchange_rate) {
  return exchange_rate ? price * *exchange_rate : price;
}

/// The jobs that a replay has sent to a fleet's overflow.
struct Spill {
  std::vector<double> share_by_month;  ///< Of all the work, from month 0.
  std::vector<DemandLevel> levels;  ///< The GPUs that they run on at once, each with its share of their work.
};

/// How busy a fleet is, where an analysis settles that. The fleet is then never ruled out for its size: it
/// does as much of the work as fits its hours.
struct SettledUse {
  double factor = 1;           ///< Multiplies the work that it would do.
  std::optional<Spill> spill;  ///< What it passes on, in place of the demand above its capacity.
};

/// Whether the terms of an option, or of a purchase, are those of nodes that are owned already.
[[nodiscard]] inline bool is_owned_already(const Section& terms) {
  return terms.find_within("existing") != nullptr;
}

struct Option {
  std::string name;
  Position where;
  Section terms;
  std::string ruled_out;  ///< Why it cannot do the work, where that is known before it is priced.
  Warnings warnings;
  bool is_committed = false;       ///< It stands under `committed`, and is paid for whatever is decided.
  bool lacks_price = false;        ///< Whether that is for want of a price.
  bool has_suspect_price = false;  ///< Whether `catalog lint` doubts its price, or that looks like a slip.
  bool is_from_users_catalog = false;
  bool takes_default_prepayment = false;
  bool is_signed_for_one_run = false;  ///< In `estimate`: a contract whose whole term one run pays for.
  std::optional<Setting> supply_of_fallback;  ///< For spot, the `max_gpus` that its on-demand row states.
  std::vector<Key> us_figures;  ///< Its defaults that are American, in a scenario that is set elsewhere.
  std::optional<SettledUse> settled_use;
  /// Where an analysis holds a fleet at the sizes that were planned: one for each term that is sized afresh.
  std::vector<double> settled_sizes;
  std::optional<int>
      not_renewed_after;  ///< Where an analysis ends a contract with the term that holds this month.

  [[nodiscard]] Procurement procurement() const;
  [[nodiscard]] bool is(Procurements set) const { return set.has(procurement()); }
  [[nodiscard]] bool is_ranked() const { return !is_committed && terms.number("rank") != 0; }
  [[nodiscard]] bool has_purchases() const { return !terms.purchases().empty(); }
  [[nodiscard]] bool states_size() const { return terms.has("nodes") || has_purchases(); }
  /// Each purchase as an option of its own, or else the option itself.
  [[nodiscard]] std::vector<Option> each_purchase() const;
  [[nodiscard]] bool has_written_key() const {
    return std::ranges::any_of(terms.settings(), [](const Setting& one) { return one.origin->is_written(); });
  }
  [[nodiscard]] bool is_existing() const { return is_owned_already(terms); }
  /// Whether it is priced as arriving when it is ordered, although the catalog knows of a usual wait.
  [[nodiscard]] bool ignores_usual_wait() const {
    return terms.number("usual_lead_time_months") > 0 && !terms.has("lead_time_months") && !is_existing();
  }
  /// The catalog offer, system or device that it names, if any.
  [[nodiscard]] std::string_view catalog_entry() const;
  /// That, and those that its purchases name.
  [[nodiscard]] std::vector<std::string> catalog_entries() const;
  /// The provider of its catalog offer, if it has one.
  [[nodiscard]] std::string_view provider() const {
    const std::string_view offer = terms.text("offer");
    return offer.substr(0, offer.find('/'));
  }
  /// Whether it is spot or a marketplace, which a buyer may not want to rely on.
  [[nodiscard]] bool is_unsteady() const {
    return procurement() == Procurement::spot || terms.text("provider_kind") == "marketplace";
  }
  /// The market that the rent of a cloud option follows.
  [[nodiscard]] RentKind rent_kind() const {
    return rent_kind_of(terms.text("provider_kind"), procurement());
  }
  [[nodiscard]] RentKind on_demand_rent_kind() const {
    return rent_kind_of(terms.text("provider_kind"), Procurement::on_demand);
  }
  /// The option that takes its overflow, if any.
  [[nodiscard]] std::string_view overflow() const;
  /// Whether spot falls back on the same node's on-demand price.
  [[nodiscard]] bool falls_back_on_demand() const;
  /// The rent or the price of a node, or null.
  [[nodiscard]] const Setting* main_price() const {
    return terms.find(is(procured::cloud) ? Key("price_per_node_hour") : Key("price_per_node"));
  }
  /// "options.NAME." or "committed.NAME."
  [[nodiscard]] std::string prefix() const { return (is_committed ? "committed." : "options.") + name + "."; }
  /// Where a key is written, or else where the option is.
  [[nodiscard]] Position position(Key key) const;
};

/// The months of a contract's first term, from the terms of an option or of a purchase.
struct FirstTerm {
  explicit FirstTerm(const Section& terms)
      : from(terms.whole("from")),
        until(terms.has("until") ? terms.whole("until") : from + terms.whole("term_months") - 1),
        renews(!terms.has("until") && terms.truth("renew") == true) {}

  [[nodiscard]] int months() const { return until - from + 1; }
  /// Of the last term that has begun by that month.
  [[nodiscard]] int last_month_of_term_in(int month) const {
    return renews ? until + (std::max(month - from, 0) / months() * months()) : until;
  }

  int from;
  int until;
  bool renews;
};

[[nodiscard]] inline int delivery_month(const Section& terms) {
  return terms.whole("order_month") + terms.whole("lead_time_months");
}

/// The key that ends the service of owned nodes that are not replaced, if any does.
[[nodiscard]] std::optional<Key> life_until_retired(const Section& terms);

/// A setting, and the option that it belongs to: none for the top level.
struct PlacedSetting {
  const Option* option = nullptr;
  const Setting* setting = nullptr;

  [[nodiscard]] std::string path() const {
    return (option != nullptr ? option->prefix() : "") + setting->path();
  }
};

/// The members of `uncertainty`, each with the file or the flag that states it.
using WrittenRanges = std::vector<Document>;
/// Adds a range in place of any other of its name.
void restate_range(WrittenRanges& ranges, Document range);

/// The settings of a scenario: as they are written, or within a `Case` with all that the resolver adds.
struct Scenario {
  Position where;
  Section top;
  std::vector<Option> options;
  bool drawn_from_catalog = false;
  Warnings warnings;
  std::string pinned_by;          ///< The lock file that its prices come from, if any.
  WrittenRanges uncertainty;      ///< See `uncertainty_of`.
  std::vector<Option> committed;  ///< They serve the demand first, in this order.
  bool is_for_plan = false;  ///< `plan` chooses the overflows, so an option that starts late need name none.

  [[nodiscard]] Calendar calendar() const;
  [[nodiscard]] int horizon_months() const { return top.whole("horizon_months"); }
  [[nodiscard]] Currency currency() const;
  [[nodiscard]] bool may_wait() const { return top.truth("workload.may_wait") == true; }
  [[nodiscard]] bool limits_waits() const { return top.has("requirements.max_wait_hours"); }
  /// Whether a fleet need not hold the peak. A limit on waits allows that, though not waiting for spot.
  [[nodiscard]] bool may_queue() const { return may_wait() || limits_waits(); }
  /// Not the opposite of `may_wait`: with a lock file that has no default for that key, neither holds, and
  /// work waits wherever nothing else would take it.
  [[nodiscard]] bool must_not_wait() const { return top.has("workload.may_wait") && !may_wait(); }
  /// Whether an option that needs more than its `max_gpus` is left out, and not just warned of.
  [[nodiscard]] bool holds_to_supply() const {
    return drawn_from_catalog && top.truth("requirements.any_supply") != true;
  }
  [[nodiscard]] const Option* find(std::string_view name) const {
    return first_with(options, &Option::name, name);
  }
  /// An option or a committed fleet, whose names differ.
  [[nodiscard]] const Option* find_any(std::string_view name) const {
    return find(name) != nullptr ? find(name) : first_with(committed, &Option::name, name);
  }
  /// Calls `visit` with each committed fleet, and then each option.
  template <typename Visit>
  void for_each_option(Visit visit) {
    for (Option& fleet : committed) visit(fleet);
    for (Option& option : options) visit(option);
  }
  template <typename Visit>
  void for_each_option(Visit visit) const {
    for (const Option& fleet : committed) visit(fleet);
    for (const Option& option : options) visit(option);
  }
  /// Throws InputError with the nearest name.
  [[nodiscard]] const Option& option(std::string_view name, const Position& asked_at = {}) const;
  [[nodiscard]] std::vector<std::string> option_names() const { return mapped(options, &Option::name); }
  /// The option that a path such as NAME.KEY starts with. Names may hold dots, so the longest that fits is
  /// taken.
  [[nodiscard]] const Option& option_at_start_of(std::string_view path, const Position& asked_at) const;
  /// The option, and each that takes overflow from it in turn.
  [[nodiscard]] std::vector<const Option*> chain(const Option& first) const;
  /// These options and those that take their overflow, each once.
  [[nodiscard]] std::vector<const Option*> with_overflows(const std::vector<const Option*>& firsts) const;
  /// All that serves the demand where one of these is chosen: they, their overflows and the committed fleets.
  [[nodiscard]] std::vector<const Option*> links_of(const std::vector<const Option*>& firsts) const;
  /// Whether any option, or the workload, has a schedule, a burst, a one-off run, purchases or committed
  /// capacity.
  [[nodiscard]] bool has_dated_inputs() const;
  /// A setting's number, in the scenario's currency where it is a price.
  [[nodiscard]] double value(const Setting& setting) const;
  /// The currency that a setting's own number is in.
  [[nodiscard]] Currency currency_of(const Setting& setting) const {
    return setting.in_dollars ? Currency() : currency();
  }
  /// The top level's, then those of `links_of` these options.
  [[nodiscard]] std::vector<PlacedSetting> settings_of(const std::vector<const Option*>& firsts) const;
  /// The setting behind each input of one of an option's formulas, in the order of reading.
  [[nodiscard]] std::vector<PlacedSetting> settings_behind(const Formula& formula, const Option& first) const;
  [[nodiscard]] Position position(Key key) const;
  [[nodiscard]] std::string file_named_by(Key key) const {
    return file_named_at(position(key), top.text(key));
  }
  [[nodiscard]] std::vector<std::string> files_named_by(Key key) const;
};

}  // namespace gputco
