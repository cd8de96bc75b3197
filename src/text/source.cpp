#include "text/source.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "base/diagnostics.hpp"
#include "base/strings.hpp"
#include "text/unicode.hpp"

namespace gputco {

namespace {

constexpr std::string_view byte_order_mark = "\uFEFF";

/// Text without zero bytes and bytes above 127 is the same in every encoding that is read.
bool is_ascii(std::string_view bytes) {
  unsigned char all = 0;
  for (const char byte : bytes) all |= static_cast<unsigned char>(byte | (byte - 1));
  return all < 0x80;
}

}  // namespace

/// zlib reads plain files as they are, so one path serves both.
class Source::File {
 public:
  File(int descriptor, std::string name, std::function<void()> at_end)
      : name_(std::move(name)), at_end_(std::move(at_end)) {
    struct stat status{};
    if (::fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode)) {
      ::close(descriptor);
      throw InputError({name_}, "this is a folder", "name a file in it");
    }
    if (S_ISREG(status.st_mode)) size_ = status.st_size;
    handle_ = ::gzdopen(descriptor, "rb");
    if (handle_ == nullptr) throw RunError("out of memory");
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { ::gzclose(handle_); }

  [[nodiscard]] ReadProgress progress() const {
    return {name_, size_ > 0 ? ::gzoffset(handle_) : ::gztell(handle_), size_};
  }

  bool append_to(std::string& text) {
    const std::size_t known = text.size();
    text.resize(known + piece_);
    const int count = ::gzread(handle_, &text[known], piece_);
    text.resize(known + static_cast<std::size_t>(std::max(count, 0)));
    piece_ = std::min(piece_ * 2, 1U << 18U);
    if (count > 0) return true;
    if (at_end_) std::exchange(at_end_, nullptr)();
    int error = Z_OK;
    ::gzerror(handle_, &error);
    if (error == Z_ERRNO) throw InputError({name_}, "reading the file failed", "check the disk or the pipe");
    if (error != Z_OK) {
      throw InputError({name_}, "the gzip data is cut off or damaged", "download or compress the file again");
    }
    return false;
  }

 private:
  std::string name_;
  std::function<void()> at_end_;
  gzFile handle_ = nullptr;
  std::int64_t size_ = 0;
  unsigned piece_ = 1U << 14U;  ///< Starts small, as most files are.
};

Source::Source(std::string name) : name_(std::move(name)) {}
Source::Source(Source&&) noexcept = default;
Source& Source::operator=(Source&&) noexcept = default;
Source::~Source() = default;

Source Source::open(const std::string& path, const std::string& place) {
  const int descriptor = path == "-" ? ::dup(STDIN_FILENO) : ::open(place.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor >= 0) return of_descriptor(path == "-" ? "<stdin>" : path, descriptor, nullptr);
  const int error = errno;
  throw InputError({path}, "cannot read the file: " + lower_case(std::generic_category().message(error)),
                   error == ENOENT ? "check the path and its spelling" : "check the file's permissions");
}

Source Source::of_descriptor(std::string name, int descriptor, std::function<void()> at_end) {
  Source source(std::move(name));
  source.file_ = std::make_unique<File>(descriptor, source.name_, std::move(at_end));
  source.check_opening();
  return source;
}

Source Source::of_text(std::string name, std::string_view text) {
  Source source(std::move(name));
  source.buffer_ = text;
  source.decode_from(0);
  source.check_opening();
  return source;
}

void Source::decode_from(std::size_t start) {
  const std::string_view fresh = std::string_view(buffer_).substr(start);
  if (!decoder_ && is_ascii(fresh)) return;
  if (!decoder_) {
    // A piece may end in the middle of its only other character, so ICU sees the next piece too.
    if (file_) file_->append_to(buffer_);
    if (buffer_.starts_with("PK\x03\x04") || buffer_.starts_with("\xD0\xCF\x11\xE0")) {
      throw InputError({name_}, "this is a spreadsheet workbook or a zip archive, not text",
                       "save the sheet as CSV, or unpack the archive");
    }
    if (buffer_.starts_with("PAR1")) {
      throw InputError({name_},
                       "this is a Parquet file, which is read only as a log or a bill, by its own path",
                       "name the file itself to `gputco usage`, or export it as CSV");
    }
    if (start == 0 && buffer_.starts_with(byte_order_mark)) buffer_.erase(0, byte_order_mark.size());
    if (is_ascii(buffer_)) return;
    decoder_.emplace(std::string_view(buffer_).substr(start));
  }
  const std::string bytes = buffer_.substr(start);
  buffer_.resize(start);
  decoder_->append(bytes, buffer_);
}

void Source::check_opening() {
  if (peek(byte_order_mark.size()).starts_with(byte_order_mark)) consume(byte_order_mark.size());
  if (buffered().substr(0, 512).find('\0') != std::string_view::npos) {
    throw InputError({name_}, "this is a binary file, not text", "give a text file: YAML, JSON or CSV");
  }
}

std::size_t Source::length_stored_in(std::string_view text, std::size_t bytes) const {
  return decoder_ && decoder_->has_one_byte_a_character() ? first_characters(text, bytes).size()
                                                          : std::min(bytes, text.size());
}

bool Source::read_more() {
  if (!file_) return false;
  if (watcher_) watcher_(file_->progress());
  buffer_.erase(0, std::exchange(start_, 0));
  const std::size_t known = buffer_.size();
  if (!file_->append_to(buffer_)) return false;
  decode_from(known);
  return true;
}

std::string_view Source::peek(std::size_t bytes) {
  while (buffered().size() < bytes && read_more()) {
  }
  return buffered();
}

std::string Source::read_all(std::size_t most_bytes) {
  if (peek(most_bytes + 1).size() > most_bytes) {
    throw InputError({name_}, fmt::format("the file is larger than the limit of {} MB", most_bytes >> 20U),
                     "check that this is the file you meant");
  }
  std::string text(buffered());
  consume(buffered().size());
  return text;
}

}  // namespace gputco
