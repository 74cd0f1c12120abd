#pragma once

#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

/// Tells whether an argument of `diff` names a lockfile rather than a git revision.
bool names_lockfile(const std::string& argument);

/// Reads the lockfile `file` as it was at a git revision. If it did not exist then, the result is empty.
lock::Lockfile lockfile_at(const std::string& revision, const fs::path& file, const Settings& settings);

}  // namespace gpuenv::workflow
