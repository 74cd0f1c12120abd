#include "gpuenv/activate/expansion.hpp"

#include <algorithm>

#include "gpuenv/os/standard_paths.hpp"

namespace gpuenv::activate {
namespace {

/// Returns the offset of the brace that closes the one at the start of `text`, or npos.
std::size_t closing_brace(std::string_view text) {
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    depth += text[i] == '{' ? 1 : text[i] == '}' ? -1 : 0;
    if (depth == 0) return i;
  }
  return std::string_view::npos;
}

/// Expands what follows a dollar sign, and takes it off `rest`.
std::string take_reference(std::string_view& rest, const os::Environment& environment) {
  if (const std::size_t end = rest.starts_with('{') ? closing_brace(rest) : std::string_view::npos;
      end != std::string_view::npos) {
    const auto [name, fallback] = cut(rest.substr(1, end - 1), ":-");
    rest.remove_prefix(end + 1);
    const std::string value = os::lookup(environment, std::string(name));
    return value.empty() ? expanded(fallback, environment) : value;
  }
  const std::string name(rest.begin(), std::ranges::find_if(rest, [](char c) { return !is_alnum(c) && c != '_'; }));
  if (name.empty() || is_digit(name.front())) {
    if (rest.starts_with('$')) rest.remove_prefix(1);
    return "$";
  }
  rest.remove_prefix(name.size());
  return os::lookup(environment, name);
}

}  // namespace

std::string expanded(std::string_view text, const os::Environment& environment) {
  std::string result;
  if (text == "~" || text.starts_with("~/")) {
    result = os::lookup(environment, "HOME");
    text.remove_prefix(1);
  }
  for (std::size_t dollar = 0; (dollar = text.find('$')) != std::string_view::npos;) {
    result += text.substr(0, dollar);
    text.remove_prefix(dollar + 1);
    result += take_reference(text, environment);
  }
  return result.append(text);
}

void set_expanded(const manifest::OrderedVariables& variables, os::Environment& environment) {
  for (const auto& [name, text] : variables) {
    std::string value = expanded(text, environment);
    // "src:$PYTHONPATH" leaves an empty entry if that is not set, which would mean the working directory.
    if (name.ends_with("PATH") && contains(text, "$")) {
      const char separator = os::search_path_separator();
      Strings directories = split(value, separator);
      std::erase(directories, "");
      value = join(directories, {&separator, 1});
    }
    environment[name] = std::move(value);
  }
}

}  // namespace gpuenv::activate
