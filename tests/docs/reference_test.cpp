// docs/scenario.md holds the field table. With GPUTCO_UPDATE=1 this test writes it there.
#include <fmt/format.h>

#include <array>
#include <cstdlib>

#include "scenario/values.hpp"
#include "support/harness.hpp"
#include "text/files.hpp"

namespace gputco::test {
namespace {

std::string ways_text(Procurements set) {
  if (set.bits == procured::any.bits) return "any";
  if (set.bits == procured::cloud.bits) return "cloud";
  constexpr std::array<std::string_view, 6> names{"on-demand", "spot", "", "reserved", "onprem", "edge"};
  std::vector<std::string> found;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!names.at(i).empty() && set.has(static_cast<Procurement>(i))) found.emplace_back(names.at(i));
  }
  return join(found, ", ");
}

std::string type_text(const ValueType& type) {
  if (type.takes_date) return "a month";
  switch (type.kind) {
    case ValueKind::truth: return "true or false";
    case ValueKind::text: return "text";
    case ValueKind::amount_or_share: return "amount or percentage";
    case ValueKind::list: return "list";
    case ValueKind::month: return "month";
    case ValueKind::choice: return listed(split(type.unit, ' '), "or");
    case ValueKind::money: return replaced(replaced(type.unit, "$", "amount"), "/", " / ");
    default: return type.unit.empty() ? "number" : std::string(type.unit);
  }
}

std::string standard_text(const Field& field) {
  if (!field.standard) return "";
  if (field.type.kind == ValueKind::truth) return *field.standard != 0 ? "true" : "false";
  return field.type.kind == ValueKind::share ? show_share(*field.standard) : show_number(*field.standard);
}

std::string reference_tables() {
  std::string top = "### Top level\n\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n";
  std::string options = "\n### Options\n\n| Key | For | Value | Default | Meaning |\n|---|---|---|---|---|\n";
  for (const Field& field : fields) {
    if (field.help.empty()) continue;
    (field.of_option() ? options : top) +=
        fmt::format("| `{}` | {}{} | {} | {} |\n", field.path,
                    field.of_option() ? ways_text(field.applies_to) + " | " : "",
                    type_text(field.type) + (field.type.takes_schedule ? ", or schedule" : ""),
                    standard_text(field), field.help);
  }
  return top + options;
}

}  // namespace

TEST_CASE("The reference page lists the keys of the field table") {
  const std::string path = project_file("docs/scenario.md");
  const std::string page = read_file(path);
  const std::string expected = page.substr(0, page.find("### Top level")) + reference_tables();
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no test changes the environment.
  if (std::getenv("GPUTCO_UPDATE") != nullptr) write_whole_file(path, expected);
  INFO("run the tests with GPUTCO_UPDATE=1 to rewrite the page");
  CHECK(read_file(path) == expected);
}

TEST_CASE("Every number that costs depend on has a title in words") {
  for (const Field& field : fields) {
    const bool is_instruction =
        field.path.starts_with("budget.") || field.path.starts_with("plan.") || field.path == "version";
    if (!field.is_numeric() || is_instruction) continue;
    CAPTURE(field.path);
    CHECK_FALSE(field.title.empty());
    CHECK_FALSE(contains(field.title, "_"));
  }
}

}  // namespace gputco::test
