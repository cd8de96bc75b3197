#include <nlohmann/json.hpp>

#include <cmath>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "render/render.hpp"

namespace gputco {
namespace {

using OrderedJson = nlohmann::ordered_json;

OrderedJson json_of(const Json& data) {
  switch (data.kind()) {
    case Json::Kind::null: return nullptr;
    case Json::Kind::truth: return data.number() != 0;
    case Json::Kind::text: return data.text();
    case Json::Kind::number:
      if (std::abs(data.number()) < 1e15 && data.number() == std::floor(data.number()))
        return static_cast<std::int64_t>(data.number());
      return data.number();
    case Json::Kind::list: {
      OrderedJson list = OrderedJson::array();
      for (const Json& item : data.items()) list.push_back(json_of(item));
      return list;
    }
    case Json::Kind::object: break;
  }
  OrderedJson object = OrderedJson::object();
  for (std::size_t i = 0; i < data.keys().size(); ++i) object[data.keys()[i]] = json_of(data.items()[i]);
  return object;
}

}  // namespace

std::string render_json(const Json& data) {
  const std::string text = json_of(data).dump(2, ' ', false, OrderedJson::error_handler_t::replace);
  // The escape reads back as the same text, and is no command to a CI runner.
  return replaced(text, "##[", "##\\u005b") + "\n";
}

std::string render_json_in_one_line(const Json& data) {
  return json_of(data).dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
}

std::string render_json(const Report& report) {
  Json document = Json::object({{"schema", report.schema}});
  document.merge(report.json());
  document.set("warnings", mapped(report.warnings, [](const Warning& warning) {
                 return Json::object({{"code", warning.code}, {"message", warning.message}});
               }));
  return render_json(document);
}

}  // namespace gputco
