#pragma once

#include <functional>
#include <memory>

#include "gpuenv/base/value.hpp"

namespace gpuenv {

/// A JSON object whose members become a `Value` only when they are asked for, since that takes many times the memory
/// of their text.
class JsonDocument {
 public:
  /// Accepts and refuses the same texts as `parse_json`.
  JsonDocument(std::string_view text, const std::string& file);
  JsonDocument(const JsonDocument&) = delete;
  JsonDocument& operator=(const JsonDocument&) = delete;
  ~JsonDocument();

  /// The result is null if there is no such member.
  [[nodiscard]] Value member(std::string_view key) const;
  /// Calls `take` for each of `member(key).items()`, of which only one exists at a time.
  void for_each_item(std::string_view key, const std::function<void(const Value&)>& take) const;

 private:
  struct Parsed;
  std::unique_ptr<Parsed> parsed_;
};

}  // namespace gpuenv
