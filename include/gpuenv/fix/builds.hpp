#pragma once

#include "gpuenv/build/build_error.hpp"
#include "gpuenv/fix/evidence.hpp"
#include "gpuenv/fix/remedy.hpp"

namespace gpuenv::fix {

/// Lists what might make a source package build: the build tools of its own day, or an older Python.
Problem build_problem(const Evidence& evidence, const build::BuildError& error);

}  // namespace gpuenv::fix
