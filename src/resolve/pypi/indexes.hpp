// Which index supplies a Python package. Only one does, so that a public package cannot outbid a private one of the
// same name with a higher version.
#pragma once

#include "pypi/context.hpp"

namespace gpuenv::resolve {

/// Returns the index of a private package that needs `name`, if it is there; then the first of the manifest's `indexes`
/// that has it; and otherwise the request's own choice.
std::string index_for(PypiContext& pypi, const std::string& name);

/// Starts fetching the page that `index_for` will read first.
void prefetch(PypiContext& pypi, const std::string& name);

/// Notes that a package on `index` needs `name`. If that index is private and has it, it is taken from there, since
/// anyone could register the name on the public index. This may throw `Restart`.
void note_dependency(PypiContext& pypi, const std::string& index, const std::string& name);

}  // namespace gpuenv::resolve
