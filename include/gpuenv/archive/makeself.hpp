// NVIDIA's .run installers are made with makeself. Such a file is a shell script with a tar appended to it.
#pragma once

#include "gpuenv/archive/source.hpp"

namespace gpuenv::archive {

/// Returns the tar inside a makeself file, without running the script.
Source makeself_payload(const Source& source);

}  // namespace gpuenv::archive
