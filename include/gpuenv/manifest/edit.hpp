// Edits a manifest's text in place, so that its comments, order and style survive commands such as `gpuenv add`.
#pragma once

#include <functional>

#include "gpuenv/base/value.hpp"

namespace gpuenv::manifest {

/// Writes `text` as a YAML scalar that is also valid inside a [...] list. It adds quotes only where they are needed.
std::string scalar(const std::string& text);

/// Each edit replaces a span of the text and parses the result again. If the result is not what the edit intended, the
/// editor throws Failure::input, after which it must not be used.
class Editor {
 public:
  /// `file` is used only in error messages.
  Editor(std::string_view bytes, std::string file);

  [[nodiscard]] const Value& document() const { return document_; }
  /// Returns the value of a top-level key, whether the file has that key in upper or lower case.
  [[nodiscard]] const Value& member(const std::string& key) const;
  /// Returns the edited file with its original line endings and byte-order mark. UTF-16 becomes UTF-8.
  [[nodiscard]] std::string bytes() const;

  using Test = std::function<bool(const Value&)>;
  /// Replaces the first item under `key` that `is_same` accepts, or appends `item` if there is none.
  void put_item(const std::string& key, const std::string& item, const Test& is_same);
  /// Removes the items under `key` that `is_meant` accepts, and tells whether there were any.
  bool remove_items(const std::string& key, const Test& is_meant);
  /// Sets a key that has a single value. An empty `value` removes the key.
  void set(const std::string& key, const std::string& value);
  /// Adds or replaces a target. `description` is a YAML map on one line, such as "{gpus: [A100]}".
  void put_target(const std::string& name, const std::string& description);
  /// Adds an entry to the map under `key`, in the same way. It throws if there is one of that name.
  void add_entry(const std::string& key, const std::string& name, const std::string& description);
  /// Writes a comment on a line of its own, above the line on which a value of `document` begins.
  void comment(const Value& value, std::string_view text);

 private:
  void put_entry(const std::string& key, const std::string& name, const std::string& description);
  /// Replaces a span, and throws if that has changed another key or has not left `key` with `expected` entries.
  void replace(std::size_t begin, std::size_t end, const std::string& text, const std::string& key,
               std::size_t expected);

  std::string file_;
  std::string text_;
  Value document_;
  bool has_bom_;
  bool has_crlf_;
};

}  // namespace gpuenv::manifest
