#pragma once

#include "gpuenv/lock/lockfile.hpp"

namespace gpuenv::lock {

/// Parses the bytes of a lockfile, which messages call `file`. One command meets the same text in several steps, in the
/// project and in a generation, so the results for the last few texts are kept.
Lockfile parse_lockfile_text(const std::string& bytes, const std::string& file);

}  // namespace gpuenv::lock
