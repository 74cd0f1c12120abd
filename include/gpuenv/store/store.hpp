// Each artifact is hashed and unpacked once, into an entry named by its SHA-256. An entry is complete
// and durable before one rename publishes it, so an entry that exists is whole, and writers need no lock.
#pragma once

#include <memory>
#include <optional>
#include <set>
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
  bool has_fallback = false;  // if it is missing or wrong at this address, the others are still fetched
};

/// A compressed tar inside a larger file.
struct Slice {
  std::string name;  // for messages
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  Sha256 sha256;
};

/// Of the names, types and content of these files and links. Locks hold it, so it must never change.
Sha256 digest_of_tree(const fs::path& directory, Strings paths);

class Claims;

class Store {
 public:
  /// Each entry that it is asked about is safe from collection for as long as it lives.
  explicit Store(fs::path home);
  /// One that protects nothing.
  static Store for_collection(fs::path home);

  [[nodiscard]] bool contains(const Sha256& sha256) const;
  [[nodiscard]] Entry open(const Sha256& sha256) const;

  /// Downloads, hashes and unpacks in one overlapped pass, several artifacts at a time, largest first.
  /// Returns their digests in the order given. A wrong digest is Failure::download. What was complete
  /// before a failure is kept, and what was begun is resumed by a later call. A file that another process is
  /// fetching is waited for.
  std::vector<Sha256> fetch(const std::vector<Artifact>& artifacts, fetch::Fetcher& fetcher, Reporter& reporter) const;
  Sha256 add_file(const fs::path& file) const;
  /// Unpacks them on all cores. A wrong digest is Failure::download.
  void add_slices(const fs::path& file, std::vector<Slice> slices) const;
  /// Copies those `paths` of a directory into an entry named by `digest_of_tree`, under one top directory.
  Sha256 add_tree(const fs::path& directory, Strings paths) const;
  /// Removes the entry if one of its files is missing or has another size.
  void drop_if_damaged(const Sha256& sha256) const;
  void drop(const Sha256& sha256) const;

  /// The wheel that the build described by `key` gave, if the store still has it.
  [[nodiscard]] std::optional<Sha256> find_built(const Sha256& key) const;
  void note_built(const Sha256& key, const Sha256& wheel) const;

  /// A temporary directory on the store's filesystem.
  [[nodiscard]] os::ScopedDirectory scratch() const;
  /// Removes the temporary directories of processes that were killed.
  void sweep() const;

  /// The names of the entries that running processes have asked about. Throws if that cannot be known.
  [[nodiscard]] std::set<std::string> claimed() const;
  /// The directories of all entries but those.
  [[nodiscard]] std::vector<fs::path> entries_beside(const std::set<std::string>& kept) const;
  /// Partial downloads, and the temporary directories of processes that were killed.
  [[nodiscard]] std::vector<fs::path> stale_files() const;
  void forget_lost_builds() const;
  /// For an entry that is about to be published.
  void claim(const Sha256& sha256) const;

 private:
  fs::path home_;
  std::shared_ptr<Claims> claims_;
};

}  // namespace gpuenv::store
