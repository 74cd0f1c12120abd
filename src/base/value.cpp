#include "gpuenv/base/value.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gpuenv {

Location Origin::locate(int line) const {
  constexpr std::size_t longest_excerpt = 1000;
  if (line <= 0) return {file, line, ""};
  const std::size_t known = std::min(static_cast<std::size_t>(line), line_starts.size());
  std::string_view rest = std::string_view(text).substr(known > 0 ? line_starts[known - 1] : 0);
  for (auto i = static_cast<int>(std::max<std::size_t>(known, 1)); i < line; ++i) rest = cut(rest, "\n").second;
  return {file, line, std::string(cut(rest.substr(0, longest_excerpt), "\n").first)};
}

Value::Value(const Strings& texts) : kind_(Kind::list), children_(texts.begin(), texts.end()) {}

Value::Value(const TextMap& texts) : kind_(Kind::map) {
  for (const auto& [key, text] : texts) set(key, text);
}

Value& Value::push(Value item) {
  if (children_.empty()) children_.reserve(4);
  children_.push_back(std::move(item));
  return *this;
}

Value& Value::set(std::string key, Value value) {
  if (value.is_list()) {
    for (Value& item : value.children_) item.key_ = key;
  }
  value.key_ = std::move(key);
  return push(std::move(value));
}

Value& Value::set_if_any(std::string key, Value value) {
  return value.text_.empty() && value.children_.empty() ? *this : set(std::move(key), std::move(value));
}

void Value::set_origin(std::shared_ptr<const Origin> origin, int line) {
  origin_ = std::move(origin);
  line_ = line;
}

const std::string& Value::text() const {
  if (!present() || is_list() || is_map()) throw wrong_shape("a single value");
  return text_;
}

std::string Value::text_or(std::string_view fallback) const {
  return present() ? text() : std::string(fallback);
}

bool Value::flag() const {
  const std::string word = lower(text());
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  throw is_not("true or false");
}

std::uint64_t Value::number() const {
  const auto number = parse_unsigned(text());
  if (!number) throw is_not("a whole number");
  return *number;
}

std::span<const Value> Value::items() const {
  if (is_list() || !present()) return children_;
  return {this, 1};
}

Strings Value::texts() const {
  Strings texts;
  for (const Value& item : items()) texts.push_back(item.text());
  return texts;
}

std::span<const Value> Value::members() const {
  if (present() && !is_map()) throw wrong_shape("'key: value' pairs");
  return children_;
}

TextMap Value::text_map() const {
  TextMap texts;
  for (const Value& member : members()) texts[member.key()] = member.text_or("");
  return texts;
}

const Value& Value::operator[](std::string_view key) const {
  static const Value missing;
  for (const Value& member : members()) {
    if (member.key_ == key) return member;
  }
  return missing;
}

const Value& Value::required(std::string_view key) const {
  const Value& member = (*this)[key];
  if (!member.present()) throw error(fmt::format("'{}' is missing", key));
  return member;
}

void Value::allow_keys(const Strings& keys) const {
  for (const Value& member : members()) {
    if (contains(keys, member.key())) continue;
    throw member.error(fmt::format("unknown key '{}'", member.key()))
        .with_hint(nearest_or_all(member.key(), keys, "keys here"));
  }
}

void Value::require_format(std::uint64_t newest) const {
  const Value& format = required("format");
  if (format.number() > newest) {
    throw format
        .error(fmt::format("format {} is from a newer gpuenv; this one reads up to {}", format.number(), newest))
        .with_hint("upgrade gpuenv");
  }
}

Location Value::location() const {
  return origin_ ? origin_->locate(line_) : Location{};
}

Error Value::error(std::string message) const {
  Location where = location();
  if (has_curly_quotes(key_ + text_)) message += "; its quotes are curly, and YAML needs straight ones";
  return Error(Failure::input, std::move(message)).at(std::move(where));
}

Error Value::is_not(std::string_view expected) const {
  return error(fmt::format("'{}' is not {}", text_, expected));
}

Error Value::wrong_shape(std::string_view expected) const {
  const std::string found = is_list()   ? "a list"
                            : is_map()  ? "'key: value' pairs"
                            : present() ? "'" + text_ + "'"
                                        : "nothing";
  return error(fmt::format("expected {}{}, found {}", expected, key_.empty() ? "" : " for '" + key_ + "'", found));
}

}  // namespace gpuenv
