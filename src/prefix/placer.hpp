#pragma once

#include <future>
#include <set>

#include "gpuenv/prefix/inventory.hpp"
#include "gpuenv/store/store.hpp"

namespace gpuenv::prefix {

/// Puts files into a prefix, and is the only code that does. It keeps the inventory, lets nothing land
/// outside, and settles a path that two packages own: the later one wins.
class Placer {
 public:
  explicit Placer(const fs::path& root) : root_(root), real_root_(fs::canonical(root)) {}

  /// Whose files the following ones are.
  void set_owner(std::string owner) { owner_ = std::move(owner); }

  /// A member as it is: files share their content with the store.
  void place(const std::string& path, const store::Entry& entry, const archive::Member& member);
  /// The same, for an archive that lists no digests.
  void place_unlisted(const std::string& path, const store::Entry& entry, const archive::Member& member);
  void write(const std::string& path, std::string_view bytes, bool program = false);
  void link(const std::string& path, const fs::path& target);
  /// Changes a few bytes of a placed file, in a copy of its own.
  void patch(const std::string& path, std::uint64_t offset, std::string_view bytes);
  /// Returns the folder's real path, since a link may lead to it.
  std::string make_folder(const std::string& path);

  /// From now on files are made on another thread, and are there only after `settle`.
  void begin_batch() { is_batching_ = true; }
  void settle();

  [[nodiscard]] const fs::path& root() const { return root_; }
  [[nodiscard]] Inventory& inventory() { return inventory_; }
  /// The paths that no package's list of digests describes: links, and files that were written or patched.
  [[nodiscard]] Strings own_work() const;
  /// One line for each pair of packages that own a path with different content.
  [[nodiscard]] Strings clashes() const;

 private:
  void make_file(std::function<void()> job, std::size_t bytes);
  /// Starts the pending jobs, once the earlier ones are done.
  void hand_over();
  void catch_up();
  /// Clears the way and records the file. `same` tells whether what is there has the new content.
  fs::path claim(const std::string& path, bool is_link, std::uint64_t size,
                 const std::function<bool(const fs::path&)>& same);

  fs::path root_;
  fs::path real_root_;
  std::string owner_;
  Inventory inventory_;
  std::set<std::string> own_work_;
  std::map<std::string, std::string> folders_;
  std::map<std::pair<std::string, std::string>, Strings> clashes_;
  os::FileSharer sharer_;
  bool is_batching_ = false;
  std::vector<std::function<void()>> pending_;
  std::future<void> running_;  // last, so that it ends before the rest goes
};

}  // namespace gpuenv::prefix
