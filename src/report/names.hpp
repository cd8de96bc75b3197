#pragma once

#include <string>

#include "scenario/varied_input.hpp"

// What people call options, inputs and cost lines. Names and key paths are for JSON, CSV, flags and
// `explain`.
namespace gputco {

/// Its label, or else its name: for a table or a chart.
[[nodiscard]] std::string title_of(const Option& option);
/// The same for a sentence, in which a label stands in quotes.
[[nodiscard]] std::string called(const Option& option);
/// Its title in quotes, for a reader who has not seen the scenario, and would take a name such as rent for a
/// word.
[[nodiscard]] std::string quoted_title(const Option& option);
/// Its title, marked where it is committed.
[[nodiscard]] std::string title_as_part(const Option& option);

/// "price of the hardware in purchase 2", "number of GPUs wanted in December 2027".
[[nodiscard]] std::string title_of(const Slot& slot, const Section& section, const Calendar& calendar);
/// The same with its option: "rent for “on-demand”".
[[nodiscard]] std::string title_of(const VariedInput& input, const Scenario& scenario);
/// "unused commitment".
[[nodiscard]] std::string title_of_line(std::string_view id);

/// How the values of an input are shown: times `factor`, and before `suffix`. A node's rent is shown for
/// each GPU, as it is quoted.
struct ValueStyle {
  double factor = 1;
  bool is_money = false;
  std::string suffix;
};
[[nodiscard]] ValueStyle style_of(const VariedInput& input, const Scenario& scenario);
/// To three digits: "$2.41 a GPU-hour", "37%", "March 2027". A second value in a sentence needs no unit.
[[nodiscard]] std::string show_in_words(const VariedInput& input, double value, const Scenario& scenario,
                                        bool with_unit = true);

}  // namespace gputco
