#include "cli/workload_flags.hpp"

#include <fmt/format.h>

#include <array>

#include "base/strings.hpp"
#include "cli/inputs.hpp"
#include "cli/model_flags.hpp"
#include "resolve/defaults.hpp"
#include "scenario/values.hpp"
#include "training/memory.hpp"

namespace gputco {
namespace {

/// A horizon of up to this many months, typed without a unit, was probably meant in years.
constexpr double most_years_mistyped = 5;

struct KeyFlag {
  Flag flag;
  Key key;
};

constexpr auto demand_flags = std::to_array<KeyFlag>({
    {{"--gpu", "NAME",
      "The reference GPU, such as h100. With several, as 5090,pro6000, only those are compared."},
     "workload.gpu"},
    {{"--kind", "NAME",
      "The work that GPUs' speeds are compared on: llm (the default), llm-vendor, fine-tune (small jobs in "
      "stock code) or other."},
     "workload.kind"},
    {{"--gpus", "N", "How many are wanted while working."}, "workload.gpus"},
    {{"--utilization", "SHARE", "The share of all hours in which they are, such as 70%."},
     "workload.utilization"},
    {{"--hours-per-week", "N", "The same, in hours of a week's 168."}, "workload.hours_per_week"},
    {{"--hours-per-day", "N", "The same, in hours on each of a week's seven days."},
     "workload.hours_per_week"},
    {{"--usage", "FILE", "Or a log of real use, as `gputco usage` reads it."}, "workload.usage"},
    {{"--keep-trend", "", "Carry that log's trend forward."}, "workload.usage_trend"},
    {{"--keep-seasons", "", "Repeat its busy and quiet months each year."}, "workload.usage_seasons"},
    {{"--max-wait", "SPAN",
      "Size fleets so that nine of that log's jobs in ten wait at most so long, such as 24h."},
     "requirements.max_wait_hours"},
    {{"--forecast", "FILE", "In place of --gpus: a CSV file of months and GPUs."}, "workload.forecast"},
    {{"--gpus-per-job", "N", "The GPUs that the largest job needs at once. Without it, all of them."},
     "workload.gpus_per_job"},
    {{"--horizon", "SPAN", "How long to compare over, such as 3y or 18m."}, "horizon_months"},
    {{"--start", "MONTH", "The calendar month of month 1, such as 2027-01."}, "start"},
});

constexpr auto flags_of_logs = std::to_array<KeyFlag>({
    {{"--columns", "NAMES",
      "Say what a log's columns are, as in start=Begun,gpus=Cards; or, without a header, name them all."},
     "workload.usage_columns"},
    {{"--gpu-column", "NAME", "The log's column that counts the GPUs."}, "workload.usage_gpu_column"},
    {{"--timezone", "ZONE", "Of the log's times that state none, such as Europe/Paris. UTC by default."},
     "workload.usage_timezone"},
    {{"--from", "DATE", "The log's first day that counts."}, "workload.usage_from"},
    {{"--to", "DATE", "Its last day that counts."}, "workload.usage_to"},
});

constexpr auto job_flags = std::to_array<KeyFlag>({
    {{"--model", "NAME", "Or a training run that recurs: a built-in model, or a config.json."},
     "workload.jobs[].model"},
    {{"--params", "N", "Or the model's size, such as 7B."}, "workload.jobs[].params"},
    {{"--method", "NAME", "pretrain, full (or sft), lora, qlora, dpo, dpo-lora or dpo-qlora."},
     "workload.jobs[].method"},
    {{"--tokens", "N", "Trained on in one run. Without it, the model sets only how many GPUs are wanted."},
     "workload.jobs[].tokens"},
    {{"--epochs", "N", "Passes over those tokens."}, "workload.jobs[].epochs"},
    {{"--runs-per-month", "N", "How many runs finish (default 1)."}, "workload.jobs[].runs_per_month"},
    {{"--runs-per-week", "N", "The same, by the week."}, "workload.jobs[].runs_per_week"},
    {{"--deadline", "SPAN", "The longest that a run may take, such as 36h."},
     "workload.jobs[].deadline_days"},
});

constexpr auto supply_flags = std::to_array<KeyFlag>({
    {{"--provider", "NAME", "Rent only from these providers, with commas between them."},
     "requirements.providers"},
    {{"--region", "PLACE", "Run only there: a region, a country such as uk, eu or europe."},
     "requirements.regions"},
    {{"--may-wait", "", "Let work wait for spot, or queue on a smaller fleet."}, "workload.may_wait"},
    {{"--any-supply", "", "Rank offers even where so many GPUs cannot be counted on."},
     "requirements.any_supply"},
});

constexpr auto country_flags = std::to_array<KeyFlag>({
    {{"--country", "CODE", "Use this country's power, CO2 and currency, as with de or uk."}, "country"},
    {{"--tariff", "NAME", "The price of power for a business or a home."}, "electricity_tariff"},
    {{"--with-tax", "", "Give costs after the country's corporate tax."}, "finance.with_tax"},
    {{"--with-vat", "", "Add the country's VAT to purchases and rent."}, "finance.with_vat"},
});

std::string path_of(Key key) {
  return replaced(key.field().path, "[]", "[0]");
}

Override override_by(const Arguments& arguments, std::string_view flag, Key key, std::string value) {
  return {path_of(key), std::move(value), arguments.position(flag).file,
          flag == "--usage" || flag == "--forecast" || flag == "--model" ||
              includes(mapped(flags_of_logs, &KeyFlag::key), key)};
}

/// The flag's value in the words and the unit of its key.
std::string value_for_key(const Arguments& arguments, const Flag& flag) {
  if (flag.values.empty()) return "true";
  if (flag.name == "--gpu") return gpu_names_in(arguments.text(flag.name)).front();
  if (flag.name == "--hours-per-day") return show_exact(7 * arguments.number(flag.name, 0, 24).value());
  if (flag.name == "--method") return std::string(name_of(arguments.read(flag.name, parse_method).value()));
  if (flag.name == "--kind") return std::string(name_of(arguments.read(flag.name, parse_work_kind).value()));
  if (flag.name == "--max-wait") return show_exact(arguments.read(flag.name, parse_wait).value());
  if (flag.name == "--deadline")
    return show_exact(
        arguments.read(flag.name, [](const std::string& text) { return parse_hours(text); }).value() / 24);
  return arguments.text(flag.name);
}

void add_overrides(const Arguments& arguments, std::span<const KeyFlag> flags,
                   std::vector<Override>& overrides) {
  for (const auto& [flag, key] : flags) {
    if (!arguments.has(flag.name)) continue;
    const bool sizes_a_run = flag.name == "--gpus" && arguments.has("--tokens");
    overrides.push_back(override_by(arguments, flag.name, sizes_a_run ? Key("workload.jobs[].gpus") : key,
                                    value_for_key(arguments, flag)));
  }
}

void refuse_clashing_flags(const Arguments& arguments) {
  using Names = std::vector<std::string_view>;
  for (const Names& names :
       {Names{"--usage", "--utilization", "--hours-per-week", "--hours-per-day", "--tokens"},
        Names{"--usage", "--forecast", "--gpus"}, Names{"--usage", "--forecast", "--model", "--params"},
        Names{"--tokens", "--gpus-per-job"}, Names{"--runs-per-month", "--runs-per-week"}}) {
    const Names given = filtered(names, [&](std::string_view name) { return arguments.has(name); });
    if (given.size() > 1)
      throw InputError({}, fmt::format("{} and {} cannot both be given", given[0], given[1]),
                       "keep one of the two");
  }
}

/// A model with no amount of training says only how many GPUs a job needs.
void size_for_model(const Arguments& arguments, Console& console, std::vector<Override>& overrides) {
  for (const std::string_view flag : {"--epochs", "--runs-per-month", "--runs-per-week", "--deadline"}) {
    if (arguments.has(flag))
      throw InputError(arguments.position(flag), "nothing says how much a run trains on",
                       "add --tokens, such as --tokens 2B");
  }
  const std::string_view named_by = arguments.has("--model") ? "--model" : "--params";
  const std::shared_ptr<const Catalog> catalog = catalog_from(arguments, console);
  const std::vector<const Gpu*> named = gpus_from(arguments, *catalog);
  const Gpu& gpu = named.empty() ? catalog->gpu(usual_gpu) : *named.front();
  const std::optional<double> gpus = least_gpus(model_from(arguments, console.files).value(),
                                                recipe_from(arguments, *catalog), gpu.memory_gib());
  if (!gpus)
    throw InputError(arguments.position(named_by), "the model fits on no number of " + gpu.id,
                     "`gputco fit` shows what would make it fit");
  if (arguments.number("--gpus", 0, 1e7).value_or(*gpus) < *gpus)
    throw InputError(arguments.position("--gpus"),
                     fmt::format("the model needs {} x {}", show_number(*gpus), gpu.id),
                     "raise --gpus, or leave it out");
  for (const Key key : {Key("workload.gpus"), Key("workload.gpus_per_job")})
    overrides.push_back(override_by(arguments, named_by, key, show_exact(*gpus)));
  warn(console.input_warnings, "model_sets_size",
       fmt::format("The model needs {} x {}. Add --tokens to price its runs.", show_number(*gpus), gpu.id));
}

void warn_of_short_horizon(const Arguments& arguments, Warnings& warnings) {
  const std::optional<double> months = plain_number(arguments.text("--horizon"));
  if (!months || *months > most_years_mistyped) return;
  warn(warnings, "implausible_value",
       fmt::format("--horizon {0} is {1}. Write {0}y for years, or {0}m for months.", show_number(*months),
                   show_count(*months, "month")));
}

}  // namespace

const Flags& workload_flags() {
  static const Flags flags = mapped(demand_flags, &KeyFlag::flag) + log_flags() +
                             mapped(job_flags, &KeyFlag::flag) + sourcing_flags() +
                             mapped(country_flags, &KeyFlag::flag);
  return flags;
}

std::vector<Override> overrides_from(const Arguments& arguments, Console& console) {
  refuse_clashing_flags(arguments);
  warn_of_short_horizon(arguments, console.input_warnings);
  std::vector<Override> overrides;
  if ((arguments.has("--model") || arguments.has("--params")) && !arguments.has("--tokens")) {
    size_for_model(arguments, console, overrides);
  } else {
    add_overrides(arguments, job_flags, overrides);
  }
  add_overrides(arguments, demand_flags, overrides);
  add_overrides(arguments, flags_of_logs, overrides);
  add_overrides(arguments, supply_flags, overrides);
  add_overrides(arguments, country_flags, overrides);
  if (gpu_names_in(arguments.text("--gpu")).size() > 1)
    overrides.push_back(override_by(arguments, "--gpu", "requirements.gpus", arguments.text("--gpu")));
  for (const std::string& assignment : arguments.all("--set"))
    overrides.push_back(parse_override(assignment));
  return overrides;
}

const Flags& log_flags() {
  static const Flags flags = mapped(flags_of_logs, &KeyFlag::flag);
  return flags;
}

const Flags& sourcing_flags() {
  static const Flags flags = mapped(supply_flags, &KeyFlag::flag);
  return flags;
}

std::vector<Setting> sourcing_settings(const Arguments& arguments) {
  std::vector<Setting> settings;
  const auto add = [&](std::string_view flag, Key key, const std::string& value) {
    const Position where = arguments.position(flag);
    settings.push_back(read_at(where, [&] { return parse_setting(key, replaced(value, ",", ";"), {}); }));
    settings.back().origin = written_at(where);
  };
  for (const auto& [flag, key] : supply_flags) {
    if (arguments.has(flag.name)) add(flag.name, key, value_for_key(arguments, flag));
  }
  if (gpu_names_in(arguments.text("--gpu")).size() > 1)
    add("--gpu", "requirements.gpus", arguments.text("--gpu"));
  return settings;
}

std::vector<std::string> gpu_names_in(const std::string& text) {
  std::vector<std::string> names = split(text, ',');
  return names.empty() ? std::vector{text} : names;
}

}  // namespace gputco
