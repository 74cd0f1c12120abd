#include "file_times.hpp"

#include "gpuenv/prefix/file_manifest.hpp"
#include "gpuenv/prefix/layout.hpp"

namespace gpuenv::prefix {

InstallationTimes InstallationTimes::of(const fs::path& prefix) {
  const auto modified = [](const fs::path& file) { return os::status_of(file).value_or(os::FileStatus{}).modified; };
  return {modified(lockfile_in(prefix)), modified(file_manifest_path(prefix))};
}

}  // namespace gpuenv::prefix
