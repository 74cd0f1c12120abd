// Asks a finished solve why it did not take a newer release.
//
// The solver keeps all that it used in ruling a candidate out, including why each package is there at all. Only a part
// of that is the answer: what is said of the release itself, and from there what stands against the versions that it
// needs of other packages. If nothing ruled the release out, the answer is one of the solver's preferences.
#pragma once

#include "gpuenv/resolve/outdated.hpp"
#include "pypi/context.hpp"

namespace gpuenv::resolve {

/// The solution must have `package` at a version that is older than `release`.
Hold solver_hold(PypiContext& pypi, const Choices& solution, const lock::Package& package, const std::string& release);

}  // namespace gpuenv::resolve
