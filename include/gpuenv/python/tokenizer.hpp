// Splits Python source into logical lines of tokens, which is enough to read imports and literals without running it.
#pragma once

#include <string_view>
#include <vector>

namespace gpuenv::python {

struct Token {
  enum class Kind {
    word,       // It is a name, a keyword or a number.
    string,     // Its text is what stands between the quotes, with any escape sequences as they are written.
    formatted,  // It is an f-string or a t-string.
    symbol,     // It is one character of an operator, a bracket or a separator.
  };

  Kind kind = Kind::word;
  std::string_view text;
  int line = 0;

  /// Tells whether this is that word or symbol. A string never is.
  [[nodiscard]] bool is(std::string_view wanted) const {
    return (kind == Kind::word || kind == Kind::symbol) && text == wanted;
  }
  [[nodiscard]] bool opens() const { return is("(") || is("[") || is("{"); }
  [[nodiscard]] bool closes() const { return is(")") || is("]") || is("}"); }
};

/// One or more lines that backslashes or brackets join. It has at least one token.
struct LogicalLine {
  std::size_t indent = 0;
  std::vector<Token> tokens;
};

/// Reads Python 2 or 3 with LF line ends, and leaves out the comments. The tokens point into `source`. Invalid code
/// gives no error, and an unclosed string or bracket spoils as few lines as possible.
std::vector<LogicalLine> tokenize(std::string_view source);

}  // namespace gpuenv::python
