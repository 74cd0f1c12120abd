// How `gc` and other commands keep out of each other's way without a lock. A command first says what it needs, by
// a claim or a lease, then waits for the collections that are under way, and only then looks whether it is there.
// A collection first announces itself, and then reads the claims and leases. So one of the two sees the other.
#pragma once

#include <chrono>

#include "gpuenv/os/files.hpp"

namespace gpuenv::store {

/// The announcement. It is for choosing and renaming, which is quick; deleting comes after it.
class Collection {
 public:
  explicit Collection(const fs::path& home);

  /// Throws once it has lasted so long that others may have stopped waiting for it.
  void require_in_force() const;

 private:
  std::chrono::system_clock::time_point started_ = std::chrono::system_clock::now();
  os::ScopedDirectory mark_;
};

void await_collections(const fs::path& home);

}  // namespace gpuenv::store
