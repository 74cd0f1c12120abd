// Keeps the bytecode that Python has compiled in one prefix with the store's entries, and gives it to later prefixes.
// A module has the same time and size in all of them, and Python checks both before it uses the bytecode.
//
// Bytecode only saves time, so a file that cannot be read or written is passed over.
#pragma once

#include "gpuenv/prefix/file_manifest.hpp"
#include "gpuenv/prefix/link_mode.hpp"

namespace gpuenv::prefix {

/// Maps the `file` of a locked package to the directory in its store entry that has the bytecode for the prefix's
/// Python.
using BytecodeDirectories = std::map<std::string, fs::path, std::less<>>;

/// Adds the bytecode of those of the prefix's modules that are as the store has them.
void save_bytecode(const fs::path& prefix, const FileManifest& file_manifest, const BytecodeDirectories& directories,
                   LinkMode link_mode);
void restore_bytecode(const fs::path& prefix, const FileManifest& file_manifest, const BytecodeDirectories& directories,
                      LinkMode link_mode);

}  // namespace gpuenv::prefix
