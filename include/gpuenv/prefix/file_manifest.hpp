// The list of every file that gpuenv put into a prefix.
#pragma once

#include <map>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>

#include "gpuenv/lock/lockfile.hpp"

namespace gpuenv::prefix {

struct InstalledFile {
  bool is_link = false;
  std::uint64_t size = 0;
  std::string_view owner;  // This is the `file` of the locked package that it came from, or `own_files`.

  /// Tells whether the file at `path` still has this kind and size.
  [[nodiscard]] bool matches(const fs::path& path) const;
};

/// The owner of the files that come from no package.
inline constexpr const char* own_files = "gpuenv";

/// The files of a prefix that is being filled, by their paths relative to it. The linker owns the texts.
using InstalledFiles = std::pmr::map<std::string_view, InstalledFile>;

/// The files of a finished prefix, sorted by their paths relative to it. Its texts live as long as any copy of it.
class FileManifest {
 public:
  using Entry = std::pair<std::string_view, InstalledFile>;

  /// Throws if the prefix has no such list.
  static FileManifest read(const fs::path& prefix);

  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  /// Returns null if the path is not listed.
  [[nodiscard]] const InstalledFile* find(std::string_view path) const;
  /// Returns the files at any depth under `directory`, which is empty for the prefix and otherwise ends in a slash.
  [[nodiscard]] std::span<const Entry> under(std::string_view directory) const;

 private:
  std::shared_ptr<const std::string> text_;
  std::vector<Entry> entries_;
};

fs::path file_manifest_path(const fs::path& prefix);
void write_file_manifest(const fs::path& prefix, const InstalledFiles& files);

/// Returns what precedes the name in a path, which is empty or ends in a slash.
inline std::string_view directory_of(std::string_view path) {
  return path.substr(0, path.rfind('/') + 1);
}
/// Returns the deepest directory that both paths lie under, in the same form.
std::string_view common_directory(std::string_view a, std::string_view b);

/// Lists the Python packages that something else, such as pip, has added to the prefix, each as "name-version".
Strings added_distributions(const fs::path& prefix, const lock::Target& target, const FileManifest& file_manifest);

}  // namespace gpuenv::prefix
