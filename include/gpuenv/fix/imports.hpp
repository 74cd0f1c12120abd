#pragma once

#include "gpuenv/fix/evidence.hpp"
#include "gpuenv/fix/remedy.hpp"
#include "gpuenv/verify/import_failure.hpp"

namespace gpuenv::fix {

/// Lists what might mend an import: the package or the library that it lacks, or other versions of the two packages
/// that its traceback blames.
Problem import_problem(const Evidence& evidence, const verify::ImportFailure& failure);

}  // namespace gpuenv::fix
