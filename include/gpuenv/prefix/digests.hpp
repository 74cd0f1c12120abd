// Checks the content of installed files and of store entries against their digests.
#pragma once

#include "gpuenv/prefix/file_manifest.hpp"
#include "gpuenv/store/store.hpp"

namespace gpuenv::prefix {

fs::path digests_file(const fs::path& prefix);

/// Returns the SHA-256, in base64, of a file's bytes or of a symlink's target. It is empty if the file is unreadable.
std::string digest_of(const fs::path& path);
/// Records the digests that `paths` have now, which then take precedence over those that their packages list. It is
/// for files that gpuenv has made or changed.
void note_digests(const fs::path& prefix, const Strings& paths);
/// Records for each alias the digest that is known for its file, without hashing anything.
void note_aliases(const fs::path& prefix, const TextMap& aliases);

/// The paths are relative to the prefix.
struct Rehashed {
  Strings changed;
  Strings unknown;  // No digest is recorded for these files.
};
/// Hashes every installed file but bytecode, on all cores.
Rehashed rehash(const fs::path& prefix, const FileManifest& file_manifest);
/// Hashes only these paths of the file manifest.
Rehashed rehash(const fs::path& prefix, const FileManifest& file_manifest, const Strings& paths);

/// Tells whether the files of a store entry still have the digests that its package lists.
bool has_listed_content(const store::Entry& entry, bool is_conda);

}  // namespace gpuenv::prefix
