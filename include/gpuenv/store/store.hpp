// Each artifact is hashed and unpacked once, into an entry named by its SHA-256. An entry is complete
// and durable before one rename publishes it, so an entry that exists is whole, and writers need no lock.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpuenv/archive/unpack.hpp"
#include "gpuenv/base/reporter.hpp"
#include "gpuenv/fetch/fetcher.hpp"
#include "gpuenv/os/files.hpp"

namespace gpuenv::store {

struct Entry {
  Sha256 sha256;
  std::uint64_t size = 0;                // of the archive
  fs::path root;                         // of the unpacked, read-only files
  std::vector<archive::Member> members;  // sorted by path

  /// Null when there is none.
  [[nodiscard]] const archive::Member* find(std::string_view path) const;
  [[nodiscard]] Strings paths() const;
};

struct Artifact {
  std::string file;  // its ending tells the format
  std::string source;
  std::string url;
  std::optional<Sha256> sha256;  // when unknown, whatever arrives is taken
  std::optional<std::uint64_t> size;
};

/// Of the names, types and content of these files and links. Locks hold it, so it must never change.
Sha256 digest_of_tree(const fs::path& folder, Strings paths);

class Store {
 public:
  explicit Store(fs::path home) : home_(std::move(home)) {}

  [[nodiscard]] bool contains(const Sha256& sha256) const;
  [[nodiscard]] Entry open(const Sha256& sha256) const;

  /// Downloads, hashes and unpacks in one overlapped pass, several artifacts at a time, largest first.
  /// Returns their digests in the order given. A wrong digest is Failure::download. What was complete
  /// before a failure is kept.
  std::vector<Sha256> fetch(const std::vector<Artifact>& artifacts, fetch::Fetcher& fetcher, Reporter& reporter) const;
  Sha256 add_file(const fs::path& file) const;
  /// Copies those `paths` of a folder into an entry named by `digest_of_tree`, under one top folder.
  Sha256 add_tree(const fs::path& folder, Strings paths) const;
  /// Removes the entry if one of its files is missing or has another size.
  void drop_if_damaged(const Sha256& sha256) const;
  void drop(const Sha256& sha256) const;

  /// The wheel that the build described by `key` gave, if the store still has it.
  [[nodiscard]] std::optional<Sha256> find_built(const Sha256& key) const;
  void note_built(const Sha256& key, const Sha256& wheel) const;

  /// A temporary folder on the store's filesystem.
  [[nodiscard]] os::ScopedFolder scratch() const;
  /// Removes the temporary folders of processes that were killed.
  void sweep() const;

 private:
  fs::path home_;
};

}  // namespace gpuenv::store
