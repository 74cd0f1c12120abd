// Activation is a function from one set of variables to another. `run` hands the result to a program, and `activate`
// prints the difference as shell code.
#pragma once

#include "gpuenv/activate/undo.hpp"
#include "gpuenv/base/reporter.hpp"
#include "gpuenv/manifest/run_settings.hpp"
#include "gpuenv/os/process.hpp"
#include "gpuenv/prefix/generation.hpp"

namespace gpuenv::activate {

inline constexpr const char* name_variable = "GPUENV_NAME";
inline constexpr const char* prefix_variable = "GPUENV_PREFIX";

/// What a manifest adds to activation beside the lockfile's literal `env`.
struct ProjectVariables {
  fs::path directory;  // This is the manifest's, or empty if there is none.
  Strings path;        // These directories go onto PATH. Relative ones start from `directory`.
  manifest::OrderedVariables vars;
};

/// Returns `current` with the generation activated, in place of any environment that was active. One variable of the
/// result tells `deactivated` how to undo it.
os::Environment activated(const prefix::Generation& generation, const os::Environment& current, Reporter& reporter,
                          const ProjectVariables& project = {});

}  // namespace gpuenv::activate
