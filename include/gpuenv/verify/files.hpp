// The `files` check compares an environment with what was installed, and runs none of the environment's code.
#pragma once

#include "gpuenv/prefix/generation.hpp"
#include "gpuenv/prefix/survey.hpp"
#include "gpuenv/verify/report.hpp"

namespace gpuenv::verify {

/// Checks that every installed file is in place with its size, or if `deep` is set, with its hash. The fact "damaged"
/// lists the paths of those that are not.
Check check_files(const fs::path& root, const lock::Target& target, const prefix::FileManifest& file_manifest,
                  const prefix::Survey& survey, bool deep);
/// Runs the `files` check with the generation's own records, and throws if those cannot be read.
Check check_files(const prefix::Generation& generation, bool deep);

}  // namespace gpuenv::verify
