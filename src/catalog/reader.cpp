#include "catalog/reader.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <array>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "catalog/embedded.hpp"
#include "catalog/lint.hpp"
#include "catalog/offer_rows.hpp"
#include "catalog/row.hpp"
#include "text/json_reader.hpp"

namespace gputco {
namespace {

constexpr std::size_t usual_most_rows = 100'000;
constexpr std::size_t most_other_rows = 5000;

std::optional<double> positive_if_given(const Row& row, std::string_view name) {
  const NamedColumn column = row.column(name);
  return row.has(column) ? std::optional(row.positive(column)) : std::nullopt;
}

void add_gpu(const Row& row, Catalog& catalog) {
  Gpu gpu{
      .id = row.required_text(row.column("id")),
      .name = row.text("name"),
      .aliases = split(row.text("aliases"), ';'),
      .vendor = lower_case(row.text("vendor")),
      .memory_gb = row.positive(row.column("memory_gb")),
      .bf16_tflops = row.number(row.column("bf16_tflops")),
      .fp8_tflops = row.number(row.column("fp8_tflops")),
      .memory_gb_per_s = row.number(row.column("memory_gb_per_s")),
      .link_gb_per_s = row.number(row.column("link_gb_per_s")),
      .watts = row.number(row.column("watts")),
      .trains = row.has(row.column("trains")) ? parse_training(row.text("trains")) : Training::yes,
      .origin = row.origin(),
      .reported_mib = positive_if_given(row, "reported_mib"),
      .mig_slices = positive_if_given(row, "mig_slices"),
  };
  if (const std::optional<double> speed = positive_if_given(row, "speed")) {
    gpu.speeds.fill(
        RelativeSpeed{.value = *speed,
                      .origin = cited(row.text("speed_source"), gpu.origin->as_of, gpu.origin->where),
                      .is_for_any_kind = true});
  }
  catalog.add(std::move(gpu));
}

void add_speed(const Row& row, Catalog& catalog) {
  const double spread = positive_if_given(row, "spread").value_or(1);
  if (spread < 1) throw BadValue("the spread is below 1", "write a factor such as 1.2, or leave it empty");
  catalog.set_speed(row.required_text(row.column("gpu")),
                    parse_work_kind(row.required_text(row.column("kind"))),
                    {row.positive(row.column("speed")), spread, row.origin()});
}

void add_speed_constant(const Row& row, Catalog& catalog) {
  const std::optional<double> value = row.number(row.column("value"));
  if (!value) throw BadValue("the value is missing", "write it, or remove the row");
  catalog.add(SpeedConstantRow{row.required_text(row.column("speed_constant")), *value, row.origin()});
}

void add_system(const Row& row, Catalog& catalog) {
  const double load_kw = row.positive(row.column("load_kw"));
  catalog.add(System{
      .id = row.required_text(row.column("id")),
      .name = row.text("name"),
      .system_class = parse_system_class(row.required_text(row.column("class"))),
      .gpu = catalog.gpu(row.required_text(row.column("gpu"))).id,
      .gpus = row.positive(row.column("gpus")),
      .price_per_node = row.positive(row.column("price_per_node")),
      .load_kw = load_kw,
      .idle_kw = row.positive(row.column("idle_kw")),
      .rated_kw = row.number(row.column("rated_kw")).value_or(load_kw),
      .interconnect = parse_interconnect(row.text("interconnect")),
      .power_source = row.text("power_source"),
      .origin = row.origin(),
  });
}

void add_region(const Row& row, Catalog& catalog) {
  const auto word = [&](std::string_view name) { return lower_case(row.required_text(row.column(name))); };
  catalog.add(Region{word("provider"), word("region"), split(word("places"), ';'), row.origin()});
}

void add_default_row(const Row& row, Catalog& catalog) {
  const auto text = [&](std::string_view name) { return row.required_text(row.column(name)); };
  std::vector<std::string> scopes = split(lower_case(text("applies_to")), ';');
  if (scopes.empty()) throw BadValue("applies_to names nothing", "write a scope such as class:server");
  catalog.add(Default{std::move(scopes), text("key"), text("value"), row.origin()});
}

struct TableKind {
  bool (*has_header)(const Header&);
  void (*add)(const Row&, Catalog&);
};

/// Besides offers, which are judged together before they are added.
constexpr std::array<TableKind, 6> table_kinds{{
    {[](const Header& h) { return h.has("applies_to") && h.has("key"); }, add_default_row},
    {[](const Header& h) { return h.has("places") && h.has("region"); }, add_region},
    {[](const Header& h) { return h.has("id") && h.has("price_per_node"); }, add_system},
    {[](const Header& h) { return h.has("id") && h.has("memory_gb"); }, add_gpu},
    {[](const Header& h) { return h.has("gpu") && h.has("kind") && h.has("speed") && !is_offer_header(h); },
     add_speed},
    {[](const Header& h) { return h.has("speed_constant"); }, add_speed_constant},
}};

const TableKind* kind_of(const Header& header) {
  return first_where(table_kinds, [&](const TableKind& known) { return known.has_header(header); });
}

CsvReader open_table(Source& source) {
  std::optional<CsvReader> table = CsvReader::open(
      source, [](const Header& header) { return is_offer_header(header) || kind_of(header) != nullptr; });
  if (table) return std::move(*table);
  refuse_wrapped_text(source.name(), source.buffered());
  throw InputError(
      {source.name(), 1}, "this is not a catalog: no header row was found",
      "start with the columns provider, instance, gpu, gpus, and price_per_node_hour or price_per_gpu_hour; "
      "`gputco catalog import` converts a provider's price file");
}

/// Rows are costly to move, and room that is never touched costs nothing. Beyond the first few thousand rows
/// it lies in huge pages, because faulting in small ones takes a tenth of the time that a large catalog
/// needs.
void make_room_for_many(std::vector<Offer>& offers) {
  offers.reserve(usual_most_rows);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  void* start = offers.data() + (huge_page / sizeof(Offer) / 2);
  std::size_t bytes = (offers.capacity() * sizeof(Offer)) - huge_page;
  if (std::align(huge_page, huge_page, start, bytes) != nullptr) ::madvise(start, bytes, MADV_HUGEPAGE);
#endif
}

void read_offers(CsvReader& table, const std::string& shown_as, const Catalog& catalog,
                 std::vector<Offer>& offers, Warnings& warnings) {
  if (!shown_as.empty()) make_room_for_many(offers);
  read_offer_rows({&table, shown_as}, catalog, warnings, [&](Offer&& offer) {
    if (offers.emplace_back(std::move(offer)).effective_per_node_hour() > 0) return;
    throw BadValue("the price is zero", "remove the row: a price that is not known is not zero");
  });
}

void read_table(Source& source, const std::string& shown_as, Catalog& catalog, Warnings& warnings) {
  CsvReader table = open_table(source);
  if (const TableKind* kind = kind_of(table.header())) {
    std::size_t rows = 0;
    for_each_row(table, shown_as, [&](const Row& row) {
      if (++rows > most_other_rows) {
        throw InputError(table.position(),
                         fmt::format("the table has more rows than the limit of {}", most_other_rows),
                         "keep the entries that you use; only prices may be more");
      }
      kind->add(row, catalog);
    });
    return;
  }
  const bool by_user = !shown_as.empty();
  catalog.add_offers([&](std::vector<Offer>& offers) {
    const std::size_t known = offers.size();
    read_offers(table, shown_as, catalog, offers, warnings);
    const std::span<Offer> fresh = std::span(offers).subspan(known);
    if (by_user) mark_suspects(fresh, find_faults(fresh, catalog));
  });
}

}  // namespace

bool holds_offers(Source source) {
  return opens_as_json(source) || kind_of(open_table(source).header()) == nullptr;
}

std::vector<Offer> read_supplied_offers(Source& source, const Catalog& catalog) {
  CsvReader table = open_table(source);
  std::vector<Offer> offers;
  Warnings none;
  read_offers(table, "", catalog, offers, none);
  return offers;
}

void read_supplied_table(Source& source, Catalog& catalog) {
  Warnings none;
  read_table(source, "", catalog, none);
}

Catalog builtin_catalog(bool with_prices) {
  Catalog catalog;
  for (const std::string_view name :
       {"gpus.csv", "speeds.csv", "speed_constants.csv", "regions.csv", "providers.csv", "defaults.csv",
        "supply.csv", "country_defaults.csv", "system_defaults.csv", "rent_ranges.csv", "systems.csv",
        "offers.csv", "contracts.csv"}) {
    if (!with_prices && name == "systems.csv") break;
    Source source = Source::of_text(std::string(name), embedded_file(name));
    read_supplied_table(source, catalog);
  }
  return catalog;
}

void read_catalog_table(Source& source, Catalog& catalog, Warnings& warnings) {
  if (!opens_as_json(source)) {
    read_table(source, source.name(), catalog, warnings);
    return;
  }
  const std::string rows = offers_as_csv(read_json(source));
  if (rows.empty()) {
    throw InputError({source.name(), 1}, "this JSON is not a list of offers",
                     "`gputco catalog import` converts a provider's price file");
  }
  Source table = Source::of_text(source.name(), rows);
  read_table(table, source.name(), catalog, warnings);
}

}  // namespace gputco
