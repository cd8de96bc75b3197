#include "cost/capital.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/units.hpp"
#include "cost/cluster.hpp"
#include "cost/finance.hpp"

namespace gputco {
namespace {

constexpr int never_bought = std::numeric_limits<int>::max();

Formula node_price(const Inputs& terms) {
  Formula parts;
  for (std::size_t i = 0; i < terms.settings().count("parts[]"); ++i) {
    parts = parts + terms.at("parts[].price", i) * terms.at("parts[].count", i);
  }
  return terms["price_per_node"] + named("price_per_node", "$/node", parts);
}

/// When hardware is bought, how old it is, and when it is sold.
struct Lives {
  Formula life;
  Formula in_use;
  Formula age;
  Formula refresh;     ///< 1 in a month in which it is sold and bought again.
  Formula retirement;  ///< 1 in the month in which it is sold for good, where that is before the horizon.
};

/// With no `stated_life`, it lasts to the horizon.
Lives lives_from(const CostInputs& given, const Formula& start, int start_month, const Inputs& terms,
                 const Setting* stated_life) {
  const Formula since = month() - start;
  if (stated_life == nullptr)
    return {named("life_months", "months", given.shared.horizon - start), since > 0, since};
  const Formula life = terms.at(stated_life->key, stated_life->index);
  if (stated_life->number() >= given.shared.horizon_months - start_month) return {life, since > 0, since};
  if (terms.settings().truth("replace") == false)
    return {.life = life,
            .in_use = when(since > 0, since <= life),
            .age = since,
            .retirement = equals(since, life)};
  const Formula age = named("age", "months", since - life * floor(max(since - 1, 0) / life));
  return {life, since > 0, age,
          named("refresh", "", when(month() < given.shared.horizon, equals(age, life)))};
}

Formula value_left(const Inputs& terms, const Lives& lives) {
  return named("value_left", "share",
               terms.has("value_loss_per_year") ? power(1 - terms["value_loss_per_year"], lives.age / 12)
                                                : 1 - (1 - terms["resale_share"]) * lives.age / lives.life);
}

/// Something that is bought, depreciated, replaced and sold.
struct Investment {
  std::vector<std::pair<std::string_view, Formula>> prices;  ///< By the line that each goes into.
  std::string_view sale_line;
  Lives lives;
  Formula ordered_in;
  Formula paid;  ///< The share of the first purchase that falls due in each month.
  Formula value_left;
  bool is_replacement = false;  ///< Of nodes that were owned already.
};

/// Gives what the first purchase costs, with sales tax.
Formula add_investment(const CostInputs& given, const Inputs& terms, const Investment& investment,
                       Costing& costing) {
  const Lives& lives = investment.lives;
  const Formula bought = named("share_paid", "share", investment.paid + lives.refresh);
  const Formula depreciated = depreciated_share(terms, lives.age, lives.life);
  const Formula depreciation =
      when(lives.in_use, depreciated - depreciated_share(terms, lives.age - 1, lives.life));
  const auto add_asset = [&](std::string_view line, const Formula& price) {
    costing.add(line, {price * bought, price * depreciation}, FlowKind::asset);
  };
  Formula capital;
  for (const auto& [line, price] : investment.prices) {
    add_asset(line, price);
    capital = capital + price;
  }
  capital = named("capital", "$", capital);
  add_asset("sales_tax", capital * terms["sales_tax"]);

  Formula cost = capital * (1 + terms["sales_tax"]);
  const Formula proceeds = capital * investment.value_left;
  const auto sale = [&](const Formula& sold) {
    return Flow{when(sold, -proceeds), when(sold, cost * (1 - depreciated) - proceeds)};
  };
  const Formula at_horizon = lives.retirement.is_literal(0) ? equals(month(), given.shared.horizon) : 0;
  const Flow sales = sale(at_horizon + lives.refresh + lives.retirement);
  costing.replacements = costing.replacements + cost * lives.refresh;
  costing.add(investment.sale_line, sales, FlowKind::sale);
  costing.sales = costing.sales + sales.cash;
  costing.outside_payback = costing.outside_payback + sale(at_horizon);
  if (given.terms.has("grant") && !investment.is_replacement) {
    const Formula is_first = running_total(lives.refresh) - lives.refresh < 1;
    costing.first_depreciation = costing.first_depreciation + when(is_first, cost * depreciation);
    costing.first_book_value_sold =
        costing.first_book_value_sold + when(is_first, sales.deductible - sales.cash);
  }
  if (terms.has("loan.rate")) {
    const Flow loan = loan_flow(terms, cost, investment.ordered_in, given.shared.horizon);
    costing.add("loan", loan, FlowKind::loan);
    costing.outside_payback = costing.outside_payback + loan;
  }
  return cost;
}

/// The nodes and their fabric, whose first life begins after month `start`.
Formula add_hardware(const CostInputs& given, const Inputs& terms, const Assets& assets, const Formula& start,
                     int start_month, const Formula& paid, Costing& costing) {
  const Lives lives = lives_from(given, start, start_month, terms, terms.settings().find("life_months"));
  costing.refreshes = costing.refreshes + lives.refresh;
  costing.network = costing.network + assets.network;
  return add_investment(
      given, terms,
      {{{"hardware", terms.has("lease.per_node_month") ? 0 : assets.hardware}, {"network", assets.network}},
       "resale",
       lives,
       terms["order_month"],
       paid,
       value_left(terms, lives),
       is_owned_already(terms.settings())},
      costing);
}

void warn_of_early_loan(const Inputs& terms, Costing& costing) {
  if (!terms.has("loan.rate") || !terms.has("deposit") || delivered_in(terms).is_literal(0)) return;
  costing.warnings.push_back(
      {"loan_before_payment", when(delivered_in(terms) > terms["order_month"], terms["deposit"] < 1),
       [](Evaluator&) {
         return "its whole loan is drawn with the order, before the rest of the price is due. So upfront "
                "is less than the down payment, and may be negative.";
       }});
}

/// The price paid for existing nodes is a sunk cost. Keeping them costs their market value today.
void add_existing(const CostInputs& given, const Inputs& terms, const Assets& assets, Costing& costing) {
  const Formula life = terms["existing.remaining_life_months"];
  const Formula market = assets.nodes_bought * terms["existing.market_value_per_node"];
  const Formula book = terms.has("existing.book_value_per_node")
                           ? assets.nodes_bought * terms["existing.book_value_per_node"]
                           : market;
  const Flow forgone{in_month(0, market), in_month(0, market - book)};
  costing.add("forgone_sale", forgone, FlowKind::forgone_sale);
  costing.add("forgone_sale", {0, when(running(), when(month() <= life, book / life))}, FlowKind::asset);
  costing.outside_upfront = costing.outside_upfront + forgone;

  const int months = terms.settings().whole("existing.remaining_life_months");
  if (months < given.shared.horizon_months) {
    if (terms.settings().truth("replace") == false) return;
    const Formula worn_out = equals(month(), life);
    const Formula cost = add_hardware(given, terms, assets, life, months, worn_out, costing);
    costing.replacements = costing.replacements + cost * worn_out;
    return;
  }
  const Formula left = in_month(given.shared.horizon, 1 - given.shared.horizon / life);
  const Flow sale{-(market * left), (book - market) * left};
  costing.add("resale", sale, FlowKind::sale);
  costing.sales = costing.sales + sale.cash;
  costing.outside_payback = costing.outside_payback + sale;
}

}  // namespace

Assets::Assets(const CostInputs& given, const Purchase& purchase, const Formula& site_nodes)
    : price_per_node(node_price(purchase.terms)),
      nodes_bought(purchase.nodes + spare_nodes(given, purchase.terms, site_nodes)),
      hardware(nodes_bought * price_per_node),
      network(purchase.nodes * purchase.terms["gpus_per_node"] *
              network_per_gpu(given, purchase.terms, site_nodes)) {}

void add_capital_lines(const CostInputs& given, const Purchase& purchase, const Assets& assets,
                       Costing& costing) {
  const Inputs& terms = purchase.terms;
  const std::string_view entry = terms.settings().text(terms.has("system") ? Key("system") : Key("device"));
  Order<Formula>& order = costing.orders.emplace_back(
      Order<Formula>{Acquisition::keep, terms["order_month"], purchase.nodes, 0, std::string(entry)});
  order.gpu = terms.settings().text("gpu");
  order.gpus_per_node = terms["gpus_per_node"];
  if (terms.has("existing.market_value_per_node")) {
    add_existing(given, terms, assets, costing);
    return;
  }
  const Formula delivery = delivered_in(terms);
  const Formula paid = in_month(terms["order_month"], terms["deposit"]) +
                       (terms.has("deposit") ? in_month(delivery, 1 - terms["deposit"]) : 0);
  const Formula cost =
      add_hardware(given, terms, assets, delivery, delivery_month(terms.settings()), paid, costing);
  costing.capital = costing.capital + cost;
  warn_of_early_loan(terms, costing);
  const Formula lease = when(purchase.in_service, assets.nodes_bought * terms["lease.per_node_month"]);
  costing.add_expense("lease", lease);
  costing.add_expense("sales_tax", lease * terms["sales_tax"]);
  order.way = terms.has("lease.per_node_month") ? Acquisition::lease : Acquisition::buy;
  order.commits = cost + sum_over_months(lease) * (1 + terms["sales_tax"]);
}

void warn_of_unusual_life(const CostInputs& given, const std::vector<Purchase>& purchases, Costing& costing) {
  const auto months_held = [&](const Purchase& one) {
    const Section& terms = one.terms.settings();
    const bool is_existing = terms.has("existing.remaining_life_months");
    const int months =
        given.shared.horizon_months - delivery_month(terms) - terms.whole("existing.remaining_life_months");
    return months <= 0 || (is_existing && terms.truth("replace") == false) ? never_bought : months;
  };
  const Purchase& latest = *std::ranges::min_element(purchases, {}, months_held);
  const Section& terms = latest.terms.settings();
  const int months = months_held(latest);
  if (months == never_bought) return;
  const auto add = [&](std::string text) {
    costing.warnings.push_back({"unusual_life", 1, [text = std::move(text)](Evaluator&) { return text; }});
  };
  const std::string_view hardware = purchases.size() > 1 ? "its last purchase" : "the hardware";
  if (!terms.has("life_months") && (months < 36 || months > 72) && !terms.has("lease.per_node_month"))
    add(fmt::format("with no life_months, {} is taken to last {}; 36 to 72 is usual.", hardware,
                    show_count(months, "month")));
  const bool is_guessed = terms.has("value_loss_per_year") && !terms.is_written("value_loss_per_year");
  const bool is_late =
      terms.whole("order_month") > 0 && (terms.has("value_loss_per_year") || terms.has("life_months"));
  if ((is_guessed && months < 24) || (is_late && months < 12)) {
    add(fmt::format("{} is sold after only {}, so its cost rests on a resale value that is a guess.",
                    hardware, show_count(months, "month")));
  }
}

void add_capital_items(const CostInputs& given, Costing& costing) {
  const Inputs& terms = given.terms;
  const Section& settings = terms.settings();
  for (std::size_t i = 0; i < settings.count("capital[]"); ++i) {
    if (!settings.has("capital[].price", i)) continue;
    const std::string_view name = settings.text("capital[].name", i);
    const Formula bought_in = terms.at("capital[].month", i);
    const Setting* life = settings.has("capital[].life_months", i) ? settings.find("capital[].life_months", i)
                                                                   : settings.find("life_months");
    const Lives lives = lives_from(given, bought_in, settings.whole("capital[].month", i), terms, life);
    const Investment item{{{name, terms.at("capital[].price", i)}},
                          name,
                          lives,
                          bought_in,
                          equals(month(), bought_in),
                          named("value_left", "share", 1 - lives.age / lives.life)};
    costing.capital = costing.capital + add_investment(given, terms, item, costing);
  }
}

void add_grant(const CostInputs& given, const std::vector<Purchase>& purchases, Costing& costing) {
  if (!given.terms.has("grant")) return;
  const Formula offered = given.terms["grant"];
  const Formula bought = named("capital_bought", "$", costing.capital);
  costing.grant = named("granted", "$", min(offered, bought));
  // Each first purchase is granted the same share of its cost, and is deducted by that much less.
  const Formula share = named("share_granted", "share", ratio(costing.grant, bought));
  costing.add("grant",
              {in_month(first_order(purchases), -costing.grant), -(share * costing.first_depreciation)},
              FlowKind::asset);
  costing.add("grant", {0, -(share * costing.first_book_value_sold)}, FlowKind::sale);
  costing.warnings.push_back(
      {"grant_capped", offered > bought + half_a_cent,
       [=, currency = given.shared.resolved.currency()](Evaluator& values) {
         return fmt::format("it buys for {}, so only that much of its grant of {} counts.",
                            currency.rounded(values.value(bought)), currency.rounded(values.value(offered)));
       }});
}

}  // namespace gputco
