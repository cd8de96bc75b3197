#pragma once

#include "text/document.hpp"
#include "text/source.hpp"

namespace gputco {

class GitRevision;

/// Opens the files of one run and remembers them, so that no output replaces an input or another output.
class Files {
 public:
  Files() = default;
  /// Reads each file as it was at a commit. The revision must outlive it.
  explicit Files(GitRevision& revision) : revision_(&revision) {}

  /// "-" is standard input. Throws InputError when the file cannot be read, is not text, or is an output.
  [[nodiscard]] Source open(const std::string& path);
  [[nodiscard]] Document read_document(const std::string& path);
  [[nodiscard]] bool exists(const std::string& path) const;
  /// The path at which another program can read the file.
  [[nodiscard]] std::string place_of(const std::string& path) const;
  /// Counts a file as an input although this run does not read it.
  void protect(const std::string& path);

  /// Declares an output before the work starts. `named_at` is the flag that names it. Throws InputError.
  void reserve(const std::string& path, const Position& named_at);
  /// Writes all of `content` or, throwing RunError, leaves an earlier file as it was.
  void write(const std::string& path, std::string_view content);
  [[nodiscard]] const std::vector<std::string>& written() const { return written_; }

 private:
  GitRevision* revision_ = nullptr;
  std::vector<std::string> inputs_;
  std::vector<std::pair<std::string, Position>> outputs_;
  std::vector<std::string> written_;
};

[[nodiscard]] bool file_exists(const std::string& path);
/// Throws InputError.
void refuse_repeated_files(const std::vector<std::string>& files);
/// Absolute and without links, so that two names of one file are equal. The file need not exist.
[[nodiscard]] std::string real_path(const std::string& path);
/// Without steps such as "teams/..", where that names the same file.
[[nodiscard]] std::string plain_path(const std::string& path);
/// Writes all of `content` or, throwing RunError, leaves an earlier file as it was. Commands write through
/// `Files`.
void write_whole_file(const std::string& path, std::string_view content);
/// Empty where it is not set.
[[nodiscard]] std::string environment_variable(const char* name);

}  // namespace gputco
