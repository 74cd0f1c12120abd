#include "gpuenv/os/user_files.hpp"

#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "gpuenv/os/reading.hpp"
#include "gpuenv/os/system_error.hpp"
#include "gpuenv/os/temporary.hpp"
#include "gpuenv/os/umask.hpp"
#include "naming_destination.hpp"

namespace gpuenv::os {
namespace {

constexpr int most_links = 40;

/// Follows the symlinks at the end of a path to a file that may not exist yet. It stops at a symlink in /proc, such as
/// the one behind /dev/stdout, because that stands for an open file and not for a name.
fs::path follow_links(const fs::path& given) {
  fs::path path = fs::absolute(given);
  for (int links = 0; fs::is_symlink(path); ++links) {
    if (links == most_links) throw system_error("write", given.native(), ELOOP);
    struct statfs filesystem {};
    if (statfs(path.parent_path().c_str(), &filesystem) == 0 && filesystem.f_type == PROC_SUPER_MAGIC) break;
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

/// Writes the new content under a temporary name, and then renames or copies it into the user's file.
class Saver {
 public:
  Saver(const fs::path& path, bool is_private) : path_(follow_links(path)), is_private_(is_private) {}
  Saver(const Saver&) = delete;
  Saver& operator=(const Saver&) = delete;
  ~Saver() {
    if (!staged_.empty()) unlink(staged_.c_str());
  }

  bool save(const std::function<void(File&)>& write, std::optional<std::string_view> expected = std::nullopt) {
    const fs::file_status status = fs::symlink_status(path_);
    if (fs::exists(status) && !fs::is_regular_file(status)) {
      const auto own =
          is_same_file(path_.parent_path(), "/proc/self/fd") ? parse_unsigned(path_.filename().native()) : std::nullopt;
      File stream = own ? File::duplicate(static_cast<int>(*own), path_) : File::open_existing(path_, true);
      write(stream);
      return true;
    }
    fs::create_directories(path_.parent_path());
    const bool exists = fs::exists(status);
    std::optional<ScopedDirectory> elsewhere;
    if (exists && access(path_.parent_path().c_str(), W_OK) != 0) {
      elsewhere.emplace(ScopedDirectory::temporary(fs::temp_directory_path()));
    }
    const File content = stage(elsewhere ? elsewhere->path() / "new" : staged_sibling(path_), exists, write);
    if (expected && try_read_file(path_) != *expected) return false;
    if (elsewhere || (exists && !keeps_identity_ && access(path_.c_str(), W_OK) == 0) || !rename_into_place()) {
      copy_into_place(content);
    }
    return true;
  }

 private:
  File stage(const fs::path& staged, bool exists, const std::function<void(File&)>& write) {
    try {
      File file = File::create(staged, exists || is_private_ ? Access::owner_only : Access::writable);
      staged_ = staged;
      if (exists && is_private_) fs::permissions(path_, fs::perms::owner_read | fs::perms::owner_write);
      write(file);
      keeps_identity_ = exists && file.take_permissions_of(path_) && fs::hard_link_count(path_) == 1;
      file.sync();
      return file;
    } catch (const Error& error) {
      throw naming_destination(error, staged, path_);
    }
  }

  /// Returns false for a file that is a mount point, as it is when Docker mounts a single file.
  bool rename_into_place() {
    if (rename(staged_.c_str(), path_.c_str()) != 0) {
      if (errno == EBUSY) return false;
      throw system_error("replace", path_.native());
    }
    staged_.clear();
    File::open(path_.parent_path()).sync();
    return true;
  }

  void copy_into_place(const File& content) const {
    File file = File::open_existing(path_, false);
    file.copy_from(content);
    file.truncate(content.size());
    file.sync();
  }

  const OwnUmask umask_;
  const fs::path path_;
  const bool is_private_;
  fs::path staged_;
  // This tells whether a rename would keep the owner, the group and the hard links.
  bool keeps_identity_ = false;
};

}  // namespace

void save_file(const fs::path& path, std::string_view bytes) {
  save_file_by(path, [&](File& file) { file.write(bytes); });
}

void save_file_by(const fs::path& path, const std::function<void(File&)>& write) {
  Saver(path, false).save(write);
}

void save_private_file(const fs::path& path, std::string_view bytes) {
  Saver(path, true).save([&](File& file) { file.write(bytes); });
}

bool save_if_unchanged(const fs::path& path, std::string_view expected, std::string_view bytes) {
  return Saver(path, false).save([&](File& file) { file.write(bytes); }, expected);
}

fs::path real_directory_of(const fs::path& path) {
  return follow_links(path).parent_path();
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  struct stat first {};
  struct stat second {};
  if (stat(a.c_str(), &first) == 0 && stat(b.c_str(), &second) == 0) {
    return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
  }
  return fs::absolute(a).lexically_normal() == fs::absolute(b).lexically_normal();
}

}  // namespace gpuenv::os
