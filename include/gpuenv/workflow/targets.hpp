#pragma once

#include "gpuenv/lock/lock.hpp"

namespace gpuenv::workflow {

/// The target called `wanted`, or if that is empty the first whose solution fits `host`. A host without a
/// GPU may be a login node, and fits any target of its platform. When none fits, Failure::no_solution,
/// with the lines to add to the manifest.
const lock::Target& select_target(const lock::Lock& lock, const std::string& wanted, gpu::HostFacts host);

}  // namespace gpuenv::workflow
