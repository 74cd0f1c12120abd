#include "partial_downloads.hpp"

#include "gpuenv/os/disk.hpp"

namespace gpuenv::store {

fs::path temporary_directory(const fs::path& home) {
  return os::on_different_filesystems(home, home / "store") ? home / "store/.tmp" : home / "tmp";
}

fs::path partial_directory(const fs::path& home) {
  return os::on_different_filesystems(home, home / "store") ? home / "store/.partial" : home / "partial";
}

std::vector<fs::path> partial_downloads(const fs::path& home) {
  std::vector<fs::path> files = os::list_if_readable(partial_directory(home));
  std::erase_if(files, [](const fs::path& file) { return !os::is_digest_file(file); });
  return files;
}

fs::path take_partial_download(const fs::path& home, const fs::path& scratch, const Sha256& sha256) {
  fs::path destination = scratch / (sha256.hex() + ".spool");
  std::error_code none_yet;
  fs::rename(partial_directory(home) / sha256.hex(), destination, none_yet);
  return destination;
}

void keep_partial_downloads(const fs::path& home, const fs::path& scratch) {
  for (const fs::path& file : os::list_if_readable(scratch)) {
    if (file.extension() != ".spool" || !Sha256::parse(file.stem().native())) continue;
    std::error_code ignored;
    fs::create_directories(partial_directory(home), ignored);
    fs::rename(file, partial_directory(home) / file.stem(), ignored);
  }
}

}  // namespace gpuenv::store
