#include <simdjson.h>

#include "gpuenv/base/value.hpp"

namespace gpuenv {
namespace {

Value convert(simdjson::dom::element element, const std::shared_ptr<const Origin>& origin) {
  using Type = simdjson::dom::element_type;
  Value value;
  switch (element.type()) {
    case Type::ARRAY:
      value = Value::list();
      for (const simdjson::dom::element item : simdjson::dom::array(element)) value.push(convert(item, origin));
      break;
    case Type::OBJECT:
      value = Value::map();
      for (const auto member : simdjson::dom::object(element)) {
        value.set(std::string(member.key), convert(member.value, origin));
      }
      break;
    case Type::STRING:
      value = std::string(std::string_view(element));
      break;
    case Type::BOOL:
      value = bool(element);
      break;
    case Type::NULL_VALUE:
      break;
    default:
      value = Value(Value::Kind::number, simdjson::minify(element));
  }
  value.set_origin(origin, 0);
  return value;
}

}  // namespace

Value parse_json(std::string_view text, const std::string& file) {
  thread_local simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (const auto problem = parser.parse(text.data(), text.size()).get(root); problem != simdjson::SUCCESS) {
    throw Error(Failure::input, std::string("not valid JSON: ") + simdjson::error_message(problem)).at({file});
  }
  return convert(root, std::make_shared<Origin>(Origin{file, ""}));
}

}  // namespace gpuenv
