#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "gpuenv/base/text.hpp"
#include "list_layout.hpp"

namespace gpuenv::manifest {

/// Finds where values begin and end in YAML text that is known to parse. The parser reports only their lines, which is
/// too little for an edit. All positions are byte offsets, and a `line` parameter of that type is a line's start.
class YamlScanner {
 public:
  explicit YamlScanner(std::string_view text) : text_(text) {}

  [[nodiscard]] std::size_t line_start(int line) const {
    std::size_t at = 0;
    for (int i = 1; i < line; ++i) at = next_line(at);
    return at;
  }
  [[nodiscard]] std::size_t next_line(std::size_t at) const {
    return std::min(text_.find('\n', at), text_.size() - 1) + 1;
  }
  [[nodiscard]] std::size_t indent(std::size_t line) const { return text_.find_first_not_of(' ', line) - line; }

  /// Skips spaces and comments, and also line endings if `across_lines` is set.
  [[nodiscard]] std::size_t skip(std::size_t at, bool across_lines) const {
    while (at < text_.size() && (text_[at] == '#' || (is_space(text_[at]) && (across_lines || text_[at] != '\n')))) {
      at = text_[at] == '#' ? next_line(at) - 1 : at + 1;
    }
    return at;
  }

  /// Returns the span of the scalar, [...] or {...} that begins at `at`.
  [[nodiscard]] Span value(std::size_t at, bool in_flow) const {
    const char first = at < text_.size() ? text_[at] : '\n';
    if (first == '[' || first == '{') return {at, flow(at).second + 1};
    std::size_t end = at;
    if (first == '"' || first == '\'') {
      for (++end; end < text_.size() && (text_[end] != first || text_.substr(end, 2) == "''"); ++end) {
        if (text_[end] == (first == '"' ? '\\' : '\'')) ++end;
      }
      return {at, end + 1};
    }
    end = std::min(text_.find_first_of(in_flow ? ",]}\n" : "\n", at), text_.find(" #", at));
    if (in_flow) end = std::min({end, text_.find(": ", at), text_.find(":\n", at)});
    return {at, at + trim(text_.substr(at, end - at)).size()};
  }

  /// Returns the entries of the [...] or {...} that begins at `at`, and the offset of its closing bracket. The entry of
  /// a map is a key together with its value.
  [[nodiscard]] std::pair<std::vector<Span>, std::size_t> flow(std::size_t at) const {
    std::vector<Span> entries;
    bool is_new = true;
    for (at = skip(at + 1, true); at < text_.size() && text_[at] != ']' && text_[at] != '}'; at = skip(at, true)) {
      if (text_[at] == ',') {
        is_new = true;
        ++at;
        continue;
      }
      const std::size_t end = text_[at] == ':' ? at + 1 : std::max(value(at, true).end, at + 1);
      if (std::exchange(is_new, false)) entries.push_back({at, end});
      at = entries.back().end = end;
    }
    return {entries, at};
  }

  /// Returns the span of a line together with the following lines that are indented further.
  [[nodiscard]] Span block(std::size_t line) const {
    Span span{line, next_line(line)};
    for (std::size_t at = span.end; at < text_.size(); at = next_line(at)) {
      if (text_[skip(at, false)] == '\n') continue;
      if (indent(at) <= indent(line)) break;
      span.end = next_line(at);
    }
    return span;
  }

  /// Returns the lines of each "- item" that follows the key's line.
  [[nodiscard]] std::vector<Span> dashed(std::size_t key_line) const {
    std::vector<Span> items;
    for (std::size_t at = skip(next_line(key_line), true);
         at < text_.size() && text_[at] == '-' && is_space(text_[at + 1]); at = skip(items.back().end, true)) {
      items.push_back(block(text_.rfind('\n', at) + 1));
    }
    return items;
  }

 private:
  std::string_view text_;
};

}  // namespace gpuenv::manifest
