#include "report/catalog_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "catalog/query.hpp"
#include "report/catalog_tables.hpp"
#include "report/phrases.hpp"

namespace gputco {
namespace {

constexpr std::string_view catalog_schema = "gputco.catalog/1";

template <typename Entry>
Report listing(std::string_view key, const std::vector<const Entry*>& entries,
               std::function<Blocks()> blocks) {
  return {std::string(catalog_schema),
          {},
          {},
          [=] { return Json::object({{"currency", "USD"}, {key, table_of(entries).objects()}}); },
          [=] { return table_of(entries); },
          std::move(blocks)};
}

void warn_of_doubtful_offers(const std::vector<const Offer*>& offers, Date today, Warnings& warnings) {
  const auto stale =
      std::ranges::count_if(offers, [&](const Offer* offer) { return is_stale(*offer->origin, today); });
  const auto suspect =
      std::ranges::count_if(offers, [](const Offer* offer) { return !offer->suspect.empty(); });
  if (suspect > 0) {
    warn(warnings, "suspect_price",
         fmt::format("{} of these prices {} suspect. CSV and JSON say why.", suspect,
                     suspect == 1 ? "is" : "are"));
  }
  if (stale == 0) return;
  warn(warnings, "stale_price",
       fmt::format("{} of these prices {} over {} days old.", stale, stale == 1 ? "is" : "are",
                   stale_after_days));
}

/// One entry's columns, down the page.
Table as_facts(const Table& table) {
  Table facts{{{"Fact"}, {"Value"}}};
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const Json& value = table.rows.front()[i];
    if (value.kind() != Json::Kind::text || !value.text().empty())
      facts.rows.push_back({table.columns[i].title, value});
  }
  return facts;
}

void add_defaults(const Catalog& catalog, const std::vector<std::string>& scopes, Report& report) {
  const std::vector<const Default*> defaults = catalog.defaults_for(scopes);
  Table shown{{{"Key"}, {"Value"}, {"Source"}}};
  for (const Default* entry : defaults)
    shown.rows.push_back(
        {entry->key, replaced(replaced(entry->value, "; ", ";"), ";", "; "), entry->origin->text()});
  Blocks blocks = report.blocks();
  add_section(blocks, "Defaults", shown);
  report.blocks = ready(blocks);
  extend_json(report, Json::object({{"defaults", table_of(defaults).objects()}}));
}

Report offer_entry(const Catalog& catalog, const std::vector<const Offer*>& rows, Date today) {
  const Offer& first = *rows.front();

  const std::string_view dedicated = first.dedicated.value_or(false) ? "dedicated" : "shared";
  const Verdict verdict{fmt::format("{}: {} x {} with {} GB each. Interconnect: {}. Tenancy: {}.", first.id(),
                                    show_number(first.gpus), first.gpu,
                                    show_number(catalog.gpu(first.gpu).memory_gb),
                                    name_of(first.interconnect), first.dedicated ? dedicated : "unknown")};
  Table prices{
      {{"Region"}, {"Pricing"}, {"Node-hour", Shown::price}, {"GPU-hour", Shown::price}, {"Source"}}};
  for (const Offer* row : rows) {
    prices.rows.push_back(
        {Json::text_or_null(row->region), std::string(trimmed(row->terms() + " " + row->plan)),
         row->effective_per_node_hour(), row->effective_per_gpu_hour(), row->origin->text()});
  }
  Report report = listing("offers", rows, ready(Blocks{verdict, prices}));
  add_defaults(catalog, catalog.scopes_of(first, first.pricing), report);
  warn_of_doubtful_offers(rows, today, report.warnings);
  return report;
}

template <typename Entry>
Report single_entry(std::string_view key, const Entry& entry) {
  const std::vector entries{&entry};
  return listing(key, entries,
                 ready(Blocks{Verdict{entry.id + ": " + entry.name}, as_facts(table_of(entries))}));
}

Blocks offer_blocks(const std::vector<const Offer*>& offers, const std::string& closing) {
  if (offers.empty()) return {Verdict{"No offer matches."}};
  Table table{{{"Offer"}, {"Region"}, {"GPUs"}, {"Pricing"}, {"GPU-hour", Shown::price}, {"As of"}}};
  for (const Offer* offer : offers) {
    const std::string pricing = offer->pricing == Procurement::reserved
                                    ? std::string(trimmed(term_label(offer->term_months) + " " + offer->plan))
                                    : offer->terms();
    const std::string date = offer->origin->as_of ? offer->origin->as_of->month_text() : "";
    table.rows.push_back({offer->id(), Json::text_or_null(offer->region),
                          show_number(offer->gpus, 3) + "x" + offer->gpu, pricing,
                          offer->effective_per_gpu_hour(),
                          Json::text_or_null(offer->suspect.empty() ? date : "suspect")});
  }
  return {table, Paragraph{closing}};
}

}  // namespace

void extend_json(Report& report, Json more) {
  report.json = [first = std::move(report.json), rest = std::move(more)] {
    Json data = first();
    data.merge(rest);
    return data;
  };
}

Report offers_report(const std::vector<const Offer*>& offers, Date today, std::string closing) {
  if (closing.empty())
    closing = show_count(offers.size(), "price") + ". `gputco catalog show OFFER` gives an offer's sources.";
  Report report = listing("offers", offers, [=] { return offer_blocks(offers, closing); });
  warn_of_doubtful_offers(offers, today, report.warnings);
  return report;
}

Report systems_report(const std::vector<const System*>& systems) {
  Table table{{{"System"}, {"Class"}, {"GPUs"}, {"Price", Shown::amount}, {"As of"}}};
  for (const System* system : systems) {
    table.rows.push_back({system->id, name_of(system->system_class),
                          show_number(system->gpus) + "x" + system->gpu, system->price_per_node,
                          date_data(*system->origin)});
  }
  return listing("systems", systems,
                 ready(Blocks{systems.empty() ? Block(Verdict{"No system matches."}) : Block(table)}));
}

Report gpus_report(const std::vector<const Gpu*>& gpus) {
  Table table = Table::with_titles("GPU", Shown::number, {"GB", "16-bit TFLOPS", "GB/s", "Watts", "Speed"});
  table.columns.push_back({"Trains"});
  for (const Gpu* gpu : gpus)
    table.rows.push_back({gpu->id, gpu->memory_gb, gpu->bf16_tflops, gpu->memory_gb_per_s, gpu->watts,
                          gpu->speed(WorkKind::llm), name_of(gpu->trains)});
  return listing(
      "gpus", gpus,
      ready(Blocks{table, Paragraph{"TFLOPS are dense. Speed is in training language models, with H100-SXM "
                                    "as 1; `gputco catalog list speeds` gives it for each kind of work."}}));
}

Report speeds_report(const std::vector<const Gpu*>& gpus) {
  Table table{{{"GPU"}}};
  for (const WorkKind kind : work_kinds) table.columns.push_back({std::string(name_of(kind))});
  for (const Gpu* gpu : gpus) {
    std::vector<Json>& row = table.rows.emplace_back(std::vector<Json>{gpu->id});
    for (const WorkKind kind : work_kinds) {
      const RelativeSpeed* speed = gpu->speed_at(kind);
      row.push_back(speed == nullptr
                        ? Json()
                        : Json(show_number(speed->value, 3) + (speed->is_estimate() ? " *" : "")));
    }
  }
  const Table csv = speeds_table(gpus);
  return {std::string(catalog_schema),
          {},
          {},
          ready(Json::object({{"currency", "USD"}, {"speeds", csv.objects()}})),
          ready(csv),
          ready(Blocks{table, Paragraph{"Work an hour for each --kind, with H100-SXM as 1. * is an estimate. "
                                        "CSV and JSON give each figure's spread and source."}})};
}

Report entry_report(const Catalog& catalog, std::string_view name, Date today) {
  if (const std::vector<const Offer*> rows = catalog.find_offers(name); !rows.empty())
    return offer_entry(catalog, rows, today);
  // `compare` calls the option of a system own-ID or edge-ID.
  const bool names_option =
      catalog.find_system(name) == nullptr && (name.starts_with("own-") || name.starts_with("edge-"));
  if (const System* system = catalog.find_system(names_option ? name.substr(name.find('-') + 1) : name)) {
    Report report = single_entry("systems", *system);
    std::vector<std::string> scopes = catalog.scopes_of(*system);
    if (system->system_class == SystemClass::edge) scopes.emplace_back("sites:edge");
    if (system->system_class == SystemClass::card) scopes.emplace_back("tariff:home");
    add_defaults(catalog, scopes, report);
    return report;
  }
  if (const Gpu* gpu = catalog.find_gpu(name)) return single_entry("gpus", *gpu);
  std::vector<std::string> names = provider_names(catalog);
  if (includes(names, lower_case(name))) {
    Report report = offers_report(select_offers(catalog, {.providers = {lower_case(name)}}), today);
    add_defaults(catalog, {"provider:" + lower_case(name)}, report);
    return report;
  }
  for (const Offer& offer : catalog.offers()) names.push_back(offer.id());
  for (const System& system : catalog.systems()) names.push_back(system.id);
  for (const Gpu& gpu : catalog.gpus()) names.push_back(gpu.id);
  throw InputError({}, "the catalog has no entry " + in_quotes(name),
                   suggest(name, names, "`gputco catalog list` shows offers, systems or gpus"));
}

}  // namespace gputco
