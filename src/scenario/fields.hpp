#pragma once

#include <array>

#include "scenario/field.hpp"

namespace gputco {
namespace field_types {

constexpr ValueType money(std::string_view unit = "$") {
  return {ValueKind::money, unit};
}
constexpr ValueType number(std::string_view unit, double least = 0, double most = 1e12) {
  return {ValueKind::number, unit, least, most};
}
constexpr ValueType whole(std::string_view unit, double least, double most = 1e7) {
  return {ValueKind::whole, unit, least, most};
}
constexpr ValueType months(double least, double most = 240) {
  return {ValueKind::months, "months", least, most};
}
constexpr ValueType share(double least = 0, double most = 1) {
  return {ValueKind::share, "share", least, most};
}
constexpr ValueType one_of(std::string_view words) {
  return {ValueKind::choice, words};
}
constexpr ValueType specification(ValueType type) {
  type.role = Role::specification;
  return type;
}
constexpr ValueType instruction(ValueType type) {
  type.role = Role::instruction;
  return type;
}
constexpr ValueType month_from(double earliest) {
  ValueType type = months(earliest, 480);
  type.takes_date = true;
  return type;
}
constexpr ValueType scheduled(ValueType type) {
  type.takes_schedule = true;
  return type;
}
inline constexpr ValueType any_month = specification(month_from(-240));
inline constexpr ValueType change = share(-0.99, 10);
inline constexpr ValueType factor = number("", 0, 1000);
inline constexpr ValueType truth{ValueKind::truth};
inline constexpr ValueType text{ValueKind::text};
inline constexpr ValueType list{ValueKind::list};
inline constexpr ValueType files{ValueKind::list, "files"};
inline constexpr std::nullopt_t unset = std::nullopt;

// clang-format off
/// Every key of a scenario. Reading, `--set`, `--solve` and the reference page all follow this table.
inline constexpr auto table = std::to_array<Field>({
  {"version", procured::none, instruction(whole("", 1)), 1, "The version of this format."},
  {"extends", procured::none, files, unset, "Files that supply the keys that this one does not state, relative to it. A later one wins over an earlier one."},
  {"name", procured::none, text, unset, "A title for results."},
  {"summary", procured::none, text, unset, "The decision in your own words. It opens the page and the workbook of `report`."},
  {"horizon_months", procured::none, months(1), 36, "How long the comparison runs.", "horizon"},
  {"start", procured::none, {ValueKind::month}, unset, "The calendar month of month 1, such as 2027-01. Dates need it. Without it, seasons start in a January.", "first month"},
  {"country", procured::none, text, unset, "An ISO code such as de. It selects the defaults for power, CO2, currency and exchange rate."},
  {"electricity_tariff", procured::none, one_of("business home"), unset, "Which of the default prices of power applies. Without it, home for a card and business for the rest."},
  {"currency", procured::none, text, unset, "The ISO code of every amount in the file. Without it, that of its country, or USD."},
  {"exchange_rate", procured::none, number("per USD", 1e-6, 1e6), unset, "Units of the currency per US dollar. Catalog prices need it, and a country supplies it.", "exchange rate"},
  {"like_for_like", procured::none, truth, 0, "Convert a job's size between GPUs, and hold every option to the same need of a fabric. The catalog turns it on.", "like-for-like job sizes and fabrics"},
  {"standing_costs_follow_order", procured::none, truth, 0, "An owned option's staff, storage and recurring costs begin after its first order. The catalog turns it on."},
  {"catalogs", procured::none, files, unset, "CSV files laid over the built-in catalog, relative to the scenario."},
  {"lock", procured::none, text, unset, "A file of pinned prices, which must exist. Without it, NAME.lock beside NAME.yaml is used if it exists."},
  {"finance.discount_rate", procured::none, share(), 0.08, "The yearly rate for present values.", "discount rate"},
  {"finance.tax_rate", procured::none, share(), 0, "The rate at which deductible costs save tax.", "tax rate"},
  {"finance.with_tax", procured::none, truth, 0, "Without tax_rate: use the country's rate of corporate tax."},
  {"finance.with_vat", procured::none, truth, 0, "Use the country's VAT as the sales_tax of every option that states none."},

  {"workload.gpu", procured::none, text, unset, "The reference GPU: work is counted in its hours.", "reference GPU"},
  {"workload.kind", procured::none, one_of("llm llm-vendor fine-tune other"), unset, "The kind of work, by which other GPUs' speeds are chosen. Without it, llm.", "kind of work"},
  {"workload.gpu_memory_gb", procured::none, specification(number("GB", 1e-3)), unset, "Its memory, by which a job's size is converted. Without it, the catalog's figure.", "memory of the reference GPU"},
  {"workload.gpus", procured::none, scheduled(number("GPUs", 0.001, 1e7)), unset, "Reference GPUs wanted while working.", "number of GPUs wanted"},
  {"workload.forecast", procured::none, files, unset, "Instead of gpus: a CSV file of months and GPUs, relative to the scenario. Each row is a point of their schedule."},
  {"workload.utilization", procured::none, scheduled(share()), unset, "The share of all hours in which they are wanted.", "utilization"},
  {"workload.hours_per_week", procured::none, number("hours", 0, 168), unset, "The same, in hours of a week's 168.", "weekly use"},
  {"workload.gpu_hours_per_month", procured::none, number("GPU-hours"), unset, "The same, in GPU-hours of a month's gpus x 730.", "monthly use"},
  {"workload.levels[].gpus", procured::none, number("GPUs", 0, 1e7), unset, "Instead of gpus: the GPUs wanted at one level of demand.", "number of GPUs at demand level {}"},
  {"workload.levels[].share", procured::none, share(), unset, "The share of hours at that level. Shares sum to at most 100%.", "share of hours at demand level {}"},
  {"workload.usage", procured::none, files, unset, "Instead of gpus: logs or bills that `gputco usage` reads, relative to the scenario.", "usage log"},
  {"workload.usage_from", procured::none, {ValueKind::month}, unset, "The first day of them that counts."},
  {"workload.usage_to", procured::none, {ValueKind::month}, unset, "The last."},
  {"workload.usage_timezone", procured::none, text, unset, "Of times that state none. Without it, UTC."},
  {"workload.usage_columns", procured::none, list, unset, "What its columns are, as in start=Begun; or, without a header, the names of them all."},
  {"workload.usage_gpu_column", procured::none, text, unset, "The column that counts GPUs."},
  {"workload.usage_gpu", procured::none, text, unset, "What GPUs of no known type count as. Without it, the reference GPU."},
  {"workload.usage_trend", procured::none, truth, 0, "Carry the log's trend forward, as a straight line."},
  {"workload.usage_seasons", procured::none, truth, 0, "Repeat the log's busy and quiet calendar months each year."},
  {"workload.usage_factor", procured::none, scheduled(specification(number(""))), 1, "What those two make of the log's levels in each month. Worked out from the log.", "trend and seasons of the log"},
  {"workload.bursts[].name", procured::none, text, unset, "Extra demand in all the hours of some months."},
  {"workload.bursts[].gpus", procured::none, number("GPUs", 0, 1e7), unset, "The reference GPUs that it adds.", "number of GPUs for the burst {}"},
  {"workload.bursts[].from", procured::none, any_month, 1, "Its first month.", "first month of the burst {}"},
  {"workload.bursts[].until", procured::none, any_month, unset, "Its last month. Without it, the horizon.", "last month of the burst {}"},
  {"workload.bursts[].months", procured::none, list, unset, "Its months in every year, such as [oct, nov]."},
  {"workload.jobs[].name", procured::none, text, unset, "Instead of gpus: a training run, which may recur."},
  {"workload.jobs[].model", procured::none, text, unset, "A built-in model, or a Hugging Face config.json relative to the scenario."},
  {"workload.jobs[].params", procured::none, number("", 1e3, 1e14), unset, "Instead of model: its parameters, such as 13B.", "size of the model of {}"},
  {"workload.jobs[].active_params", procured::none, number("", 1e3, 1e14), unset, "Those that one token uses, in a mixture of experts.", "active size of the model of {}"},
  {"workload.jobs[].layers", procured::none, whole("layers", 1, 1e4), unset, "Without it, what is usual for the size.", "number of layers of {}"},
  {"workload.jobs[].hidden", procured::none, whole("", 1, 1e6), unset, "The hidden size. Without it, what is usual for the size.", "hidden size of {}"},
  {"workload.jobs[].method", procured::none, one_of("pretrain full sft lora qlora dpo dpo-lora dpo-qlora"), unset, "Without it, all weights are trained. sft is full."},
  {"workload.jobs[].precision", procured::none, one_of("fp32 bf16 fp8"), unset, "Without it, bf16."},
  {"workload.jobs[].optimizer", procured::none, one_of("adam adam-bf16 adam-8bit sgd"), unset, "Without it, adam."},
  {"workload.jobs[].seq_len", procured::none, whole("tokens", 1), 4096, "The length of a sequence.", "sequence length of {}"},
  {"workload.jobs[].micro_batch", procured::none, specification(whole("sequences", 1, 1e6)), 1, "On a GPU at once.", "micro-batch of {}"},
  {"workload.jobs[].grad_accum", procured::none, specification(whole("", 1, 1e6)), unset, "The micro-batches of one step. Without it, one over plain Ethernet, and what is usual on a fabric.", "gradient accumulation of {}"},
  {"workload.jobs[].zero", procured::none, specification(whole("", 0, 3)), unset, "The ZeRO stage; FSDP is 3. Without it, chosen to fit.", "ZeRO stage of {}"},
  {"workload.jobs[].checkpointing", procured::none, truth, unset, "Of activations. Without it, chosen to fit."},
  {"workload.jobs[].offload", procured::none, truth, 0, "Keep the optimizer's state in the host's memory."},
  {"workload.jobs[].fused_loss", procured::none, truth, 0, "Compute the loss in pieces, without holding all logits."},
  {"workload.jobs[].lora_rank", procured::none, specification(whole("", 1, 4096)), 16, "The adapter's rank.", "LoRA rank of {}"},
  {"workload.jobs[].train_embeddings", procured::none, truth, 0, "Train the embeddings beside the adapter."},
  {"workload.jobs[].efficiency", procured::none, one_of("typical tuned vendor"), unset, "Stock code in a real project, which is the default; a good framework; or the maker's best case."},
  {"workload.jobs[].tokens", procured::none, number("tokens", 1, 1e16), unset, "Trained on in one run; with epochs, in one epoch.", "training data of {}"},
  {"workload.jobs[].epochs", procured::none, number("epochs", 1e-3, 1e6), 1, "Passes over those tokens.", "number of epochs of {}"},
  {"workload.jobs[].tokens_per_second_per_gpu", procured::none, number("tokens/s", 1e-6, 1e12), unset, "Measured on the reference GPU. Without it, estimated.", "throughput of {}"},
  {"workload.jobs[].mfu", procured::none, share(0.001), unset, "The same, as a share of the dense peak, counting 6 x parameters a token.", "MFU of {}"},
  {"workload.jobs[].gpu_hours", procured::none, number("GPU-hours", 1e-6), unset, "For any kind of model: what one finished run was measured to take on the reference GPU.", "length of a run of {}"},
  {"workload.jobs[].goodput", procured::none, share(0.001), 1, "The useful share of those measured hours. Without it, by the GPU count.", "goodput of {}"},
  {"workload.jobs[].gpus", procured::none, specification(whole("GPUs", 1)), unset, "The GPUs of one run. Without it, each option uses the fewest that fit and finish in time.", "number of GPUs of {}"},
  {"workload.jobs[].sizes", procured::none, one_of("whole-nodes doubling"), unset, "The counts of GPUs that are tried for it. Without it, the catalog's default: any number of whole nodes."},
  {"workload.jobs[].runs_per_week", procured::none, number("runs", 1e-3, 1e6), unset, "How many finish.", "weekly number of runs of {}"},
  {"workload.jobs[].runs_per_month", procured::none, number("runs", 1e-3, 1e6), unset, "The same, by the month.", "monthly number of runs of {}"},
  {"workload.jobs[].runs_per_year", procured::none, number("runs", 1e-3, 1e6), unset, "The same, by the year.", "yearly number of runs of {}"},
  {"workload.jobs[].runs", procured::none, whole("runs", 1, 1e6), unset, "Instead of those: so many whole runs, once.", "number of runs of {}"},
  {"workload.jobs[].month", procured::none, specification(month_from(1)), 1, "When the first of these begins.", "first month of {}"},
  {"workload.jobs[].parallel", procured::none, specification(whole("runs", 1, 1e6)), 1, "How many of them run side by side, as in a sweep.", "number of parallel runs of {}"},
  {"workload.jobs[].failed_runs", procured::none, share(0, 0.99), 0, "The share of runs that fail and are repeated whole.", "share of failed runs of {}"},
  {"workload.jobs[].deadline_days", procured::none, number("days", 1e-3, 1e4), unset, "The longest that a run may take. Without it, the time between runs up to 30 days, or twice the reference GPU's time if that is more.", "deadline of {}"},
  {"workload.gpus_per_job", procured::none, specification(whole("GPUs", 1)), unset, "The reference GPUs that the largest job needs at once.", "size of the largest job"},
  {"workload.may_wait", procured::none, truth, 0, "Work may wait for spot and queue on a smaller fleet, at no cost.", "work may wait"},
  {"workload.max_fleet_utilization", procured::none, specification(share(0.01)), 1, "With may_wait: how busy a fleet may be in its busiest month.", "highest utilization of a fleet"},
  {"workload.scale", procured::none, scheduled(number("", 0, 1000)), 1, "Multiplies the GPUs wanted, for a demand that is larger or smaller than its log.", "scale of the demand"},
  {"workload.growth_per_year", procured::none, change, 0, "Growth of the GPUs wanted.", "yearly growth of the demand"},
  {"workload.storage_gb", procured::none, scheduled(number("GB")), 0, "Data kept.", "amount of data stored"},
  {"workload.egress_gb_per_month", procured::none, scheduled(number("GB")), 0, "Data sent out.", "monthly egress"},
  {"workload.sites", procured::none, whole("sites", 1), 1, "Places where the data arises. Edge options have nodes at each.", "number of sites"},
  {"workload.upload_gb_per_site_month", procured::none, number("GB"), 0, "Data that a site must upload unless it trains there.", "monthly upload from a site"},

  {"requirements.regions", procured::none, list, unset, "Where work may run: regions, countries (de), eu, europe or north-america."},
  {"requirements.compliance", procured::none, list, unset, "What every option must offer, such as hipaa."},
  {"requirements.on_premises", procured::none, truth, unset, "Data must stay on your premises."},
  {"requirements.dedicated", procured::none, truth, unset, "No other tenant may share a machine."},
  {"requirements.interconnect", procured::none, one_of("ethernet fabric tcpx tcpxo efa roce infiniband"), unset, "The network between nodes. Any but Ethernet is a fabric."},
  {"requirements.min_gpu_memory_gb", procured::none, number("GB"), unset, "Memory on each GPU. Without it, catalog options have at least the reference GPU's.", "least memory of a GPU"},
  {"requirements.gpus", procured::none, list, unset, "The only GPUs to consider."},
  {"requirements.providers", procured::none, list, unset, "The only providers whose catalog offers are considered."},
  {"requirements.max_wait_hours", procured::none, specification(number("hours", 0, 1e6)), unset, "With a job log: the longest that nine jobs in ten may wait. A fleet with no overflow takes the least size that meets it.", "limit on waits"},
  {"requirements.any_supply", procured::none, truth, 0, "Rank catalog options that need more than their max_gpus."},

  {"budget.option", procured::none, text, unset, "The option that `check` judges, or `cheapest`. Needed where there are several."},
  {"budget.max_total", procured::none, instruction(money()), unset, "A limit on the total over the horizon."},
  {"budget.max_cash", procured::none, instruction(money()), unset, "A limit on all that is paid out over the horizon, before resale, grants and tax savings come back."},
  {"budget.max_monthly", procured::none, instruction(money()), unset, "A limit on the dearest month after month 0."},
  {"budget.max_upfront", procured::none, instruction(money()), unset, "A limit on month 0."},
  {"budget.max_cost_per_gpu_hour", procured::none, instruction(money("$/GPU-hour")), unset, "A limit on the total over the work."},
  {"budget.max_cost_per_run", procured::none, instruction(money()), unset, "A limit on the cost of one finished run of the dearest job."},
  {"budget.max_p90", procured::none, instruction(money()), unset, "A limit on the NPV that nine draws of `risk` in ten stay within."},
  {"budget.max_payback_months", procured::none, instruction(number("months")), unset, "A limit on the time to pay back."},
  {"budget.against", procured::none, text, unset, "The option to pay back against. Without it, the cheapest other rental."},
  {"budget.max_price_age_days", procured::none, instruction(whole("days", 0)), unset, "A limit on the age of the oldest catalog price used."},
  {"budget.baseline", procured::none, text, unset, "A saved `compare` result, or a scenario, to measure an increase from."},
  {"budget.actuals", procured::none, files, unset, "Bills, logs or monthly totals so far. The limits are then held against the forecast of `review`."},
  {"budget.covers", procured::none, one_of("rent running all"), unset, "What the cost of monthly totals includes. Without it, all running costs."},
  {"budget.max_increase", procured::none, {ValueKind::amount_or_share}, unset, "A limit on the total's increase over the baseline."},
  {"budget.warn", procured::none, list, unset, "The limits that only warn, such as max_total, or `all`."},
  {"budget.strict", procured::none, truth, 0, "Fail on every warning, and on the limits that only warn."},
  {"budget.allow", procured::none, list, unset, "The codes of warnings that never fail the check, such as stale_price. --allow adds to them."},

  {"plan.max_capital", procured::none, instruction(money()), unset, "For `plan`: a limit on all purchases, capital items and first prepayments, whenever they are paid."},
  {"plan.spend", procured::none, instruction(money()), unset, "With a job log: choose the hardware with the shortest waits for so much capital, in place of the cheapest mix."},
  {"plan.max_site_kw", procured::none, instruction(number("kW")), unset, "A limit on the rated power of owned nodes."},
  {"plan.every_months", procured::none, instruction(months(0)), unset, "Choose what to order or sign once in so many months; with 0, only at the dates that are written."},
  {"plan.usual_lead_times", procured::none, truth, 0, "Plan with each catalog system's usual_lead_time_months as its lead time."},
  {"plan.no_spot", procured::none, truth, 0, "Plan without spot capacity."},

  {"type", procured::any, one_of("cloud onprem edge"), unset, "Where it runs. An offer, system or device implies it."},
  {"label", procured::any, text, unset, "What verdicts, charts and reports call it, in place of its name."},
  {"gpu", procured::any, text, unset, "Its GPU. Without it, the workload's.", "GPU"},
  {"gpus_per_node", procured::any, specification(number("GPUs", 0.01, 1e4)), 1, "GPUs in a node. Nodes come whole.", "number of GPUs in a node"},
  {"speed", procured::any, number("", 1e-6, 1e6), 1, "Work an hour, with the reference GPU as 1. Another GPU's comes from the catalog.", "speed against the reference GPU"},
  {"goodput", procured::any, share(0.01), 1, "The share of running time that is useful.", "goodput"},
  {"network_gbps", procured::any, specification(number("Gb/s", 0.01, 1e6)), unset, "The speed of one node's network, for jobs or gpus_per_job. Without `interconnect`, it is plain Ethernet.", "network bandwidth"},
  {"network_speed", procured::any, share(1e-6), 1, "Multiplies speed: what its network leaves to a job of gpus_per_job. Estimated for catalog entries.", "speed left by the network"},
  {"job_gpus", procured::any, specification(whole("GPUs", 1)), unset, "The GPUs that the largest job needs here. Without it, worked out from the jobs or from gpus_per_job.", "size of the largest job"},
  {"node_fill", procured::hourly, specification(share(1e-6)), unset, "The share of a rented node's GPUs that jobs use. Worked out from the jobs.", "share of a node that jobs fill"},
  {"overflow", procured::any, text, unset, "The option that takes what this one cannot serve. `none` makes the work wait.", "overflow to"},
  {"rank", procured::any, truth, 1, "False for an option that only takes overflow.", "ranked"},
  {"staff_fte", procured::any, scheduled(number("FTE", 0, 1e4)), 0, "People who run it.", "number of staff"},
  {"staff_cost_per_year", procured::any, money("$/FTE-year"), unset, "The full cost of one of them.", "yearly cost of an engineer"},
  {"storage_per_gb_month", procured::any, money("$/GB-month"), unset, "The price of storage.", "price of storage"},
  {"egress_per_gb", procured::any, money("$/GB"), unset, "The price of egress: one price, or a list of tiers.", "price of egress"},
  {"egress_per_gb[].up_to_gb", procured::any, number("GB"), unset, "Where a tier ends. The last has no end.", "end of egress tier {}"},
  {"egress_per_gb[].price", procured::any, money("$/GB"), unset, "The price within that tier.", "price of egress tier {}"},
  {"upload_per_gb", procured::cloud | procured::onprem, money("$/GB"), unset, "The price of uploading the sites' data.", "price of uploads"},
  {"sales_tax", procured::any, share(), 0, "Added to purchases and rent, where it cannot be reclaimed.", "sales tax"},
  {"costs[].name", procured::any, text, unset, "The name of a cost line of your own."},
  {"costs[].once", procured::any, money(), unset, "Paid once.", "cost of {}"},
  {"costs[].month", procured::any, specification(month_from(0)), 0, "When that is.", "month of paying for {}"},
  {"costs[].per_month", procured::any, money("$/month"), unset, "Paid each month.", "monthly cost of {}"},
  {"costs[].per_year", procured::any, money("$/year"), unset, "Paid in twelfths.", "yearly cost of {}"},
  {"costs[].per_node_hour", procured::any, money("$/node-hour"), unset, "Paid for each busy node-hour.", "hourly cost of {}"},
  {"costs[].from", procured::any, any_month, 1, "The first month of those three.", "first month of {}"},
  {"costs[].until", procured::any, any_month, unset, "Their last month.", "last month of {}"},
  {"costs[].change_per_year", procured::any, change, 0, "Moves them, counted from month 1.", "yearly change in the cost of {}"},
  {"region", procured::any, text, unset, "Where it is: a provider's region, or a place such as de or eu."},
  {"compliance", procured::any, list, unset, "What it offers, such as hipaa."},
  {"on_premises", procured::any, truth, unset, "Whether data stays on your premises. Without it, true unless it is cloud."},
  {"dedicated", procured::any, truth, unset, "Whether you have whole machines. Without it, true for owned hardware."},
  {"interconnect", procured::any, one_of("none ethernet tcpx tcpxo efa roce infiniband"), unset, "The network between its nodes."},
  {"gpu_memory_gb", procured::any, specification(number("GB")), unset, "Memory on each GPU. Without it, the catalog's figure.", "memory of a GPU"},

  {"offer", procured::cloud, text, unset, "A catalog offer, as provider/instance."},
  {"pricing", procured::cloud, one_of("on-demand spot reserved"), unset, "How it is bought. Without it, on-demand."},
  {"provider_kind", procured::cloud, one_of("hyperscaler gpu-cloud marketplace"), unset, "The kind of provider."},
  {"price_per_node_hour", procured::cloud, scheduled(money("$/node-hour")), unset, "The rent of a whole node.", "rent"},
  {"price_per_gpu_hour", procured::cloud, scheduled(money("$/GPU-hour")), unset, "The same, for each GPU.", "rent"},
  {"price_change_per_year", procured::cloud, change, 0, "Moves node prices and upfronts.", "yearly change in rent"},
  {"price_factor", procured::cloud, scheduled(factor), 1, "Multiplies them, as an index of rents would. A contract takes the factor of each term's first month.", "index of rents"},
  {"discount", procured::cloud, share(), 0, "Taken off node prices and upfronts.", "discount"},
  {"sustained_use_discount", procured::on_demand, share(), 0, "Taken off a node that runs all month. It starts at a quarter of the month, and grows with each further one.", "sustained-use discount"},
  {"managed_premium", procured::cloud, share(0, 10), 0, "Added to them for a managed service.", "premium for a managed service"},
  {"credits", procured::cloud, money(), 0, "Offsets the provider's charges until it is used up.", "amount of credits"},
  {"max_nodes", procured::any, whole("nodes", 1), unset, "A quota. By the hour, demand above it overflows or waits; a fleet that needs more is ruled out.", "quota"},
  {"max_gpus", procured::any, specification(number("GPUs")), unset, "The most that a buyer can count on at this price. Beyond it, an option that you wrote gets a warning.", "supply to count on"},
  {"min_gpus", procured::cloud, specification(number("GPUs", 0, 1e7)), unset, "The least that is sold at this price.", "least order"},

  {"availability", procured::spot, share(), 1, "The share of hours in which spot can be had.", "availability of spot"},
  {"hours_between_interruptions", procured::spot, number("hours", 0.01, 1e7), unset, "The mean life of a job. Without it, never interrupted.", "time between interruptions"},
  {"scarcity.job_gpus", procured::spot, specification(number("GPUs", 1, 1e7)), unset, "The job for which the catalog's defaults of those two hold. They are scaled to the workload's job.", "job size that spot defaults hold for"},
  {"scarcity.exponent", procured::spot, specification(number("", 0, 2)), 0, "How fast that default availability falls with the job's size.", "fall of spot availability with job size"},
  {"checkpoint_minutes", procured::spot, number("minutes", 0, 1440), 0, "The time to save.", "time to save a checkpoint"},
  {"restart_minutes", procured::spot, number("minutes", 0, 1440), 0, "The time to start again.", "time to restart"},
  {"checkpoint_every_minutes", procured::spot, number("minutes", 0.01, 1e6), unset, "The time between saves. Without it, the best.", "time between checkpoints"},
  {"on_demand_price_per_node_hour", procured::spot, scheduled(money("$/node-hour")), unset, "The same node on demand. It caps the spot price, and takes the overflow unless another is named.", "on-demand rent"},
  {"price_factor_by_month.jan", procured::spot, factor, 1, "Multiplies the spot price in that calendar month; feb to dec likewise.", "spot price factor for January"},
  {"price_factor_by_month.feb", procured::spot, factor, 1, "", "spot price factor for February"},
  {"price_factor_by_month.mar", procured::spot, factor, 1, "", "spot price factor for March"},
  {"price_factor_by_month.apr", procured::spot, factor, 1, "", "spot price factor for April"},
  {"price_factor_by_month.may", procured::spot, factor, 1, "", "spot price factor for May"},
  {"price_factor_by_month.jun", procured::spot, factor, 1, "", "spot price factor for June"},
  {"price_factor_by_month.jul", procured::spot, factor, 1, "", "spot price factor for July"},
  {"price_factor_by_month.aug", procured::spot, factor, 1, "", "spot price factor for August"},
  {"price_factor_by_month.sep", procured::spot, factor, 1, "", "spot price factor for September"},
  {"price_factor_by_month.oct", procured::spot, factor, 1, "", "spot price factor for October"},
  {"price_factor_by_month.nov", procured::spot, factor, 1, "", "spot price factor for November"},
  {"price_factor_by_month.dec", procured::spot, factor, 1, "", "spot price factor for December"},

  {"nodes", procured::fleet, whole("nodes", 1), unset, "The size of the fleet, over all sites. Without it, sized to the demand.", "number of nodes"},
  {"nodes_for_wait", procured::fleet, scheduled(specification(whole("nodes", 1))), unset, "The least size that meets max_wait_hours, for each term from its first month. Worked out from the log's jobs.", "number of nodes that meets the limit on waits"},
  {"term_months", procured::reserved, months(1), unset, "The length of a commitment.", "term"},
  {"from", procured::reserved, month_from(-240), 1, "The first month of its first term. Only a committed contract can have begun before month 1.", "first month of the contract"},
  {"until", procured::reserved, any_month, unset, "Instead of term_months: the last month of its only term.", "last month of the contract"},
  {"renew", procured::reserved, truth, 1, "Whether term follows term until the horizon. A committed contract renews only if it says so."},
  {"upfront_per_node", procured::reserved, money("$/node"), 0, "Paid at the start of each term, besides the hourly price.", "upfront payment"},
  {"prepaid", procured::reserved, share(), 0, "The share of a term's hourly charges that is paid at its start.", "share that is prepaid"},

  {"system", procured::owned, text, unset, "A catalog system."},
  {"device", procured::owned, text, unset, "A catalog edge device."},
  {"spare_nodes", procured::owned, whole("nodes", 0), 0, "Bought, but not run.", "number of spare nodes"},
  {"price_per_node", procured::owned, money("$/node"), unset, "The price of a node.", "price of the hardware"},
  {"recent_price.low", procured::owned, instruction(money("$/node")), unset, "The lowest of recent prices for such a node. `compare` says if the verdict flips between the two.", "lowest recent price"},
  {"recent_price.high", procured::owned, instruction(money("$/node")), unset, "The highest.", "highest recent price"},
  {"parts[].name", procured::owned, text, unset, "Instead of price_per_node: a part of one node."},
  {"parts[].price", procured::owned, money(), unset, "The price of one such part.", "price of {}"},
  {"parts[].count", procured::owned, number("", 0, 1e6), 1, "How many a node has.", "count of {}"},
  {"network_per_gpu", procured::owned, money("$/GPU"), 0, "Fabric, bought with the nodes.", "price of the fabric"},
  {"order_month", procured::owned, month_from(0), 0, "When the order is placed.", "month of the order"},
  {"lead_time_months", procured::owned, months(0), 0, "From order to delivery. It needs an overflow, or committed capacity.", "lead time"},
  {"usual_lead_time_months", procured::owned, instruction(months(0)), unset, "Without lead_time_months: `compare` says if the verdict flips within this wait.", "usual lead time"},
  {"deposit", procured::owned, share(), 1, "The share paid with the order. The rest is paid on delivery.", "deposit"},
  {"life_months", procured::owned, months(1, 600), unset, "From delivery until it is sold and bought again. Without it, to the horizon.", "life of the hardware"},
  {"replace", procured::owned, truth, 1, "False for hardware that leaves service at the end of its life, and is not bought again."},
  {"resale_share", procured::owned, share(), 0, "What it fetches at the end of its life, falling in a straight line.", "resale value"},
  {"value_loss_per_year", procured::owned, share(), unset, "Instead of resale_share: the share of its value lost each year.", "yearly loss of resale value"},
  {"existing.market_value_per_node", procured::owned, money("$/node"), unset, "For nodes already owned: what one would fetch today.", "market value of the nodes"},
  {"existing.remaining_life_months", procured::owned, months(1, 600), unset, "Until they are worth nothing.", "remaining life of the nodes"},
  {"existing.book_value_per_node", procured::owned, money("$/node"), unset, "For tax. Without it, the market value.", "book value of the nodes"},
  {"capital[].name", procured::owned, text, unset, "Something else that is bought for the site, such as a storage array. It names a cost line."},
  {"capital[].price", procured::owned, money(), unset, "Its price.", "price of {}"},
  {"capital[].month", procured::owned, specification(month_from(0)), 0, "When it is bought.", "month of buying {}"},
  {"capital[].life_months", procured::owned, months(1, 600), unset, "Until it is worth nothing and is bought again. Without it, the option's life_months, or to the horizon.", "life of {}"},
  {"grant", procured::owned, money(), 0, "Arrives with the first order, up to the capital bought, and lowers the cost that is depreciated.", "grant"},
  {"load_kw_per_node", procured::owned, number("kW", 0, 1e4), 0, "Draw while busy.", "power draw of a busy node"},
  {"idle_kw_per_node", procured::owned, number("kW", 0, 1e4), 0, "Draw in the other hours.", "power draw of an idle node"},
  {"rated_kw_per_node", procured::owned, number("kW", 0, 1e4), unset, "What colocation charges for. Without it, the load.", "rated power of a node"},
  {"pue", procured::owned, number("", 1, 5), 1, "The building's energy over the hardware's.", "PUE of the building"},
  {"electricity_per_kwh", procured::owned, scheduled(money("$/kWh")), unset, "The price of power.", "price of electricity"},
  {"electricity_change_per_year", procured::owned, change, 0, "Moves that price.", "yearly change in the price of electricity"},
  {"co2_kg_per_kwh", procured::owned, number("kg/kWh", 0, 2), unset, "The grid's carbon intensity. Without it, no CO2 is shown.", "carbon intensity of the grid"},
  {"colocation_per_kw_month", procured::owned, money("$/kW-month"), unset, "Space and cooling, with power on top.", "price of colocation"},
  {"colocation_min_kw", procured::owned, number("kW", 0, 1e7), 0, "The least power that is charged for, while any node is in service.", "least power charged for colocation"},
  {"colocation_change_per_year", procured::owned, change, 0, "Moves the price of colocation.", "yearly change in the price of colocation"},
  {"maintenance_per_year", procured::owned, share(), 0, "Support and repairs, as a share of capital.", "yearly maintenance"},
  {"cluster.network_per_gpu", procured::owned, money("$/GPU"), unset, "Without network_per_gpu: fabric, bought for two nodes or more unless each job fits one.", "price of the fabric"},
  {"cluster.room_per_kw_month", procured::owned, money("$/kW-month"), unset, "Without colocation_per_kw_month: space and cooling, paid only for more than 8 GPUs.", "price of room and cooling"},
  {"cluster.spare_share", procured::owned, share(), unset, "Without spare_nodes: spares as a share of nodes, rounded down.", "share of spare nodes"},
  {"cluster.one_server_fte", procured::owned, number("FTE", 0, 1e4), 0, "Without staff_fte: the staff for up to 8 GPUs.", "number of staff for one server"},
  {"cluster.fte_at_128_gpus", procured::owned, number("FTE", 0, 1e4), unset, "The staff for 128 GPUs, with a straight line between the two.", "number of staff for 128 GPUs"},
  {"cluster.staff_exponent", procured::owned, number("", 0, 2), 1, "Beyond 128 GPUs, staff grow with this power of the fleet.", "growth of staff with the fleet"},
  {"cluster.shared", procured::onprem, truth, 0, "Options of one chain that say so count as one cluster for fabric, spares and staff."},
  {"loan.rate", procured::owned, share(), unset, "The yearly interest on a loan for each purchase, but not for its replacement.", "interest rate of the loan"},
  {"loan.term_months", procured::owned, months(1, 600), unset, "The number of level payments.", "term of the loan"},
  {"loan.down_payment", procured::owned, share(), 0, "The share that is not borrowed.", "down payment"},
  {"lease.per_node_month", procured::owned, money("$/node-month"), unset, "Replaces the purchase and resale of the nodes.", "lease payment"},
  {"depreciation", procured::owned, one_of("straight-line macrs-5 immediate"), unset, "For tax. Without it, straight-line over the life."},

  {"install_per_site", procured::edge, money("$/site"), unset, "Paid in month 0.", "cost of installing a site"},
  {"connectivity_per_site_month", procured::edge, money("$/site-month"), unset, "Each site's line.", "cost of a site's connection"},
  {"failures_per_node_year", procured::edge, number("", 0, 365), 0, "Each failure costs a visit and a new node.", "yearly failure rate of a node"},
  {"cost_per_site_visit", procured::edge, money("$/visit"), unset, "The price of that visit.", "cost of a site visit"},
});
// clang-format on

}  // namespace field_types

inline constexpr const auto& fields = field_types::table;

}  // namespace gputco
