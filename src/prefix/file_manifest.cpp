// The file begins with the line "gpuenv-files 1". A line "= <owner>" names the owner of the lines that follow it, which
// are "f <size> <path>" for a file and "l 0 <path>" for a symlink.
#include "gpuenv/prefix/file_manifest.hpp"

#include <fmt/core.h>

#include "gpuenv/os/files.hpp"
#include "gpuenv/prefix/layout.hpp"

namespace gpuenv::prefix {
namespace {

constexpr std::string_view header = "gpuenv-files 1\n";

}  // namespace

bool InstalledFile::matches(const fs::path& path) const {
  std::error_code problem;
  return is_link ? fs::is_symlink(path, problem) : fs::file_size(path, problem) == size;
}

fs::path file_manifest_path(const fs::path& prefix) {
  return records_directory(prefix) / "files";
}

void write_file_manifest(const fs::path& prefix, const FileManifest& file_manifest) {
  std::string text(header);
  std::string_view owner;
  for (const auto& [path, file] : file_manifest) {
    if (file.owner != owner) text += fmt::format("= {}\n", file.owner);
    owner = file.owner;
    text += fmt::format("{} {} {}\n", file.is_link ? 'l' : 'f', file.size, path);
  }
  os::replace_file(file_manifest_path(prefix), text, os::Durability::cache);
}

FileManifest read_file_manifest(const fs::path& prefix) {
  const fs::path file = file_manifest_path(prefix);
  const std::string text = os::read_file(file);
  if (!text.starts_with(header)) throw Error(Failure::other, "cannot read " + file.string());
  FileManifest file_manifest;
  std::string owner;
  for (const std::string& line : split(std::string_view(text).substr(header.size()), '\n')) {
    const auto [type, rest] = cut(line, " ");
    const auto [size, path] = cut(rest, " ");
    if (type == "=") owner = rest;
    if (type == "f" || type == "l") {
      file_manifest.emplace_hint(file_manifest.end(), path,
                                 InstalledFile{type == "l", parse_unsigned(size).value_or(0), owner});
    }
  }
  return file_manifest;
}

Strings added_distributions(const fs::path& prefix, const lock::Target& target, const FileManifest& file_manifest) {
  const auto python = PythonLayout::of(target.packages);
  if (!python) return {};
  Strings added;
  for (const fs::path& entry : os::list_if_readable(prefix / python->site_packages)) {
    if (entry.extension() != ".dist-info" && entry.extension() != ".egg-info" && entry.extension() != ".egg-link") {
      continue;
    }
    const std::string path = python->site_packages + "/" + entry.filename().string();
    const auto inside = file_manifest.lower_bound(path + "/");
    if (!file_manifest.contains(path) && (inside == file_manifest.end() || !inside->first.starts_with(path + "/"))) {
      added.push_back(entry.stem().string());
    }
  }
  return added;
}

}  // namespace gpuenv::prefix
