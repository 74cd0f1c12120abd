#pragma once

#include "stack/context.hpp"

namespace gpuenv::resolve {

/// Adds what the manifest asks of the stack: its frameworks, its components, the full toolkit and Python.
void add_stack_requirements(StackContext& stack);

}  // namespace gpuenv::resolve
