#pragma once

#include <optional>
#include <string_view>

#include "gpuenv/base/text.hpp"

namespace gpuenv::python {

/// Holds the unread rest of a text, for the small recursive-descent parsers of this module.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  bool accept(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  template <class Predicate>
  std::string_view take_while(Predicate wanted) {
    std::size_t length = 0;
    while (length < rest_.size() && wanted(rest_[length])) ++length;
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return taken;
  }

  /// Skips spaces and tabs. It returns the scanner, so that a call can follow, as in `skip_blanks().accept(",")`.
  Scanner& skip_blanks() {
    take_while([](char c) { return c == ' ' || c == '\t'; });
    return *this;
  }

 private:
  std::string_view rest_;
};

}  // namespace gpuenv::python
