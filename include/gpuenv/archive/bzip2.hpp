#pragma once

#include "gpuenv/archive/source.hpp"

namespace gpuenv::archive {

/// Returns the content of a bzip2 file, which is decoded on all cores. The result must be read from front to back, and
/// has no `size`. Reading throws Failure::download for data that does not decode or fails a checksum.
Source decompress_bzip2(const Source& compressed);

}  // namespace gpuenv::archive
