#include <yaml-cpp/emitter.h>

#include <algorithm>

#include "gpuenv/base/value.hpp"

namespace gpuenv {
namespace {

/// Tells whether every YAML reader takes `text` for the same string when it has no quotes. Deciding that here keeps the
/// bytes of a lockfile independent of yaml-cpp's version.
bool reads_as_text(const std::string& text) {
  static const Strings keywords{"true", "false", "yes", "no", "on", "off", "y", "n", "null"};
  if (!is_word(text, "_-.+/") || contains(keywords, lower(text))) return false;
  if (is_letter(text.front())) return true;
  if (text.front() == '_') return true;
  if (!is_digit(text.front()) || text.starts_with("0x") || text.starts_with("0o") || text.starts_with("0b")) {
    return false;
  }
  return std::count(text.begin(), text.end(), '.') > 1 ||
         text.find_first_not_of("0123456789._eE+-") != std::string::npos;
}

void emit_text(YAML::Emitter& out, const std::string& text) {
  // The call for numbers prints any text as it is. The usual one examines it again, which takes ten times as long.
  constexpr std::size_t longest_key = 1024;
  if (!reads_as_text(text)) {
    out << YAML::DoubleQuoted << text;
  } else {
    text.size() <= longest_key ? out.WriteIntegralType(text) : out << text;
  }
}

void emit(YAML::Emitter& out, const Value& value) {
  if (value.is_map()) {
    out << YAML::BeginMap;
    for (const Value& member : value.members()) {
      emit_text(out << YAML::Key, member.key());
      emit(out << YAML::Value, member);
    }
    out << YAML::EndMap;
  } else if (value.is_list()) {
    const auto items = value.items();
    if (std::none_of(items.begin(), items.end(), [](const Value& item) { return item.is_map(); })) out << YAML::Flow;
    out << YAML::BeginSeq;
    for (const Value& item : items) emit(out, item);
    out << YAML::EndSeq;
  } else if (value.kind() == Value::Kind::text) {
    emit_text(out, value.text());
  } else if (value.present()) {
    out << value.text();
  } else {
    out << YAML::Null;
  }
}

}  // namespace

std::string to_yaml(const Value& value) {
  YAML::Emitter out;
  emit(out, value);
  return std::string(out.c_str(), out.size()) + "\n";
}

}  // namespace gpuenv
