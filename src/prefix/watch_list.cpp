// A line of the list that begins with a slash names a directory. The paths that follow are relative to it.
#include "gpuenv/prefix/watch_list.hpp"

#include <atomic>

#include "file_times.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/os/open_directory.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "shares.hpp"

namespace gpuenv::prefix {
namespace {

fs::path watch_list_of(const fs::path& prefix) {
  return records_directory(prefix) / "watched";
}

std::uint64_t state_of(const std::optional<os::FileStatus>& status) {
  return status ? static_cast<std::uint64_t>(last_written(*status).count()) + status->size : 1;
}

bool is_code(std::string_view path) {
  return path.ends_with(".py") || path.ends_with(".pth") || Layout::native().loader().is_shared_library(path);
}

/// One part of the list, for a share of the files.
struct Section {
  std::string text;
  std::uint64_t state = 0;
  std::chrono::nanoseconds latest{0};

  void add(std::string_view path, const std::optional<os::FileStatus>& status) {
    text.append(path).append("\n");
    state += state_of(status);
    if (status) latest = std::max(latest, status->changed);
  }
};

/// `previous` is the file before these, whose directories an earlier section has.
Section section_for(const fs::path& prefix, std::string_view previous, std::span<const FileManifest::Entry> files) {
  const std::string_view above = common_directory(previous, files.back().first);
  Section section{"/" + std::string(above) + "\n"};
  os::OpenDirectory directory(prefix.native() + '/' + std::string(above));
  for (const auto& [path, file] : files) {
    for (std::size_t end = path.find('/', common_directory(previous, path).size()); end != std::string_view::npos;
         end = path.find('/', end + 1)) {
      const std::string_view inner = path.substr(0, end).substr(above.size());
      if (!inner.ends_with("__pycache__")) section.add(inner, directory.status_of(inner));
    }
    previous = path;
    if (file.is_link || path.ends_with(".pyc")) continue;
    const std::optional<os::FileStatus> status = directory.status_of(path.substr(above.size()));
    if (!status || status->names == 1 || is_code(path)) section.add(path.substr(above.size()), status);
  }
  return section;
}

}  // namespace

std::optional<std::uint64_t> start_watching(const fs::path& prefix, const FileManifest& file_manifest) {
  const std::span files = file_manifest.under("");
  std::vector<Section> sections(count_shares(files.size()) + 1);
  for_each_job(count_shares(files.size()), [&](std::size_t share) {
    const std::string_view previous = share == 0 ? "" : share_of(files, share - 1).back().first;
    sections[share + 1] = section_for(prefix, previous, share_of(files, share));
  });
  Section& all = sections.front() = {"/\n"};
  os::OpenDirectory root(prefix.native());
  for (const std::string& path : {std::string("."), file_manifest_path("").generic_string()}) {
    all.add(path, root.status_of(path));
  }
  for (const Section& section : std::span(sections).subspan(1)) {
    all.text += section.text;
    all.state += section.state;
    all.latest = std::max(all.latest, section.latest);
  }
  using namespace std::chrono_literals;
  if (all.latest % 1s == 0s && std::chrono::system_clock::now().time_since_epoch() < all.latest + 2s) {
    return std::nullopt;
  }
  try {
    os::replace_file(watch_list_of(prefix), all.text, os::Durability::cache);
  } catch (const std::exception&) {
    return std::nullopt;
  }
  return all.state;
}

std::optional<std::uint64_t> watched_state(const fs::path& prefix) {
  const std::optional<std::string> text = os::try_read_file(watch_list_of(prefix));
  if (!text) return std::nullopt;
  std::vector<std::string_view> sections;
  for (std::string_view rest = *text; !rest.empty(); rest.remove_prefix(sections.back().size())) {
    sections.push_back(rest.substr(0, std::min(rest.find("\n/"), rest.size() - 1) + 1));
  }
  std::atomic<std::uint64_t> state = 0;
  for_each_job(sections.size(), [&](std::size_t index) {
    auto [line, rest] = cut(sections[index], "\n");
    os::OpenDirectory directory(prefix.native() + std::string(line));
    while (!rest.empty()) {
      std::tie(line, rest) = cut(rest, "\n");
      state += state_of(directory.status_of(line));
    }
  });
  return state;
}

}  // namespace gpuenv::prefix
