#include "gpuenv/prefix/survey.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include "file_times.hpp"
#include "gpuenv/os/interrupts.hpp"
#include "gpuenv/os/open_directory.hpp"
#include "shares.hpp"

namespace gpuenv::prefix {
namespace {

using Entries = std::span<const FileManifest::Entry>;

std::uint64_t stamp_of(std::chrono::nanoseconds time, const os::FileStatus& status) {
  return static_cast<std::uint64_t>(time.count()) + status.size;
}

/// Walks the directories of a prefix, and finds what the file manifest does not list.
class AdditionFinder {
 public:
  AdditionFinder(const fs::path& prefix, const FileManifest& file_manifest, Listing listing,
                 std::chrono::nanoseconds installed)
      : root_(prefix.native()), file_manifest_(file_manifest), listing_(listing), installed_(installed) {}

  Survey run() {
    search_listed("", file_manifest_.under(""));
    return std::move(found_);
  }

 private:
  /// Searches a directory under which gpuenv has installed `files`. Its path is empty, or ends in a slash.
  void search_listed(std::string_view directory, Entries files) {
    const std::string_view path = directory.substr(0, directory.size() - 1);
    if (is_disposable(path)) return;
    const std::optional<os::FileStatus> status = root_.status_of(path);
    if (!status) return;
    if (!status->is_directory && !directory.empty()) return note_unlisted(std::string(path));

    std::vector<std::string_view> names;
    std::uint64_t subdirectories = 0;
    while (!files.empty()) {
      const std::string_view first = files.front().first;
      const std::size_t slash = first.find('/', directory.size());
      names.push_back(first.substr(0, slash).substr(directory.size()));
      std::size_t count = 1;
      if (slash != std::string_view::npos) {
        const std::string_view inner = first.substr(0, slash + 1);
        const auto is_inside = [&](const auto& file) { return file.first.starts_with(inner); };
        count = static_cast<std::size_t>(std::ranges::partition_point(files, is_inside) - files.begin());
        search_listed(inner, files.first(count));
        ++subdirectories;
      }
      files = files.subspan(count);
    }
    // A directory has a name in its parent, one in itself, and one in each subdirectory. Where the filesystem does not
    // count those, every directory is listed.
    if (listing_ == Listing::changed && status->changed < installed_ && status->names == subdirectories + 2) return;
    std::ranges::sort(names);
    search_beside(std::string(directory), names);
  }

  /// Looks at all that a directory holds besides the `listed` names, which are sorted.
  void search_beside(const std::string& directory, const std::vector<std::string_view>& listed) {
    os::check_interrupt();
    const std::optional<Strings> names = root_.names_in(directory);
    if (!names) return found_.added.push_back(directory.empty() ? "./" : directory);
    for (const std::string& name : *names) {
      if (!std::ranges::binary_search(listed, std::string_view(name))) note_unlisted(directory + name);
    }
  }

  void note_unlisted(const std::string& path) {
    if (is_disposable(path)) return;
    const std::optional<os::FileStatus> status = root_.status_of(path);
    if (status && status->is_directory) {
      const std::size_t before = found_.added.size();
      search_beside(path + "/", {});
      if (found_.added.size() <= before + 1) return;
      found_.added.resize(before);
      found_.added.push_back(path + "/");
    } else if (!status || status->changed > installed_) {
      found_.added.push_back(path);
      found_.stamps[own_files] += status ? stamp_of(status->changed, *status) : 1;
    }
  }

  os::OpenDirectory root_;
  const FileManifest& file_manifest_;
  const Listing listing_;
  const std::chrono::nanoseconds installed_;
  Survey found_;
};

Survey examine(const fs::path& prefix, Entries files, const InstallationTimes& times) {
  const std::string_view above = common_directory(files.front().first, files.back().first);
  os::OpenDirectory directory(prefix.native() + '/' + std::string(above));
  Survey found;
  auto stamp = found.stamps.end();
  for (const auto& [path, file] : files) {
    if (stamp == found.stamps.end() || stamp->first != file.owner) stamp = found.stamps.emplace(file.owner, 0).first;
    if (path.ends_with(".pyc")) continue;  // Python may rewrite these at any time.
    const std::optional<os::FileStatus> status = directory.status_of(path.substr(above.size()));
    if (!status) {
      found.missing.emplace_back(path);
      continue;
    }
    const std::chrono::nanoseconds written = last_written(*status);
    if (status->is_directory || status->is_link != file.is_link || (!file.is_link && status->size != file.size)) {
      found.altered.emplace_back(path);
    } else if (written > times.ended) {
      found.suspects.emplace_back(path);
    }
    if (written > times.ended || status->modified < times.begun) {
      stamp->second += stamp_of(written > times.ended ? written : status->modified, *status);
    }
  }
  return found;
}

}  // namespace

Survey survey(const fs::path& prefix, const FileManifest& file_manifest, Listing listing) {
  const auto times = InstallationTimes::of(prefix);
  const Entries files = file_manifest.under("");
  constexpr std::array lists{&Survey::missing, &Survey::altered, &Survey::suspects, &Survey::added};
  Survey all;
  std::mutex mutex;
  const auto do_part = [&](std::size_t part) {
    const Survey found = part == 0 ? AdditionFinder(prefix, file_manifest, listing, times.ended).run()
                                   : examine(prefix, share_of(files, part - 1), times);
    const std::lock_guard lock(mutex);
    for (const auto list : lists) (all.*list).insert((all.*list).end(), (found.*list).begin(), (found.*list).end());
    for (const auto& [owner, stamp] : found.stamps) all.stamps[owner] += stamp;
  };
  for_each_job(1 + count_shares(files.size()), do_part);
  for (const auto list : lists) std::ranges::sort(all.*list);
  return all;
}

bool is_disposable(std::string_view path) {
  return path == ".gpuenv" || path == "conda-meta/history" || path == "var/cache" || path.starts_with("var/cache/") ||
         path.ends_with("/__pycache__") || contains(path, "/__pycache__/") || path.ends_with(".pyc") ||
         path.ends_with(".pyo");
}

}  // namespace gpuenv::prefix
