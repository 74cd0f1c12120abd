#pragma once

#include <functional>

#include "core/request.hpp"
#include "gpuenv/base/reporter.hpp"
#include "gpuenv/distribution/metadata_provider.hpp"

namespace gpuenv::resolve {

/// What a source lists about a file. A size of 0 means that it lists none.
struct ListedHash {
  std::optional<Sha256> sha256;
  std::uint64_t size = 0;
};

/// Gives `package` its hash and size. They come from the previous lockfile if that has the same file, then from what
/// the source lists, and last from `ask`, which may have to download the file.
void fill_in_hash(lock::Package& package, ListedHash listed, const ResolveRequest& request, Reporter& reporter,
                  const std::function<distribution::FileHash()>& ask);

}  // namespace gpuenv::resolve
