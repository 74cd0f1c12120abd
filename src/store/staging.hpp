// An entry's directory, before and at its publication.
//
//     store/<sha256>/index    "gpuenv-store 1 <archive size>", then "<type> <size> <path>" a member
//     store/<sha256>/files/
#pragma once

#include "gpuenv/store/store.hpp"

namespace gpuenv::store {

fs::path entry_directory(const fs::path& home, const Sha256& sha256);
/// Whether gpuenv made it. Its name alone does not show that, since other tools name files by their digests too.
bool is_entry(const fs::path& directory);
Entry read_entry(const fs::path& directory, const Sha256& sha256);

void write_index(const fs::path& directory, std::uint64_t size, const std::vector<archive::Member>& members);

/// Unpacks `file`'s bytes into a new entry directory.
void stage(const archive::Source& source, const std::string& file, const fs::path& directory);

struct Staged {
  fs::path directory;
  Sha256 sha256;
};
/// One flush of the filesystem serves them all, where an fsync a file would take minutes.
void publish(const fs::path& home, const std::vector<Staged>& entries);

}  // namespace gpuenv::store
