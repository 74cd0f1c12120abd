// A pack is one file with everything that one target of a lockfile installs, for a machine that has no network:
//
//     gpuenv-pack 1
//     <a .tar.zst for each package: its unpacked files, or those of the wheel that was built from it>
//     <JSON: the lockfile, and each part's offset, size and SHA-256>
//     <the JSON's offset, as 20 digits>
//
// The parts are not the bytes that the lockfile pins, so they cannot be checked against its hashes. They therefore
// enter the store under their own digests, and serve only the environments that are made from this pack.
#pragma once

#include "gpuenv/prefix/install.hpp"

namespace gpuenv::interop {

/// Writes the pack of a lockfile that has one target, and returns its size. A regular file appears whole or not at all.
std::uint64_t write_pack(const fs::path& file, const lock::Lockfile& lock, const prefix::EntryOf& entry_of);

class Pack {
 public:
  /// Tells whether `file` begins as a pack does.
  static bool is_one(const fs::path& file);
  /// Reads the pack's table of contents, and throws if the pack is truncated or from a newer gpuenv.
  explicit Pack(fs::path file);

  [[nodiscard]] const lock::Lockfile& lock() const { return lock_; }
  /// Returns the digest of the store entry that `unpack` would use for one of the pack's packages. That is the
  /// package's own entry if the store has it, and otherwise that of its part.
  [[nodiscard]] Sha256 entry_of(const store::Store& store, const lock::Package& package) const;
  /// Unpacks the parts that the store lacks, on all cores, and returns a function that finds each package's entry.
  [[nodiscard]] prefix::EntryOf unpack(const store::Store& store) const;

 private:
  fs::path file_;
  lock::Lockfile lock_;
  std::vector<store::Slice> parts_;  // They are in the order of the target's packages.
};

}  // namespace gpuenv::interop
