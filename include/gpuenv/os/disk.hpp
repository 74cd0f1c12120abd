// Room on a filesystem, and locks that only save work.
#pragma once

#include <optional>
#include <vector>

#include "gpuenv/base/sha256.hpp"
#include "gpuenv/os/file.hpp"

namespace gpuenv::os {

/// Throws if `bytes` more certainly do not fit into `directory`, for its filesystem or for the user's quota.
/// `purpose` completes "... takes at least 2 GB".
void require_room(const fs::path& directory, std::uint64_t bytes, const std::string& purpose);
/// What to tell a user about that system error; empty for most.
std::string disk_hint(int code);
/// False when either is missing.
bool on_different_filesystems(const fs::path& a, const fs::path& b);
/// Whether it lies on a kind of filesystem that only one machine mounts.
bool is_on_local_filesystem(const fs::path& path);
/// What removing these trees would free: a file that also has a name elsewhere does not count.
std::uint64_t reclaimable_bytes(const std::vector<fs::path>& trees);
/// "<name>-<user's number>" under `parent`, for this user alone. Nothing if it cannot be made, or is another's.
std::optional<fs::path> private_directory(const fs::path& parent, const std::string& name);

/// Numbered locks in one file, which end with this object or its process. Where the filesystem has no locks, or
/// the file cannot be made, each is granted.
class AdvisoryLocks {
 public:
  explicit AdvisoryLocks(const fs::path& file);
  AdvisoryLocks(const AdvisoryLocks&) = delete;
  AdvisoryLocks& operator=(const AdvisoryLocks&) = delete;
  ~AdvisoryLocks();

  /// Two digests that share a number only wait for each other.
  static std::uint32_t number_for(const Sha256& digest);
  /// False only when someone else holds it. Never waits.
  [[nodiscard]] bool try_take(std::uint32_t number) const;

 private:
  int descriptor_;
};

}  // namespace gpuenv::os
