// Chooses among a lockfile's targets.
#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/recipe/index.hpp"

namespace gpuenv::workflow {

/// Returns the target called `wanted`, or if that is empty, the first whose solution fits `host`. A host without a GPU
/// may be a login node, so it fits any target of its platform. When no target fits, this throws Failure::no_solution
/// with the lines to add to the manifest.
const lock::Target& select_target(const lock::Lockfile& lock, const std::string& wanted, nvidia::TargetHost host);
/// Returns the target called `wanted`, or else the first, whether or not it fits this host.
const lock::Target& named_target(const lock::Lockfile& lock, const std::string& wanted, Reporter& reporter);

/// Formats a host as a manifest's target: "{platform: linux-64, ...}". A GPU is written by name if `recipes` know that
/// name, and otherwise by its compute capability.
std::string describe_host(const nvidia::TargetHost& host, const recipe::RecipeIndex& recipes);

}  // namespace gpuenv::workflow
