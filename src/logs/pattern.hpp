#pragma once

#include <optional>
#include <vector>

#include "gpuenv/base/value.hpp"

namespace gpuenv::logs {

/// Text to find anywhere in one line, in any case. `*` stands for any text, `{name*}` captures such text,
/// and `{name}` captures one word: a version, a number or a file's name without its directory.
class Pattern {
 public:
  /// So much plain text in a row must a pattern have, for a log to be searched in one pass.
  static constexpr std::size_t anchor_size = 8;

  /// A malformed one is Failure::input.
  explicit Pattern(std::string_view text);

  /// Its longest run of plain text, in lower case.
  [[nodiscard]] const std::string& anchor() const { return anchor_; }
  /// `lowered` is `line` in lower case. Takes time in proportion to the line's length.
  [[nodiscard]] std::optional<TextMap> match(std::string_view line, std::string_view lowered) const;

 private:
  /// Plain texts with a word between each two. The first and the last may be empty.
  struct Phrase {
    Strings texts{""};
    Strings words;
    std::string gap;  // what the text before the phrase is captured as
  };
  struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  static std::optional<Span> match_at(const Phrase& phrase, std::size_t at, std::string_view line,
                                      std::string_view lowered, TextMap& captures);
  static std::optional<Span> find(const Phrase& phrase, std::size_t from, std::string_view line,
                                  std::string_view lowered, TextMap& captures);

  std::vector<Phrase> phrases_{1};
  std::string anchor_;
};

}  // namespace gpuenv::logs
