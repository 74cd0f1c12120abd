#pragma once

#include "core/reason.hpp"
#include "core/request.hpp"

namespace gpuenv::resolve {

/// Turns the reasons that a proof rests on into an error with Failure::no_solution. Its lines form a chain, from what
/// the manifest asks for down to what finally rules that out.
Error explain_conflict(const ResolveRequest& request, const std::vector<const Reason*>& reasons);

}  // namespace gpuenv::resolve
