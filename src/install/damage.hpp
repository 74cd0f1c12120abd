// Finds damage in prefixes and in store entries, and changes nothing.
#pragma once

#include <set>

#include "gpuenv/install/package_source.hpp"
#include "gpuenv/prefix/generation.hpp"

namespace gpuenv::install {

/// Tells whether every file of a generation exists and has its recorded size.
bool has_all_files(const prefix::Generation& generation);

/// Hashes a generation, and returns the files of the packages whose installed files are damaged. The result is empty
/// only for a sound generation: it has `prefix::own_files` whenever anything is wrong.
std::set<std::string> owners_of_damaged_files(const prefix::Generation& generation);

/// Says whether a search for damage only compares the sizes of files, or also hashes them.
enum class Depth { sizes, hashes };

/// Lists the packages whose entries are in the store but damaged. `suspects` comes from `owners_of_damaged_files`. A
/// vendor archive lists no digests but shares its files with the prefix, so it counts as damaged if it is a suspect.
std::vector<lock::Package> damaged_entries(const lock::Target& target, PackageSource& packages, Depth depth,
                                           const std::set<std::string>& suspects);

/// Tells whether the store has this entry of `package` in a damaged state.
bool is_damaged(const store::Store& store, const Sha256& entry, const lock::Package& package, Depth depth,
                bool is_suspect);

}  // namespace gpuenv::install
