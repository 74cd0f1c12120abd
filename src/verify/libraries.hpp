#pragma once

#include "binaries.hpp"
#include "context.hpp"

namespace gpuenv::verify {

/// Checks that the stack's libraries load from the locked packages, both in the activated environment of `context` and
/// under the variables `unactivated`.
Check check_libraries(const Context& context, const lock::Target& target, const os::Environment& unactivated,
                      const prefix::FileManifest& file_manifest, const std::vector<Binary>& binaries);

}  // namespace gpuenv::verify
