// An entry's directory is staged in a temporary directory, and then published by a rename. It has this layout:
//
//     store/<sha256>/index    "gpuenv-store 1 <archive size>", and then a line "<type> <size> <path>" for each member
//     store/<sha256>/files/   the unpacked members
#pragma once

#include <string>
#include <vector>

#include "gpuenv/archive/source.hpp"
#include "gpuenv/store/entry.hpp"

namespace gpuenv::store {

fs::path entry_directory(const fs::path& home, const Sha256& sha256);
/// Tells whether gpuenv made this directory. Its name alone is no proof, since other tools name files by digests too.
bool is_entry(const fs::path& directory);
Entry read_entry(const fs::path& directory, const Sha256& sha256);

void write_index(const fs::path& directory, std::uint64_t size, const std::vector<archive::Member>& members);

/// Tells whether `stage` reads a file of this name from front to back as a rule, apart from the directory at its end.
bool is_read_in_order(std::string_view file);
/// Unpacks an archive into a new entry directory. The ending of the name `file` tells the format.
void stage(const archive::Source& source, const std::string& file, const fs::path& directory);

struct Staged {
  fs::path directory;
  Sha256 sha256;
};
/// Makes the entries durable and renames them into the store. One sync of the filesystem serves them all, whereas an
/// fsync for each file would take minutes.
void publish(const fs::path& home, const std::vector<Staged>& entries);

}  // namespace gpuenv::store
