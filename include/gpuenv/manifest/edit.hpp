// Changes to a manifest's text that leave its comments, order and style alone.
#pragma once

#include <functional>

#include "gpuenv/base/value.hpp"

namespace gpuenv::manifest {

/// One YAML scalar, in quotes only where it needs them, also inside a [...] list.
std::string scalar(const std::string& text);

class Editor {
 public:
  /// `file` names it in messages.
  Editor(std::string_view bytes, std::string file);

  [[nodiscard]] const Value& document() const { return document_; }
  /// A top-level key, in whatever case the file has it.
  [[nodiscard]] const Value& member(const std::string& key) const;
  /// With the line ends and the byte-order mark that it had. UTF-16 becomes UTF-8.
  [[nodiscard]] std::string bytes() const;

  using Test = std::function<bool(const Value&)>;
  /// Puts `item` in place of the list's first item that `is_same`, or else at its end.
  void put_item(const std::string& key, const std::string& item, const Test& is_same);
  /// Returns whether there was any.
  bool remove_items(const std::string& key, const Test& is_meant);
  /// Sets a key that has a single value. An empty one removes the key.
  void set(const std::string& key, const std::string& value);
  /// `description` is a "{...}" on one line.
  void put_target(const std::string& name, const std::string& description);

 private:
  /// Refuses an edit that has changed another key, or has not given this one `expected` entries.
  void replace(std::size_t begin, std::size_t end, const std::string& text, const std::string& key,
               std::size_t expected);

  std::string file_;
  std::string text_;
  Value document_;
  bool has_mark_;
  bool has_crlf_;
};

}  // namespace gpuenv::manifest
