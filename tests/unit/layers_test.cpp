#include <algorithm>
#include <filesystem>

#include "support/harness.hpp"

namespace gputco::test {

TEST_CASE("A folder of src includes only the folders before it") {
  const Words layers = split(
      "base math formula text catalog training usage queue scenario resolve cost analysis report render "
      "update cli "
      "library",
      ' ');
  const auto place_of = [&](const std::string& folder) {
    return std::ranges::find(layers, folder) - layers.begin();
  };
  constexpr std::string_view directive = "#include \"";
  const std::filesystem::path source = project_file("src");
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source)) {
    if (!entry.is_regular_file()) continue;
    const std::string folder = entry.path().lexically_relative(source).begin()->string();
    INFO(entry.path());
    REQUIRE(place_of(folder) < std::ssize(layers));
    for (const std::string& text : split(read_file(entry.path().string()), '\n')) {
      if (!text.starts_with(directive)) continue;
      const std::string included = text.substr(directive.size(), text.find('/') - directive.size());
      INFO(text);
      CHECK((included == "gputco" || place_of(included) <= place_of(folder)));
    }
  }
}

}  // namespace gputco::test
