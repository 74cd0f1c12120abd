// Gives the TOML forms of a manifest the shape of the YAML form.
#pragma once

#include "gpuenv/base/value.hpp"

namespace gpuenv::manifest {

/// Returns [tool.gpuenv], with `project.dependencies` under `pip`, and with each dependency group and each extra under
/// `groups`. The project's name and `requires-python` stand in for a missing `name` and `python`.
Value document_of_pyproject(const Value& pyproject);
/// Does the same for a script's header, which has `dependencies` and `requires-python` at its top level.
Value document_of_script(const Value& header);

}  // namespace gpuenv::manifest
