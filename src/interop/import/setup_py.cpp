// A setup.py is a program, and is never run. Most give `install_requires` in one of two ways that can be read off the
// source: as literals, perhaps through variables, or as code that reads a requirements file whose name is a literal.
#include "import/setup_py.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "gpuenv/python/tokenizer.hpp"
#include "import/declared_groups.hpp"
#include "import/requirements_txt.hpp"

namespace gpuenv::interop {
namespace {

using python::Token;
using Tokens = std::span<const Token>;

constexpr int max_steps = 10'000;  // This bounds the work on variables that are made of each other.
constexpr int max_depth = 20;

/// Splits at each `separator` outside brackets, and stops at a bracket that was opened before `tokens`.
std::vector<Tokens> split_at(Tokens tokens, std::string_view separator) {
  std::vector<Tokens> parts;
  std::size_t start = 0;
  std::size_t end = 0;
  for (int depth = 0; end < tokens.size() && (depth > 0 || !tokens[end].closes()); ++end) {
    depth += tokens[end].opens() ? 1 : tokens[end].closes() ? -1 : 0;
    if (depth > 0 || !tokens[end].is(separator)) continue;
    parts.push_back(tokens.subspan(start, end - start));
    start = end + 1;
  }
  parts.push_back(tokens.subspan(start, end - start));
  return parts;
}

bool is_string(const Token& token) {
  return token.kind == Token::Kind::string;
}

/// An expression, with the number of the logical line that it stands on.
struct Expression {
  Tokens tokens;
  std::size_t statement = 0;
};

class SetupScript {
 public:
  SetupScript(const fs::path& file, DependencyFile& declared)
      : origin_(read_text(file)), lines_(python::tokenize(origin_->text)), declared_(declared) {}

  bool read() {
    if (const auto name = literal_of("name"); name && name->size() == 1 && declared_.name.empty()) {
      declared_.name = name->front().text();
    }
    if (const auto python = literal_of("python_requires"); python && python->size() == 1) {
      require_python(python->front(), declared_);
    } else if (argument("python_requires")) {
      declared_.dropped.emplace_back("python_requires: only running setup.py could give it");
    }
    if (const auto extras = argument("extras_require")) {
      note_extras(*extras);
      if (declared_.scope == Scope::main) {
        declared_.dropped.emplace_back("extras_require: only the main dependencies are read");
      }
    }
    if (argument("dependency_links")) declared_.dropped.emplace_back("dependency_links: pip ignores them too");
    const auto requirements = argument("install_requires");
    if (requirements) read_requirements(*requirements);
    return requirements.has_value();
  }

  bool read_extras() {
    const auto argument_value = argument("extras_require");
    if (!argument_value) return false;
    const Tokens tokens = argument_value->tokens;
    if (tokens.size() == 1 && tokens.front().kind == Token::Kind::word) {
      follow_extras(tokens.front().text, argument_value->statement);
    } else if (!read_dictionary(*argument_value)) {
      skipped_.insert(tokens.front().line);
    }
    for (const auto& [name, extra] : extras_) add_extra(name, extra);
    for (const int line : skipped_) {
      declared_.dropped.push_back(
          fmt::format("what {} does to extras_require: setup.py is not run", origin_->locate(line).str()));
    }
    return true;
  }

 private:
  struct Extra {
    Expression expression;
    std::optional<std::vector<Value>> texts;  // A computed list has none.
  };

  /// Follows the statements that fill the dictionary `name`, and records the others that may change it in `skipped_`.
  void follow_extras(std::string_view name, std::size_t before) {
    extras_variable_ = name;
    std::optional<std::size_t> indent;
    for (std::size_t statement = 0; statement < before; ++statement) {
      const Tokens tokens = lines_[statement].tokens;
      if (tokens.size() < 3 || !tokens.front().is(name)) continue;
      if (!indent) indent = lines_[statement].indent;
      if (!is_in_one_block(statement, before, *indent) || !change_extras(tokens, statement)) {
        skipped_.insert(tokens.front().line);
      }
    }
    if (!indent) skipped_.insert(lines_[before].tokens.front().line);
  }

  /// Carries out `name = {...}`, `name["a"] = x` or a statement that adds to `name["a"]`, and refuses any other.
  bool change_extras(Tokens tokens, std::size_t statement) {
    if (tokens[1].is("=") || tokens[1].is(":")) return read_dictionary({after_equals(tokens), statement});
    if (tokens.size() < 6 || !is_extra(tokens.first(4))) return false;
    const std::string key(tokens[2].text);
    if (tokens[4].is("=")) {
      set_extra(key, {tokens.subspan(5), statement});
      return true;
    }
    const auto more = evaluate({added_by(tokens.subspan(3)), statement}, 0);
    const auto extra = extras_.find(key);
    if (!more || extra == extras_.end() || !extra->second.texts) return false;
    extra->second.texts->insert(extra->second.texts->end(), more->begin(), more->end());
    return true;
  }

  /// Tells whether a term is an item of the dictionary of extras, as `extras["test"]` is.
  [[nodiscard]] bool is_extra(Tokens term) const {
    return term.size() == 4 && term[0].is(extras_variable_) && term[1].is("[") && is_string(term[2]) && term[3].is("]");
  }

  /// Reads `{"a": x}` or `dict(a=x)`, and refuses any other expression.
  bool read_dictionary(const Expression& expression) {
    const Tokens tokens = expression.tokens;
    const bool is_call = tokens.size() > 2 && tokens[0].is("dict") && tokens[1].is("(");
    if (!is_call && (tokens.empty() || !tokens[0].is("{"))) return false;
    const std::vector<Tokens> entries = split_at(tokens.subspan(is_call ? 2 : 1), ",");
    if (entries.back().data() + entries.back().size() != &tokens.back()) return false;
    for (const Tokens entry : entries) {
      if (entry.size() > 2 && is_string(entry[0]) != is_call && entry[1].is(is_call ? "=" : ":")) {
        set_extra(std::string(entry[0].text), {entry.subspan(2), expression.statement});
      } else if (!entry.empty()) {
        skipped_.insert(entry.front().line);
      }
    }
    return true;
  }

  void set_extra(const std::string& name, const Expression& expression) {
    extras_[name] = {expression, evaluate(expression, 0)};
  }

  /// A computed extra counts only if it is one call or one variable, with a single requirements file behind it.
  void add_extra(const std::string& name, const Extra& extra) {
    const Tokens tokens = extra.expression.tokens;
    std::vector<Value> files;
    if (!extra.texts && split_at(tokens, "+").size() == 1) add_files_in(tokens, files);
    if (!extra.texts && tokens.size() == 1) files = files_behind(extra.expression);
    if (!extra.texts && files.size() != 1) {
      declared_.dropped.push_back(fmt::format("the extra {}: only running setup.py could give it", name));
      return;
    }
    DependencyFile& content = add_group(GroupKind::extra, name, declared_).content;
    RequirementsReader reader(content);
    try_reading("the rest of the list", content.dropped, [&] {
      if (extra.texts) return read_texts(*extra.texts, reader);
      content.guessed.push_back("that the extra is what " + files.front().text() + " lists");
      reader.include(files.front());
    });
  }

  void read_texts(const std::vector<Value>& texts, RequirementsReader& reader) const {
    for (const Value& text : texts) {
      for (const std::string& line : split(text.text(), '\n')) reader.read_line(line, origin_, text.location().line);
    }
  }

  /// Records the lists of a dictionary, which may be the value of a variable, as far as they are literals.
  void note_extras(const Expression& expression) {
    std::vector<Expression> tables{expression};
    for (const std::size_t statement : definitions_for(expression)) {
      tables.push_back({after_equals(lines_[statement].tokens), statement});
    }
    for (const Expression& table : tables) {
      if (table.tokens.empty() || !table.tokens.front().is("{")) continue;
      for (const Tokens entry : split_at(table.tokens.subspan(1), ",")) {
        const auto texts = evaluate({split_at(entry, ":").back(), table.statement}, 0);
        for (const Value& text : texts.value_or(std::vector<Value>())) declared_.optional.push_back(text.text());
      }
    }
    steps_ = 0;
  }

  void read_requirements(const Expression& expression) {
    RequirementsReader reader(declared_);
    skipped_.clear();
    const auto texts = evaluate(expression, 0);
    if (texts && (!texts->empty() || skipped_.empty())) {
      read_texts(*texts, reader);
      for (const int line : skipped_) {
        declared_.dropped.push_back(
            fmt::format("what {} does to install_requires: setup.py is not run", origin_->locate(line).str()));
      }
      return;
    }
    const std::vector<Value> files = files_behind(expression);
    if (files.empty()) {
      throw Error(Failure::input, "install_requires is computed, and gpuenv does not run setup.py")
          .at(origin_->locate(expression.tokens.front().line))
          .with_hint("list the packages in a requirements file, or write a manifest with \"pip: ['-e .']\"");
    }
    for (const Value& file : files) {
      declared_.guessed.push_back(fmt::format("that install_requires is what {} lists", file.text()));
      reader.include(file);
    }
  }

  /// Finds `key=...` in a call of setup(), or else in any other call, or else `"key": ...` in a dictionary.
  [[nodiscard]] std::optional<Expression> argument(std::string_view key) const {
    std::optional<Expression> found;
    for (std::size_t statement = 0; statement < lines_.size(); ++statement) {
      const Tokens tokens = lines_[statement].tokens;
      for (std::size_t i = 1; i + 2 < tokens.size() && !tokens.front().is("def"); ++i) {
        if (tokens[i].text != key || !tokens[i + 1].is(is_string(tokens[i]) ? ":" : "=")) continue;
        const Expression value{split_at(tokens.subspan(i + 2), ",").front(), statement};
        if (value.tokens.empty()) continue;
        if (is_in_setup_call(tokens.first(i))) return value;
        if (!found && key != "name") found = value;
      }
    }
    return found;
  }

  static bool is_in_setup_call(Tokens before) {
    int depth = 0;
    for (std::size_t i = before.size(); i-- > 1;) {
      depth += before[i].closes() ? 1 : before[i].opens() ? -1 : 0;
      if (depth < 0) return before[i - 1].is("setup");
    }
    return false;
  }

  std::optional<std::vector<Value>> literal_of(std::string_view key) {
    const auto expression = argument(key);
    return expression ? evaluate(*expression, 0) : std::nullopt;
  }

  /// Returns the strings in a sum of strings, lists, tuples and variables, or nothing for any other expression.
  std::optional<std::vector<Value>> evaluate(const Expression& expression, int depth) {
    if (depth > max_depth || ++steps_ > max_steps) return std::nullopt;
    const std::vector<Tokens> terms = split_at(expression.tokens, "+");
    if (terms.size() == 1) return evaluate_term(terms.front(), expression.statement, depth);
    // A sum of strings would be one requirement, and not several.
    if (std::ranges::any_of(terms, [](Tokens term) { return term.empty() || is_string(term.front()); })) {
      return std::nullopt;
    }
    return evaluate_all(terms, expression.statement, depth);
  }

  std::optional<std::vector<Value>> evaluate_all(const std::vector<Tokens>& parts, std::size_t statement, int depth) {
    std::vector<Value> texts;
    for (const Tokens part : parts) {
      if (part.empty()) continue;
      const auto more = evaluate({part.subspan(part.front().is("*") ? 1 : 0), statement}, depth + 1);
      if (!more) return std::nullopt;
      texts.insert(texts.end(), more->begin(), more->end());
    }
    return texts;
  }

  std::optional<std::vector<Value>> evaluate_term(Tokens term, std::size_t statement, int depth) {
    if (term.empty()) return std::nullopt;
    if (term.size() == 1 && term.front().kind == Token::Kind::word) {
      return variable(term.front().text, statement, depth);
    }
    if (is_extra(term)) {
      const auto extra = extras_.find(std::string(term[2].text));
      // A list that is added to itself doubles each time, so its items count as steps.
      if (extra == extras_.end() || !extra->second.texts) return std::nullopt;
      steps_ += static_cast<int>(extra->second.texts->size());
      return extra->second.texts;
    }
    if (std::ranges::all_of(term, is_string)) {
      std::string text;
      for (const Token& token : term) text += token.text;
      text = replace_all(replace_all(replace_all(text, "\\\"", "\""), "\\'", "'"), "\\n", "\n");
      return std::vector{located(text, origin_, term.front().line)};
    }
    if (!term.front().is("[") && !term.front().is("(")) return std::nullopt;
    const std::vector<Tokens> items = split_at(term.subspan(1), ",");
    const bool is_whole = items.back().data() + items.back().size() == &term.back();
    return is_whole ? evaluate_all(items, statement, depth) : std::nullopt;
  }

  /// Follows the statements that change a variable. One that is indented further than the first may not run, and is
  /// recorded in `skipped_`, as is one that adds something computed.
  std::optional<std::vector<Value>> variable(std::string_view name, std::size_t before, int depth) {
    std::optional<std::vector<Value>> texts;
    std::optional<std::size_t> indent;
    for (std::size_t statement = 0; statement < before; ++statement) {
      const Tokens tokens = lines_[statement].tokens;
      if (tokens.size() < 3 || !tokens.front().is(name)) continue;
      if (!indent) indent = lines_[statement].indent;
      const bool is_certain = is_in_one_block(statement, before, *indent);
      if (tokens[1].is("=") || tokens[1].is(":")) {
        if (!is_certain && !texts) return std::nullopt;
        if (is_certain) texts = evaluate({after_equals(tokens), statement}, depth + 1);
        if (!is_certain) skipped_.insert(tokens.front().line);
        continue;
      }
      const auto more = is_certain ? evaluate({added_by(tokens), statement}, depth + 1) : std::nullopt;
      if (!more) skipped_.insert(tokens.front().line);
      if (texts && more) texts->insert(texts->end(), more->begin(), more->end());
    }
    return texts;
  }

  /// Tells whether a statement with this indentation is in a block that lasts until `user`.
  [[nodiscard]] bool is_in_one_block(std::size_t statement, std::size_t user, std::size_t indent) const {
    const std::span between = std::span(lines_).subspan(statement, user - statement + 1);
    return between.front().indent == indent &&
           std::ranges::all_of(between, [&](const python::LogicalLine& line) { return line.indent >= indent; });
  }

  static Tokens after_equals(Tokens tokens) {
    return tokens.subspan(std::min(split_at(tokens, "=").front().size() + 1, tokens.size()));
  }

  /// Returns the `x` of `name += x`, `name.append(x)` and `name.extend(x)`.
  static Tokens added_by(Tokens tokens) {
    const bool adds = (tokens[1].is("+") && tokens[2].is("=")) || tokens[2].is("append") || tokens[2].is("extend");
    return adds ? tokens.subspan(3) : Tokens();
  }

  /// Searches outwards from an expression, through the statements that define its names, for the nearest literals that
  /// name requirements files.
  [[nodiscard]] std::vector<Value> files_behind(const Expression& start) const {
    std::set<std::size_t> seen;
    std::vector<Value> files;
    for (std::vector<Expression> level{start}; !level.empty() && files.empty();) {
      std::vector<Expression> next;
      for (const Expression& expression : level) {
        add_files_in(expression.tokens, files);
        for (const std::size_t statement : definitions_for(expression)) {
          if (seen.insert(statement).second) next.push_back({lines_[statement].tokens, statement});
        }
      }
      level = std::move(next);
    }
    return files;
  }

  /// A file's directory may be the literal before it, as in `os.path.join("requirements", "base.txt")`.
  void add_files_in(Tokens tokens, std::vector<Value>& files) const {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      fs::path path = tokens[i].text;
      if (!is_string(tokens[i]) || (path.extension() != ".txt" && path.extension() != ".in")) continue;
      if (i >= 2 && is_string(tokens[i - 2]) && exists(tokens[i - 2].text / path)) path = tokens[i - 2].text / path;
      const auto is_it = [&](const Value& file) { return file.text() == path.string(); };
      if (contains(lower(path.string()), "req") && exists(path) && std::ranges::none_of(files, is_it)) {
        files.push_back(located(path.string(), origin_, tokens[i].line));
      }
    }
  }

  [[nodiscard]] bool exists(const fs::path& path) const {
    std::error_code ignored;
    return fs::is_regular_file(fs::path(origin_->file).parent_path() / path, ignored);
  }

  /// Lists the bodies of the functions that an expression names, and for each of its variables the statements from the
  /// last one that binds it.
  [[nodiscard]] std::vector<std::size_t> definitions_for(const Expression& expression) const {
    std::set<std::string_view> names;
    for (const Token& token : expression.tokens) {
      if (token.kind == Token::Kind::word) names.insert(token.text);
    }
    std::vector<std::size_t> found;
    for (std::size_t statement = expression.statement; statement-- > 0;) {
      const Tokens tokens = lines_[statement].tokens;
      if (tokens.size() < 3) continue;
      if (tokens[0].is("def") && names.erase(tokens[1].text) > 0) {
        found.push_back(statement);
        for (std::size_t i = statement + 1; i < lines_.size() && lines_[i].indent > lines_[statement].indent; ++i) {
          found.push_back(i);
        }
      } else if (names.contains(tokens[0].text) && (tokens[1].is("=") || !added_by(tokens).empty())) {
        found.push_back(statement);
        if (tokens[1].is("=")) names.erase(tokens[0].text);
      } else if (binds_one_of(tokens, names)) {
        found.push_back(statement);
      }
    }
    return found;
  }

  /// Tells whether a `with` or a `for` binds one of `names`, and removes that name.
  static bool binds_one_of(Tokens tokens, std::set<std::string_view>& names) {
    if (tokens[0].is("for")) return names.erase(tokens[1].text) > 0;
    for (std::size_t i = 1; tokens[0].is("with") && i < tokens.size(); ++i) {
      if (tokens[i - 1].is("as") && names.erase(tokens[i].text) > 0) return true;
    }
    return false;
  }

  const std::shared_ptr<const Origin> origin_;
  const std::vector<python::LogicalLine> lines_;
  DependencyFile& declared_;
  std::set<int> skipped_;
  std::string_view extras_variable_;
  std::map<std::string, Extra> extras_;
  int steps_ = 0;
};

}  // namespace

bool read_setup_py(const fs::path& file, DependencyFile& declared) {
  return SetupScript(file, declared).read();
}

bool read_setup_py_extras(const fs::path& file, DependencyFile& declared) {
  return SetupScript(file, declared).read_extras();
}

}  // namespace gpuenv::interop
