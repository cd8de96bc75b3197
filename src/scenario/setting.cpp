#include "scenario/setting.hpp"

#include <utility>

#include "base/strings.hpp"

namespace gputco {
namespace {

thread_local ReadLog* current_log = nullptr;

}  // namespace

double Setting::number() const {
  if (current_log != nullptr) current_log->read_.emplace(origin.get(), key.index(), index);
  return number_;
}

std::string path_of_pattern(std::string_view pattern, std::size_t index, std::optional<std::size_t> purchase,
                            std::optional<WrittenMonth> point) {
  std::string text = contains(pattern, "[]") ? replaced(pattern, "[]", "[" + std::to_string(index) + "]")
                                             : std::string(pattern);
  if (purchase) text.insert(0, "purchases[" + std::to_string(*purchase) + (text.empty() ? "]" : "]."));
  return point ? text + "." + point->text() : text;
}

Formula Setting::as_input(const std::string& prefix) const {
  const std::string own = path();
  const std::size_t group = prefix.empty() ? own.find('.') + 1 : 0;
  return input(prefix + own, own.size() - group, number_, field().type.unit, origin);
}

Setting text_setting(Key key, std::string_view text, SharedOrigin origin) {
  Setting setting(key, 0, std::move(origin));
  setting.text = text;
  return setting;
}

Setting dollar_setting(Key key, double value, SharedOrigin origin) {
  Setting setting(key, value, std::move(origin));
  setting.in_dollars = true;
  return setting;
}

ReadLog::Scope::Scope(ReadLog* log) : outer_(std::exchange(current_log, log)) {}

ReadLog::Scope::~Scope() {
  current_log = outer_;
}

bool ReadLog::has_read(const Setting& setting) const {
  return read_.contains({setting.origin.get(), setting.key.index(), setting.index});
}

}  // namespace gputco
