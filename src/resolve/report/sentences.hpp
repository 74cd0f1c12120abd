// The words for each kind of `Reason`.
#pragma once

#include "core/reason.hpp"
#include "core/request.hpp"

namespace gpuenv::resolve {

/// Returns the part of a reason's sentence that follows its subject, such as "needs numpy<2". The result is empty for a
/// reason that is not worth a line.
std::string statement_of(const ResolveRequest& request, const Reason& reason);

/// Returns what the user could do about a reason, which is empty for most.
std::string hint_for(const Reason& reason);

/// Tells whether a reason is worth a line only when nothing else is said about its subject.
bool is_minor(const Reason& reason);

/// Says how to loosen a line of the manifest that rules out a dependency.
std::string hint_for_clash(const Reason& pin, const Reason& dependency);

}  // namespace gpuenv::resolve
