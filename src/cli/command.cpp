#include "cli/command.hpp"

#include "base/strings.hpp"

namespace gputco {

const std::vector<Command>& commands() {
  static const std::vector<Command> table{
      // clang-format off
      compare_command(),
      breakeven_command(),
      explain_command(),
      usage_command(),
      plan_command(),
      report_command(),
      queue_command(),
      recharge_command(),
      sensitivity_command(),
      sweep_command(),
      risk_command(),
      fit_command(),
      estimate_command(),
      score_command(),
      quote_command(),
      check_command(),
      review_command(),
      diff_command(),
      lock_command(),
      catalog_list_command(),
      catalog_show_command(),
      catalog_history_command(),
      catalog_import_command(),
      catalog_lint_command(),
      catalog_update_command(),
      init_command(),
      schema_command(),
      completion_command(),
      // clang-format on
  };
  return table;
}

Flags operator+(Flags a, const Flags& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

std::vector<std::string> Arguments::all(std::string_view flag) const {
  const auto found = flags.find(flag);
  return found == flags.end() ? std::vector<std::string>() : found->second;
}

std::string Arguments::text(std::string_view flag, std::string_view otherwise) const {
  return has(flag) ? join(all(flag), " ") : std::string(otherwise);
}

std::optional<double> Arguments::number(std::string_view flag, double least, double most) const {
  return read(flag, [&](const std::string& text) {
    const double value = parse_number(text);
    if (value >= least && value <= most) return value;
    throw BadValue(in_quotes(text) + " is out of range",
                   "write a value from " + show_number(least) + " to " + show_number(most));
  });
}

Position Arguments::position(std::string_view flag) const {
  return {std::string(trimmed(std::string(flag) + " " + text(flag)))};
}

}  // namespace gputco
