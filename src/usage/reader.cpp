#include "usage/reader.hpp"

#include <fmt/format.h>

#include "base/strings.hpp"
#include "text/containers.hpp"
#include "usage/job_log.hpp"

namespace gputco {
namespace {

using UsageReaders = std::vector<std::unique_ptr<UsageReader>>;

/// The first that recognises a file reads it, so the most forgiving come last.
UsageReaders usage_readers(JobLog& log) {
  UsageReaders readers;
  for (const auto make : {sacct_json_reader, pbs_reader, sacct_text_reader}) readers.push_back(make(log));
  readers.push_back(bill_reader());
  readers.push_back(jobs_csv_reader(log));
  for (const auto make : {prometheus_reader, nvidia_smi_reader, series_reader, grafana_reader})
    readers.push_back(make());
  return readers;
}

[[noreturn]] void refuse_usage_file(Source& source, const UsageOptions& options) {
  if (trimmed(source.peek(1)).empty())
    throw InputError({source.name()}, "the file is empty", "check the command that exported it");
  refuse_wrapped_text(source.name(), source.buffered());
  if (are_renamings(options.columns)) {
    throw InputError(
        {source.name(), 1}, fmt::format("{} does not fit this file", in_quotes(join(options.columns, ","))),
        "write NAME=TITLE with the titles of the file's header, so that it has start, end and gpus, "
        "or time and gpus");
  }
  if (!options.columns.empty()) {
    throw InputError(
        {source.name(), 1},
        fmt::format("the {} columns that are named do not fit this file", options.columns.size()),
        "name every column in order, among them start, end and gpus, or time and gpus");
  }
  if (const std::optional<Problem> lack = what_bill_lacks(source)) throw InputError({*lack});
  if (const std::optional<Problem> lack = what_table_lacks(source, options)) throw InputError({*lack});
  throw InputError(
      {source.name()}, "this is no log or bill that gputco knows",
      "docs/usage.md lists the formats; a plain CSV needs the columns start, end and gpus, or time "
      "and gpus, and --gpu-column or --columns start=Begun,gpus=Cards names them");
}

bool read_usage_file(Source& source, const UsageReaders& readers, UsageSink& sink) {
  source.watch(sink.options().on_progress);
  for (const std::unique_ptr<UsageReader>& reader : readers) {
    const std::string_view format = reader->read(source, sink);
    if (format.empty()) continue;
    sink.add_file(source.name(), format);
    return true;
  }
  return false;
}

bool is_notice(std::string_view path) {
  const std::string name = upper_case(path.substr(path.rfind('/') + 1));
  return name.starts_with("LICEN") || name.starts_with("README") || name.starts_with("NOTICE");
}

}  // namespace

double parse_gpu_count(std::string_view cell, DecimalMark mark) {
  const std::optional<double> plain = mark == DecimalMark::point ? plain_number(cell) : std::nullopt;
  const double gpus = plain ? *plain : parse_number(cell, mark);
  if (gpus >= 0 && gpus <= most_gpus_in_row) return gpus;
  throw BadValue(in_quotes(cell) + " cannot be a number of GPUs",
                 "check the row, or name another column with --gpu-column");
}

History read_usage(const std::vector<std::string>& paths, Files& files, const UsageOptions& options,
                   const Catalog& catalog) {
  return read_usage(paths, files, options, catalog, {}).value();
}

std::optional<History> read_usage(const std::vector<std::string>& paths, Files& files,
                                  const UsageOptions& options, const Catalog& catalog,
                                  const std::function<bool(Source&)>& read_other) {
  bool is_any_left = !read_other;
  UsageSink sink(options, catalog);
  JobLog log;
  const UsageReaders readers = usage_readers(log);
  for (const std::string& path : paths) {
    sink.expect_more_files(&path != &paths.back());
    for_each_text_in(path, files, [&](Source& source, bool is_in_archive) {
      if (read_other && read_other(source)) return;
      is_any_left = true;
      if (is_in_archive) sink.expect_more_files(true);
      if (read_usage_file(source, readers, sink)) return;
      if (!is_in_archive) refuse_usage_file(source, options);
      if (!is_notice(source.name()))
        sink.lacks_gpus({{source.name()},
                         "it is no log or bill that gputco knows",
                         "unpack it, and read it alone to see why"});
    });
  }
  if (!is_any_left) return std::nullopt;
  for (const std::unique_ptr<UsageReader>& reader : readers) reader->finish(sink);
  log.finish(sink);
  return std::move(sink).finish();
}

}  // namespace gputco
