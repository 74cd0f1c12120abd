#include "import/python_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "gpuenv/os/files.hpp"
#include "import/dependency_file.hpp"

namespace gpuenv::interop {
namespace {

/// Returns the first version that the file names. pyenv allows several, of which the first is `python`.
std::string first_entry(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return "";
  for (const std::string& line : split(decode_text(os::read_input_file(file, max_file_size)), '\n')) {
    if (const Strings found = words(trim(cut(line, "#").first)); !found.empty()) return found.front();
  }
  return "";
}

/// Reads the ways in which pyenv and uv name a CPython, such as "3.10.4", "3.10.4/envs/lab", "3.12-dev" and
/// "cpython@3.12". The name of another interpreter, of a distribution or of a virtual environment gives nothing.
std::optional<NumericVersion> series_named(const std::string& entry) {
  std::string text(cut(lower(entry), "/envs/").first);
  for (const std::string_view prefix : {"cpython-", "cpython@", "cpython", "python-", "python"}) {
    if (text.starts_with(prefix)) text = std::string(cut(text.substr(prefix.size()), "-").first);
  }
  const auto version = python::Version::parse(text);
  if (!version || version->release.size() < 2 || !version->local.empty()) return std::nullopt;
  return NumericVersion::of(version->part(0), version->part(1));
}

/// Returns those of `pythons` on which the most frameworks are installed.
Pythons with_most_frameworks(const Pythons& pythons, const std::vector<FrameworkLine>& lines) {
  std::map<std::size_t, Pythons> by_count;
  for (const NumericVersion& python : pythons) {
    std::set<std::string> frameworks;
    for (const FrameworkLine& line : lines) {
      if (holds(line.marker, python)) frameworks.insert(line.framework);
    }
    by_count[frameworks.size()].insert(python);
  }
  return by_count.rbegin()->second;
}

}  // namespace

PythonChoice choose_python(const std::string& stated, const std::vector<FrameworkLine>& lines,
                           const fs::path& version_file, ImportResult& result) {
  const Pythons admitted = pythons_in(stated);
  Pythons pythons = with_most_frameworks(admitted, lines);
  if (const std::string entry = first_entry(version_file); !entry.empty()) {
    const auto series = series_named(entry);
    if (series && pythons.contains(*series)) {
      if (admitted.size() == 1) return {pythons};
      result.guessed.push_back(fmt::format("python {}, since .python-version says {}", series->str(), entry));
      return {{*series}, series->str()};
    }
    result.dropped.push_back(fmt::format("{} in .python-version: {}", entry,
                                         !series || !pythons_in("").contains(*series)
                                             ? "it names no version of CPython that gpuenv knows"
                                             : "the file asks for python " + range_of(pythons)));
  }
  const NumericVersion newest = *pythons.rbegin();
  std::erase_if(pythons, [&](const NumericVersion& python) {
    return std::ranges::any_of(
        lines, [&](const FrameworkLine& line) { return holds(line.marker, python) != holds(line.marker, newest); });
  });
  if (pythons == admitted) return {pythons};
  result.guessed.push_back(fmt::format("python {}, since the framework's marker holds for that", range_of(pythons)));
  return {pythons, range_of(pythons)};
}

}  // namespace gpuenv::interop
