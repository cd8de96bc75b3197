#include "scenario/quote.hpp"
#include "base/lists.hpp"
#include "base/strings.hpp"
#include "cli/inputs.hpp"
#include "cli/output.hpp"
#include "report/quote_report.hpp"

namespace gputco {
namespace {

/// For each of `quote_keys`.
const std::vector<std::string>& quote_flag_names() {
  static const std::vector<std::string> names =
      mapped(quote_keys, [](const Field& key) { return "--" + replaced(key.path, "_", "-"); });
  return names;
}

std::string_view value_word(const Field& key) {
  switch (key.type.kind) {
    case ValueKind::money: return "AMOUNT";
    case ValueKind::share: return "SHARE";
    case ValueKind::truth: return "yes|no";
    default: return key.is_numeric() ? "N" : "NAME";
  }
}

Record quote_from(const Arguments& arguments, Console& console) {
  const Document document =
      arguments.operands.empty() ? Document() : console.files.read_document(arguments.operands.front());
  Record quote(quote_keys, currency_of_record(document));
  Problems problems;
  quote.read(document, document.root, {"version", "currency"}, problems);
  for (std::size_t i = 0; i < quote_keys.size(); ++i) {
    const std::string& flag = quote_flag_names()[i];
    if (arguments.has(flag))
      quote.set(quote_keys.at(i), arguments.text(flag), arguments.position(flag), problems);
  }
  problems.throw_if_any();
  return quote;
}

void run_quote(const Arguments& arguments, Console& console) {
  const Record quote = quote_from(arguments, console);
  print_report(
      quote_report(quote, vet_quote(quote, *catalog_from(arguments, console)), date_from(arguments, console)),
      arguments, console);
}

}  // namespace

Command quote_command() {
  Flags own;
  for (std::size_t i = 0; i < quote_keys.size(); ++i)
    own.push_back({quote_flag_names()[i], value_word(quote_keys.at(i)), quote_keys.at(i).help});
  return {"quote",
          "Vet a provider",
          optional_file,
          "Compare a rental offer with the market, and list what to ask about.",
          "gputco quote --gpu h100 --gpus 64 --price-per-gpu-hour 2.10 --term-months 12",
          own + catalog_flags() + output_flags(),
          run_quote};
}

}  // namespace gputco
