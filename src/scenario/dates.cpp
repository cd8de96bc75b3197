#include "scenario/dates.hpp"

#include <fmt/format.h>

#include <map>
#include <tuple>

#include "base/strings.hpp"
#include "scenario/values.hpp"
#include "text/scalars.hpp"

namespace gputco {
namespace {

int number_on(const Calendar& calendar, WrittenMonth month) {
  if (const std::optional<int> number = calendar.number_of(month)) return *number;
  throw BadValue(month.text() + " is a date, and the scenario has no start",
                 "add start: the calendar month of month 1, as in start: 2027-01");
}

int number_within_range(const Setting& dated, const Calendar& calendar) {
  const ValueType& type = dated.field().type;
  const int number = number_on(calendar, parse_month(dated.text));
  if (number >= type.least && number <= type.most) return number;
  const bool is_early = number < type.least;
  const std::string limit = calendar.written(static_cast<int>(is_early ? type.least : type.most)).text();
  throw BadValue(fmt::format("{} is too {} for a scenario that starts in {}", dated.text,
                             is_early ? "early" : "late", calendar.name_of(1)),
                 dated.key == Key("order_month") && is_early
                     ? fmt::format("write {} or later; nodes that are owned already are `existing`", limit)
                     : fmt::format("write {} or {}", limit, is_early ? "later" : "earlier"));
}

}  // namespace

void place_on_calendar(Section& section, std::string_view prefix, const Calendar& calendar,
                       Problems& problems) {
  std::map<std::tuple<std::size_t, std::optional<std::size_t>, int>, WrittenMonth> points;
  const auto is_dated = [](const Setting& one) {
    return one.point || (one.field().type.takes_date && !one.text.empty());
  };
  for (const Setting* written : pointers_to(section.settings(), is_dated)) {
    Setting setting = *written;
    try {
      if (setting.point) {
        setting.point_month = number_on(calendar, *setting.point);
        const auto [other, is_new] =
            points.try_emplace({setting.key.index(), setting.purchase, setting.point_month}, *setting.point);
        if (!is_new)
          throw BadValue("this month has a point already, as " + other->second.text(), "keep one of the two");
      } else {
        setting.set_number(number_within_range(setting, calendar));
      }
      section.add(std::move(setting));
    } catch (const BadValue& bad) {
      problems.add(written->origin->where, fmt::format("{}{}: {}", prefix, written->path(), bad.what()),
                   bad.fix());
    }
  }
}

Setting month_setting(const Slot& slot, int month, const Calendar& calendar, SharedOrigin origin) {
  Setting setting(slot, month, std::move(origin));
  if (calendar.start) setting.text = calendar.written(month).text();
  return setting;
}

Setting schedule_point(Key key, int month, double value, SharedOrigin origin) {
  Setting point({.key = key, .point = WrittenMonth{month}}, value, std::move(origin));
  point.point_month = month;
  return point;
}

double parse_value(Key key, std::string_view text, const Scenario& scenario) {
  const Setting setting = parse_setting(key, text, scenario.currency());
  return setting.text.empty() ? setting.number() : number_within_range(setting, scenario.calendar());
}

std::vector<int> months_of_burst(const Section& top, std::size_t burst) {
  const Setting* list = top.find("workload.bursts[].months", burst);
  if (list == nullptr) return {};
  std::vector<int> months;
  for (const std::string& name : list->items) {
    const double number = plain_number(name).value_or(month_number(name));
    const auto month = static_cast<int>(std::clamp(number, 1.0, 12.0));
    if (month != number)
      throw BadValue(in_quotes(name) + " is no month of the year", "write months like [oct, nov]");
    if (!includes(months, month)) months.push_back(month);
  }
  if (months.empty()) throw BadValue("its list of months is empty", "write months like [oct, nov]");
  return months;
}

}  // namespace gputco
