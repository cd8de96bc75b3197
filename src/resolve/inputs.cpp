#include "resolve/inputs.hpp"

#include <span>

#include "scenario/scenario.hpp"

namespace gputco {
namespace {

struct SchedulePoint {
  int month = 0;
  Formula value;
};

/// For a month that is not before the first point. A point's own month gives exactly its value, so that a
/// demand of none is none.
Formula along_points(std::span<const SchedulePoint> points, const Formula& month) {
  const SchedulePoint& first = points.front();
  if (points.size() == 1) return first.value;
  if (points.size() > 2) {
    const std::size_t middle = points.size() / 2;
    return choice(month < points[middle].month, along_points(points.first(middle + 1), month),
                  along_points(points.subspan(middle), month));
  }
  const int months = points[1].month - first.month;
  return months == 1 ? first.value
                     : first.value + (points[1].value - first.value) * (month - first.month) / months;
}

}  // namespace

Formula Inputs::input_of(const Setting& setting) const {
  return from_dollars(setting.as_input(prefix_), setting.in_dollars ? exchange_rate_ : std::nullopt);
}

Formula Inputs::at(Key key, std::size_t index) const {
  const Setting* setting = section_->find(key, index);
  if (setting == nullptr) return key.field().standard.value_or(0);
  const auto [entry, fresh] = made_.try_emplace(setting);
  if (!fresh) return entry->second;
  if (!setting->point) return entry->second = input_of(*setting);
  // The day of signing has the values of month 1, so that it adds no peak of its own.
  return entry->second =
             as_of(key, section_->points(key).front()->point_month < 1 ? max(month(), 1) : month());
}

Formula Inputs::as_of(Key key, const Formula& month) const {
  if (!section_->is_scheduled(key)) return at(key, 0);
  const std::vector<SchedulePoint> points = mapped(section_->points(key), [&](const Setting* point) {
    return SchedulePoint{point->point_month, input_of(*point)};
  });
  const std::string_view path = key.field().path;
  return named(path.substr(path.find('.') + 1), key.field().type.unit,
               choice(month < points.back().month,
                      choice(month < points.front().month, points.front().value, along_points(points, month)),
                      points.back().value));
}

Formula Inputs::varies(Key key) const {
  const std::vector<const Setting*> points = section_->points(key);
  if (points.size() < 2) return 0;
  const Formula first = input_of(*points.front());
  const std::vector<Formula> alike = mapped(
      std::span(points).subspan(1), [&](const Setting* point) { return equals(input_of(*point), first); });
  return sum_of_all(alike) < static_cast<double>(alike.size());
}

Inputs Inputs::of_purchase(std::size_t purchase) const {
  auto section = std::make_shared<const Section>(section_->of_purchase(purchase));
  Inputs inputs(*section, prefix_, exchange_rate_);
  inputs.purchase_ = std::move(section);
  return inputs;
}

const Formula& running() {
  static const Formula formula = month() > 0;
  return formula;
}

Formula yearly_change(const Formula& rate) {
  static const Formula years = max(month() - 1, 0) / 12;
  return power(1 + rate, years);
}

Formula in_month(const Formula& which, const Formula& amount) {
  return when(equals(month(), which), amount);
}

Formula in_span(const Inputs& inputs, Key from, Key until, std::size_t item, const Formula& amount) {
  const Section& settings = inputs.settings();
  return when(settings.has(from, item) ? inputs.at(from, item) <= month() : 1,
              when(settings.has(until, item) ? month() <= inputs.at(until, item) : 1, amount));
}

Formula month_of_year(const Calendar& calendar) {
  // Without a start, month 1 is a January.
  const Formula since_january = month() - 1 + (calendar.start ? calendar.start->month() - 1 : 0);
  return named("calendar_month", "", since_january - 12 * floor(since_january / 12) + 1);
}

}  // namespace gputco
