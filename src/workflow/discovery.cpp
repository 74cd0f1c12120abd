#include "gpuenv/workflow/discovery.hpp"

#include "gpuenv/manifest/document.hpp"
#include "gpuenv/os/directory_facts.hpp"
#include "gpuenv/os/paths.hpp"

namespace gpuenv::workflow {
namespace {

std::optional<fs::path> find_upwards(const Strings& names) {
  std::error_code ignored;
  fs::path up;
  for (fs::path directory = fs::current_path(ignored);; directory = directory.parent_path(), up /= "..") {
    for (const std::string& name : names) {
      const fs::path file = up / name;
      if (!fs::exists(file, ignored) || (manifest::is_pyproject(file) && !manifest::is_pyproject_manifest(file))) {
        continue;
      }
      // Anyone can leave a manifest in /tmp, and it must not run its code for those who work below that directory.
      if (up.empty() || !os::is_strangers_file(file)) return file;
    }
    if (!directory.has_relative_path()) return std::nullopt;
  }
}

}  // namespace

std::optional<fs::path> local_manifest() {
  return find_upwards({"gpuenv.yaml", "gpuenv.yml", "pyproject.toml"});
}

std::optional<fs::path> local_project() {
  return find_upwards({"gpuenv.yaml", "gpuenv.yml", "pyproject.toml", "gpuenv.lock"});
}

std::string pyproject_hint() {
  std::error_code ignored;
  return fs::exists("pyproject.toml", ignored) ? "the line [tool.gpuenv] makes pyproject.toml a manifest" : "";
}

bool is_inside_project(const fs::path& file) {
  std::error_code deleted;
  const fs::path here = fs::current_path(deleted);
  return !deleted && os::is_within(here, fs::absolute(file).lexically_normal().parent_path());
}

}  // namespace gpuenv::workflow
