// Hashing a whole prefix takes as long as installing it, so only the files that a survey suspects are hashed.
#include "gpuenv/prefix/user_changes.hpp"

#include <algorithm>

#include "file_times.hpp"
#include "gpuenv/prefix/digests.hpp"

namespace gpuenv::prefix {

Strings user_changes(const fs::path& prefix, const FileManifest& file_manifest, Listing listing) {
  const Survey found = survey(prefix, file_manifest, listing);
  const Rehashed rehashed = rehash(prefix, file_manifest, found.suspects);
  Strings changes = found.added;
  changes.insert(changes.end(), found.altered.begin(), found.altered.end());
  changes.insert(changes.end(), rehashed.changed.begin(), rehashed.changed.end());
  // Some packages list no digests, so their files are judged by modification time. A prefix of an early release has
  // no digests file at all, and there such files are judged only by size.
  const std::chrono::nanoseconds installed = InstallationTimes::of(prefix).ended;
  for (const std::string& path : fs::exists(digests_file(prefix)) ? rehashed.unknown : Strings()) {
    if (os::status_of(prefix / path).value_or(os::FileStatus{}).modified > installed) changes.push_back(path);
  }
  std::erase_if(changes, is_disposable);
  std::sort(changes.begin(), changes.end());
  return changes;
}

Strings user_changes(const fs::path& prefix) {
  try {
    return user_changes(prefix, FileManifest::read(prefix), Listing::all);
  } catch (const Error& error) {
    if (error.failure() == Failure::interrupted) throw;
    return {"./"};  // Without the file manifest, any file may be the user's.
  }
}

}  // namespace gpuenv::prefix
