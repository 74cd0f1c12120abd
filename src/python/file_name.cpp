#include "gpuenv/python/file_name.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/python/name.hpp"
#include "scanner.hpp"

namespace gpuenv::python {
namespace {

bool is_escaped_name(std::string_view name) {
  const auto allowed = [](char c) {
    return is_alnum(c) || c == '_' || c == '.' || static_cast<unsigned char>(c) >= 0x80;
  };
  return !name.empty() && !contains(name, "__") && std::all_of(name.begin(), name.end(), allowed);
}

/// Lists every combination of three dotted sets, so that "py2.py3", "none" and "any" give two tags. The result is empty
/// if any member is malformed.
Strings expand_tags(const std::string& pythons, const std::string& abis, const std::string& platforms) {
  Strings tags;
  for (const std::string& python : split(pythons, '.')) {
    for (const std::string& abi : split(abis, '.')) {
      for (const std::string& platform : split(platforms, '.')) {
        if (!is_word(python, "_") || is_digit(python.front()) || !is_word(abi, "_") || !is_word(platform, "_")) {
          return {};
        }
        tags.push_back(lower(fmt::format("{}-{}-{}", python, abi, platform)));
      }
    }
  }
  std::sort(tags.begin(), tags.end());
  return tags;
}

}  // namespace

std::optional<FileName> FileName::parse_wheel(std::string_view file) {
  if (!file.ends_with(".whl") || contains(file, "/")) return std::nullopt;
  const Strings parts = split(file.substr(0, file.size() - 4), '-');
  if ((parts.size() != 5 && parts.size() != 6) || !is_escaped_name(parts[0])) return std::nullopt;
  const auto version = Version::parse(parts[1]);
  const std::size_t first_tag = parts.size() - 3;
  Strings tags = expand_tags(parts[first_tag], parts[first_tag + 1], parts[first_tag + 2]);
  if (!version || tags.empty()) return std::nullopt;

  FileName name{normalize_name(parts[0]), *version, std::nullopt, std::move(tags)};
  if (parts.size() == 6) {
    Scanner build(parts[2]);
    const auto number = parse_unsigned(build.take_while(is_digit));
    if (!number) return std::nullopt;
    name.build.emplace(*number, build.rest());
  }
  return name;
}

std::optional<FileName> FileName::parse_sdist(std::string_view file, const std::string& package) {
  for (const std::string_view extension : {".tar.gz", ".zip", ".tar.bz2", ".tar.xz", ".tgz"}) {
    if (!file.ends_with(extension)) continue;
    const std::string_view stem = file.substr(0, file.size() - extension.size());
    for (std::size_t dash = stem.find('-'); dash != std::string_view::npos; dash = stem.find('-', dash + 1)) {
      if (normalize_name(stem.substr(0, dash)) != package) continue;
      if (const auto version = Version::parse(stem.substr(dash + 1))) return FileName{package, *version};
    }
  }
  return std::nullopt;
}

}  // namespace gpuenv::python
