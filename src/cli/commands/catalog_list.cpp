#include <algorithm>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "catalog/query.hpp"
#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "report/catalog_report.hpp"

namespace gputco {
namespace {

std::size_t place_among(const std::string& text, const std::vector<std::string>& names,
                        const std::string& what) {
  const auto found = std::ranges::find(names, lower_case(text));
  if (found == names.end())
    throw BadValue("there is no " + what + " " + in_quotes(text), suggest(text, names));
  return static_cast<std::size_t>(found - names.begin());
}

enum class Listed : std::uint8_t { offers, systems, gpus, speeds };

/// An operand is what to list, or a GPU or a provider to list it for.
Listed take_operands(const Arguments& arguments, const Catalog& catalog, CatalogQuery& query) {
  const std::vector<std::string> kinds{"offers", "systems", "gpus", "speeds"};
  Listed listed = Listed::offers;
  for (const std::string& word : arguments.operands) {
    if (names_gpus(catalog, word)) {
      for (const std::string& name : split(word, ',')) query.gpus.push_back(catalog.gpu(name).id);
    } else if (includes(provider_names(catalog), lower_case(word))) {
      query.providers.push_back(lower_case(word));
    } else if (includes(kinds, lower_case(word))) {
      listed = static_cast<Listed>(index_in(kinds, lower_case(word)));
    } else {
      throw BadValue("there is no list, GPU or provider " + in_quotes(word), suggest(word, kinds));
    }
  }
  return listed;
}

CatalogQuery query_from(const Arguments& arguments, const Catalog& catalog) {
  const auto providers = [&](const std::string& text) {
    return mapped(split(text, ','),
                  [&](std::string_view name) { return known_provider(catalog, trimmed(name)); });
  };
  const auto region = [&](const std::string& text) {
    const std::vector<std::string> names = place_names(catalog);
    if (includes(names, canonical_place(text))) return text;
    throw BadValue("there is no region " + in_quotes(text), suggest(text, names, place_hint));
  };
  const auto order = [](const std::string& text) {
    return static_cast<CatalogOrder>(
        place_among(text, {"price", "gpu", "provider", "region", "pricing", "memory", "date"}, "order"));
  };
  return {
      mapped(gpus_from(arguments, catalog), &Gpu::id),
      arguments.read("--provider", providers).value_or(std::vector<std::string>()),
      arguments.read("--region", region).value_or(""),
      arguments.read("--pricing", parse_pricing),
      arguments
          .read("--min-memory",
                [](const std::string& text) { return parse_number(replaced(lower_case(text), "gb", "")); })
          .value_or(0),
      arguments.read("--sort", order).value_or(CatalogOrder::price)};
}

void run_catalog_list(const Arguments& arguments, Console& console) {
  const Catalog& catalog = *catalog_from(arguments, console);
  CatalogQuery query = query_from(arguments, catalog);
  const Listed listed = take_operands(arguments, catalog, query);
  if (listed == Listed::offers) {
    const std::vector<Offer> offers = with_default_terms(catalog, select_offers(catalog, query));
    print_report(offers_report(pointers_to(offers), date_from(arguments, console)), arguments, console);
    return;
  }
  for (const std::string_view flag : {"--provider", "--region", "--pricing"}) {
    if (arguments.has(flag))
      throw InputError(arguments.position(flag), "only offers have that", "remove the flag, or list offers");
  }
  if (!query.providers.empty())
    throw BadValue("only offers have a provider",
                   "remove " + join(query.providers, " ") + ", or list offers");
  const auto of_gpus = listed == Listed::speeds ? speeds_report : gpus_report;
  print_report(listed == Listed::systems ? systems_report(select_systems(catalog, query))
                                         : of_gpus(select_gpus(catalog, query)),
               arguments, console);
}

}  // namespace

Command catalog_list_command() {
  const Flags own{
      {"--gpu", "NAME", "Only this GPU, or these with commas between them."},
      {"--provider", "NAME", "Only these providers, with commas between them."},
      {"--region", "PLACE", "Only this region, country (de), eu or europe."},
      {"--pricing", "KIND", "Only on-demand, spot or reserved."},
      {"--min-memory", "GB", "Only GPUs with at least this much memory each."},
      {"--sort", "ORDER", "price (the default), gpu, provider, region, pricing, memory or date."}};
  return {"catalog list",
          "Prices",
          {"[offers|systems|gpus|speeds] [GPU|PROVIDER]", 0, 2},
          "List rental prices, hardware, GPUs or their speeds.",
          "gputco catalog list --gpu h100 --pricing on-demand",
          own + catalog_flags() + output_flags(),
          run_catalog_list};
}

}  // namespace gputco
