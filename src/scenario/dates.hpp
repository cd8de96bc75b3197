#pragma once

#include <string_view>

#include "scenario/scenario.hpp"

// Calendar months are kept as they are written, since a flag may still move `start`, and are numbered here.
namespace gputco {

/// Numbers the section's dates and the points of its schedules. `prefix` stands before its paths in messages.
void place_on_calendar(Section& section, std::string_view prefix, const Calendar& calendar,
                       Problems& problems);

/// A month that gputco chooses, which shows and is saved by its date where there is a start.
[[nodiscard]] Setting month_setting(const Slot& slot, int month, const Calendar& calendar,
                                    SharedOrigin origin);

/// A point of a schedule that an analysis makes.
[[nodiscard]] Setting schedule_point(Key key, int month, double value, SharedOrigin origin);

/// A value of a numeric key, which for a month may be a date. Throws BadValue.
[[nodiscard]] double parse_value(Key key, std::string_view text, const Scenario& scenario);

/// The months of the year, from 1, in which a burst recurs. Throws BadValue.
[[nodiscard]] std::vector<int> months_of_burst(const Section& top, std::size_t burst);

}  // namespace gputco
