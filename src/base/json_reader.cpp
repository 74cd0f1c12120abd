#include <simdjson.h>

#include "gpuenv/base/json_document.hpp"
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

simdjson::dom::element parse_with(simdjson::dom::parser& parser, std::string_view text, const std::string& file) {
  simdjson::dom::element root;
  if (const auto problem = parser.parse(text.data(), text.size()).get(root); problem != simdjson::SUCCESS) {
    throw Error(Failure::input, std::string("not valid JSON: ") + simdjson::error_message(problem)).at({file});
  }
  return root;
}

}  // namespace

Value parse_json(std::string_view text, const std::string& file) {
  thread_local simdjson::dom::parser parser;
  return convert(parse_with(parser, text, file), std::make_shared<Origin>(Origin{file, ""}));
}

/// A parser keeps the buffers of its largest text, so each document has its own and frees them with it.
struct JsonDocument::Parsed {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  std::shared_ptr<const Origin> origin;
};

JsonDocument::JsonDocument(std::string_view text, const std::string& file) : parsed_(std::make_unique<Parsed>()) {
  parsed_->root = parse_with(parsed_->parser, text, file);
  parsed_->origin = std::make_shared<Origin>(Origin{file, ""});
}

JsonDocument::~JsonDocument() = default;

Value JsonDocument::member(std::string_view key) const {
  simdjson::dom::element element;
  return parsed_->root[key].get(element) == simdjson::SUCCESS ? convert(element, parsed_->origin) : Value();
}

void JsonDocument::for_each_item(std::string_view key, const std::function<void(const Value&)>& take) const {
  if (simdjson::dom::array list; parsed_->root[key].get(list) == simdjson::SUCCESS) {
    for (const simdjson::dom::element item : list) take(convert(item, parsed_->origin));
  } else if (const Value single = member(key); single.present()) {
    take(single);
  }
}

}  // namespace gpuenv
