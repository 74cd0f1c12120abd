#pragma once

#include <mutex>
#include <set>

#include "gpuenv/os/files.hpp"

namespace gpuenv::store {

/// The entries that this process has asked about, as lines of a file in a temporary directory of its own.
class Claims {
 public:
  explicit Claims(fs::path home) : home_(std::move(home)) {}

  /// After this, no collection takes the entry. Does nothing where it cannot write.
  void add(const Sha256& entry);
  /// Those of all running processes. Throws if some cannot be read.
  static std::set<std::string> read_all(const fs::path& home);

 private:
  const fs::path home_;
  std::mutex mutex_;
  std::set<std::string> made_;
  std::optional<os::ScopedDirectory> directory_;
  std::optional<os::File> file_;
};

}  // namespace gpuenv::store
