#include "text/files.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/lists.hpp"
#include "text/git_revision.hpp"

namespace gputco {
namespace {

constexpr const char* standard_input = "/dev/stdin";

/// Follows links of both kinds. A terminal or a pipe loses nothing by being both read and written.
bool is_same_file(const std::string& a, const std::string& b) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (file_exists(a)) return fs::is_regular_file(a, ignored) && fs::equivalent(a, b, ignored);
  return real_path(a) == real_path(b);
}

void refuse_to_replace(const std::string& input, const std::string& output, const Position& named_at) {
  if (is_same_file(input, output))
    throw InputError(named_at, "that file is an input, and would be lost", "write to another file");
}

}  // namespace

Source Files::open(const std::string& path) {
  if (path == "-" && includes(inputs_, standard_input))
    throw InputError({}, "only one input can be standard input", "name a file for the other");
  Source source = Source::open(path, place_of(path));
  protect(path == "-" ? standard_input : path);
  return source;
}

Document Files::read_document(const std::string& path) {
  Source source = open(path);
  return parse_document(source.name(), source.read_all(largest_document_bytes));
}

bool Files::exists(const std::string& path) const {
  if (revision_ == nullptr) return file_exists(path);
  return revision_->has(path) || (file_exists(path) && !revision_->is_added_since(path));
}

std::string Files::place_of(const std::string& path) const {
  return revision_ != nullptr && path != "-" ? revision_->place_of(path) : path;
}

void Files::protect(const std::string& path) {
  for (const auto& [output, named_at] : outputs_) refuse_to_replace(path, output, named_at);
  inputs_.push_back(path);
}

void Files::reserve(const std::string& path, const Position& named_at) {
  for (const std::string& input : inputs_) refuse_to_replace(input, path, named_at);
  for (const auto& [output, other] : outputs_) {
    if (is_same_file(output, path))
      throw InputError(named_at, "that file is also written by " + other.text(), "name two different files");
  }
  outputs_.emplace_back(path, named_at);
}

void Files::write(const std::string& path, std::string_view content) {
  if (std::ranges::count(outputs_, path, &std::pair<std::string, Position>::first) == 0)
    reserve(path, {path});
  write_whole_file(path, content);
  written_.push_back(path);
}

std::string environment_variable(const char* name) {
  const char* value =
      std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing here changes the environment.
  return value != nullptr ? value : "";
}

void refuse_repeated_files(const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    if (std::ranges::count(files, file) > 1)
      throw InputError({file}, "the file is named twice", "name it once");
  }
}

std::string real_path(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored).string();
}

std::string plain_path(const std::string& path) {
  const std::string plain = std::filesystem::path(path).lexically_normal().string();
  return plain == path || real_path(plain) == real_path(path) ? plain : path;
}

bool file_exists(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

}  // namespace gputco
