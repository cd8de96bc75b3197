#include "base/calendar.hpp"

#include <fmt/format.h>

#include <array>
#include <string_view>

namespace gputco {

std::string WrittenMonth::text() const {
  return is_date ? fmt::format("{:04}-{:02}", count / 12, (count % 12) + 1) : std::to_string(count);
}

int WrittenMonth::days() const {
  const auto first_day = [](int month) { return Date::from_civil(month / 12, (month % 12) + 1, 1).value(); };
  return first_day(count + 1).days_since(first_day(count));
}

std::optional<int> Calendar::number_of(WrittenMonth month) const {
  if (!month.is_date) return month.count;
  return start ? std::optional(month.count - WrittenMonth::of(*start).count + 1) : std::nullopt;
}

WrittenMonth Calendar::written(int month) const {
  return start ? WrittenMonth{WrittenMonth::of(*start).count + month - 1, true} : WrittenMonth{month};
}

std::string Calendar::name_of(int month) const {
  constexpr std::array<std::string_view, 12> names{"January",   "February", "March",    "April",
                                                   "May",       "June",     "July",     "August",
                                                   "September", "October",  "November", "December"};
  const auto [count, is_date] = written(month);
  return is_date ? fmt::format("{} {}", names.at(static_cast<std::size_t>(count % 12)), count / 12)
                 : fmt::format("month {}", count);
}

}  // namespace gputco
