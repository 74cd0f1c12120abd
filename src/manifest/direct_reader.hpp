#pragma once

#include "gpuenv/base/value.hpp"
#include "gpuenv/manifest/direct_requirement.hpp"

namespace gpuenv::manifest {

/// Tells whether an entry of `pip` is a path or a URL, and not the name of a package on an index.
bool is_direct(std::string_view entry);
/// Reads the forms that pip accepts, such as `-e .`, `./x[extra]`, `https://host/x.whl` and
/// `x @ git+https://host/x@v1#subdirectory=y`.
DirectRequirement read_direct(const Value& entry);

}  // namespace gpuenv::manifest
