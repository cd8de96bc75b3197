#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "text/decoder.hpp"

namespace gputco {

/// How far a file has been read, in bytes as they are stored.
struct ReadProgress {
  std::string_view file;
  std::int64_t bytes = 0;
  std::int64_t size = 0;  ///< 0 for a pipe.
};

/// A stream of UTF-8 text, read in pieces so that a file need not fit in memory. It unpacks gzip, decodes the
/// file's encoding and drops a byte-order mark. `Files` opens a file as a Source.
class Source {
 public:
  [[nodiscard]] static Source of_text(std::string name, std::string_view text);
  /// Takes the descriptor over. `at_end` is called once, when nothing more comes, and may throw.
  [[nodiscard]] static Source of_descriptor(std::string name, int descriptor, std::function<void()> at_end);

  Source(Source&&) noexcept;
  Source& operator=(Source&&) noexcept;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  ~Source();

  [[nodiscard]] const std::string& name() const { return name_; }
  /// `watcher` is called before each piece that is read.
  void watch(std::function<void(const ReadProgress&)> watcher) { watcher_ = std::move(watcher); }
  /// The text not yet consumed that is in memory. Reading more moves it.
  [[nodiscard]] std::string_view buffered() const { return std::string_view(buffer_).substr(start_); }
  void consume(std::size_t bytes) { start_ += bytes; }
  /// Appends to what is buffered; false at the end.
  bool read_more();
  /// At least `bytes` of what comes next, or all that is left.
  std::string_view peek(std::size_t bytes);
  /// All that is left. Throws InputError beyond `most_bytes`.
  [[nodiscard]] std::string read_all(std::size_t most_bytes);

  /// How much of the start of `text` took up this many bytes in the file.
  [[nodiscard]] std::size_t length_stored_in(std::string_view text, std::size_t bytes) const;

 private:
  friend class Files;
  class File;

  explicit Source(std::string name);
  [[nodiscard]] static Source open(const std::string& path, const std::string& place);
  void decode_from(std::size_t start);
  void check_opening();

  std::string name_;
  std::unique_ptr<File> file_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::optional<Decoder> decoder_;  ///< Nothing while all that was read is ASCII.
  std::function<void(const ReadProgress&)> watcher_;
};

}  // namespace gputco
