#include "cli/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <new>

#include "base/strings.hpp"
#include "catalog/gpu_descriptions.hpp"
#include "catalog/reader.hpp"
#include "cli/command.hpp"
#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "scenario/discovery.hpp"
#include "training/model.hpp"

namespace gputco {
namespace {

std::string version_text() {
  const Catalog catalog = builtin_catalog();
  std::optional<Date> newest;
  for (const Offer& offer : catalog.offers()) newest = std::max(newest, offer.origin->as_of);
  return fmt::format("gputco {}\nbuilt-in prices up to {}\n", GPUTCO_VERSION, newest.value_or(Date()).text());
}

bool asks_for_help(const std::string& word) {
  return word == "--help" || word == "-h";
}

/// With no command named, a GPU, a scenario or flags are compared, and a model is fitted.
void add_implied_command(std::vector<std::string>& words) {
  const std::string first = words.front();
  const auto is_named = [&](const Command& command) { return split(command.name, ' ').front() == first; };
  if (std::ranges::any_of(commands(), is_named)) return;
  const auto is_gpu = [](const std::string& text) {
    return names_gpus(builtin_catalog(false), counted_gpu(text).name);
  };
  if (words.size() > 1 && !first.starts_with('-') && !words[1].starts_with('-') &&
      is_gpu(first + " " + words[1])) {
    words[1] = first + " " + words[1];
    words.front() = "compare";
  } else if (first.starts_with("--") || is_named_like_scenario(first) || is_gpu(first)) {
    words.insert(words.begin(), "compare");
  } else if (is_builtin_model(first)) {
    words.insert(words.begin(), "fit");
  }
}

/// Removes the command's name from the words.
const Command& take_command(std::vector<std::string>& words) {
  std::vector<std::string> names;
  std::vector<std::string> within_first_word;
  for (const Command& command : commands()) {
    const std::vector<std::string> name = split(command.name, ' ');
    if (words.size() >= name.size() && std::equal(name.begin(), name.end(), words.begin())) {
      words.erase(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(name.size()));
      return command;
    }
    if (names.empty() || names.back() != name.front()) names.push_back(name.front());
    if (name.front() == words.front()) within_first_word.push_back(name.back());
  }
  if (!within_first_word.empty()) {
    const std::string second = words.size() > 1 ? words[1] : "";
    throw InputError({},
                     second.empty() ? words.front() + " needs a second word"
                                    : words.front() + " has no command " + in_quotes(second),
                     suggest(second, within_first_word));
  }
  throw InputError({}, "there is no command " + in_quotes(words.front()),
                   suggest(words.front(), names, "`gputco --help` lists them"));
}

}  // namespace

ExitStatus run_command(std::vector<std::string> words, Console& console) {
  const std::size_t width = std::min<std::size_t>(console.terminal.width, 100);
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  if (words.empty() || asks_for_help(words.front()) ||
      (words.size() == 2 && words.front() == "catalog" && asks_for_help(words.back()))) {
    console.out(general_help(width));
    return ExitStatus::done;
  }
  if (words.front() == "--version") {
    console.out(version_text());
    return ExitStatus::done;
  }
  add_implied_command(words);
  const Command& command = take_command(words);
  if (std::ranges::any_of(words, asks_for_help)) {
    console.out(command_help(command, width));
    return ExitStatus::done;
  }
  Arguments arguments = parse_arguments(command, std::move(words));
  arguments.data_folder = console.data_folder;
  if (arguments.text("--output", "-") != "-")
    console.files.reserve(arguments.text("--output"), arguments.position("--output"));
  command.run(arguments, console);
  return console.status;
}

ExitStatus run_command_line(std::vector<std::string> words, Console& console) {
  try {
    return read_at({}, [&] { return run_command(std::move(words), console); });
  } catch (const InputError& error) {
    print_problems(error.problems(), console);
    return ExitStatus::bad_input;
  } catch (const std::bad_alloc&) {
    print_problems({{{}, "out of memory", ""}}, console);
  } catch (const std::exception& error) {
    print_problems({{{}, error.what(), ""}}, console);
  }
  return ExitStatus::could_not_finish;
}

}  // namespace gputco
