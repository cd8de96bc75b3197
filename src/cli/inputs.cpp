#include "cli/inputs.hpp"

#include "analysis/prepare.hpp"
#include "base/lists.hpp"
#include "base/strings.hpp"
#include "cli/workload_flags.hpp"
#include "scenario/values.hpp"

namespace gputco {

const Flags& catalog_flags() {
  static const Flags flags{
      {"--catalog", "FILE", "Lay these prices (CSV) over the built-in ones.", true},
      {"--no-builtin", "", "Drop the built-in and the downloaded prices."},
      {"--no-downloads", "", "Ignore the prices that `catalog update` has downloaded."},
      {"--as-of", "DATE", "Judge the age of prices as on this day."},
  };
  return flags;
}

const Flags& scenario_flags() {
  static const Flags flags =
      workload_flags() +
      Flags{
          {"--set", "PATH=VALUE", "Change a scenario's value, as in options.own.price_per_node=240k.", true},
          {"--no-lock", "", "Use today's catalog, not the prices that a lock file pins."}} +
      catalog_flags();
  return flags;
}

CatalogRequest catalog_request(const Arguments& arguments) {
  return {arguments.all("--catalog"), !arguments.has("--no-builtin"),
          arguments.has("--no-downloads") ? "" : arguments.data_folder};
}

std::shared_ptr<const Catalog> catalog_from(const Arguments& arguments, Console& console) {
  return console.catalogs.get(catalog_request(arguments), console.files, console.input_warnings);
}

bool names_gpus(const Catalog& catalog, std::string_view text) {
  const std::vector<std::string> names = split(text, ',');
  return !names.empty() && std::ranges::all_of(names, [&](const std::string& name) {
    return catalog.find_gpu(name) != nullptr;
  });
}

std::vector<const Gpu*> gpus_from(const Arguments& arguments, const Catalog& catalog) {
  const auto look_up = [&](const std::string& text) {
    return mapped(gpu_names_in(text), [&](const std::string& name) { return &catalog.gpu(name); });
  };
  return arguments.read("--gpu", look_up).value_or(std::vector<const Gpu*>());
}

ScenarioRequest request_of_flags(const Arguments& arguments, Console& console) {
  return {{},
          overrides_from(arguments, console),
          catalog_request(arguments),
          arguments.has("--no-lock") ? LockUse::ignore : LockUse::follow};
}

ScenarioRequest scenario_request(const std::optional<std::string>& file, const Arguments& arguments,
                                 Console& console) {
  ScenarioRequest request = request_of_flags(arguments, console);
  const std::string usual(default_scenario_file);
  if (!file && !file_exists(usual)) return request;
  if (!file && console.error_terminal.interactive) console.err("Reading " + usual + " from this folder.\n");
  request.document = console.files.read_document(file.value_or(usual));
  return request;
}

void add_flags_as_keys(const Arguments& arguments, std::span<const Flag> flags, std::string_view group,
                       ScenarioRequest& request) {
  for (const Flag& flag : flags) {
    if (!arguments.has(flag.name)) continue;
    const std::string value = flag.values.empty() ? "true" : join(arguments.all(flag.name), ",");
    // To --set, "null" means no value; here it is what jq prints for one that is missing.
    if (value == "null")
      throw InputError(arguments.position(flag.name), "the flag has no value", "give it one");
    request.overrides.push_back({std::string(group) + "." + replaced(flag.name.substr(2), "-", "_"), value,
                                 arguments.position(flag.name).file, flag.values == "FILE"});
    if (flag.values == "FILE" && flag.repeatable) request.overrides.back().files = arguments.all(flag.name);
  }
}

Case case_from(const std::optional<std::string>& file, const Arguments& arguments, Console& console) {
  return prepare_case(scenario_request(file, arguments, console), console.files, console.catalogs);
}

std::optional<std::string> first_operand(const Arguments& arguments) {
  return arguments.operands.empty() ? std::nullopt : std::optional(arguments.operands.front());
}

Case case_from(const Arguments& arguments, Console& console) {
  return case_from(first_operand(arguments), arguments, console);
}

Matchup matchup_from(const Arguments& arguments, Console& console) {
  return match_options(case_from(arguments, console), arguments.all("--between"),
                       arguments.position("--between"), date_from(arguments, console));
}

Listing listing_from(const Arguments& arguments) {
  return arguments.has("--all") ? Listing::all : Listing::shortlist;
}

std::optional<Setting> setting_from(const Arguments& arguments, std::string_view flag, Key key) {
  return arguments.read(flag, [&](const std::string& text) {
    Setting setting = parse_setting(key, text, {});
    setting.origin = written_at(arguments.position(flag));
    return setting;
  });
}

std::optional<double> number_like(const Arguments& arguments, std::string_view flag, Key key) {
  const std::optional<Setting> setting = setting_from(arguments, flag, key);
  return setting ? std::optional(setting->number()) : std::nullopt;
}

UsageOptions usage_options_from(const Arguments& arguments) {
  return {.columns = split(arguments.text("--columns"), ','),
          .gpu_column = arguments.text("--gpu-column"),
          .time_zone = arguments.text("--timezone"),
          .from = arguments.read("--from", [](const std::string& text) { return parse_date(text); }),
          .to = arguments.read("--to", parse_last_day),
          .time_zone_at = arguments.position("--timezone"),
          .to_at = arguments.position("--to")};
}

const Flags& import_flags() {
  static const Flags flags{
      {"--provider", "NAME", "Whose prices these are, where neither the file nor its name says."},
      {"--region", "NAME", "Where they hold, for a file that does not say."},
      {"--date", "DATE",
       "When they held, for a file that does not say. Without it, --as-of or the day it was saved."},
      {"--columns", "NAMES", "Say what a sheet's columns are, as in price_per_gpu_hour=Rate,pricing=Offer."},
  };
  return flags;
}

ImportOptions import_options(const Arguments& arguments, const Console& console) {
  const auto date = [](const std::string& text) { return parse_date(text); };
  return {lower_case(arguments.text("--provider")),
          lower_case(arguments.text("--region")),
          arguments.read(arguments.has("--date") ? "--date" : "--as-of", date),
          date_from(arguments, console),
          {},
          split(arguments.text("--columns"), ',')};
}

Date date_from(const Arguments& arguments, const Console& console) {
  return arguments.read("--as-of", [](const std::string& text) { return parse_date(text); })
      .value_or(console.today);
}

}  // namespace gputco
