// Every file that gpuenv put into a prefix.
#pragma once

#include <map>
#include <string>

#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/store/store.hpp"

namespace gpuenv::prefix {

struct InstalledFile {
  bool is_link = false;
  std::uint64_t size = 0;
  std::string owner;  // the locked file that it came from, or `own_files`

  /// Whether the file at `path` still is of this kind and size.
  [[nodiscard]] bool matches(const fs::path& path) const;
};

inline constexpr const char* own_files = "gpuenv";

/// By path, relative to the prefix.
using FileManifest = std::map<std::string, InstalledFile>;

fs::path file_manifest_path(const fs::path& prefix);
fs::path digests_file(const fs::path& prefix);
void write_file_manifest(const fs::path& prefix, const FileManifest& file_manifest);
FileManifest read_file_manifest(const fs::path& prefix);

/// What an installed file or link hashes to: SHA-256 in base64, of a file's bytes or a link's target.
std::string digest_of(const fs::path& path);
/// Records the digests of `paths` as they are now. It is for what gpuenv made or changed, and outranks the
/// packages' own lists.
void note_digests(const fs::path& prefix, const Strings& paths);
/// Reads every byte, on all cores. Paths are relative to the prefix.
struct Rehashed {
  Strings changed;
  Strings unknown;  // files with no recorded digest
};
Rehashed rehash(const fs::path& prefix, const FileManifest& file_manifest);
/// The same for some of the inventory's paths.
Rehashed rehash(const fs::path& prefix, const FileManifest& file_manifest, const Strings& paths);
/// Whether the files of a store entry still have the digests that its package lists.
bool has_listed_content(const store::Entry& entry, bool is_conda);

/// Python distributions that something else, such as pip, has added: "name-version".
Strings added_distributions(const fs::path& prefix, const lock::Target& target, const FileManifest& file_manifest);

}  // namespace gpuenv::prefix
