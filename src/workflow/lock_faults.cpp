#include "lock_faults.hpp"

#include <fmt/core.h>

#include "gpuenv/distribution/local_projects.hpp"
#include "owning_manifest.hpp"

namespace gpuenv::workflow {

bool is_lock_of(const lock::Lockfile& lock, const manifest::Manifest& manifest) {
  return lock.manifest == manifest.fingerprint || lock.manifest == manifest.former_fingerprint;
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

void warn_of_faults(const lock::Lockfile& lock, const fs::path& file, const lock::Faults& faults,
                    const manifest::Manifest* manifest, Reporter& reporter) {
  if (!faults.all().empty()) {
    reporter.warn(fmt::format("{} is not a complete and consistent solution; 'gpuenv lock' corrects it\n  {}",
                              file.string(), join(faults.all(), "\n  ")));
  }
  bool may_be_namesakes =
      manifest != nullptr && lock.manifest != manifest->fingerprint && manifest->indexes != Strings{"pypi"};
  for (const lock::Target& target : lock.targets) {
    for (const lock::Package& package : target.packages) {
      if (may_be_namesakes && package.source() != "pypi" && contains(manifest->indexes, package.source())) {
        may_be_namesakes = false;
      }
      if (!package.has_secret_url()) continue;
      reporter.warn(fmt::format("{} may hold a token, in the URL of {}; 'gpuenv lock --refresh' takes it out",
                                file.string(), package.name));
    }
  }
  if (may_be_namesakes) {
    reporter.warn(fmt::format(
        "{} was written without asking the indexes that {} names, and may hold public namesakes of private packages; "
        "'gpuenv lock --refresh' asks them",
        file.string(), manifest->file.string()));
  }
}

void warn_of_faults(const lock::Lockfile& lock, const fs::path& file, const std::optional<manifest::Manifest>& manifest,
                    Reporter& reporter) {
  const manifest::Manifest* locked = manifest && is_lock_of(lock, *manifest) ? &*manifest : nullptr;
  warn_of_faults(lock, file, lock::find_faults(lock, locked, *recipes_of(manifest)), locked, reporter);
}

}  // namespace gpuenv::workflow
