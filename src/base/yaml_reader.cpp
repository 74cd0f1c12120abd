#include <fmt/core.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/exceptions.h>

#include <algorithm>

#include "gpuenv/base/value.hpp"
#include "yaml_tree.hpp"

namespace gpuenv {
namespace {

constexpr int max_depth = 64;
constexpr const char* too_deep = "the document is nested more than 64 levels deep";
/// This bounds what aliases may add to a document. Each value counts as one, and so does each byte of text.
constexpr std::size_t most_expansion = 1'000'000;

/// Describes a common typing or merging mistake on this line, which the parser's own message would not name. Returns an
/// empty string when it sees none.
std::string typing_slip(std::string_view line) {
  if (line.starts_with("<<<<<<<") || line.starts_with("=======") || line.starts_with(">>>>>>>")) {
    return "this is a merge-conflict marker";
  }
  const std::string_view content = trim(line);
  if (content.empty() || content.starts_with('#')) return "";
  if (contains(line.substr(0, static_cast<std::size_t>(content.data() - line.data())), "\t")) {
    return "this line is indented with a tab; YAML needs spaces";
  }
  if (has_curly_quotes(cut(content, " #").first)) return "this line has curly quotes; YAML needs straight ones";
  if (content.starts_with("```")) return "this is a Markdown fence";
  if (contains(content, ":\u00A0")) return "the space after the colon is a no-break space";
  const auto [key, value] = cut(content, ": ");
  if (value.starts_with('>') && value.size() > 2) return "a value that starts with '>' needs quotes";
  if (value.starts_with('[') && contains(value.substr(1), "[") && !contains(value, "\"") && !contains(value, "'")) {
    return "an item with brackets needs quotes";
  }
  if (content.size() > 1 && content.front() == '-' && is_letter(content[1])) return "a space is missing after the dash";
  if (contains(key, "\xEF\xBC\x9A")) return "this line has a full-width colon; YAML needs ':' and a space";
  const auto [before, after] = cut(key, ":");
  if (is_word(before, "-_") && !after.empty() && !after.starts_with('/') && !after.starts_with(':') &&
      !is_space(after.front())) {
    return "a space is missing after the colon";
  }
  return "";
}

/// Finds the first '[' or '{' that is never closed, which the parser notices only much later. Returns its line and the
/// bracket, or line 0 when there is none.
std::pair<int, char> unclosed_bracket(std::string_view text) {
  std::vector<std::pair<int, char>> open;
  int number = 0;
  for (const std::string& line : split(text, '\n')) {
    ++number;
    for (const char c : cut(line, "#").first) {
      if (c == '[' || c == '{') open.emplace_back(number, c);
      if ((c == ']' || c == '}') && !open.empty()) open.pop_back();
    }
  }
  return open.empty() ? std::pair(0, ' ') : open.front();
}

/// Copies the parser's nodes into a `Value`, and enforces the limits on depth and on aliases.
class Converter {
 public:
  explicit Converter(std::shared_ptr<const Origin> origin) : origin_(std::move(origin)) {}

  Value convert(const YamlNode& node, int line, int depth) {
    if (depth > max_depth) throw problem(line, too_deep);
    spend(node.scalar.size(), line);
    Value value;
    if (node.kind == YamlNode::Kind::scalar) {
      value = node.scalar;
    } else if (node.kind == YamlNode::Kind::sequence) {
      value = Value::list();
      for (const YamlNode* item : node.children) {
        value.push(convert(*item, item->kind == YamlNode::Kind::null ? line : item->line, depth + 1));
      }
    } else if (node.kind == YamlNode::Kind::map) {
      value = convert_map(node, depth);
    }
    value.set_origin(origin_, line);
    return value;
  }

  /// Makes the error for bad syntax. A recognised mistake is preferred to the parser's `message`, and the line before
  /// is searched too, because the parser often notices a mistake one line late.
  [[nodiscard]] Error syntax_problem(int line, const std::string& message) const {
    for (const int suspect : {line, line - 1}) {
      if (const std::string slip = typing_slip(origin_->locate(suspect).excerpt); !slip.empty()) {
        return problem(suspect, "not valid YAML: " + slip);
      }
    }
    if (const auto [opened, bracket] = unclosed_bracket(origin_->text); opened > 0 && opened <= line) {
      return problem(opened, fmt::format("not valid YAML: the '{}' on this line is never closed", bracket));
    }
    return problem(line, "not valid YAML: " + message);
  }

 private:
  void spend(std::size_t bytes, int line) {
    spent_ += 1 + bytes;
    if (spent_ > 2 * origin_->text.size() + most_expansion) {
      throw problem(line, "the document's aliases expand too far");
    }
  }

  Value convert_map(const YamlNode& node, int depth) {
    Value map = Value::map();
    std::map<std::string, int> seen;
    for (std::size_t i = 0; i + 1 < node.children.size(); i += 2) {
      const YamlNode& name = *node.children[i];
      const YamlNode& content = *node.children[i + 1];
      const int line = name.line;
      if (name.kind != YamlNode::Kind::scalar) throw syntax_problem(line, "a key must be a single word");
      const std::string& key = name.scalar;
      spend(key.size(), line);
      // The parser takes a last line without a proper colon for a key without a value.
      if (content.kind == YamlNode::Kind::null && trim(origin_->locate(line).excerpt).starts_with(key) &&
          !is_word(key, "-_./")) {
        throw syntax_problem(line, "expected 'key: value'");
      }
      if (const auto [first, added] = seen.emplace(key, line); !added) {
        throw problem(line, fmt::format("'{}' is given twice; the first is on line {}", key, first->second));
      }
      map.set(key, convert(content, line, depth + 1));
    }
    return map;
  }

  [[nodiscard]] Error problem(int line, const std::string& message) const {
    return Error(Failure::input, message).at(origin_->locate(line));
  }

  std::shared_ptr<const Origin> origin_;
  std::size_t spent_ = 0;
};

}  // namespace

Value parse_yaml(std::string_view bytes, const std::string& file) {
  const auto origin = std::make_shared<Origin>(Origin{file, decode_text(bytes)});
  if (origin->text.find('\0') != std::string::npos) throw Error(Failure::input, "this is not a text file").at({file});
  origin->line_starts.push_back(0);
  for (std::size_t at = 0; (at = origin->text.find('\n', at)) != std::string::npos;) {
    origin->line_starts.push_back(++at);
  }
  Converter converter(origin);
  try {
    const YamlTree tree(origin->text);
    const std::vector<const YamlNode*>& documents = tree.documents();
    if (documents.empty()) return converter.convert(YamlNode(), 0, 0);
    const int line = documents.back()->line;
    if (documents.size() > 1) {
      throw converter.syntax_problem(line, "a second document starts here; check the indentation and any '---'");
    }
    if (documents.front()->kind == YamlNode::Kind::scalar) {
      throw converter.syntax_problem(line, "expected 'key: value' lines");
    }
    return converter.convert(*documents.front(), line, 0);
  } catch (const YAML::DeepRecursion& problem) {
    throw Error(Failure::input, too_deep).at(origin->locate(problem.mark.line + 1));
  } catch (const YAML::Exception& problem) {
    const auto lines = static_cast<int>(std::count(origin->text.begin(), origin->text.end(), '\n')) +
                       (origin->text.ends_with('\n') ? 0 : 1);
    throw converter.syntax_problem(std::clamp(problem.mark.line + 1, 1, std::max(lines, 1)), problem.msg);
  }
}

}  // namespace gpuenv
