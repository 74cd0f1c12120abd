#include "import_statements.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include "gpuenv/python/tokenizer.hpp"

namespace gpuenv::python {
namespace {

using Tokens = std::span<const Token>;

bool accept(Tokens& tokens, std::string_view text) {
  if (tokens.empty() || !tokens.front().is(text)) return false;
  tokens = tokens.subspan(1);
  return true;
}

/// Reads `a.b` or `a.b as c`, and returns "a.b". The result is empty if no name stands there.
std::string take_name(Tokens& tokens) {
  std::string name;
  while (!tokens.empty() && tokens.front().kind == Token::Kind::word) {
    name += tokens.front().text;
    tokens = tokens.subspan(1);
    if (!accept(tokens, ".")) break;
    name += '.';
  }
  if (accept(tokens, "as") && !tokens.empty()) tokens = tokens.subspan(1);
  return name.ends_with('.') ? "" : name;
}

Strings take_names(Tokens& tokens) {
  Strings names;
  do {
    if (std::string name = take_name(tokens); !name.empty()) names.push_back(std::move(name));
  } while (accept(tokens, ","));
  return names;
}

void read_statement(Tokens tokens, bool is_guarded, std::vector<ImportStatement>& found) {
  const int line = tokens.front().line;
  if (accept(tokens, "lazy")) is_guarded = true;
  if (accept(tokens, "import")) {
    for (std::string& name : take_names(tokens)) found.push_back({std::move(name), {}, line, is_guarded});
  } else if (accept(tokens, "from")) {
    std::string name = take_name(tokens);
    if (name.empty() || !accept(tokens, "import")) return;
    accept(tokens, "(");
    found.push_back({std::move(name), take_names(tokens), line, is_guarded});
  }
}

/// Tells whether the block that this line opens may be skipped, or may fail without harm. The body of a class always
/// runs, and so does that of a `with` which suppresses no exception.
bool guards(Tokens tokens) {
  if (tokens.front().is("with")) {
    return std::ranges::any_of(tokens, [](const Token& token) { return token.is("suppress"); });
  }
  static const Strings keywords{"def",  "async", "try", "except", "finally", "if",
                                "elif", "else",  "for", "while",  "match",   "case"};
  return tokens.front().kind == Token::Kind::word && contains(keywords, tokens.front().text);
}

}  // namespace

std::vector<ImportStatement> import_statements(std::string_view source) {
  std::vector<ImportStatement> found;
  std::optional<std::size_t> guard;  // This is the indentation of the outermost guard that is still open.
  for (const LogicalLine& line : tokenize(source)) {
    const Tokens tokens = line.tokens;
    if (guard && line.indent <= *guard) guard.reset();
    if (!guard && guards(tokens)) guard = line.indent;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (i == 0 || tokens[i - 1].is(";") || tokens[i - 1].is(":")) {
        read_statement(tokens.subspan(i), guard.has_value(), found);
      }
    }
  }
  return found;
}

}  // namespace gpuenv::python
