// One file with all that a target of a lock installs.
//
//     gpuenv-pack 1
//     <a .tar.zst for each package: its unpacked files, or those of the wheel that was built from it>
//     <JSON: the lock, and each part's place and SHA-256>
//     <the JSON's offset, as 20 digits>
//
// The parts are not the bytes that the lock pins, so nothing can hold them against it. They enter the store under
// their own digests, and so serve only the environments that are made from this pack.
#pragma once

#include "gpuenv/prefix/install.hpp"

namespace gpuenv::interop {

/// `lock` has one target. A regular file appears whole or not at all. Returns the pack's size.
std::uint64_t write_pack(const fs::path& file, const lock::Lockfile& lock, const prefix::EntryOf& entry_of);

class Pack {
 public:
  static bool is_one(const fs::path& file);
  explicit Pack(fs::path file);

  [[nodiscard]] const lock::Lockfile& lock() const { return lock_; }
  /// Brings what the store lacks into it, on all cores.
  [[nodiscard]] prefix::EntryOf unpack(const store::Store& store) const;

 private:
  fs::path file_;
  lock::Lockfile lock_;
  std::vector<store::Slice> parts_;  // in the order of the packages
};

}  // namespace gpuenv::interop
