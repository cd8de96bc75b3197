#include "text/containers.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "base/strings.hpp"
#include "text/program.hpp"

namespace gputco {
namespace {

constexpr std::size_t tar_mark_offset = 257;
constexpr std::size_t longest_listing_bytes = std::size_t{1} << 20U;

using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// The first bytes, unpacked. Empty for a pipe, from which they could not be read again.
std::string opening_of(const std::string& path) {
  std::error_code ignored;
  if (path == "-" || !std::filesystem::is_regular_file(path, ignored)) return {};
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(::gzopen(path.c_str(), "rbe"), ::gzclose);
  std::string bytes(2 * tar_mark_offset, '\0');
  const int count = file ? ::gzread(file.get(), bytes.data(), static_cast<unsigned>(bytes.size())) : 0;
  bytes.resize(static_cast<std::size_t>(std::max(count, 0)));
  return bytes;
}

/// Gives `read` what the program prints, with the file as its input. `how_to_get` is the fix where the
/// program is missing.
void read_output_of(const std::vector<std::string>& words, const std::string& place, const std::string& name,
                    const std::string& how_to_get, const std::function<void(Source&)>& read) {
  const Stream input(std::fopen(place.c_str(), "rbe"), std::fclose);
  const Stream errors(std::tmpfile(), std::fclose);
  std::array<int, 2> pipe{};
  if (!input || !errors || ::pipe2(pipe.data(), O_CLOEXEC) != 0)
    throw RunError("cannot start " + words.front());
  Program program(words, {::fileno(input.get()), pipe[1], ::fileno(errors.get())});
  ::close(pipe[1]);
  if (!program.has_started()) {
    ::close(pipe[0]);
    throw InputError(
        {name},
        fmt::format("this file is read through the program {}, which is not on the PATH", words.front()),
        how_to_get);
  }
  Source source = Source::of_descriptor(name, pipe[0], [&] {
    if (program.wait() == 0) return;
    std::array<char, 200> line{};
    const bool has_reason = std::fseek(errors.get(), 0, SEEK_SET) == 0 &&
                            std::fgets(line.data(), static_cast<int>(line.size()), errors.get()) != nullptr;
    throw InputError({name},
                     fmt::format("{} cannot read it: {}", words.front(),
                                 has_reason ? trimmed(line.data()) : "it was stopped"),
                     "download the file again if it was cut off");
  });
  read(source);
}

/// The file is the program's input, so that nothing in its name is taken for SQL or a pattern. One thread
/// keeps the memory flat, and the user's own start-up file and the network stay out of it. Maps become JSON,
/// as they are in a cloud's CSV.
std::vector<std::string> duckdb_command() {
  const std::string query =
      "SET threads = 1; SET autoinstall_known_extensions = false; "
      "COPY (SELECT CASE WHEN regexp_matches(typeof(COLUMNS(*)), '^(MAP|STRUCT)') "
      "THEN to_json(COLUMNS(*))::VARCHAR ELSE COLUMNS(*)::VARCHAR END FROM read_parquet('/dev/stdin')) "
      "TO '/dev/stdout' (FORMAT csv, HEADER)";
  return {"duckdb", "-batch", "-bail", "-init", "/dev/null", "-c", query};
}

void for_each_member(const std::string& place, const std::string& path,
                     const std::function<void(Source&, bool)>& read) {
  const std::string how_to_get = "install tar, or unpack the archive and name its files";
  std::string listing;
  read_output_of({"tar", "-tf", "/dev/stdin"}, place, path, how_to_get,
                 [&](Source& names) { listing = names.read_all(longest_listing_bytes); });
  for (const std::string& member : split(listing, '\n')) {
    // macOS adds a file of attributes beside each real one.
    if (member.ends_with('/') || member.starts_with("._") || contains(member, "/._")) continue;
    read_output_of({"tar", "-xOf", "/dev/stdin", "--", member}, place, fmt::format("{}/{}", path, member),
                   how_to_get, [&](Source& source) { read(source, true); });
  }
}

}  // namespace

void for_each_text_in(const std::string& path, Files& files, const std::function<void(Source&, bool)>& read) {
  const std::string place = files.place_of(path);
  const std::string opening = opening_of(place);
  if (opening.starts_with("PAR1")) {
    files.protect(path);
    read_output_of(
        duckdb_command(), place, path,
        "install DuckDB's command-line program (duckdb.org, or duckdb-cli from conda-forge), or export "
        "the bill as CSV",
        [&](Source& source) { read(source, false); });
  } else if (opening.find("ustar", tar_mark_offset) == tar_mark_offset &&
             opening.find('\0') < tar_mark_offset) {
    files.protect(path);
    for_each_member(place, path, read);
  } else {
    Source source = files.open(path);
    read(source, false);
  }
}

}  // namespace gputco
