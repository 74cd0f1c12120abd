#include "link_batch.hpp"

#include "gpuenv/os/open_directory.hpp"
#include "gpuenv/prefix/file_manifest.hpp"
#include "shares.hpp"

namespace gpuenv::prefix {

// Two threads that link into one directory take turns at its lock, so a batch does not end within a directory.
bool LinkBatch::has_room_for(const File& file) const {
  constexpr std::uint64_t most_bytes = 4U << 20U;
  return bytes < most_bytes &&
         (files.size() < files_in_a_share || directory_of(files.back().path) == directory_of(file.path));
}

void LinkBatch::put_into(const fs::path& prefix, os::FileSharer& sharer) const {
  std::string_view from = files.front().member;
  std::string_view to = files.front().path;
  for (const File& file : files) {
    from = common_directory(from, file.member);
    to = common_directory(to, file.path);
  }
  os::OpenDirectory source(entry_root + '/' + std::string(from));
  os::OpenDirectory destination(prefix.native() + '/' + std::string(to));
  for (const File& file : files) {
    if (!file.must_copy && !sharer.may_clone() &&
        destination.try_link(file.path.substr(to.size()), source, file.member.substr(from.size()))) {
      continue;
    }
    const fs::path original = entry_root + '/' + std::string(file.member);
    const fs::path path = prefix.native() + '/' + std::string(file.path);
    file.must_copy ? sharer.copy(original, path, file.is_program) : sharer.share(original, path, file.is_program);
  }
}

}  // namespace gpuenv::prefix
