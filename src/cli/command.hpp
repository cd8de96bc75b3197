#pragma once

#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"
#include "cli/run.hpp"
#include "text/scalars.hpp"

namespace gputco {

struct Flag {
  std::string_view name;
  std::string_view values;  ///< One word for each value that it takes, such as "A B". Empty for a switch.
  std::string_view help;
  bool repeatable = false;
  std::string_view short_name;

  /// "-o, --output FILE".
  [[nodiscard]] std::string usage() const;
  [[nodiscard]] std::string description() const {
    return std::string(help) + (repeatable ? " Repeatable." : "");
  }
};

using Flags = std::vector<Flag>;

[[nodiscard]] Flags operator+(Flags a, const Flags& b);

/// What was typed after a command's name. Values stay text, to be read as scenario values are.
struct Arguments {
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>, std::less<>> flags;
  std::string data_folder;  ///< The user's, which the environment names; empty when there is none.

  [[nodiscard]] bool has(std::string_view flag) const { return flags.contains(flag); }
  [[nodiscard]] std::vector<std::string> all(std::string_view flag) const;
  [[nodiscard]] std::string text(std::string_view flag, std::string_view otherwise = {}) const;
  [[nodiscard]] Position position(std::string_view flag) const;

  [[nodiscard]] std::optional<double> number(std::string_view flag, double least, double most) const;

  /// What `parse` makes of the flag's value, if it is given. A BadValue becomes an InputError at the flag.
  template <typename Parse>
  [[nodiscard]] auto read(std::string_view flag, Parse parse) const
      -> std::optional<decltype(parse(std::string()))> {
    if (!has(flag)) return std::nullopt;
    return read_at(position(flag), [&] { return parse(text(flag)); });
  }
};

struct Operands {
  std::string_view usage;  ///< As help shows them.
  std::size_t least = 0;
  std::size_t most = std::numeric_limits<std::size_t>::max();
};

inline constexpr Operands optional_file{"[FILE]", 0, 1};

struct Command {
  std::string_view name;
  std::string_view group;
  Operands operands;
  std::string_view summary;
  std::string_view example;
  Flags flags;
  void (*run)(const Arguments&, Console&) = nullptr;
};

[[nodiscard]] const std::vector<Command>& commands();
[[nodiscard]] Arguments parse_arguments(const Command& command, std::vector<std::string> words);

[[nodiscard]] std::string general_help(std::size_t width);
[[nodiscard]] std::string command_help(const Command& command, std::size_t width);

// Shell completions, written from the table of commands.
[[nodiscard]] std::string bash_completion();
[[nodiscard]] std::string zsh_completion();
[[nodiscard]] std::string fish_completion();

// One for each file in commands/.
[[nodiscard]] Command compare_command();
[[nodiscard]] Command breakeven_command();
[[nodiscard]] Command explain_command();
[[nodiscard]] Command plan_command();
[[nodiscard]] Command queue_command();
[[nodiscard]] Command recharge_command();
[[nodiscard]] Command usage_command();
[[nodiscard]] Command sensitivity_command();
[[nodiscard]] Command sweep_command();
[[nodiscard]] Command risk_command();
[[nodiscard]] Command estimate_command();
[[nodiscard]] Command report_command();
[[nodiscard]] Command fit_command();
[[nodiscard]] Command score_command();
[[nodiscard]] Command quote_command();
[[nodiscard]] Command catalog_list_command();
[[nodiscard]] Command catalog_show_command();
[[nodiscard]] Command catalog_history_command();
[[nodiscard]] Command catalog_import_command();
[[nodiscard]] Command catalog_lint_command();
[[nodiscard]] Command catalog_update_command();
[[nodiscard]] Command init_command();
[[nodiscard]] Command check_command();
[[nodiscard]] Command review_command();
[[nodiscard]] Command diff_command();
[[nodiscard]] Command lock_command();
[[nodiscard]] Command schema_command();
[[nodiscard]] Command completion_command();

}  // namespace gputco
