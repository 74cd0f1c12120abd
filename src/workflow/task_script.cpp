#include "task_script.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gpuenv::workflow {
namespace {

/// Returns the script with all that bash does not take for syntax or for a variable blanked out, at the same offsets.
/// Comments become spaces, and quoted text becomes underscores.
std::string syntax_of(const std::string& script) {
  std::string syntax = script;
  char quote = 0;
  for (std::size_t i = 0; i < script.size(); ++i) {
    const char c = script[i];
    if (quote == 0 && c == '#' && (i == 0 || is_space(script[i - 1]))) {
      for (; i < script.size() && script[i] != '\n'; ++i) syntax[i] = ' ';
    } else if (quote != '\'' && c == '\\' && i + 1 < script.size()) {
      syntax.replace(i++, 2, "__");
    } else if (c == quote || (quote == 0 && (c == '\'' || c == '"'))) {
      quote = c == quote ? '\0' : c;
      syntax[i] = '_';
    } else if (quote == '\'' || (quote == '"' && !is_alnum(c) && !contains("${}@*", {&c, 1}))) {
      syntax[i] = '_';
    }
  }
  return syntax;
}

/// Returns how many of its arguments a script places itself, which is npos for all. A function's are its own.
std::size_t placed_arguments(std::string_view syntax) {
  std::size_t most = 0;
  int depth = 0;
  for (std::size_t i = 0; i + 1 < syntax.size(); ++i) {
    if (syntax[i] == '{' && (depth > 0 || trim(syntax.substr(0, i)).ends_with("()"))) ++depth;
    if (syntax[i] == '}' && depth > 0) --depth;
    if (syntax[i] != '$' || depth > 0) continue;
    const std::string_view name = syntax.substr(syntax[i + 1] == '{' ? i + 2 : i + 1, 1);
    if (name == "@" || name == "*") return std::string::npos;
    most = std::max<std::size_t>(most, parse_unsigned(name).value_or(0));
  }
  return most;
}

/// Words after anything else would be a syntax error, go to a filter such as tee, or be run as a command of their own.
bool ends_in_a_command(const std::string& syntax) {
  const std::string last = syntax.substr(syntax.find_last_of("\n;") + 1);
  const Strings parts = words(last);
  return !parts.empty() && !contains({"done", "fi", "esac", "}"}, parts.front()) && !last.ends_with('&') &&
         (!last.ends_with(')') || contains(last, "$(")) && !contains(replace_all(last, "||", ""), "|") &&
         !contains(replace_all(syntax, "<<<", ""), "<<");
}

}  // namespace

bool is_plain_command(const std::string& script) {
  return script.find_first_of("\n;&|()<>`") == std::string::npos;
}

std::string script_with_arguments(const manifest::Task& task, std::size_t count) {
  std::string syntax = syntax_of(task.script);
  const std::size_t placed = placed_arguments(syntax);
  if (count <= placed) return task.script;
  syntax.erase(syntax.find_last_not_of(" \t\n;") + 1);
  if (!ends_in_a_command(syntax)) {
    throw Error(Failure::input, "the task '" + task.name + "' does not end in a command that could take arguments")
        .with_hint("write \"$@\" where they go");
  }
  return fmt::format("{} \"${{@:{}}}\"", task.script.substr(0, syntax.size()), placed + 1);
}

}  // namespace gpuenv::workflow
