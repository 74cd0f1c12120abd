// What the operating system knows of NVIDIA's GPUs, without any of NVIDIA's libraries.
#pragma once

#include <optional>

#include "gpuenv/base/numeric_version.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::nvidia {

struct KernelSide {
  std::optional<NumericVersion> module;  // the version of the loaded kernel module
  bool has_card = false;                 // on the PCI bus
};

/// From /proc and /sys under `root`.
KernelSide read_kernel_side(const fs::path& root);

}  // namespace gpuenv::nvidia
