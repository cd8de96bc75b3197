#include "text/git_revision.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <memory>

#include "base/strings.hpp"
#include "text/files.hpp"
#include "text/program.hpp"

namespace gputco {
namespace {

std::vector<std::string> fields_of_output(const std::string& file, char separator) {
  std::ifstream stream(file, std::ios::binary);
  std::vector<std::string> parts;
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::filesystem::path new_scratch_folder() {
  std::error_code ignored;
  std::string name = (std::filesystem::temp_directory_path(ignored) / "gputco-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr)
    throw RunError("cannot make a temporary folder for the files from git");
  return name;
}

}  // namespace

GitRevision::GitRevision(std::string name, const std::string& path, Position named_at)
    : name_(std::move(name)),
      named_at_(std::move(named_at)),
      root_(real_path(path)),
      scratch_(new_scratch_folder()) {
  std::error_code ignored;
  try {
    if (!std::filesystem::is_directory(root_, ignored)) root_ = root_.parent_path();
    const std::string root =
        run_git({"rev-parse", "--show-toplevel"}, "keep the scenarios in a git repository");
    root_ = real_path(fields_of_output(root, '\n').at(0));
    const std::string commit = run_git(
        {"rev-parse", "--verify", "--end-of-options", name_ + "^{commit}"},
        "name a branch, tag or commit that this clone has; a shallow clone must `git fetch` it first");
    read_commit(fields_of_output(commit, '\n').at(0));
  } catch (...) {
    std::filesystem::remove_all(scratch_, ignored);
    throw;
  }
}

GitRevision::~GitRevision() {
  std::error_code ignored;
  std::filesystem::remove_all(scratch_, ignored);
}

std::string GitRevision::run_git(const std::vector<std::string>& words, const std::string& fix) {
  using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  const std::string output = (scratch_ / std::to_string(++outputs_)).string();
  const std::string errors = (scratch_ / "errors").string();
  const OpenFile out(std::fopen(output.c_str(), "we"), std::fclose);
  const OpenFile err(std::fopen(errors.c_str(), "we"), std::fclose);
  if (!out || !err) throw RunError("cannot write a temporary file for the output of git");
  std::vector<std::string> command{"git", "-C", root_.string()};
  command.insert(command.end(), words.begin(), words.end());
  Program git(command, {.output = ::fileno(out.get()), .errors = ::fileno(err.get())});
  if (!git.has_started())
    throw InputError(named_at_, "baselines are read through the program git, which is not on the PATH",
                     "install git");
  if (git.wait() == 0) return output;
  const std::vector<std::string> lines = fields_of_output(errors, '\n');
  throw InputError(named_at_,
                   fmt::format("git cannot read {}: {}", in_quotes(name_),
                               lines.empty() ? "it was stopped" : replaced(lines.front(), "fatal: ", "")),
                   fix);
}

void GitRevision::read_commit(const std::string& commit) {
  const std::string fix = "check the clone with `git fsck`";
  commit_ = commit;
  const std::vector<std::string> names =
      fields_of_output(run_git({"ls-tree", "-r", "-z", "--name-only", commit_}, fix), '\0');
  in_commit_ = {names.begin(), names.end()};
  // Each change is a status and a name; for a renaming, the old name and then the new one.
  const std::vector<std::string> changes =
      fields_of_output(run_git({"diff", "--name-status", "-z", "--find-renames", commit_, "--"}, fix), '\0');
  for (std::size_t i = 0; i + 1 < changes.size(); i += 2) {
    changed_.insert(changes[i + 1]);
    if (!changes[i].starts_with('R')) continue;
    ++i;
    changed_.insert(changes.at(i + 1));
    earlier_names_[changes.at(i + 1)] = changes[i];
  }
}

/// A link counts as the file that it leads to, unless the link itself has changed.
std::string GitRevision::name_in_repository(const std::string& path) const {
  const std::filesystem::path whole = std::filesystem::absolute(path);
  const std::string own =
      (real_path(whole.parent_path().string()) / whole.filename()).lexically_relative(root_).string();
  return changed_.contains(own) ? own
                                : std::filesystem::path(real_path(path)).lexically_relative(root_).string();
}

void GitRevision::require_within(const std::string& path) const {
  if (const std::string name = name_in_repository(path); name != ".." && !name.starts_with("../")) return;
  throw InputError(named_at_, fmt::format("{} lies outside the repository {}", path, root_.string()),
                   "check each repository in a run of its own");
}

bool GitRevision::has(const std::string& path) const {
  return in_commit_.contains(name_in_repository(path));
}

bool GitRevision::is_added_since(const std::string& path) const {
  const std::string name = name_in_repository(path);
  return changed_.contains(name) && !in_commit_.contains(name);
}

std::vector<std::string> GitRevision::files_gone_from(const std::string& folder) const {
  const std::filesystem::path start = real_path(folder);
  std::vector<std::string> gone;
  for (const std::string& name : changed_) {
    const std::filesystem::path within = (root_ / name).lexically_relative(start);
    if (in_commit_.contains(name) && *within.begin() != ".." && !file_exists((root_ / name).string()))
      gone.push_back(plain_path((folder / within).string()));
  }
  return gone;
}

std::string GitRevision::renamed_from(const std::string& path) const {
  const auto earlier = earlier_names_.find(name_in_repository(path));
  return earlier == earlier_names_.end() ? "" : std::filesystem::proximate(root_ / earlier->second).string();
}

std::string GitRevision::place_of(const std::string& path) {
  const std::string name = name_in_repository(path);
  if (!changed_.contains(name)) return path;
  if (!in_commit_.contains(name))
    throw InputError({path}, "the file does not exist at " + name_, "commit it there first");
  if (!places_.contains(name)) {
    // The filters are those of a checkout, such as Git LFS.
    places_[name] = run_git({"cat-file", "--filters", commit_ + ":" + name}, "fetch the commit's files");
  }
  return places_[name];
}

}  // namespace gputco
