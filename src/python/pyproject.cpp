#include "gpuenv/python/pyproject.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <functional>

#include "gpuenv/base/text.hpp"

namespace gpuenv::python {
namespace {

/// A lockfile has long lines of URLs and markers, whose dots nest nothing. A line with triple quotes may begin inside a
/// string, so all of its dots count.
std::ptrdiff_t dots_outside_strings(std::string_view line) {
  if (contains(line, "'''") || contains(line, R"(""")")) return std::count(line.begin(), line.end(), '.');
  std::ptrdiff_t dots = 0;
  char quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (quote == 0 && line[i] == '.') {
      ++dots;
    } else if (quote == 0 && (line[i] == '"' || line[i] == '\'')) {
      quote = line[i];
    } else if (quote == '"' && line[i] == '\\') {
      ++i;
    } else if (line[i] == quote) {
      quote = 0;
    }
  }
  return dots;
}

Value value_of(const toml::node& node, const std::shared_ptr<const Origin>& origin, KeyOrder order) {
  Value value;
  if (const toml::table* table = node.as_table()) {
    std::vector<std::pair<const toml::key*, const toml::node*>> members;
    for (const auto& [key, member] : *table) members.emplace_back(&key, &member);
    if (order == KeyOrder::as_written) {
      std::stable_sort(members.begin(), members.end(),
                       [](const auto& a, const auto& b) { return a.first->source().begin < b.first->source().begin; });
    }
    value = Value::map();
    for (const auto& [key, member] : members) value.set(std::string(key->str()), value_of(*member, origin, order));
  } else if (const toml::array* array = node.as_array()) {
    value = Value::list();
    for (const toml::node& item : *array) value.push(value_of(item, origin, order));
  } else if (node.is_boolean()) {
    value = node.value_or(false);
  } else if (node.is_integer()) {
    value = Value(Value::Kind::number, std::to_string(node.value_or(std::int64_t{0})));
  } else if (node.is_string()) {
    value = node.value_or(std::string());
  } else {
    // A float or a date keeps its spelling, so that 3.10 does not turn into 3.1.
    const toml::source_region& region = node.source();
    const std::string line = origin->locate(static_cast<int>(region.begin.line)).excerpt;
    value = line.substr(std::min<std::size_t>(region.begin.column - 1, line.size()),
                        region.end.column - region.begin.column);
  }
  value.set_origin(origin, static_cast<int>(node.source().begin.line));
  return value;
}

}  // namespace

// A key stands on one line, and toml++ allows 256 nested values. The keys on the way to any value, its table's header
// included, therefore lie on at most 258 lines. So the dots on the 258 lines that have the most bound the depth.
int too_deep_toml_line(std::string_view text) {
  constexpr std::size_t most_lines = 258;
  constexpr std::ptrdiff_t most_dots = 5000;
  std::vector<std::pair<std::ptrdiff_t, int>> lines;
  for (const std::string& line : split(text, '\n')) {
    lines.emplace_back(dots_outside_strings(line), static_cast<int>(lines.size()) + 1);
  }
  std::sort(lines.begin(), lines.end(), std::greater());
  std::ptrdiff_t dots = 0;
  for (std::size_t i = 0; i < std::min(lines.size(), most_lines); ++i) dots += lines[i].first;
  return dots > most_dots ? lines.front().second : 0;
}

Value parse_toml(const std::shared_ptr<const Origin>& origin, KeyOrder order) {
  int line = too_deep_toml_line(origin->text);
  std::string problem = "this line has too many dots for a TOML key";
  try {
    if (line == 0) return value_of(toml::parse(origin->text), origin, order);
  } catch (const toml::parse_error& error) {
    line = static_cast<int>(error.source().begin.line);
    problem = "not valid TOML: " + std::string(error.description());
  }
  throw Error(Failure::input, problem).at(origin->locate(line));
}

Value parse_toml(std::string text, std::string file, KeyOrder order) {
  return parse_toml(std::make_shared<const Origin>(Origin{std::move(file), std::move(text)}), order);
}

}  // namespace gpuenv::python
