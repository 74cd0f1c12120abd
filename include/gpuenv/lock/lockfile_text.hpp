#pragma once

#include "gpuenv/lock/lockfile.hpp"

namespace gpuenv::lock {

/// Parses the bytes of a lockfile, which messages call `file`. One command meets the same text in several steps, in the
/// project and in a generation, so the results for the last few texts are kept.
Lockfile parse_lockfile_text(const std::string& bytes, const std::string& file);
/// Parses a file in advance if its result can be kept, so that one thread saves another the time. It throws nothing.
void read_lockfile_ahead(const fs::path& file);

}  // namespace gpuenv::lock
