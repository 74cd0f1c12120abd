#include "staleness.hpp"

#include <algorithm>

#include "gpuenv/distribution/local_projects.hpp"

namespace gpuenv::workflow {

bool is_lock_of(const lock::Lockfile& lock, const manifest::Manifest& manifest) {
  return lock.manifest == manifest.fingerprint || std::ranges::count(manifest.former_fingerprints, lock.manifest) > 0;
}

std::string reason_for_staleness(const lock::Lockfile& lock, const fs::path& file, const manifest::Manifest& manifest) {
  if (const std::string directory = distribution::changed_project(lock, file); !directory.empty()) {
    return "the project in " + directory + " has changed";
  }
  if (!is_lock_of(lock, manifest)) return manifest.file.string() + " has changed";
  for (const lock::Target& target : lock.targets) {
    for (const lock::Package& package : target.packages) {
      const auto isolated = manifest.isolation.find(package.name);
      if (!package.build.is_isolated() && isolated != manifest.isolation.end() && isolated->second) {
        return package.name + " is now to be built in isolation";
      }
    }
  }
  return "";
}

}  // namespace gpuenv::workflow
