#pragma once

#include <set>
#include <unordered_map>

#include "gpuenv/base/worker_pool.hpp"
#include "gpuenv/prefix/file_manifest.hpp"
#include "gpuenv/prefix/link_mode.hpp"
#include "gpuenv/store/store.hpp"
#include "link_batch.hpp"

namespace gpuenv::prefix {

/// Puts files into a prefix, and is the only code that does. It keeps the file manifest and lets nothing land outside
/// the prefix. When two packages own one path, a directory wins over a file, and otherwise the later package wins.
/// On Windows, paths that differ only in case are one path, and a directory keeps the spelling that it was made with.
class Linker {
 public:
  Linker(const fs::path& root, LinkMode link_mode);

  /// Names the package that the following files belong to.
  void set_owner(std::string_view owner) { owner_ = keep(owner); }

  /// Installs a member unchanged. A file shares its content with the store as far as the link mode allows.
  void place(const std::string& path, const store::Entry& entry, const archive::Member& member);
  /// Works like `place`, for a member whose package lists no digest for it, and adds the path to `own_work`.
  void place_unlisted(const std::string& path, const store::Entry& entry, const archive::Member& member);
  /// Installs a copy of a binary file, with the prefix in place of `placeholder`. `is_listed` says that its package
  /// lists the digest of the original.
  void place_relocated(const std::string& path, const store::Entry& entry, const archive::Member& member,
                       const std::string& placeholder, bool is_listed);
  /// Installs a file with the given content, which is executable if `program` is set.
  void write(const std::string& path, std::string bytes, bool program = false);
  /// Installs a symlink to `target`.
  void link(const std::string& path, const fs::path& target);
  /// Gives an installed file a second path without a symlink. The linker must have settled since it was installed.
  void alias(const std::string& path, const std::string& existing);
  /// Overwrites a few bytes of an installed file. The file is first replaced by a copy, so that the store is unchanged.
  void patch(const std::string& path, std::uint64_t offset, std::string_view bytes);
  /// Creates a directory and its parents. Returns its real path within the prefix, which differs from `path` when that
  /// leads through a symlink. Throws if it would lie outside the prefix.
  std::string make_directory(const std::string& path) { return std::string(make_directory(path, 0)); }

  /// Waits for the files and symlinks, which are made on other threads. The linker also forgets what it knew about the
  /// directories, so that other code may change them now.
  void settle();

  [[nodiscard]] const fs::path& root() const { return root_; }
  [[nodiscard]] InstalledFiles& files() { return files_; }
  /// Returns the paths that no package's list of digests describes: symlinks, and files that were written or patched.
  [[nodiscard]] Strings own_work() const;
  /// Maps the path of each alias to that of its file.
  [[nodiscard]] const TextMap& aliases() const { return aliases_; }
  /// Returns a warning for each pair of packages that own a path with different content.
  [[nodiscard]] Strings clashes() const;

 private:
  /// Creates a file or a symlink at the path that it is given.
  using Maker = std::function<void(const fs::path&)>;

  /// Returns a copy of the text that lives as long as the linker.
  std::string_view keep(std::string_view text);
  std::string_view make_directory(std::string_view path, int links_followed);
  /// Where a file goes, and what is there.
  struct Slot {
    enum class Holds { nothing, file, directory };
    std::string_view real;
    Holds holds = Holds::nothing;
    InstalledFile old;
  };
  /// Makes the file's directory and lists the file, unless a directory has its path. The caller has to create it.
  Slot claim(std::string_view path, bool is_link, std::uint64_t size);
  /// Lists a file, and queues `make` to create it. `work` is the number of bytes that this writes. Returns the file's
  /// real path.
  std::string put(const std::string& path, bool is_link, std::uint64_t size, std::size_t work, Maker make);
  void start_batch();
  /// Waits until all listed files exist.
  void finish_jobs();
  /// Returns the spelling under which the prefix has this path, which is the given one for a new path.
  std::string_view spelling_of(std::string_view path);
  void respell(std::string_view known, std::string_view path);
  /// Overwrites a file that is already installed, and records a conflict if another package's content was different.
  void replace(const Slot& slot, const Maker& make);

  fs::path root_;
  fs::path real_root_;
  LinkMode link_mode_;
  bool folds_case_;
  std::pmr::monotonic_buffer_resource memory_;  // An environment has tens of thousands of paths.
  std::string_view owner_;
  InstalledFiles files_{&memory_};
  // Packages list their files in order, so the next one goes here.
  InstalledFiles::iterator after_last_ = files_.end();
  std::set<std::string> own_work_;
  std::unordered_map<std::string_view, std::string_view> real_directories_;   // These are `make_directory`'s results.
  std::unordered_map<std::string_view, std::string_view> directory_owners_;   // The keys are real paths.
  std::map<std::pair<std::string_view, std::string_view>, Strings> clashes_;  // A key is the loser and the winner.
  std::unordered_map<std::string, std::string_view> spellings_;               // The keys are folded paths.
  std::map<std::string_view, Strings> lost_to_case_;                          // The keys are owners.
  LinkBatch batch_;
  TextMap aliases_;
  os::FileSharer sharer_;
  WorkerPool jobs_;  // This is declared last, so that its jobs end before the other members are destroyed.
};

}  // namespace gpuenv::prefix
