#include "scenario/writer.hpp"

#include <algorithm>
#include <filesystem>

#include "base/figures.hpp"
#include "base/lists.hpp"
#include "base/strings.hpp"
#include "text/document.hpp"

namespace gputco {
namespace {

Node scalar_node(std::string text) {
  return {.kind = Node::Kind::scalar, .text = std::move(text), .is_text = true};
}

Node& member_of(Node& map, const std::string& key) {
  map.kind = Node::Kind::map;
  const auto known = std::ranges::find(map.children, key, &Node::key);
  return known != map.children.end() ? *known : map.children.emplace_back(Node{.key = key});
}

Node& item_of(Node& list, std::size_t index) {
  list.kind = Node::Kind::list;
  list.children.resize(std::max(list.children.size(), index + 1));
  return list.children[index];
}

Node& place_of(Node& root, const Setting& setting) {
  Node* node = setting.purchase ? &item_of(member_of(root, "purchases"), *setting.purchase) : &root;
  for (const std::string& step : split(setting.field().path, '.')) {
    node = &member_of(*node, replaced(step, "[]", ""));
    if (step.ends_with("[]")) node = &item_of(*node, setting.index);
  }
  return setting.point ? member_of(*node, setting.point->text()) : *node;
}

std::string text_of(const Setting& setting) {
  const ValueKind kind = setting.field().type.kind;
  if (kind == ValueKind::truth) return setting.number() != 0 ? "true" : "false";
  if (kind == ValueKind::share && setting.number() > 1) return show_exact(100 * setting.number()) + "%";
  if (!setting.field().is_numeric() || !setting.text.empty()) return setting.text;
  // YAML 1.1 reads 1e-05 as text, and 1.0e-05 as a number.
  const std::string number = show_exact(setting.number());
  return contains(number, ".") ? number : replaced(number, "e", ".0e");
}

bool is_stated_in_file(const Setting& setting, const Option& option, const Scenario& scenario) {
  // These pick the catalog's row, which might otherwise be another.
  const bool picks = setting.key == Key("term_months") || setting.key == Key("region") ||
                     setting.key == Key("pricing") || setting.key == Key("offer") ||
                     setting.key == Key("system") || setting.key == Key("device");
  const bool chosen = setting.key == Key("type") || setting.key == Key("nodes") ||
                      setting.key == Key("overflow") || setting.key == Key("rank") ||
                      setting.key == Key("cluster.shared") || setting.key == Key("from") ||
                      setting.key == Key("order_month") || setting.key == Key("lead_time_months") ||
                      (setting.key == Key("renew") && !option.is_committed);
  // Only an option that is drawn from the catalog is scaled to a job whose size is not stated.
  const bool scaled = scenario.drawn_from_catalog && (setting.key == Key("availability") ||
                                                      setting.key == Key("hours_between_interruptions"));
  return setting.origin->is_written() || picks || chosen || scaled;
}

class ScenarioWriter {
 public:
  ScenarioWriter(const Scenario& scenario, const std::string& path)
      : scenario_(&scenario), folder_(std::filesystem::absolute(path).parent_path()) {}

  void add_top(const std::vector<std::string>& catalogs) {
    const Section& top = scenario_->top;
    put(member_of(root_, "version"), {"1"}, false);
    // A log that came through a pipe cannot be read again.
    const bool piped = includes(top.list("workload.usage"), "-");
    for (const Setting& setting : top.settings()) {
      const std::string_view key = setting.field().path;
      const bool assumed = setting.origin->kind == Origin::Kind::standard || key == "currency" ||
                           key == "start" || (piped && key.starts_with("workload."));
      const bool is_of_log = key.starts_with("workload.usage") && key != "workload.usage_factor";
      if (is_of_log ? piped : !setting.origin->is_written() && !assumed) continue;
      if (!lies_within(key, "budget") && key != "lock") add(root_, setting);
    }
    for (const std::string& file : catalogs) put(member_of(root_, "catalogs"), {relative(file)}, true);
    if (!scenario_->pinned_by.empty()) put(member_of(root_, "lock"), {relative(scenario_->pinned_by)}, false);
  }

  void add_option(const Option& option) {
    Node& node = member_of(member_of(root_, option.is_committed ? "committed" : "options"), option.name);
    for (const Setting& setting : option.terms.settings()) {
      if (is_stated_in_file(setting, option, *scenario_)) add(node, setting);
    }
    // A flag may have taken a purchase out of the middle of the list.
    if (option.has_purchases())
      std::erase_if(member_of(node, "purchases").children, std::mem_fn(&Node::is_null));
  }

  [[nodiscard]] std::string text() const { return yaml_text(root_); }

 private:
  static void put(Node& node, const std::vector<std::string>& values, bool as_list) {
    node.kind = as_list ? Node::Kind::list : Node::Kind::scalar;
    for (const std::string& value : values) {
      if (as_list) node.children.push_back(scalar_node(value));
      node.text = value;
    }
  }

  [[nodiscard]] std::string relative(const std::string& file) const {
    return file.starts_with('/') ? file : std::filesystem::proximate(file, folder_).string();
  }

  void add(Node& root, const Setting& setting) const {
    const bool is_list = setting.field().type.kind == ValueKind::list;
    std::vector<std::string> values = is_list ? setting.items : std::vector{text_of(setting)};
    if (setting.field().names_files()) values = scenario_->files_named_by(setting.key);
    if (setting.key == Key("workload.jobs[].model") && setting.text.ends_with(".json"))
      values = {relative(file_named_at(setting.origin->where, setting.text))};
    for (std::string& file : values) file = setting.field().names_files() ? relative(file) : file;
    Node& node = place_of(root, setting);
    put(node, values, is_list);
    node.is_text = !setting.field().is_numeric() && setting.field().type.kind != ValueKind::truth;
  }

  const Scenario* scenario_;
  std::filesystem::path folder_;
  Node root_;
};

}  // namespace

Option as_written(const Option& option, const Scenario& scenario) {
  Option written{.name = option.name, .where = option.where, .is_committed = option.is_committed};
  for (Setting setting : option.terms.settings()) {
    if (!is_stated_in_file(setting, option, scenario)) continue;
    if (!setting.origin->is_written()) setting.origin = written_at(scenario.where);
    written.terms.add(std::move(setting));
  }
  return written;
}

std::string scenario_text(const Scenario& scenario, const std::string& path,
                          const std::vector<std::string>& catalogs) {
  ScenarioWriter writer(scenario, path);
  writer.add_top(catalogs);
  for (const Option& fleet : scenario.committed) writer.add_option(fleet);
  for (const Option& option : scenario.options) writer.add_option(option);
  return writer.text();
}

}  // namespace gputco
