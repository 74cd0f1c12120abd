#pragma once

#include <vector>

#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/prefix/entry_of.hpp"

namespace gpuenv::install {

/// Supplies an installation with packages, from their sources or from a pack. Only `prepare` changes the store.
class PackageSource {
 public:
  virtual ~PackageSource() = default;

  virtual const store::Store& store() = 0;
  /// Returns the store entry that would be installed for `package`, whether or not the store has it.
  virtual Sha256 entry_of(const lock::Package& package, const lock::Target& target) = 0;
  /// Lists what `prepare` would download if the store lacked the entries of `dropped`, build dependencies included.
  virtual std::vector<lock::Package> downloads(const lock::Target& target,
                                               const std::vector<lock::Package>& dropped) = 0;
  /// Downloads, builds or unpacks whatever the store lacks. The result is valid for as long as this object lives.
  virtual prefix::EntryOf prepare(const lock::Target& target) = 0;
};

}  // namespace gpuenv::install
