#pragma once

#include <optional>
#include <span>
#include <string>

#include "analysis/compare/matchup.hpp"
#include "catalog/import/import.hpp"
#include "cli/command.hpp"
#include "resolve/load.hpp"

// The flags through which commands take a catalog and a scenario.
namespace gputco {

inline constexpr std::string_view default_scenario_file = "gputco.yaml";

[[nodiscard]] const Flags& catalog_flags();
/// With the catalog's flags.
[[nodiscard]] const Flags& scenario_flags();

[[nodiscard]] CatalogRequest catalog_request(const Arguments& arguments);
/// The catalog that those flags ask for.
[[nodiscard]] std::shared_ptr<const Catalog> catalog_from(const Arguments& arguments, Console& console);
/// Whether the text is one of the catalog's GPUs, or several with commas between them.
[[nodiscard]] bool names_gpus(const Catalog& catalog, std::string_view text);
/// Those of --gpu, which may be none.
[[nodiscard]] std::vector<const Gpu*> gpus_from(const Arguments& arguments, const Catalog& catalog);
[[nodiscard]] std::optional<std::string> first_operand(const Arguments& arguments);
/// Without a document.
[[nodiscard]] ScenarioRequest request_of_flags(const Arguments& arguments, Console& console);
/// With no file named, gputco.yaml is read if it exists.
[[nodiscard]] ScenarioRequest scenario_request(const std::optional<std::string>& file,
                                               const Arguments& arguments, Console& console);
/// Flags that set the keys of the same names in a group, as --max-total does budget.max_total.
void add_flags_as_keys(const Arguments& arguments, std::span<const Flag> flags, std::string_view group,
                       ScenarioRequest& request);
[[nodiscard]] Case case_from(const std::optional<std::string>& file, const Arguments& arguments,
                             Console& console);
/// The file is the first operand, if there is one.
[[nodiscard]] Case case_from(const Arguments& arguments, Console& console);

inline constexpr Flag fleet_flag{
    "--option", "NAME",
    "The owned or reserved option. Without it, the only one, or the catalog's cheapest system."};
inline constexpr Flag covers_flag{
    "--covers", "NAME", "What the cost of monthly totals includes: rent, running (the default) or all."};
inline constexpr Flag between_flag{
    "--between", "A B", "The two options. Without it, the cheapest owned and the cheapest rented."};
/// The two options of that flag, in the case of the first operand.
[[nodiscard]] Matchup matchup_from(const Arguments& arguments, Console& console);
/// Whether --all is given.
[[nodiscard]] Listing listing_from(const Arguments& arguments);

/// A flag's value, read and checked as that of a scenario's key, in US dollars.
[[nodiscard]] std::optional<Setting> setting_from(const Arguments& arguments, std::string_view flag, Key key);
[[nodiscard]] std::optional<double> number_like(const Arguments& arguments, std::string_view flag, Key key);

/// From `log_flags`.
[[nodiscard]] UsageOptions usage_options_from(const Arguments& arguments);

/// What a price file may leave unsaid.
[[nodiscard]] const Flags& import_flags();
[[nodiscard]] ImportOptions import_options(const Arguments& arguments, const Console& console);
/// Today, or --as-of.
[[nodiscard]] Date date_from(const Arguments& arguments, const Console& console);

}  // namespace gputco
