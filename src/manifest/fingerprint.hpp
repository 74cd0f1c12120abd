#pragma once

#include "gpuenv/manifest/manifest.hpp"

namespace gpuenv::manifest {

/// The former scheme leaves out `isolation: true`.
enum class Scheme { former, current };

/// See `Manifest::fingerprint`. `recipes` is the team's directory as the manifest names it.
Sha256 fingerprint_of(const Manifest& manifest, const std::string& recipes, Scheme scheme);

}  // namespace gpuenv::manifest
