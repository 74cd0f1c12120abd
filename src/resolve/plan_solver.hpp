#pragma once

#include "core/request.hpp"
#include "gpuenv/resolve/plan_result.hpp"

namespace gpuenv::resolve {

/// Solves the stack alone. A conflict in the result has no suggestions yet.
Plan solve_plan(const ResolveRequest& request);

}  // namespace gpuenv::resolve
