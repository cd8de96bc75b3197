#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/inputs.hpp"
#include "render/render.hpp"

namespace gputco {
namespace {

std::string entry(const std::string& name, std::string_view help, std::size_t column, std::size_t width) {
  const std::string indent(column, ' ');
  if (name.size() + 4 > column) return "  " + name + "\n" + render_paragraph(help, width, indent, indent);
  return render_paragraph(help, width, fmt::format("  {:{}}", name, column - 2), indent);
}

}  // namespace

std::string Flag::usage() const {
  return fmt::format("{}{}{}{}{}", short_name, short_name.empty() ? "" : ", ", name,
                     values.empty() ? "" : " ", values);
}

std::string general_help(std::size_t width) {
  std::string text = render_paragraph(
      "gputco tells what GPU training costs in the cloud, on your premises or at the edge, and where one "
      "breaks even against another.",
      width);
  text += "\nUsage: gputco COMMAND [FILE] [FLAGS]\n";
  text += render_paragraph(fmt::format("FILE is a scenario. Without it, {} is read if this folder has one.",
                                       default_scenario_file),
                           width);
  std::string_view group;
  for (const Command& command : commands()) {
    if (command.group != group) text += fmt::format("\n{}\n", group = command.group);
    text += entry(std::string(command.name), command.summary, 18, width);
  }
  text += fmt::format("\nTry it\n  {}\n\n", commands().front().example);
  return text + render_paragraph(
                    "`gputco COMMAND --help` gives a command's flags and an example; `gputco --version` "
                    "gives the version and the date of the prices.",
                    width);
}

std::string command_help(const Command& command, std::size_t width) {
  std::string text = render_paragraph(command.summary, width);
  text += fmt::format("\nUsage: gputco {}{}{} [FLAGS]\n\n", command.name,
                      command.operands.usage.empty() ? "" : " ", command.operands.usage);
  for (const Flag& flag : command.flags) text += entry(flag.usage(), flag.description(), 26, width);
  return text + fmt::format("\nExample\n  {}\n", command.example);
}

}  // namespace gputco
