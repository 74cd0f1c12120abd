// The file begins with the line "gpuenv-files 1". A line "= <owner>" names the owner of the lines that follow it, which
// are "f <size> <path>" for a file and "l 0 <path>" for a symlink. They are sorted by path.
#include "gpuenv/prefix/file_manifest.hpp"

#include <algorithm>
#include <charconv>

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

FileManifest FileManifest::read(const fs::path& prefix) {
  constexpr std::size_t short_line = 40;
  const fs::path file = file_manifest_path(prefix);
  FileManifest manifest;
  manifest.text_ = std::make_shared<const std::string>(os::read_file(file));
  std::string_view rest = *manifest.text_;
  if (!rest.starts_with(header)) throw Error(Failure::other, "cannot read " + file.string());
  manifest.entries_.reserve(rest.size() / short_line);
  for (std::string_view owner; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    if (line.starts_with("= ")) owner = line.substr(2);
    if (!line.starts_with("f ") && !line.starts_with("l ")) continue;
    InstalledFile installed{.is_link = line.front() == 'l', .owner = owner};
    const char* end = std::from_chars(line.data() + 2, line.data() + line.size(), installed.size).ptr;
    const auto path_start = std::min(line.size(), static_cast<std::size_t>(end - line.data()) + 1);
    manifest.entries_.emplace_back(line.substr(path_start), installed);
  }
  return manifest;
}

const InstalledFile* FileManifest::find(std::string_view path) const {
  const auto found = std::ranges::lower_bound(entries_, path, {}, &Entry::first);
  return found != entries_.end() && found->first == path ? &found->second : nullptr;
}

std::span<const FileManifest::Entry> FileManifest::under(std::string_view directory) const {
  const auto first = std::ranges::lower_bound(entries_, directory, {}, &Entry::first);
  return {first, std::partition_point(first, entries_.end(),
                                      [&](const Entry& entry) { return entry.first.starts_with(directory); })};
}

fs::path file_manifest_path(const fs::path& prefix) {
  return records_directory(prefix) / "files";
}

void write_file_manifest(const fs::path& prefix, const InstalledFiles& files) {
  constexpr std::size_t long_line = 120;
  std::string text(header);
  text.reserve(files.size() * long_line);
  std::string_view owner;
  for (const auto& [path, file] : files) {
    if (file.owner != owner) text.append("= ").append(file.owner).append("\n");
    owner = file.owner;
    text.append(file.is_link ? "l " : "f ").append(std::to_string(file.size)).append(" ").append(path).append("\n");
  }
  os::replace_file(file_manifest_path(prefix), text, os::Durability::cache);
}

std::string_view common_directory(std::string_view a, std::string_view b) {
  return directory_of({a.begin(), std::ranges::mismatch(a, b).in1});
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
    if (file_manifest.find(path) == nullptr && file_manifest.under(path + "/").empty()) {
      added.push_back(entry.stem().string());
    }
  }
  return added;
}

}  // namespace gpuenv::prefix
