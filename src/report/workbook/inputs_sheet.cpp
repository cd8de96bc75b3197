#include "report/workbook/inputs_sheet.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/strings.hpp"
#include "report/names.hpp"
#include "scenario/values.hpp"

namespace gputco {
namespace {

using Look = Worksheet::Look;

constexpr std::size_t value_column = 1;

class InputsWriter {
 public:
  InputsWriter(LiveModel& model, WorkbookNames& names, InputCells& cells)
      : model_(&model),
        scenario_(&model.resolved.settings()),
        names_(&names),
        cells_(&cells),
        sheet_{names.sheet_name("Inputs"), {52, 16, 16, 18, 11, 44, 90}, {4, 0}} {
    for (Pricer& pricer : model.pricers) {
      if (pricer.costing().search)
        chosen_.emplace(pricer.option().name, pricer.values().value(pricer.costing().nodes.value()));
    }
  }

  Worksheet write() && {
    text(0, "Inputs", Look::title);
    ++row_;
    text(0,
         "Change a yellow cell, and every total follows. A grey one shapes the sheets: change it in the "
         "scenario, and run gputco again.",
         Look::note);
    row_ += 2;
    std::size_t column = 0;
    for (const char* title : {"Input", "Value", "Unit", "To change it", "As of", "Key", "From"})
      text(column++, title, Look::column_title);
    add_section("Workload and money", scenario_->top, nullptr);
    scenario_->for_each_option(
        [&](const Option& option) { add_section(title_as_part(option), option.terms, &option); });
    return std::move(sheet_);
  }

 private:
  void text(std::size_t column, std::string words, Look look = Look::plain) {
    sheet_.cells.push_back({.place = {row_, column}, .value = std::move(words), .look = look});
  }

  void add_section(const std::string& title, const Section& section, const Option* option) {
    row_ += option != nullptr ? 2 : 1;
    text(0, title, Look::heading);
    for (const Setting& setting : section.settings()) {
      const std::string_view key = setting.field().path;
      if (!lies_within(key, "budget") && !lies_within(key, "plan") && key != "summary" && key != "label")
        add_row(setting, option);
    }
    if (const auto size = chosen_.find(option != nullptr ? option->name : ""); size != chosen_.end()) {
      add_row({"nodes", size->second,
               derived_by("the size with the lowest NPV at these inputs. It does not follow them: "
                          "try others here, or run gputco again")},
              option);
    }
  }

  [[nodiscard]] std::string unit_of(const Setting& setting, bool live) const {
    const ValueType& type = setting.field().type;
    if (type.takes_date) return live || setting.text.empty() ? "month" : "month, " + setting.text;
    return type.unit == "share" ? "" : unit_code(type.unit, scenario_->currency_of(setting));
  }

  void add_row(const Setting& setting, const Option* option) {
    ++row_;
    const Field& field = setting.field();
    const std::string path = (option != nullptr ? option->prefix() : "") + setting.path();
    const bool live = model_->patchable.contains(path);
    const GridPlace place{row_, value_column};
    text(0, capitalised(title_of(setting, option != nullptr ? option->terms : scenario_->top,
                                 scenario_->calendar())));
    text(5, path, Look::note);
    if (field.is_numeric()) {
      sheet_.cells.push_back(
          {place, setting.number(), {}, numbers_for(field.type.unit), live ? Look::input : Look::fixed});
      text(2, unit_of(setting, live));
      const auto show = [&](double value) {
        return show_quantity(value, field.type.unit, scenario_->currency());
      };
      sheet_.limits.push_back(
          live ? Worksheet::Limit{place, setting.point ? 0 : field.type.least, field.type.most,
                                  fmt::format("Write a value from {} to {}.", show(field.type.least),
                                              show(field.type.most))}
               : Worksheet::Limit{place, setting.number(), setting.number(),
                                  "Change this in the scenario, and run gputco again."});
      if (model_->inputs.contains(path))
        cells_->emplace(path, names_->define(live ? path : "fixed." + path, sheet_.name, place));
    } else {
      text(value_column, show_setting(setting, scenario_->currency()), Look::fixed);
    }
    text(3, live ? "type here" : "run gputco again", Look::note);
    Origin undated = *setting.origin;
    if (undated.as_of) text(4, std::exchange(undated.as_of, std::nullopt)->text());
    text(6, undated.kind == Origin::Kind::catalog && setting.origin->as_of ? undated.source : undated.text());
  }

  const LiveModel* model_;
  const Scenario* scenario_;
  WorkbookNames* names_;
  InputCells* cells_;
  Worksheet sheet_;

  std::map<std::string, double> chosen_;
  std::size_t row_ = 0;
};

}  // namespace

Worksheet inputs_sheet(LiveModel& model, WorkbookNames& names, InputCells& cells) {
  return InputsWriter(model, names, cells).write();
}

}  // namespace gputco
