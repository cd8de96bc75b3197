#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"

namespace gputco {

/// The files of a git repository as they were at one commit, read through the program `git`. Paths are those
/// of the working tree. A file that git does not track, such as a log that a job has fetched, is taken as it
/// is now.
class GitRevision {
 public:
  /// Of the repository that holds `path`. Throws InputError, at `named_at`.
  GitRevision(std::string name, const std::string& path, Position named_at);
  GitRevision(const GitRevision&) = delete;
  GitRevision& operator=(const GitRevision&) = delete;
  ~GitRevision();

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Throws InputError for a path that lies outside the repository.
  void require_within(const std::string& path) const;
  /// Whether the commit has the file.
  [[nodiscard]] bool has(const std::string& path) const;
  /// Whether git tracks the file now, and the commit lacks it.
  [[nodiscard]] bool is_added_since(const std::string& path) const;
  /// The commit's files within a folder that have been deleted or renamed since.
  [[nodiscard]] std::vector<std::string> files_gone_from(const std::string& folder) const;
  /// The path that git takes the file to have had, or else an empty one.
  [[nodiscard]] std::string renamed_from(const std::string& path) const;
  /// Where the commit's version of the file can be read: a temporary file, unless it has not changed.
  [[nodiscard]] std::string place_of(const std::string& path);

 private:
  /// Runs git, and gives the file that holds its output. `fix` is the advice where it fails.
  [[nodiscard]] std::string run_git(const std::vector<std::string>& words, const std::string& fix);
  void read_commit(const std::string& commit);
  [[nodiscard]] std::string name_in_repository(const std::string& path) const;

  std::string name_;
  Position named_at_;
  std::filesystem::path root_;
  std::filesystem::path scratch_;
  std::size_t outputs_ = 0;
  std::string commit_;
  // These hold names within the repository.
  std::set<std::string> in_commit_;
  std::set<std::string> changed_;  ///< Added, edited or deleted since.
  std::map<std::string, std::string> earlier_names_;
  std::map<std::string, std::string> places_;
};

}  // namespace gputco
