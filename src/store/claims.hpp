#pragma once

#include <mutex>
#include <set>

#include "gpuenv/os/files.hpp"

namespace gpuenv::store {

/// The entries that this process has claimed. They are the lines of a file in a temporary directory of its own, where
/// `gc` finds them.
class Claims {
 public:
  /// An object that is not enabled claims nothing.
  Claims(fs::path home, bool is_enabled) : home_(std::move(home)), is_enabled_(is_enabled) {}

  /// Claims an entry, after which no collection removes it. It does nothing where it cannot write. Any thread may call
  /// it.
  void add(const Sha256& entry);
  /// Returns the claims of all running processes. Throws if some of them cannot be read.
  static std::set<std::string> read_all(const fs::path& home);

 private:
  const fs::path home_;
  const bool is_enabled_;
  std::mutex mutex_;
  std::set<std::string> made_;
  std::optional<os::ScopedDirectory> directory_;
  std::optional<os::File> file_;
};

}  // namespace gpuenv::store
