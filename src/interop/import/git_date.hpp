#pragma once

#include <vector>

#include "gpuenv/os/environment.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::interop {

struct AsOfChoice {
  std::string
      value;  // This is a date such as "2024-05-31", or "pins". It is empty if there is neither a date nor a pin.
  std::string reason;
};

/// Chooses `as-of` for an imported file, which is the first of `files`, and for those that it includes. That is the day
/// of the last commit that changed one of them, or else "pins". Uncommitted changes make the pins the better witness,
/// provided that there are any. It contacts no remote.
AsOfChoice choose_as_of(const std::vector<fs::path>& files, bool has_pins, const os::Environment& environment);

}  // namespace gpuenv::interop
