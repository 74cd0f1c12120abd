// A lock in other tools' formats.
#pragma once

#include <functional>

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/lock/lockfile.hpp"

namespace gpuenv::interop {

struct Exported {
  std::string name;  // of the environment
  fs::path lock_file;
  const lock::Target& target;
  /// Both without credentials. A file's may take a request.
  std::function<std::string(const std::string& source)> address_of;
  std::function<std::string(const lock::Package&)> url_of;
  Reporter& reporter;  // hears of what a format cannot hold
};

std::string conda_explicit(const Exported& what);
std::string environment_yml(const Exported& what);
std::string requirements(const Exported& what);
std::string pylock(const Exported& what);
std::string cyclonedx(const Exported& what);
std::string dockerfile(const Exported& what);
std::string apptainer(const Exported& what);

}  // namespace gpuenv::interop
