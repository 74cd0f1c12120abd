#pragma once

#include "gpuenv/manifest/manifest.hpp"

namespace gpuenv::manifest {

/// See `Manifest::fingerprint`. `recipes` is the team's folder as the manifest names it.
Sha256 fingerprint_of(const Manifest& manifest, const std::string& recipes);

}  // namespace gpuenv::manifest
