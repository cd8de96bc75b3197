#pragma once

#include <string>

#include "report/page/page.hpp"

namespace gputco {

/// One file that asks for nothing else, and reads whole without its script.
[[nodiscard]] std::string render_html(const Page& page);

}  // namespace gputco
