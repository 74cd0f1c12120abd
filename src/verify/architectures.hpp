#pragma once

#include "binaries.hpp"
#include "context.hpp"

namespace gpuenv::verify {

/// Checks that the binaries hold code for the GPUs. Where no GPU is known, it checks them against every GPU that
/// `promised`, the needs recorded in the lockfile, allows. It also notes in `context` whether this host's driver has to
/// compile PTX.
Check check_architectures(Context& context, const std::vector<Binary>& binaries, const nvidia::Needs& promised);

}  // namespace gpuenv::verify
