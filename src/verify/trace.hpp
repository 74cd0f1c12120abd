// Asks the real loader which files it would load, as ldd does. None of the libraries' code runs.
#pragma once

#include "binaries.hpp"
#include "context.hpp"

namespace gpuenv::verify {

struct Trace {
  std::map<std::string, fs::path>
      toolkit;                    // This has NVIDIA's libraries by name, with an empty path if one is missing.
  std::vector<Finding> findings;  // These report symbol versions that are missing.
};
/// Finds what the loader links to the binaries of a framework's `package` when Python loads them.
Trace trace(const Context& context, const std::vector<Binary>& binaries, const std::string& package);

/// Looks for `names` in the system's cache and default directories.
std::map<std::string, fs::path> find_in_system(const Context& context, const Strings& names);

}  // namespace gpuenv::verify
