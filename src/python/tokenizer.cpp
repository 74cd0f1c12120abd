#include "gpuenv/python/tokenizer.hpp"

#include <algorithm>
#include <array>

#include "gpuenv/base/text.hpp"

namespace gpuenv::python {
namespace {

bool is_word_character(char c) {
  return is_alnum(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

bool is_quote(char c) {
  return c == '"' || c == '\'';
}

class Tokenizer {
 public:
  explicit Tokenizer(std::string_view source) : rest_(source) {}

  std::vector<LogicalLine> run() {
    start_line();
    while (!rest_.empty()) step();
    if (lines_.back().tokens.empty()) lines_.pop_back();
    return std::move(lines_);
  }

 private:
  void step() {
    const char c = rest_.front();
    if (c == '#') {
      rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
    } else if (rest_.starts_with("\\\n")) {
      take(2);
    } else if (c == '\n') {
      take(1);
      if (depth_ == 0 || is_at_statement()) start_line();
    } else if (is_space(c)) {
      rest_.remove_prefix(1);
    } else if (is_quote(c)) {
      read_string(Token::Kind::string);
    } else if (is_word_character(c)) {
      read_word();
    } else {
      const Token& symbol = add(Token::Kind::symbol, 1);
      if (symbol.opens()) ++depth_;
      if (symbol.closes() && depth_ > 0) --depth_;
    }
  }

  /// These words begin no line within brackets, so they show that a bracket was never closed.
  [[nodiscard]] bool is_at_statement() const {
    constexpr std::array keywords{"import ", "from ", "def ", "class "};
    return std::ranges::any_of(keywords, [&](const char* keyword) { return rest_.starts_with(keyword); });
  }

  void start_line() {
    if (lines_.empty() || !lines_.back().tokens.empty()) lines_.emplace_back();
    depth_ = 0;
    std::size_t& indent = lines_.back().indent = 0;
    for (; rest_.starts_with(' ') || rest_.starts_with('\t'); rest_.remove_prefix(1)) {
      indent = rest_.front() == ' ' ? indent + 1 : (indent / 8 + 1) * 8;
    }
  }

  void read_word() {
    const auto size = static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_word_character) - rest_.begin());
    const std::string_view word = rest_.substr(0, size);
    if (size > 2 || size == rest_.size() || !is_quote(rest_[size]) ||
        word.find_first_not_of("bBfFrRtTuU") != std::string_view::npos) {
      add(Token::Kind::word, size);
      return;
    }
    take(size);
    read_string(word.find_first_of("fFtT") == std::string_view::npos ? Token::Kind::string : Token::Kind::formatted);
  }

  void read_string(Token::Kind kind) {
    const std::string_view quote = take(rest_.starts_with(R"(""")") || rest_.starts_with("'''") ? 3 : 1);
    std::size_t size = 0;
    while (size < rest_.size() && !rest_.substr(size).starts_with(quote) && (quote.size() > 1 || rest_[size] != '\n')) {
      size += rest_[size] == '\\' ? 2 : 1;
    }
    add(kind, std::min(size, rest_.size()));
    if (rest_.starts_with(quote)) take(quote.size());
  }

  const Token& add(Token::Kind kind, std::size_t size) {
    const int line = line_;
    lines_.back().tokens.push_back({kind, take(size), line});
    return lines_.back().tokens.back();
  }

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    line_ += static_cast<int>(std::ranges::count(taken, '\n'));
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
  std::vector<LogicalLine> lines_;
  int line_ = 1;
  int depth_ = 0;
};

}  // namespace

std::vector<LogicalLine> tokenize(std::string_view source) {
  return Tokenizer(source).run();
}

}  // namespace gpuenv::python
