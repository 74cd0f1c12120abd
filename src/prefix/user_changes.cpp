// Hashing a prefix takes as long as installing it, so times choose the files to hash. The file manifest is written when
// the installation ends, after the post-link scripts. A file that it does not list and that is older than it was made
// by such a script. A file that it lists is hashed only if it may have been written since.
#include "gpuenv/prefix/user_changes.hpp"

#include <algorithm>

#include "gpuenv/prefix/digests.hpp"
#include "gpuenv/prefix/layout.hpp"

namespace gpuenv::prefix {
namespace {

bool is_disposable(const std::string& path) {
  return path == ".gpuenv" || path == "conda-meta/history" || path == "var/cache" || path.ends_with("/__pycache__") ||
         path.ends_with(".pyc") || path.ends_with(".pyo");
}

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
    // Some packages list no digests. The first generations recorded none at all, and have only their sizes to go by.
    for (const std::string& path : fs::exists(digests_file(prefix_)) ? rehashed.unknown : Strings()) {
      if (os::status_of(prefix_ / path).value_or(os::FileStatus{}).modified > installed_) changes.push_back(path);
    }
    std::sort(changes.begin(), changes.end());
    return changes;
  }

 private:
  /// `directory` is empty, or ends in a slash.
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

  /// Returns false also for a file that only its hash can judge, which it adds to `suspects_`.
  bool is_changed(const std::string& path, const os::FileStatus& status) {
    const auto listed = file_manifest_.find(path);
    if (listed == file_manifest_.end()) return status.changed > installed_;
    if (status.is_link != listed->second.is_link || (!status.is_link && status.size != listed->second.size)) {
      return true;
    }
    // A hard link's time of change moves whenever another environment links the same file.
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
