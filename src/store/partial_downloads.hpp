// A download is written to "<sha256>.spool" in its process's temporary directory. If it is left unfinished, it moves to
// the directory of partial downloads. The next process takes it from there by a rename, so a file never has two
// writers.
#pragma once

#include "gpuenv/os/files.hpp"

namespace gpuenv::store {

/// These two directories are always on the store's filesystem, so that a rename can move files between all three.
fs::path temporary_directory(const fs::path& home);
fs::path partial_directory(const fs::path& home);

/// Lists the partial downloads. Anything else that a user keeps in their directory is left out.
std::vector<fs::path> partial_downloads(const fs::path& home);

/// Returns the path in `scratch` to download a file to. It already holds the bytes that an earlier run received, if
/// any.
fs::path take_partial_download(const fs::path& home, const fs::path& scratch, const Sha256& sha256);
/// Moves the unfinished downloads in `scratch` to where a later run finds them. Failures are ignored.
void keep_partial_downloads(const fs::path& home, const fs::path& scratch);

}  // namespace gpuenv::store
