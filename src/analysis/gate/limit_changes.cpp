#include "analysis/gate/limit_changes.hpp"

#include <fmt/format.h>

#include "base/strings.hpp"
#include "scenario/values.hpp"

namespace gputco {

std::string LimitChange::name_under_budget(Key key) {
  return split(key.field().path, '.').back();
}

bool LimitChange::is_looser() const {
  if (key == Key("budget.warn") || key == Key("budget.allow")) {
    return after && std::ranges::any_of(after->items, [&](const std::string& item) {
             return !before || !includes(before->items, item);
           });
  }
  if (key == Key("budget.baseline")) return true;
  if (!before) return false;
  if (key == Key("budget.strict")) return before->number() != 0;
  if (key == Key("budget.actuals")) return !after;
  if (!name().starts_with("max_")) return false;
  return !after || after->number() > before->number() || after->is_amount() != before->is_amount();
}

std::string LimitChange::text(const Currency& old_currency, const Currency& currency) const {
  if (!after) return fmt::format("{} of {} is removed", name(), show_setting(before.value(), old_currency));
  const std::string now = show_setting(*after, currency);
  if (!before) return fmt::format("{} is added, as {}", name(), now);
  const std::string_view direction = is_looser() ? "raised" : "lowered";
  const bool is_comparable = name().starts_with("max_") && after->is_amount() == before->is_amount();
  return fmt::format("{} is {} from {} to {}", name(), is_comparable ? direction : "changed",
                     show_setting(*before, old_currency), now);
}

std::vector<LimitChange> limit_changes(const Scenario& before, const Scenario& after) {
  const auto copy_of = [](const Setting* setting) {
    return setting != nullptr ? std::optional(*setting) : std::nullopt;
  };
  std::vector<LimitChange> changes;
  for (const Field& field : fields) {
    if (!lies_within(field.path, "budget")) continue;
    const Setting* old = before.top.find(Key(field));
    const Setting* now = after.top.find(Key(field));
    if (now != nullptr ? !before.top.agrees_with(*now) : old != nullptr)
      changes.push_back({Key(field), copy_of(old), copy_of(now)});
  }
  return changes;
}

}  // namespace gputco
