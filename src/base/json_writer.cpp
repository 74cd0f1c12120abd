#include <nlohmann/json.hpp>

#include "gpuenv/base/value.hpp"

namespace gpuenv {
namespace {

using Json = nlohmann::ordered_json;

Json convert(const Value& value) {
  Json json;
  switch (value.kind()) {
    case Value::Kind::null:
      break;
    case Value::Kind::boolean:
    case Value::Kind::number:
      json = Json::parse(value.text());
      break;
    case Value::Kind::text:
      json = value.text();
      break;
    case Value::Kind::list:
      json = Json::array();
      for (const Value& item : value.items()) json.push_back(convert(item));
      break;
    case Value::Kind::map:
      json = Json::object();
      for (const Value& member : value.members()) json[member.key()] = convert(member);
      break;
  }
  return json;
}

}  // namespace

std::string to_json(const Value& value) {
  return convert(value).dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace gpuenv
