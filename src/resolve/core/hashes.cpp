#include "core/hashes.hpp"

#include <fmt/core.h>

namespace gpuenv::resolve {

void fill_in_hash(lock::Package& package, ListedHash listed, const ResolveRequest& request, Reporter& reporter,
                  const std::function<distribution::FileHash()>& ask) {
  const lock::Package* pin = request.pin(package.ecosystem(), package.name);
  if (pin != nullptr && pin->file == package.file && pin->source_path() == package.source_path()) {
    if (listed.sha256.value_or(pin->sha256) == pin->sha256) {
      listed = {pin->sha256, pin->size};
    } else {
      reporter.warn(fmt::format("{} on {} no longer has the SHA-256 that was locked; the lock now has the new one",
                                package.file, package.source()));
    }
  }
  const distribution::FileHash hash =
      listed.sha256 && listed.size > 0 ? distribution::FileHash{*listed.sha256, listed.size} : ask();
  package.sha256 = hash.sha256;
  package.size = hash.size;
}

}  // namespace gpuenv::resolve
