#include "report/schemas.hpp"

#include <fmt/format.h>

#include "base/strings.hpp"
#include "catalog/embedded.hpp"
#include "scenario/paths.hpp"
#include "text/document.hpp"

namespace gputco {
namespace {

Json of_type(std::string_view type) {
  return Json::object({{"type", type}});
}

Json matching(std::string_view pattern) {
  return Json::object({{"type", "string"}, {"pattern", pattern}});
}

Json list_of(Json items) {
  return Json::object({{"type", "array"}, {"items", std::move(items)}});
}

/// A plain number within its range, or text in one of the notations that people use.
std::vector<Json> number_forms(const Field& field) {
  const ValueType& type = field.type;
  const double most = type.kind == ValueKind::share ? std::min(type.most, 1.0) : type.most;
  const Json plain = Json::object(
      {{"type", field.is_whole() ? "integer" : "number"}, {"minimum", type.least}, {"maximum", most}});
  switch (type.kind) {
    case ValueKind::months: {
      std::vector forms{plain, matching(R"(^[0-9.]+ ?(m|mo|months?|y|yrs?|years?)?$)")};
      if (type.takes_date) forms.push_back(matching("[0-9]{4}"));
      return forms;
    }
    case ValueKind::share:
      if (type.least >= 0 && type.most <= 1)
        return {plain, matching(R"(^(100(\.0+)?|[0-9]{1,2}(\.[0-9]+)?|\.[0-9]+) ?%$|^0?\.[0-9]+$)")};
      return {plain, matching(R"(^[-+]?[0-9.]+ ?%$|^-?0?\.[0-9]+$)")};
    case ValueKind::money:
      return {
          plain,
          matching(
              R"(^(US\$|\$|€|£|¥|₹|[A-Z]{3})? ?[0-9.][0-9.,_' ]*([eE][-+]?[0-9]+|[kKmMbBtT])? ?(\$|€|£|[A-Z]{3})?$)")};
    default: return {plain, matching(R"(^[0-9.][0-9.,_' ]*([eE][-+]?[0-9]+|[kKmMbBtT])?$)")};
  }
}

std::vector<Json> value_forms(const Field& field) {
  switch (field.type.kind) {
    case ValueKind::truth:
      return {of_type("boolean"), Json::object({{"enum", std::vector<Json>{"yes", "no"}}})};
    case ValueKind::choice: return {Json::object({{"enum", split(field.type.unit, ' ')}})};
    case ValueKind::list: return {list_of(of_type("string")), of_type("string")};
    case ValueKind::text:
    case ValueKind::month:
    case ValueKind::amount_or_share: return {of_type("string"), of_type("number")};
    default: return number_forms(field);
  }
}

Json group_schema(const std::string& group, bool of_option);

Json closed_object(const std::vector<std::string>& keys, const std::vector<Json>& schemas) {
  Json properties = Json::object({});
  for (std::size_t i = 0; i < keys.size(); ++i)
    properties.set(keys[i], schemas.at(std::min(i, schemas.size() - 1)));
  return Json::object(
      {{"type", "object"}, {"properties", properties}, {"required", keys}, {"additionalProperties", false}});
}

Json uncertainty_schema() {
  const std::vector value{Json::object({{"type", std::vector<Json>{"number", "string"}}})};
  const Json correlation = closed_object(
      {"between", "value"}, {list_of(Json::object({{"type", "string"}})),
                             Json::object({{"type", "number"}, {"minimum", -1}, {"maximum", 1}})});
  const std::vector ranges{closed_object({"min", "max"}, value),
                           closed_object({"min", "likely", "max"}, value),
                           closed_object({"p10", "p90"}, value)};
  return Json::object(
      {{"description", "For `risk`: a range for each uncertain input, by its path."},
       {"type", std::vector<Json>{"object", "null"}},
       {"patternProperties", Json::object({{"^correlations$", list_of(correlation)},
                                           {"^(?!correlations$)", Json::object({{"anyOf", ranges}})}})}});
}

Json schedule_schema(Field field) {
  field.type.least = 0;
  return Json::object({{"type", "object"},
                       {"minProperties", 1},
                       {"additionalProperties", Json::object({{"anyOf", number_forms(field)}})}});
}

Json key_schema(const std::string& path, bool of_option);

Json purchases_schema() {
  Json properties = Json::object({});
  for (const std::string& key : keys_in("", true)) {
    if (may_restate(key)) properties.set(key, key_schema(key, true));
  }
  Json schema = list_of(Json::object({{"type", "object"},
                                      {"properties", properties},
                                      {"required", std::vector<Json>{"nodes"}},
                                      {"additionalProperties", false}}));
  schema.set(
      "description",
      "Instead of nodes: several purchases or contracts, which may restate hardware, price and dates.");
  return schema;
}

Json key_schema(const std::string& path, bool of_option) {
  if (path == "purchases") return purchases_schema();
  if (path == "uncertainty") return uncertainty_schema();
  if (path == "options" || path == "committed") {
    return Json::object(
        {{"description",
          path == "options"
              ? "The ways of getting the work done, by name. Without it, the catalog supplies them."
              : "The fleets that are paid for whatever is decided, by name. They serve the demand first."},
         {"type", std::vector<Json>{"object", "null"}},
         {"additionalProperties", group_schema("", true)}});
  }
  const Field* field = find_field(path, of_option);
  const bool is_list = !keys_in(path + "[]", of_option).empty();
  if (field == nullptr)
    return is_list ? list_of(group_schema(path + "[]", of_option)) : group_schema(path, of_option);
  std::vector<Json> forms = value_forms(*field);
  if (field->type.takes_schedule) forms.push_back(schedule_schema(*field));
  if (is_list) forms.push_back(list_of(group_schema(path + "[]", of_option)));
  Json schema = Json::object({{"anyOf", forms}});
  if (!field->help.empty()) schema.set("description", field->help);
  if (field->standard && field->is_numeric()) schema.set("default", *field->standard);
  return schema;
}

Json group_schema(const std::string& group, bool of_option) {
  Json properties = Json::object({});
  for (const std::string& key : keys_in(group, of_option))
    properties.set(key, key_schema(group.empty() ? key : fmt::format("{}.{}", group, key), of_option));
  // No key is required, because a file may supply it to another or take it from one.
  return Json::object({{"type", "object"}, {"properties", properties}, {"additionalProperties", false}});
}

/// See data/results.yaml for the notation. Later releases add keys, so others are allowed.
Json shape_schema(const Node& shape, bool nullable) {
  const auto type = [&](std::string_view name) {
    return nullable ? Json(std::vector<Json>{name, "null"}) : Json(name);
  };
  if (shape.kind == Node::Kind::list)
    return Json::object({{"type", type("array")}, {"items", shape_schema(shape.children.at(0), false)}});
  if (shape.kind == Node::Kind::scalar)
    return shape.text == "any" ? Json::object({}) : Json::object({{"type", type(shape.text)}});
  Json properties = Json::object({});
  std::vector<std::string> required;
  for (const Node& member : shape.children) {
    const std::vector<std::string> words = split(member.key, ' ');
    properties.set(words.front(), shape_schema(member, contains(member.key, " or null")));
    if (!contains(member.key, " if any")) required.push_back(words.front());
  }
  return Json::object({{"type", type("object")}, {"properties", properties}, {"required", required}});
}

Node result_shapes() {
  return parse_yaml("results.yaml", std::string(embedded_file("results.yaml"))).root;
}

}  // namespace

std::vector<std::string> schema_names() {
  std::vector<std::string> names{"scenario"};
  for (const Node& shape : result_shapes().children) names.push_back(shape.key);
  return names;
}

Json json_schema(std::string_view name) {
  Json schema = Json::object(
      {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", fmt::format("gputco {}", name)}});
  const Json body = name == "scenario" ? group_schema("", false) : shape_schema(result_shapes()[name], false);
  for (std::size_t i = 0; i < body.keys().size(); ++i) {
    Json value = body.items()[i];
    if (body.keys()[i] == "properties" && name != "scenario")
      value.set("schema", Json::object({{"const", fmt::format("gputco.{}/1", name)}}));
    schema.set(body.keys()[i], std::move(value));
  }
  return schema;
}

}  // namespace gputco
