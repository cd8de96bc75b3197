#include "cost/cloud.hpp"

#include "cost/shared_lines.hpp"

namespace gputco {
namespace {

void add_credits(const Inputs& terms, Costing& costing) {
  if (!terms.has("credits")) return;
  const Formula charges = named("charges", "$", costing.sum().cash);
  const Formula earlier = named("earlier_charges", "$", running_total(charges) - charges);
  costing.credits_used = min(charges, max(terms["credits"] - earlier, 0));
  costing.add_expense("credits", -costing.credits_used);
}

}  // namespace

Formula list_price(const Inputs& terms, const Formula& month) {
  const Formula price = terms.has("price_per_gpu_hour")
                            ? terms.as_of("price_per_gpu_hour", month) * terms["gpus_per_node"]
                            : terms.as_of("price_per_node_hour", month);
  return price * terms.as_of("price_factor", month);
}

Formula net_of_terms(const Inputs& terms, const Formula& price) {
  return price * (1 - terms["discount"]) * (1 + terms["managed_premium"]);
}

void cost_cloud(const CostInputs& given, Costing& costing) {
  if (given.option.procurement() == Procurement::reserved) {
    cost_reserved(given, costing);
  } else {
    cost_hourly(given, costing);
  }
  if (given.terms.has("sales_tax")) {
    const Flow rent = costing.sum();
    costing.add("sales_tax", {named("rent", "$", rent.cash) * given.terms["sales_tax"],
                              rent.deductible * given.terms["sales_tax"]});
  }
  add_data_lines(given, costing);
  add_credits(given.terms, costing);
}

}  // namespace gputco
