#include "gpuenv/binary/path_variable.hpp"

namespace gpuenv::binary {

std::vector<fs::path> PathVariable::directories(const os::Environment& environment) const {
  std::vector<fs::path> found;
  for (const std::string& directory : split(os::lookup(environment, name), separator)) {
    if (!directory.empty()) found.emplace_back(directory);
  }
  return found;
}

void PathVariable::prepend(os::Environment& environment, const fs::path& directory) const {
  std::string& value = environment[name];
  value = directory.string() + (value.empty() ? "" : separator + value);
}

}  // namespace gpuenv::binary
