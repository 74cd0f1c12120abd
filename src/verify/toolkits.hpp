#pragma once

#include "installation.hpp"

namespace gpuenv::verify {

/// Runs the `toolkits` check of `doctor`. `loaded` has the files that `check_loading` found.
Check check_toolkits(const Context& context, const Installation& installation,
                     const std::map<std::string, fs::path>& loaded);

}  // namespace gpuenv::verify
