#include "scenario/extends.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "base/strings.hpp"
#include "scenario/saved.hpp"

namespace gputco {
namespace {

constexpr std::size_t most_files_extended = 32;

class ExtendedFiles {
 public:
  explicit ExtendedFiles(Files& files) : files_(&files) {}

  void add(const Document& document) {
    open_.push_back(document.file);
    for (const std::string& file : files_extended_by(document))
      add_named(file, document.position(document.root["extends"]));
    open_.pop_back();
    layers_.push_back(document);
  }

  [[nodiscard]] std::vector<Document> layers() && { return std::move(layers_); }

 private:
  void add_named(const std::string& file, const Position& named_at) {
    const auto is_this = [&](const std::string& other) { return real_path(other) == real_path(file); };
    if (const auto first = std::ranges::find_if(open_, is_this); first != open_.end()) {
      throw InputError(named_at,
                       fmt::format("`extends` goes round in a cycle: {} extends {}",
                                   join({first, open_.end()}, " extends "), *first),
                       "take one of these out, so that one file extends nothing");
    }
    if (std::ranges::any_of(layers_, is_this, &Document::file)) return;
    if (!files_->exists(file)) {
      throw InputError(named_at, "the file " + file + " that it extends does not exist",
                       "check the path: it is relative to the file that names it");
    }
    if (open_.size() + layers_.size() > most_files_extended) {
      throw InputError(named_at,
                       fmt::format("it extends more files than the limit of {}", most_files_extended),
                       "merge some of them");
    }
    const Document document = files_->read_document(file);
    if (document.root.kind != Node::Kind::map || is_saved_result(document))
      throw InputError(named_at, file + " holds no keys of a scenario",
                       "extend a scenario, or a part of one");
    add(document);
  }

  Files* files_;
  std::vector<std::string> open_;  ///< Each extends the next.
  std::vector<Document> layers_;
};

bool is_restated(const Section& own, const Setting& shared) {
  const bool sets_size = shared.purchase || shared.key == Key("nodes");
  if (sets_size && (own.has("nodes") || !own.purchases().empty())) return true;
  return !shared.purchase && std::ranges::any_of(own.settings(), [&](const Setting& setting) {
    return !setting.purchase && sets_aside(setting.key, shared.key);
  });
}

class Heir {
 public:
  Heir(const Scenario& own, const Scenario& shared, std::optional<Currency> shared_currency,
       Problems& problems)
      : own_(&own), shared_(&shared), shared_currency_(std::move(shared_currency)), problems_(&problems) {}

  [[nodiscard]] Section merged(const Section& own, const Section& shared, const std::string& prefix) const {
    Section section;
    for (const Setting& setting : shared.settings()) {
      if (is_restated(own, setting)) continue;
      refuse_unlike_currency(setting, prefix);
      refuse_price_of_another_machine(own, shared, setting, prefix);
      section.add(setting);
    }
    for (const Setting& setting : own.settings()) section.add(setting);
    return section;
  }

  [[nodiscard]] std::vector<Option> merged(const std::vector<Option>& own, std::vector<Option> shared) const {
    for (Option& option : shared) {
      const Option* restated = own_->find_any(option.name);
      if (restated != nullptr && restated->is_committed != option.is_committed) {
        problems_->add(restated->where,
                       fmt::format("{} names both an option and a committed fleet, here and at {}",
                                   in_quotes(option.name), option.where.text()),
                       "rename one of the two");
      }
      const Section own_terms = restated != nullptr ? restated->terms : Section();
      keep_gpu_of_price(own_terms, option);
      option.terms = merged(own_terms, option.terms, option.prefix());
      if (restated != nullptr) option.where = restated->where;
    }
    for (const Option& option : own) {
      if (first_with(shared, &Option::name, option.name) == nullptr) shared.push_back(option);
    }
    return shared;
  }

 private:
  /// An option that names no GPU has its file's reference GPU. Its price stays that GPU's under another
  /// reference.
  void keep_gpu_of_price(const Section& own, Option& shared) const {
    const Setting* reference = shared_->top.find("workload.gpu");
    const auto is_inherited_price = [&](const Setting& one) {
      return one.field().is_price() && !is_restated(own, one);
    };
    if (reference == nullptr || shared.terms.has("gpu") || !shared.catalog_entry().empty() ||
        std::ranges::none_of(shared.terms.settings(), is_inherited_price))
      return;
    if (own.has("gpu") || (own_->top.has("workload.gpu") && !own_->top.agrees_with(*reference)))
      shared.terms.add(text_setting("gpu", reference->text, reference->origin));
  }

  void refuse_unlike_currency(const Setting& setting, const std::string& prefix) const {
    if (!shared_currency_ || !(setting.is_amount() || setting.key == Key("exchange_rate"))) return;
    problems_->add(setting.origin->where,
                   fmt::format("{}{} is in {}, and {} takes it over into another currency", prefix,
                               setting.path(), shared_currency_->code(), own_->where.file),
                   "state the same currency in both files, or restate this key in the one that extends");
  }

  void refuse_price_of_another_machine(const Section& own, const Section& shared, const Setting& price,
                                       const std::string& prefix) const {
    if (!price.field().is_price()) return;
    for (const Key key :
         {Key("offer"), Key("system"), Key("device"), Key("gpu"), Key("pricing"), Key("gpus_per_node")}) {
      const Setting* restated = own.find(key);
      if (restated == nullptr || shared.agrees_with(*restated)) continue;
      const bool leaves_on_demand = key == Key("pricing") && restated->text != "on-demand";
      if (!shared.has(key) && !leaves_on_demand) continue;
      if (key == Key("gpus_per_node") && price.key == Key("price_per_gpu_hour")) continue;
      problems_->add(restated->origin->where,
                     fmt::format("{}{} is changed here, but the price at {} is for the one before", prefix,
                                 restated->path(), price.origin->text()),
                     "restate the price too, or write an option of another name");
    }
  }

  const Scenario* own_;
  const Scenario* shared_;
  std::optional<Currency> shared_currency_;
  Problems* problems_;
};

/// Catalogs add up: a file's own lie over those that it takes over, so its own rows win.
void lay_over_shared_catalogs(Scenario& own, const Scenario& shared) {
  if (!own.top.has("catalogs")) return;
  Setting catalogs = *own.top.find("catalogs");
  const std::filesystem::path folder = std::filesystem::absolute(own.where.file).parent_path();
  const auto from_own_folder = [&](const std::string& file) {
    return std::filesystem::proximate(std::filesystem::absolute(file), folder).string();
  };
  const std::vector<std::string> beneath = mapped(shared.files_named_by("catalogs"), from_own_folder);
  catalogs.items.insert(catalogs.items.begin(), beneath.begin(), beneath.end());
  catalogs.text = join(catalogs.items, ";");
  own.top.add(std::move(catalogs));
}

}  // namespace

std::vector<std::string> files_extended_by(const Document& document) {
  const Node& names = document.root["extends"];
  std::vector<std::string> files;
  for (const Node& name : names.kind == Node::Kind::list ? names.children : std::vector{names}) {
    if (!trimmed(name.text).empty())
      files.push_back(plain_path(file_named_at(document.position(names), trimmed(name.text))));
  }
  return files;
}

std::vector<Document> with_extended_files(const Document& document, Files& files) {
  ExtendedFiles extended(files);
  extended.add(document);
  return std::move(extended).layers();
}

void inherit(Scenario& own, const Scenario& shared, const std::optional<Currency>& shared_currency,
             Problems& problems) {
  lay_over_shared_catalogs(own, shared);
  const Heir heir(own, shared, shared_currency, problems);
  own.top = heir.merged(own.top, shared.top, "");
  std::vector<Option> options = heir.merged(own.options, shared.options);
  own.committed = heir.merged(own.committed, shared.committed);
  own.options = std::move(options);
  WrittenRanges ranges = shared.uncertainty;
  for (Document& range : own.uncertainty) restate_range(ranges, std::move(range));
  own.uncertainty = std::move(ranges);
}

}  // namespace gputco
