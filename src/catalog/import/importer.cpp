#include "catalog/import/importer.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <cmath>

#include "base/strings.hpp"

namespace gputco {

void ImportSink::keep(Offer offer) {
  // Far beyond what lint marks as suspect. A sum of such prices may have overflowed.
  constexpr double dearest_gpu_hour = 1e9;
  if (const double price = offer.effective_per_gpu_hour(); std::isnan(price) || price > dearest_gpu_hour) {
    skip("the price is too large to be real");
    return;
  }
  if (const Offer* same = known_->first_offer(offer.id()); same != nullptr && same->gpu == offer.gpu) {
    offer.instance = same->instance;
    if (offer.interconnect == Interconnect::unknown) offer.interconnect = same->interconnect;
    if (!offer.dedicated) offer.dedicated = same->dedicated;
  }
  result_->offers.push_back(std::move(offer));
}

void ImportSink::skip(std::string_view reason, std::size_t rows) {
  const auto known = result_->skipped.find(reason);
  (known != result_->skipped.end() ? known->second : result_->skipped[std::string(reason)]) += rows;
}

void ImportSink::warn(std::string code, std::string message) {
  gputco::warn(result_->warnings, std::move(code), std::move(message));
}

Date ImportSink::date_of_undated(const std::string& file) {
  if (options_->date) return *options_->date;
  const auto [entry, fresh] = file_dates_.try_emplace(file, options_->today);
  if (!fresh) return entry->second;
  if (struct stat status{}; ::stat(file.c_str(), &status) == 0) {
    entry->second = std::min(options_->today, Date::from_unix_seconds(static_cast<double>(status.st_mtime)));
  }
  warn(
      "undated_file",
      fmt::format("{} has no date, so its prices take {}, when it was saved. If they are older, give --date.",
                  file, entry->second.text()));
  return entry->second;
}

SharedOrigin ImportSink::origin(std::string_view format, const Position& where, std::optional<Date> stated) {
  const std::string name =
      options_->source.empty() ? where.file.substr(where.file.rfind('/') + 1) : options_->source;
  return cited(fmt::format("{}, {}", format, name), stated ? *stated : date_of_undated(where.file), where);
}

void refuse_price_file(const std::string& file, const ImportOptions& options) {
  throw InputError({file},
                   options.columns.empty() ? "this is no price file that gputco knows"
                                           : "the columns that are named do not fit this file",
                   "docs/catalog.md lists the formats; a sheet of quotes needs the columns provider, gpu and "
                   "price_per_gpu_hour, and --columns names them, as in --columns price_per_gpu_hour=Rate");
}

bool opens_json_with(Source& source, std::string_view key) {
  constexpr std::size_t opening_bytes = std::size_t{1} << 16U;
  const std::string_view start = trimmed(source.peek(opening_bytes).substr(0, opening_bytes));
  return start.starts_with('{') && contains(start, fmt::format("\"{}\"", key));
}

}  // namespace gputco
