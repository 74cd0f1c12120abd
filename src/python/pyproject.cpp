#include "gpuenv/python/pyproject.hpp"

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

}  // namespace gpuenv::python
