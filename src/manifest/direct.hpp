#pragma once

#include "gpuenv/manifest/manifest.hpp"

namespace gpuenv::manifest {

/// Whether an entry of `pip` names a place, and not a project on an index.
bool is_direct(std::string_view entry);
/// Reads pip's spellings: `-e .`, `./x[extra]`, `https://host/x.whl`, `x @ git+https://host/x@v1#subdirectory=y`.
DirectRequirement read_direct(const Value& entry);

}  // namespace gpuenv::manifest
