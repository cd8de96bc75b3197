#include "update/download.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "base/diagnostics.hpp"
#include "text/files.hpp"
#include "text/program.hpp"

namespace gputco {

Download::Download(const std::string& folder) {
  std::string name = folder + "/download-XXXXXX";
  descriptor_ = ::mkstemp(name.data());
  if (descriptor_ < 0)
    throw RunError(fmt::format("cannot write in {}: {}", folder, std::generic_category().message(errno)));
  ::unlink(name.c_str());
}

Download::Download(const std::string& url, const FetchSettings& settings) : Download(settings.folder) {
  const auto whole = [](double value) { return fmt::format("{:.0f}", value); };
  Program fetcher({settings.program, url, whole(settings.timeout_seconds), whole(settings.retries),
                   whole(settings.most_megabytes * 1e6), settings.proxy},
                  {.output = descriptor_});
  if (!fetcher.has_started())
    throw RunError(fmt::format(
        "downloads need the program {} and libcurl, which the single-file program lacks. Install gputco from "
        "its .deb, or build it where libcurl is installed",
        settings.program));
  const int status = fetcher.wait();
  if (status == 0) return;
  throw RunError(status == 1 ? std::string(Files().open(path()).peek(200).substr(0, 200))
                             : "the download was interrupted");
}

Download::~Download() {
  ::close(descriptor_);
}

}  // namespace gputco
