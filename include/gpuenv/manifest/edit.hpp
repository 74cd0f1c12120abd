// Edits a manifest's text in place, so that its comments, order and style survive commands such as `gpuenv add`.
#pragma once

#include <functional>
#include <memory>

#include "gpuenv/base/value.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::manifest {

/// Writes `text` as a YAML scalar that is also valid inside a [...] list. It adds quotes only where they are needed.
std::string scalar(const std::string& text);

/// The keys that lead to a value in the YAML form of a manifest, such as {"groups", "dev", "pip"}.
using KeyPath = Strings;

/// Returns `path` with one more key.
KeyPath below(KeyPath path, std::string key);

/// Each edit replaces a span of the text and parses the result again. If the result is not what the edit intended, the
/// editor throws Failure::input, after which it must not be used.
class Editor {
 public:
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;
  virtual ~Editor() = default;

  /// Returns the manifest in its YAML form, whichever language its text has.
  [[nodiscard]] const Value& document() const { return document_; }
  /// Returns the value at `path`, whether the file has those keys in upper or lower case.
  [[nodiscard]] const Value& at(const KeyPath& path) const;
  /// Returns the edited file with its original line endings and byte-order mark. UTF-16 becomes UTF-8.
  [[nodiscard]] std::string bytes() const;
  [[nodiscard]] const fs::path& file() const { return file_; }

  using Test = std::function<bool(const Value&)>;
  /// Replaces the first item at `path` that `is_same` accepts, or adds `item` if there is none. A list of packages gets
  /// one item a line and takes the new one in alphabetical order, so that git can merge what two branches add.
  virtual void put_item(const KeyPath& path, const std::string& item, const Test& is_same) = 0;
  /// Removes the items at `path` that `is_meant` accepts, and tells whether there were any.
  virtual bool remove_items(const KeyPath& path, const Test& is_meant) = 0;
  /// Sets a key that has a single value. An empty `value` removes the key.
  virtual void set(const KeyPath& path, const std::string& value) = 0;
  /// Adds or replaces a target. `description` is a YAML map on one line, such as "{gpus: [A100]}".
  void put_target(const std::string& name, const std::string& description);
  /// Adds an entry to the map under `key`, in the same way. It throws if there is one of that name.
  void add_entry(const std::string& key, const std::string& name, const std::string& description);
  /// Writes a comment on a line of its own, above the line on which a value of `document` begins.
  void comment(const Value& value, std::string_view text);

 protected:
  Editor(std::string_view bytes, fs::path file);

  [[nodiscard]] const std::string& text() const { return text_; }
  virtual void put_map(const KeyPath& path, const std::string& description) = 0;
  /// Replaces a span, and throws if that has changed anything outside `path`. With an empty path, nothing may change.
  void replace(std::size_t begin, std::size_t end, const std::string& text, const KeyPath& path);
  /// Throws the error for an edit of `path` that has not come out as intended, unless `condition` holds.
  void expect(bool condition, const KeyPath& path) const;

 private:
  fs::path file_;
  std::string text_;
  Value document_;
  bool has_bom_;
  bool has_crlf_;
};

}  // namespace gpuenv::manifest
