#pragma once

#include "core/reason.hpp"
#include "core/request.hpp"

namespace gpuenv::resolve {

/// Turns the reasons that a proof rests on into an error with Failure::no_solution. Its lines form a chain, from what
/// the manifest asks for down to what finally rules that out.
Error explain_conflict(const ResolveRequest& request, const std::vector<const Reason*>& reasons);

/// Returns at most `most` lines on why a candidate was ruled out, although there is a solution without it.
Strings explain_rejection(const ResolveRequest& request, const SolverPackage& package, std::size_t candidate,
                          const std::vector<const Reason*>& reasons, std::size_t most);

}  // namespace gpuenv::resolve
