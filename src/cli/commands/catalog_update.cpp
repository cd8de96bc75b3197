#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "catalog/downloads.hpp"
#include "catalog/reader.hpp"
#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "update/update.hpp"

namespace gputco {
namespace {

const PriceSource& source_named(std::string_view name, const Position& where) {
  const std::span<const PriceSource> sources = price_sources();
  if (const PriceSource* source = first_with(sources, &PriceSource::name, name)) return *source;
  throw InputError(
      where, "there is no source " + in_quotes(name),
      suggest(name, mapped(sources, [](const PriceSource& source) { return std::string(source.name); })));
}

std::string address_of(const PriceSource& source, const Arguments& arguments) {
  std::string address(source.address);
  for (const std::string& assignment : arguments.all("--url")) {
    const std::size_t equals = std::min(assignment.find('='), assignment.size());
    const std::string url = assignment.substr(std::min(equals + 1, assignment.size()));
    if (!url.starts_with("http://") && !url.starts_with("https://")) {
      throw InputError({"--url " + assignment}, "no web address is given", "write --url SOURCE=https://...");
    }
    if (&source_named(assignment.substr(0, equals), {"--url " + assignment}) == &source)
      address = url.substr(0, url.find_last_not_of('/') + 1);
  }
  return address;
}

std::vector<Feed> chosen_feeds(const Arguments& arguments) {
  const std::vector<std::string> regions =
      arguments.has("--region") ? arguments.all("--region") : std::vector<std::string>{"us-east-1"};
  for (const std::string& region : regions) {
    if (std::ranges::all_of(region, [](char c) { return is_digit(c) || (c >= 'a' && c <= 'z') || c == '-'; }))
      continue;
    throw InputError({"--region " + region}, "this is no AWS region", "write one like eu-central-1");
  }
  for (const std::string& name : arguments.operands) static_cast<void>(source_named(name, {}));
  std::vector<Feed> feeds;
  for (const PriceSource& source : price_sources()) {
    if (!arguments.operands.empty() && !includes(arguments.operands, source.name)) continue;
    for (Feed& feed : source.feeds(address_of(source, arguments), regions)) {
      if (arguments.text("--provider", feed.provider) == feed.provider) feeds.push_back(std::move(feed));
    }
  }
  if (feeds.empty())
    throw InputError(arguments.position("--provider"), "none of these sources has that provider",
                     "leave the flag out");
  return feeds;
}

FetchSettings fetch_settings(const Arguments& arguments) {
  if (arguments.data_folder.empty())
    throw RunError("there is no data folder to download to: set GPUTCO_DATA_DIR or HOME");
  std::error_code ignored;
  // A program that links the library has no fetcher beside it, and takes the one on the PATH.
  const std::string beside =
      std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path() / "gputco-fetch";
  FetchSettings settings{file_exists(beside) ? beside : "gputco-fetch",
                         downloads_folder(arguments.data_folder)};
  settings.timeout_seconds = arguments.number("--timeout", 1, 3600).value_or(settings.timeout_seconds);
  settings.retries = arguments.number("--retries", 0, 20).value_or(settings.retries);
  settings.most_megabytes = arguments.number("--max-size", 0.001, 1e6).value_or(settings.most_megabytes);
  settings.proxy = arguments.text("--proxy");
  return settings;
}

Report update_report(const std::vector<FeedOutcome>& outcomes, const std::string& folder) {
  Table csv = Table::with_columns("feed updated prices suspects failure");
  Table table{{{"Feed"}, {"Prices", Shown::number}, {"Suspect", Shown::number}, {"Result"}}};
  std::size_t updated = 0;
  for (const FeedOutcome& outcome : outcomes) {
    const bool good = outcome.failure.empty();
    const Json prices = good ? Json(outcome.prices) : Json();
    const Json suspects = good ? Json(outcome.suspects) : Json();
    updated += good ? 1 : 0;
    csv.rows.push_back({outcome.name, good, prices, suspects, Json::text_or_null(outcome.failure)});
    table.rows.push_back({outcome.name, prices, suspects, good ? "updated" : outcome.failure});
  }
  const Json data = Json::object({{"folder", folder}, {"feeds", csv.objects()}});
  const Blocks blocks{
      Verdict{fmt::format("Updated {} of {} in {}.{}", updated, show_count(outcomes.size(), "feed"), folder,
                          updated < outcomes.size() ? " Those that failed keep their earlier prices." : "")},
      table};
  return {"gputco.update/1", {}, {}, ready(data), ready(csv), ready(blocks)};
}

void run_catalog_update(const Arguments& arguments, Console& console) {
  const std::vector<Feed> feeds = chosen_feeds(arguments);
  const FetchSettings settings = fetch_settings(arguments);
  const Date today = date_from(arguments, console);
  const UpdateOptions options{today, arguments.has("--as-of") ? std::optional(today) : std::nullopt,
                              arguments.has("--force")};
  check_output_flags(arguments);
  std::error_code ignored;
  std::filesystem::create_directories(settings.folder, ignored);
  const Catalog known = builtin_catalog();
  std::vector<FeedOutcome> outcomes;
  std::vector<Problem> failures;
  for (const Feed& feed : feeds) {
    console.err(fmt::format("Downloading {} ({} of {})\n", feed.name, outcomes.size() + 1, feeds.size()));
    const FeedOutcome& outcome = outcomes.emplace_back(update_feed(feed, settings, known, options));
    if (!outcome.failure.empty()) failures.push_back({{feed.name}, outcome.failure});
  }
  print_report(update_report(outcomes, settings.folder), arguments, console);
  print_problems(failures, console);
  if (!failures.empty()) console.status = ExitStatus::could_not_finish;
}

}  // namespace

Command catalog_update_command() {
  const Flags own{
      {"--provider", "NAME", "Only this provider's prices."},
      {"--region", "NAME", "An AWS region to download, of some hundred MB. Without it, us-east-1.", true},
      {"--url", "SOURCE=URL", "Download a source from another address.", true},
      {"--proxy", "URL", "Without it, https_proxy and no_proxy are followed."},
      {"--timeout", "SECONDS", "Give up on a server that is silent this long (30)."},
      {"--retries", "N", "How often to retry after a temporary failure (4)."},
      {"--max-size", "MB", "Refuse a larger file (2000)."},
      {"--force", "", "Take a feed that has under half the prices that it had."},
      {"--as-of", "DATE", "The date for prices that come without one. Without it, SkyPilot's have none."}};
  return {"catalog update",
          "Prices",
          {"[skypilot|azure|aws]...", 0, 3},
          "Download public prices, for later runs to use. No other command uses the network.",
          "gputco catalog update skypilot azure",
          own + output_flags(),
          run_catalog_update};
}

}  // namespace gputco
