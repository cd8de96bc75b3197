// The only file that includes CLI11, which is slow to compile.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "cli/command.hpp"

namespace gputco {
namespace {

std::string help_hint(const Command& command) {
  return fmt::format("see `gputco {} --help`", command.name);
}

/// This runs before parsing, so that the value of a misspelt flag is not taken for a file.
void refuse_unknown_flags(const Command& command, const std::vector<std::string>& words) {
  std::vector<std::string> names;
  for (const Flag& flag : command.flags) names.emplace_back(flag.name);
  for (const std::string& word : words) {
    if (word == "--") return;
    if (word.size() < 2 || word[0] != '-' || (word[1] != '-' && !is_letter(word[1]))) continue;
    const std::string name = word[1] == '-' ? word.substr(0, word.find('=')) : word.substr(0, 2);
    if (std::ranges::any_of(command.flags,
                            [&](const Flag& flag) { return flag.name == name || flag.short_name == name; }))
      continue;
    const std::string nearest = nearest_name(word.substr(0, word.find('=')), names);
    throw InputError({}, fmt::format("{} has no flag {}", command.name, in_quotes(word)),
                     nearest.empty() ? help_hint(command) : fmt::format("did you mean '{}'?", nearest));
  }
}

CLI::Option* declare(CLI::App& app, const Flag& flag) {
  const std::string names =
      flag.short_name.empty() ? std::string(flag.name) : fmt::format("{},{}", flag.short_name, flag.name);
  if (flag.values.empty()) return app.add_flag(names)->disable_flag_override();
  const auto count = static_cast<int>(split(flag.values, ' ').size());
  return app.add_option(names)->type_size(count)->expected(1)->allow_extra_args(false)->take_all();
}

void take_values(const Command& command, const Flag& flag, const CLI::Option& option, Arguments& arguments) {
  if (option.count() == 0) return;
  std::vector<std::string>& values = arguments.flags[std::string(flag.name)];
  if (flag.values.empty()) return;
  values = option.results();
  const std::size_t wanted = split(flag.values, ' ').size();
  const auto is_absent = [](const std::string& value) { return value.empty() || value.starts_with("--"); };
  if (values.size() % wanted != 0 || std::ranges::any_of(values, is_absent)) {
    throw InputError({}, fmt::format("{} lacks a value", flag.name),
                     fmt::format("write {} {}", flag.name, flag.values));
  }
  if (!flag.repeatable && values.size() > wanted)
    throw InputError({}, fmt::format("{} is given more than once", flag.name), help_hint(command));
}

}  // namespace

Arguments parse_arguments(const Command& command, std::vector<std::string> words) {
  refuse_unknown_flags(command, words);
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  const std::vector<CLI::Option*> options =
      mapped(command.flags, [&](const Flag& flag) { return declare(app, flag); });
  std::ranges::reverse(words);
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    const std::string_view text = error.what();
    const auto flag = std::ranges::find_if(
        command.flags, [&](const Flag& known) { return text.starts_with(fmt::format("{}:", known.name)); });
    if (flag == command.flags.end() || flag->values.empty())
      throw InputError({}, error.what(), help_hint(command));
    throw InputError({}, fmt::format("{} lacks a value", flag->name),
                     fmt::format("write {} {}", flag->name, flag->values));
  }
  Arguments arguments{app.remaining()};
  std::erase(arguments.operands, "--");
  for (std::size_t i = 0; i < options.size(); ++i)
    take_values(command, command.flags[i], *options[i], arguments);

  const std::string usage = fmt::format("write gputco {} {}", command.name, command.operands.usage);
  if (arguments.operands.size() < command.operands.least)
    throw InputError({}, fmt::format("{} lacks an argument", command.name), usage);
  if (arguments.operands.size() > command.operands.most) {
    throw InputError({},
                     fmt::format("{} does not expect {}", command.name,
                                 in_quotes(arguments.operands[command.operands.most])),
                     usage);
  }
  return arguments;
}

}  // namespace gputco
