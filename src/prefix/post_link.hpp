#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/os/process.hpp"
#include "linker.hpp"

namespace gpuenv::prefix {

/// Runs the post-link scripts of `packages`, which are in dependency order. It shows the messages that the scripts
/// leave for the user, such as licences.
void run_post_link_scripts(Linker& linker, const std::vector<const lock::Package*>& packages,
                           const os::Environment& environment, Reporter& reporter);

}  // namespace gpuenv::prefix
