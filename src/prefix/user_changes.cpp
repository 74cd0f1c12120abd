// Hashing a whole prefix takes as long as installing it, so timestamps decide which files to hash. The file manifest is
// written at the end of the installation, after the post-link scripts, and its time is the reference:
//
// - An unlisted file that is older than the file manifest was made by a post-link script. A newer one is the user's.
// - A listed file of unchanged kind and size is hashed only if it may have been written since.
#include "gpuenv/prefix/user_changes.hpp"

#include <algorithm>

#include "gpuenv/prefix/digests.hpp"
#include "gpuenv/prefix/layout.hpp"

namespace gpuenv::prefix {
namespace {

/// Tells whether a path is a cache or a record of gpuenv or conda, which never counts as a user's work.
bool is_disposable(const std::string& path) {
  return path == ".gpuenv" || path == "conda-meta/history" || path == "var/cache" || path.ends_with("/__pycache__") ||
         path.ends_with(".pyc") || path.ends_with(".pyo");
}

/// One walk over a prefix, which compares it with its file manifest.
class Survey {
 public:
  explicit Survey(const fs::path& prefix)
      : prefix_(prefix),
        file_manifest_(read_file_manifest(prefix)),
        installed_(os::status_of(file_manifest_path(prefix)).value_or(os::FileStatus{}).modified) {}

  Strings run() {
    Strings changes = changes_under("");
    const Rehashed rehashed = rehash(prefix_, file_manifest_, suspects_);
    changes.insert(changes.end(), rehashed.changed.begin(), rehashed.changed.end());
    // Some packages list no digests, so their files are judged by modification time. A prefix of an early release has
    // no digests file at all, and there such files are judged only by size.
    for (const std::string& path : fs::exists(digests_file(prefix_)) ? rehashed.unknown : Strings()) {
      if (os::status_of(prefix_ / path).value_or(os::FileStatus{}).modified > installed_) changes.push_back(path);
    }
    std::sort(changes.begin(), changes.end());
    return changes;
  }

 private:
  /// Lists the changes under `directory`, which is empty for the prefix itself and otherwise ends in a slash.
  Strings changes_under(const std::string& directory) {
    os::check_interrupt();
    Strings changes;
    for (const fs::path& file : os::list_directory(prefix_ / directory)) {
      const std::string path = directory + file.filename().native();
      if (is_disposable(path)) continue;
      const auto status = os::status_of(file);
      if (status && status->is_directory) {
        add_directory(path + "/", changes);
      } else if (!status || is_changed(path, *status)) {
        changes.push_back(path);
      }
    }
    return changes;
  }

  /// Adds a directory's changes to `changes`. The directory itself stands for them if it is unreadable, or if there are
  /// several and gpuenv installed nothing in it.
  void add_directory(const std::string& directory, Strings& changes) {
    Strings inside;
    try {
      inside = changes_under(directory);
    } catch (const Error& error) {
      if (error.failure() == Failure::interrupted) throw;
      inside = {directory};
    }
    const auto next = file_manifest_.lower_bound(directory);
    if (inside.size() > 1 && (next == file_manifest_.end() || !next->first.starts_with(directory))) {
      inside = {directory};
    }
    changes.insert(changes.end(), inside.begin(), inside.end());
  }

  /// Tells whether a file's status alone shows that it was added or changed. If only its hash can tell, the file is
  /// added to `suspects_` and the result is false.
  bool is_changed(const std::string& path, const os::FileStatus& status) {
    const auto listed = file_manifest_.find(path);
    if (listed == file_manifest_.end()) return status.changed > installed_;
    if (status.is_link != listed->second.is_link || (!status.is_link && status.size != listed->second.size)) {
      return true;
    }
    // A hard link's ctime changes whenever another environment links the same file, so its mtime is used instead.
    if ((status.names > 1 ? status.modified : status.changed) > installed_) suspects_.push_back(path);
    return false;
  }

  const fs::path& prefix_;
  const FileManifest file_manifest_;
  const std::chrono::nanoseconds installed_;
  Strings suspects_;
};

}  // namespace

Strings user_changes(const fs::path& prefix) {
  try {
    return Survey(prefix).run();
  } catch (const Error& error) {
    if (error.failure() == Failure::interrupted) throw;
    return {"./"};  // Without the file manifest, any file may be the user's.
  }
}

}  // namespace gpuenv::prefix
