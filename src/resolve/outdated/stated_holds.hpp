// The holds that can be read from the manifest and from a solution, without asking the solver.
#pragma once

#include "gpuenv/resolve/outdated.hpp"
#include "outdated/newer_releases.hpp"

namespace gpuenv::resolve {

/// Lists the manifest's lines and dates that keep a newer release of `package` out.
std::vector<Hold> manifest_holds(const ResolveRequest& request, const lock::Package& package,
                                 const NewerRelease& release);

/// Returns the first package of `target` whose requirement keeps a newer release of `package` out.
std::optional<Hold> dependent_hold(const lock::Target& target, const lock::Package& package,
                                   const std::string& release);

}  // namespace gpuenv::resolve
