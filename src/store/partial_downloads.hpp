// A download is written to "<sha256>.spool" in its process's temporary directory. One that is left unfinished waits
// among the partial downloads, and the next process takes it over by a rename, so it never has two writers.
#pragma once

#include "gpuenv/os/files.hpp"

namespace gpuenv::store {

/// Both are on the store's filesystem.
fs::path temporary_directory(const fs::path& home);
fs::path partial_directory(const fs::path& home);

/// Not whatever else a user keeps in a directory of that name.
std::vector<fs::path> partial_downloads(const fs::path& home);

/// Where to download those bytes to. It holds what an earlier run received, if anything.
fs::path take_spool(const fs::path& home, const fs::path& scratch, const Sha256& sha256);
/// Moves the spools in `scratch` to the partial downloads, as far as that is possible.
void shelve_spools(const fs::path& home, const fs::path& scratch);

}  // namespace gpuenv::store
