// The store unpacks each artifact once, into an entry that is named by the artifact's SHA-256. An entry is complete and
// durable before one rename publishes it, so an entry that exists is whole, and writers need no lock.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/fetch/fetcher.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/store/artifact.hpp"
#include "gpuenv/store/entry.hpp"
#include "gpuenv/store/slices.hpp"
#include "gpuenv/store/trees.hpp"

namespace gpuenv::store {

class Claims;

class Store {
 public:
  /// Opens the store under `home`. Each entry that the object is asked about is claimed, which keeps `gc` from removing
  /// it for as long as the object lives.
  explicit Store(fs::path home);
  /// Opens the store without claiming anything.
  static Store for_collection(fs::path home);

  [[nodiscard]] bool contains(const Sha256& sha256) const;
  [[nodiscard]] Entry open(const Sha256& sha256) const;

  /// Downloads, hashes and unpacks several artifacts at a time, largest first, and returns their digests in the order
  /// given. A wrong digest throws Failure::download. The entries that were complete before a failure are kept, and a
  /// later call resumes the partial downloads. If another process is already fetching a file, this one waits for it.
  std::vector<Sha256> fetch(const std::vector<Artifact>& artifacts, fetch::Fetcher& fetcher, Reporter& reporter) const;
  /// Unpacks a local archive, and returns its digest.
  Sha256 add_file(const fs::path& file) const;
  /// Unpacks slices of `file` on all cores. A wrong digest throws Failure::download.
  void add_slices(const fs::path& file, std::vector<Slice> slices) const;
  /// Copies `paths` from a directory into an entry, under one top directory. Returns the entry's name, which is their
  /// `digest_of_tree`.
  Sha256 add_tree(const fs::path& directory, Strings paths, const RecordedTypes& recorded = {}) const;
  /// Tells whether the entry exists, but has an unreadable index or a file that is missing or of the wrong size.
  [[nodiscard]] bool is_damaged(const Sha256& sha256) const;
  void drop(const Sha256& sha256) const;
  /// Returns where the bytecode of an entry's modules is kept, which goes when the entry does. It may not exist.
  [[nodiscard]] fs::path bytecode_directory(const Sha256& sha256) const;

  /// Returns the wheel that the build with this `key` produced, if the store still has it.
  [[nodiscard]] std::optional<Sha256> find_built(const Sha256& key) const;
  void note_built(const Sha256& key, const Sha256& wheel) const;

  /// Makes a temporary directory on the store's filesystem.
  [[nodiscard]] os::ScopedDirectory scratch() const;
  /// Removes the temporary directories of processes that were killed, but keeps their partial downloads.
  void sweep() const;

  /// Returns the names of the entries that running processes have claimed. Throws if some claims cannot be read.
  [[nodiscard]] std::set<std::string> claimed() const;
  /// Lists the directories of all entries whose names are not in `kept`.
  [[nodiscard]] std::vector<fs::path> entries_beside(const std::set<std::string>& kept) const;
  /// Lists the partial downloads, and the temporary directories of processes that were killed.
  [[nodiscard]] std::vector<fs::path> stale_files() const;
  /// Removes the notes of builds whose wheels are no longer in the store.
  void forget_lost_builds() const;

 private:
  fs::path home_;
  std::shared_ptr<Claims> claims_;
};

}  // namespace gpuenv::store
