#include "link_batch.hpp"

#include "gpuenv/os/open_directory.hpp"
#include "gpuenv/prefix/file_manifest.hpp"

namespace gpuenv::prefix {

bool LinkBatch::is_full() const {
  constexpr std::size_t most_files = 256;
  constexpr std::uint64_t most_bytes = 2U << 20U;
  return files.size() >= most_files || bytes >= most_bytes;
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
