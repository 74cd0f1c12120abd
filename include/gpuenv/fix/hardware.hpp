#pragma once

#include "gpuenv/fix/remedy.hpp"
#include "gpuenv/manifest/manifest.hpp"

namespace gpuenv::fix {

/// If the pinned stack cannot run on the target's GPU or driver, this lists the suggestions of `plan` that change only
/// the manifest. Otherwise it returns nothing.
std::optional<Problem> hardware_problem(const manifest::Manifest& manifest, manifest::Target target);

}  // namespace gpuenv::fix
