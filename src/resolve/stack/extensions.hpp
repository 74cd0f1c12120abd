// Extensions are Python packages that are compiled against a framework, such as flash-attn.
#pragma once

#include "core/reason.hpp"
#include "core/request.hpp"

namespace gpuenv::resolve {

/// Returns why a release cannot run on the target, as a reason without a subject, or nothing if it can.
std::optional<Reason> extension_misfit(const recipe::Extension::Release& release, const nvidia::TargetHost& host);

}  // namespace gpuenv::resolve
