#include "core/hashes.hpp"

#include <fmt/core.h>

namespace gpuenv::resolve {
namespace {

/// A channel may have different builds under one file name in two subdirs, and another target's pin may be one of them.
bool is_same_file(const lock::Package& a, const lock::Package& b) {
  return a.file == b.file && a.source_path() == b.source_path() &&
         (!a.is_conda() || a.conda().subdir == b.conda().subdir);
}

}  // namespace

void fill_in_hash(lock::Package& package, ListedHash listed, const ResolveRequest& request, Reporter& reporter,
                  const std::function<distribution::FileHash()>& ask) {
  const lock::Package* pin = request.pin(package.ecosystem(), package.name);
  if (pin != nullptr && is_same_file(*pin, package)) {
    if (listed.sha256.value_or(pin->sha256) == pin->sha256) {
      listed = {pin->sha256, pin->size};
    } else {
      reporter.warn(fmt::format("{} on {} no longer has the SHA-256 that was locked; the lockfile now has the new one",
                                package.file, package.source()));
    }
  }
  const distribution::FileHash hash =
      listed.sha256 && listed.size > 0 ? distribution::FileHash{*listed.sha256, listed.size} : ask();
  package.sha256 = hash.sha256;
  package.size = hash.size;
}

}  // namespace gpuenv::resolve
