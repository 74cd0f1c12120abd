#include "lockfile_warnings.hpp"

#include <fmt/core.h>

#include "gpuenv/workflow/project.hpp"
#include "staleness.hpp"

namespace gpuenv::workflow {

void warn_of_inconsistencies(const lock::Lockfile& lock, const fs::path& file,
                             const lock::Inconsistencies& inconsistencies, const manifest::Manifest* manifest,
                             Reporter& reporter) {
  if (!inconsistencies.all().empty()) {
    reporter.warn(fmt::format("{} is not a complete and consistent solution; 'gpuenv lock' corrects it\n  {}",
                              file.string(), join(inconsistencies.all(), "\n  ")));
  }
  bool may_be_public =
      manifest != nullptr && lock.manifest != manifest->fingerprint && manifest->indexes != Strings{"pypi"};
  for (const lock::Target& target : lock.targets) {
    for (const lock::Package& package : target.packages) {
      if (may_be_public && package.source() != "pypi" && contains(manifest->indexes, package.source())) {
        may_be_public = false;
      }
      if (!package.has_secret_url()) continue;
      reporter.warn(fmt::format("{} may hold a token, in the URL of {}; 'gpuenv lock --refresh' takes it out",
                                file.string(), package.name));
    }
  }
  if (may_be_public) {
    reporter.warn(fmt::format(
        "{} was written without asking the indexes that {} names, and may hold public namesakes of private packages; "
        "'gpuenv lock --refresh' asks them",
        file.string(), manifest->file.string()));
  }
}

void warn_of_inconsistencies(const lock::Lockfile& lock, const fs::path& file,
                             const std::optional<manifest::Manifest>& manifest, Reporter& reporter) {
  const manifest::Manifest* locked = manifest && is_lock_of(lock, *manifest) ? &*manifest : nullptr;
  warn_of_inconsistencies(lock, file, lock::find_inconsistencies(lock, locked, *recipes_of(manifest)), locked,
                          reporter);
}

}  // namespace gpuenv::workflow
