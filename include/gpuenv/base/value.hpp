// One tree for every JSON and YAML document that gpuenv reads or writes. It keeps the parsing libraries out of the
// other modules, and it lets every reader point at the line that it objects to.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpuenv/base/error.hpp"
#include "gpuenv/base/text.hpp"

namespace gpuenv {

using TextMap = std::map<std::string, std::string>;

/// The file that a document came from.
struct Origin {
  std::string file;
  std::string text;
  // These offsets are optional. Without them, `locate` has to search the text.
  std::vector<std::size_t> line_starts;

  [[nodiscard]] Location locate(int line) const;
};

class Value {
 public:
  /// A YAML scalar always has the kind `text`, so that 3.10 does not turn into 3.1. Numbers keep their spelling too.
  enum class Kind { null, boolean, number, text, list, map };

  Value() = default;
  Value(Kind kind, std::string text) : kind_(kind), text_(std::move(text)) {}
  Value(std::string text) : Value(Kind::text, std::move(text)) {}
  Value(const char* text) : Value(Kind::text, text) {}
  Value(bool flag) : Value(Kind::boolean, flag ? "true" : "false") {}
  Value(std::uint64_t number) : Value(Kind::number, std::to_string(number)) {}
  Value(int number) : Value(Kind::number, std::to_string(number)) {}
  Value(const Strings& texts);
  Value(const TextMap& texts);
  static Value list() { return {Kind::list, ""}; }
  static Value map() { return {Kind::map, ""}; }

  // These functions build a document. Members keep the order in which they were added.

  Value& push(Value item);
  Value& set(std::string key, Value value);
  /// Does the same as `set`, but leaves out null, empty text and empty collections.
  Value& set_if_any(std::string key, Value value);
  /// Replaces a scalar's text. The value keeps its location, so errors still point at its line.
  void set_text(std::string text) { text_ = std::move(text); }
  void set_origin(std::shared_ptr<const Origin> origin, int line);

  // These functions read a document. A value of the wrong shape throws Failure::input with its location.

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool present() const { return kind_ != Kind::null; }
  [[nodiscard]] bool is_map() const { return kind_ == Kind::map; }
  [[nodiscard]] bool is_list() const { return kind_ == Kind::list; }
  /// Returns the key under which this value stands in its map. For an item of a list, it is the list's key.
  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] std::string text_or(std::string_view fallback) const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::uint64_t number() const;
  /// Returns the items of a list. Null has no items, and any other value counts as a list that holds only itself.
  [[nodiscard]] std::span<const Value> items() const;
  [[nodiscard]] Strings texts() const;
  /// Returns the values of a map, each of which knows its `key`. Null has no members.
  [[nodiscard]] std::span<const Value> members() const;
  [[nodiscard]] TextMap text_map() const;
  /// Returns a null value when the key is missing.
  const Value& operator[](std::string_view key) const;
  [[nodiscard]] const Value& required(std::string_view key) const;
  /// Throws if the map has any other key, and suggests the nearest of `keys`.
  void allow_keys(const Strings& keys) const;
  /// Throws if the document's `format` is newer than `newest`.
  void require_format(std::uint64_t newest) const;

  /// Returns the result of `T::parse(text())`. If that fails, the error says "'x' is not <expected>".
  template <class T>
  [[nodiscard]] T parsed(std::string_view expected) const {
    auto result = T::parse(text());
    if (!result) throw is_not(expected);
    return *std::move(result);
  }

  [[nodiscard]] Location location() const;
  [[nodiscard]] Error error(std::string message) const;
  [[nodiscard]] Error is_not(std::string_view expected) const;

 private:
  [[nodiscard]] Error wrong_shape(std::string_view expected) const;

  Kind kind_ = Kind::null;
  int line_ = 0;
  std::string key_;
  std::string text_;
  std::vector<Value> children_;
  std::shared_ptr<const Origin> origin_;
};

/// In both of these, `file` is the name that error messages give the document.
Value parse_json(std::string_view text, const std::string& file);
Value parse_yaml(std::string_view bytes, const std::string& file);
/// The results of both of these end in a newline, and the same tree always gives the same bytes.
std::string to_json(const Value& value);
std::string to_yaml(const Value& value);

}  // namespace gpuenv
