#include "gpuenv/python/marker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/python/name.hpp"
#include "gpuenv/python/specifier.hpp"
#include "scanner.hpp"

namespace gpuenv::python {
namespace {

constexpr int max_nesting = 64;

const Strings& version_variables() {
  static const Strings names{"python_version", "python_full_version", "implementation_version", "platform_release"};
  return names;
}

std::optional<std::string> variable_named(std::string_view written) {
  static const Strings others{"os_name",
                              "sys_platform",
                              "platform_system",
                              "platform_version",
                              "platform_machine",
                              "platform_python_implementation",
                              "implementation_name",
                              "extra"};
  const std::string name =
      written == "python_implementation" ? "platform_python_implementation" : replace_all(written, ".", "_");
  if (!contains(others, name) && !contains(version_variables(), name)) return std::nullopt;
  return name;
}

bool is_name_character(char c) {
  return is_alnum(c) || c == '_' || c == '.';
}

class Parser {
 public:
  explicit Parser(std::string_view text) : scanner_(text) {}

  std::optional<Marker> whole() {
    auto marker = chain("or", 0);
    return scanner_.skip_blanks().done() ? marker : std::nullopt;
  }

 private:
  std::optional<Marker> chain(const std::string& word, int depth) {
    Marker marker{word};
    do {
      auto part = word == "or" ? chain("and", depth) : comparison(depth);
      if (!part) return std::nullopt;
      marker.parts.push_back(std::move(*part));
    } while (accept_word(word));
    return marker.parts.size() == 1 ? marker.parts.front() : marker;
  }

  std::optional<Marker> comparison(int depth) {
    if (scanner_.skip_blanks().accept("(")) {
      auto inner = depth < max_nesting ? chain("or", depth + 1) : std::nullopt;
      return scanner_.skip_blanks().accept(")") ? inner : std::nullopt;
    }
    const auto left = operand();
    const std::string op = comparison_operator();
    const auto right = operand();
    if (!left || op.empty() || !right) return std::nullopt;
    return Marker{op, {}, *left, *right};
  }

  std::string comparison_operator() {
    for (const char* op : {"===", "==", "~=", "!=", "<=", ">=", "<", ">"}) {
      if (scanner_.skip_blanks().accept(op)) return op;
    }
    if (accept_word("in")) return "in";
    return accept_word("not") && accept_word("in") ? "not in" : "";
  }

  std::optional<Marker::Operand> operand() {
    for (const std::string_view quote : {"'", "\""}) {
      if (!scanner_.skip_blanks().accept(quote)) continue;
      const std::string_view text = scanner_.take_while([&](char c) { return c != quote.front(); });
      if (!scanner_.accept(quote)) return std::nullopt;
      return Marker::Operand{std::string(text), false};
    }
    auto name = variable_named(scanner_.take_while(is_name_character));
    if (!name) return std::nullopt;
    return Marker::Operand{std::move(*name), true};
  }

  bool accept_word(std::string_view word) {
    Scanner ahead = scanner_.skip_blanks();
    if (ahead.take_while(is_name_character) != word) return false;
    scanner_ = ahead;
    return true;
  }

  Scanner scanner_;
};

std::string value_of(const Marker::Operand& operand, const MarkerEnvironment& environment) {
  if (!operand.is_variable) return operand.text;
  const auto found = environment.find(operand.text);
  return found == environment.end() ? "" : found->second;
}

bool compare(const Marker& marker, const MarkerEnvironment& environment) {
  const std::string& variable = marker.left.is_variable ? marker.left.text : marker.right.text;
  std::string left = value_of(marker.left, environment);
  std::string right = value_of(marker.right, environment);
  if (variable == "extra") {
    left = normalize_name(left);
    right = normalize_name(right);
  }
  const std::string& op = marker.op;
  if (op == "in" || op == "not in") return contains(right, left) == (op == "in");
  if (contains(version_variables(), variable)) {
    const auto specifier = Specifier::parse(op + right);
    if (const auto version = Version::parse(left); specifier && version) return specifier->contains(*version);
  }
  if (op == "!=") return left != right;
  return op != "<" && op != ">" && left == right;  // Text that is not a version has no order.
}

std::string print(const Marker::Operand& operand) {
  if (operand.is_variable) return operand.text;
  return fmt::format("{0}{1}{0}", contains(operand.text, "\"") ? '\'' : '"', operand.text);
}

}  // namespace

std::optional<Marker> Marker::parse(std::string_view text) {
  return Parser(text).whole();
}

bool Marker::evaluate(const MarkerEnvironment& environment) const {
  const auto holds = [&](const Marker& part) { return part.evaluate(environment); };
  if (op == "and") return std::all_of(parts.begin(), parts.end(), holds);
  if (op == "or") return std::any_of(parts.begin(), parts.end(), holds);
  return compare(*this, environment);
}

std::string Marker::str() const {
  if (parts.empty()) return fmt::format("{} {} {}", print(left), op, print(right));
  Strings printed;
  for (const Marker& part : parts) {
    printed.push_back(op == "and" && part.op == "or" ? "(" + part.str() + ")" : part.str());
  }
  return join(printed, " " + op + " ");
}

}  // namespace gpuenv::python
