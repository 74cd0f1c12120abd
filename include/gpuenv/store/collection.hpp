// This protocol keeps `gc` and other commands out of each other's way without a lock. A command first records what it
// needs, by a claim or a lease. It then waits for the collections that are under way, and only after that looks whether
// what it needs is there. A collection first announces itself, and then reads the claims and leases. However the steps
// interleave, at least one of the two sees the other.
#pragma once

#include <chrono>

#include "gpuenv/os/files.hpp"

namespace gpuenv::store {

/// Announces a collection for as long as it lives. It should cover only choosing what to remove and renaming that away,
/// which is quick. The deleting comes afterwards.
class Collection {
 public:
  explicit Collection(const fs::path& home);

  /// Throws once the collection has lasted so long that other commands may have stopped waiting for it.
  void require_in_force() const;

 private:
  std::chrono::system_clock::time_point started_ = std::chrono::system_clock::now();
  os::ScopedDirectory mark_;
};

/// Waits until the collections that are now under way have ended.
void await_collections(const fs::path& home);

}  // namespace gpuenv::store
