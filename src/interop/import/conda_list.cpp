#include "import/conda_list.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/fetch/url.hpp"

namespace gpuenv::interop {
namespace {

/// Splits "name=version=build". Any other line gives no parts.
Strings parts_of(std::string_view line) {
  Strings parts = split(line, '=');
  const auto is_plain = [](const std::string& part) { return is_word(part, "-_.+!"); };
  return parts.size() == 3 && std::ranges::all_of(parts, is_plain) ? parts : Strings();
}

}  // namespace

bool is_conda_list(std::string_view text) {
  for (const std::string& raw : split(text, '\n')) {
    const std::string_view line = trim(raw);
    if (!line.empty() && !line.starts_with('#')) return line == "@EXPLICIT" || !parts_of(line).empty();
  }
  return false;
}

std::string spec_of_conda_url(std::string_view url) {
  const fetch::Url address(cut(url, "#").first);
  const std::string file = address.file_name();
  const std::string_view ending = file.ends_with(".conda") ? ".conda" : ".tar.bz2";
  if (!address.has_scheme() || !file.ends_with(ending)) return "";
  const Strings parts = split(file.substr(0, file.size() - ending.size()), '-');
  const Strings segments = split(address.str(), '/');
  if (parts.size() < 3 || segments.size() < 5) return "";
  return fmt::format("{}::{}={}={}", join({segments.begin(), segments.end() - 2}, "/"),
                     join({parts.begin(), parts.end() - 2}, "-"), parts[parts.size() - 2], parts.back());
}

void read_conda_list(const fs::path& file, DependencyFile& declared) {
  const auto origin = read_text(file);
  declared.is_export = true;
  int number = 0;
  for (const std::string& raw : split(origin->text, '\n')) {
    ++number;
    const std::string line(trim(cut(raw, " #").first));
    if (line.empty() || line.starts_with('#') || line == "@EXPLICIT") continue;
    const Strings parts = parts_of(line);
    if (!parts.empty() && parts.back() == "pypi_0") {
      declared.pip.push_back(located(parts[0] + "==" + parts[1], origin, number));
    } else if (!parts.empty() && parts.back() == "dev_0") {
      declared.dropped.push_back(line + ": it was installed from a directory that the file does not name");
    } else {
      const std::string spec = spec_of_conda_url(line);
      declared.conda.push_back(located(spec.empty() ? line : spec, origin, number));
    }
  }
}

}  // namespace gpuenv::interop
