#include "scenario/section.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "base/lists.hpp"
#include "base/strings.hpp"

namespace gputco {
namespace {

/// No two keys of a line can both be given. A name that ends in "[]" stands for all the keys of that list.
constexpr auto rivals = std::to_array<std::string_view>({
    "workload.levels[] workload.usage workload.jobs[] workload.gpus workload.forecast",
    "workload.levels[] workload.usage workload.jobs[] workload.utilization workload.hours_per_week "
    "workload.gpu_hours_per_month",
    "workload.jobs[] workload.gpus_per_job",
    "plan.spend plan.every_months",
    "price_per_node_hour price_per_gpu_hour",
    "price_per_node parts[]",
    "resale_share value_loss_per_year",
    "egress_per_gb egress_per_gb[]",
    "system device",
    "term_months until",
    "network_per_gpu cluster.network_per_gpu",
    "colocation_per_kw_month cluster.room_per_kw_month",
    "spare_nodes cluster.spare_share",
    "staff_fte cluster.one_server_fte",
    "staff_fte cluster.fte_at_128_gpus",
    "staff_fte cluster.staff_exponent",
});

constexpr std::string_view group_of(std::string_view path) {
  const std::size_t brackets = path.find("[]");
  return brackets == std::string_view::npos ? path : path.substr(0, brackets + 2);
}

/// The indices of the keys that say the same thing as `key`.
const std::vector<std::size_t>& rivals_of(Key key) {
  static const auto table = [] {
    std::map<std::string_view, std::vector<std::size_t>> members;
    for (const Field& field : fields) members[group_of(field.path)].push_back(Key(field).index());
    std::array<std::vector<std::size_t>, fields.size()> all;
    for (const std::string_view line : rivals) {
      std::vector<std::size_t> earlier;
      for (const std::string& name : split(line, ' ')) {
        const std::vector<std::size_t>& keys = members[name];
        for (const std::size_t one : keys)
          all.at(one).insert(all.at(one).end(), earlier.begin(), earlier.end());
        for (const std::size_t one : earlier) all.at(one).insert(all.at(one).end(), keys.begin(), keys.end());
        earlier.insert(earlier.end(), keys.begin(), keys.end());
      }
    }
    return all;
  }();
  return table.at(key.index());
}

constexpr std::string_view keys_of_a_purchase =
    "nodes gpu gpus_per_node gpu_memory_gb speed goodput network_gbps network_speed job_gpus interconnect "
    "offer "
    "price_per_node_hour price_per_gpu_hour price_change_per_year discount managed_premium term_months from "
    "until renew upfront_per_node prepaid system device spare_nodes price_per_node parts network_per_gpu "
    "order_month lead_time_months deposit life_months replace resale_share value_loss_per_year existing "
    "load_kw_per_node idle_kw_per_node rated_kw_per_node maintenance_per_year loan lease depreciation "
    "failures_per_node_year";

}  // namespace

bool sets_aside(Key restated, Key inherited) {
  const auto is_loan_and_lease = [](Key a, Key b) {
    return KeyGroup("loan").has(a) && KeyGroup("lease").has(b);
  };
  return group_of(restated.field().path) == group_of(inherited.field().path) ||
         are_rivals(restated, inherited) || is_loan_and_lease(restated, inherited) ||
         is_loan_and_lease(inherited, restated);
}

bool is_purchase_key(Key key) {
  static const std::vector<std::string> groups = split(keys_of_a_purchase, ' ');
  return std::ranges::any_of(groups,
                             [&](const std::string& group) { return lies_within(key.field().path, group); });
}

bool are_rivals(Key a, Key b) {
  return includes(rivals_of(a), b.index());
}

void Section::note_place(std::size_t place) {
  const Setting& setting = settings_[place - 1];
  if (setting.purchase && !is_of_purchase_) {
    purchases_.insert(*setting.purchase);
    return;
  }
  std::uint32_t& first = first_.at(setting.key.index());
  if (first == 0) {
    first = static_cast<std::uint32_t>(place);
    return;
  }
  Places& places = later_[setting.key.index()];
  places.resize(std::max(places.size(), setting.index + 1));
  places[setting.index] = static_cast<std::uint32_t>(place);
}

void Section::remove_where(const std::function<bool(const Setting&)>& test) {
  if (std::erase_if(settings_, test) == 0) return;
  first_ = {};
  later_.clear();
  purchases_.clear();
  for (std::size_t place = 1; place <= settings_.size(); ++place) note_place(place);
}

template <typename Keys>
const Setting* Section::first_among(const Keys& keys) const {
  std::uint32_t earliest = 0;
  for (const std::size_t key : keys) {
    if (first_[key] != 0 && (earliest == 0 || first_[key] < earliest)) earliest = first_[key];
  }
  return earliest == 0 ? nullptr : &settings_[earliest - 1];
}

const Setting* Section::find(Key key, std::size_t index) const {
  std::uint32_t place = first_[key.index()];
  if (place != 0 && settings_[place - 1].index != index) {
    const auto later = later_.find(key.index());
    place = later != later_.end() && index < later->second.size() ? later->second[index] : 0;
  }
  return place == 0 ? nullptr : &settings_[place - 1];
}

const Setting* Section::find_slot(const Slot& slot) const {
  if (slot.purchase || slot.point)
    return first_where(settings_, [&](const Slot& one) { return one == slot; });
  const Setting* found = find(slot.key, slot.index);
  return found != nullptr && !found->point ? found : nullptr;
}

std::vector<const Setting*> Section::points(Key key) const {
  const Setting* first = find(key);
  if (first == nullptr) return {};
  if (!first->point) return {first};
  std::vector<const Setting*> all = pointers_to(
      settings_, [&](const Setting& one) { return one.key == key && one.purchase == first->purchase; });
  std::ranges::stable_sort(all, {}, &Setting::point_month);
  return all;
}

double Section::greatest(Key key) const {
  return is_scheduled(key) ? std::ranges::max(mapped(points(key), &Setting::number)) : number(key);
}

Section Section::of_purchase(std::size_t purchase) const {
  const std::vector<const Setting*> restated =
      pointers_to(settings_, [&](const Setting& one) { return one.purchase == purchase; });
  const auto is_inherited = [&](const Setting& setting) {
    const bool is_spares = setting.key == Key("spare_nodes") || setting.key == Key("cluster.spare_share");
    return !setting.purchase && (!is_spares || purchase == *purchases_.begin()) &&
           std::ranges::none_of(restated,
                                [&](const Setting* own) { return sets_aside(own->key, setting.key); });
  };
  Section view;
  view.is_of_purchase_ = true;
  for (const Setting& setting : settings_) {
    if (setting.purchase != purchase && !is_inherited(setting)) continue;
    view.settings_.push_back(setting);
    view.note_place(view.settings_.size());
  }
  return view;
}

bool Section::is_written(Key key) const {
  const Setting* setting = find(key);
  return setting != nullptr && setting->origin->is_written();
}

bool Section::agrees_with(const Setting& setting) const {
  const Setting* own = find_slot(setting);
  return own != nullptr && own->number() == setting.number() &&
         (setting.field().is_numeric() || own->text == setting.text);
}

const Setting* Section::find_within(KeyGroup group) const {
  return first_among(std::views::iota(group.first, group.end));
}

std::size_t Section::count(KeyGroup list) const {
  std::size_t items = 0;
  for (std::size_t key = list.first; key < list.end; ++key) {
    if (first_[key] == 0) continue;
    const auto later = later_.find(key);
    items = std::max(
        {items, settings_[first_[key] - 1].index + 1, later != later_.end() ? later->second.size() : 0});
  }
  return items;
}

void Section::for_each_item(KeyGroup list,
                            const std::function<void(std::size_t, const Position&)>& visit) const {
  std::vector<bool> seen;
  for (const Setting& setting : settings_) {
    if (!list.has(setting.key) || find(setting.key, setting.index) != &setting) continue;
    seen.resize(std::max(seen.size(), setting.index + 1));
    if (!seen[setting.index]) visit(setting.index, setting.origin->where);
    seen[setting.index] = true;
  }
}

double Section::number(Key key, std::size_t index) const {
  const Setting* setting = find(key, index);
  return setting != nullptr ? setting->number() : key.field().standard.value_or(0);
}

std::optional<bool> Section::truth(Key key) const {
  if (!has(key) && !key.field().standard) return std::nullopt;
  return number(key) != 0;
}

std::string_view Section::text(Key key, std::size_t index) const {
  const Setting* setting = find(key, index);
  return setting != nullptr ? std::string_view(setting->text) : std::string_view();
}

std::vector<std::string> Section::list(Key key) const {
  const Setting* setting = find(key);
  return setting != nullptr ? setting->items : std::vector<std::string>();
}

void Section::add(Setting setting) {
  if (const Setting* known = find_slot(setting)) {
    settings_[static_cast<std::size_t>(known - settings_.data())] = std::move(setting);
    return;
  }
  // An option from the catalog has about this many, and moving settings is slow.
  constexpr std::size_t usual_settings = 20;
  if (settings_.size() == settings_.capacity())
    settings_.reserve(std::max(usual_settings, 2 * settings_.size()));
  settings_.push_back(std::move(setting));
  note_place(settings_.size());
}

void Section::replace(Setting setting) {
  const Slot single{setting.key, setting.index, setting.purchase};
  if (const Setting* level = setting.point ? find_slot(single) : nullptr) {
    Setting first = *level;
    first.point = WrittenMonth{first.point_month = 1};
    remove_where([&](const Slot& known) { return known == single; });
    add(std::move(first));
  }
  if (setting.purchase || rival_of(setting.key) != nullptr || is_scheduled(setting.key)) {
    remove_where([&](const Setting& known) {
      const bool is_old_point = known.key == setting.key && known.point && !setting.point;
      return known.purchase == setting.purchase && (is_old_point || are_rivals(known.key, setting.key));
    });
  }
  add(std::move(setting));
}

void Section::add_default(Setting setting) {
  if (!has(setting.key, setting.index) && rival_of(setting.key) == nullptr) add(std::move(setting));
}

void Section::remove_within(std::string_view group) {
  remove_where([&](const Setting& setting) { return lies_within(setting.path(), group); });
}

void Section::remove(Key key) {
  remove_where([&](const Setting& setting) { return setting.key == key && !setting.purchase; });
}

const Setting* Section::rival_of(Key key) const {
  return first_among(rivals_of(key));
}

}  // namespace gputco
