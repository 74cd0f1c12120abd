// Finds what is valid in a manifest, but probably not what its author means.
#pragma once

#include "gpuenv/manifest/requirements.hpp"

namespace gpuenv::manifest {

enum class VariablesFor { activation, builds };

/// Warns about values that hold credentials, or that are written as if a shell were to expand them.
void warn_about_variables(const Value& variables, VariablesFor use, Strings& warnings);
/// Warns about Python packages whose names suggest another package.
void warn_about_names(const Requirements& requirements, Strings& warnings);

}  // namespace gpuenv::manifest
