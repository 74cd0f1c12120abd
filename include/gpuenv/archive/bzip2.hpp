#pragma once

#include "gpuenv/archive/unpack.hpp"

namespace gpuenv::archive {

/// The content of a bzip2 file, decoded on all cores. It must be read front to back, and has no `size`.
/// What does not decode, or fails a checksum, is Failure::download.
Source decompress_bzip2(const Source& compressed);

}  // namespace gpuenv::archive
