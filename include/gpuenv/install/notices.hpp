#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/prefix/environments.hpp"

namespace gpuenv::install {

/// Names the licence of each of NVIDIA's products that came as an archive, the first time in this home.
void show_licences(const prefix::Generation& generation, const lock::Target& target, const fs::path& home,
                   Reporter& reporter);

}  // namespace gpuenv::install
