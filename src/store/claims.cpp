#include "claims.hpp"

#include "gpuenv/base/text.hpp"
#include "gpuenv/store/collection.hpp"

namespace gpuenv::store {

void Claims::add(const Sha256& entry) {
  if (!is_enabled_) return;
  const std::lock_guard lock(mutex_);
  if (!made_.insert(entry.hex()).second) return;
  try {
    if (!directory_) directory_.emplace(os::ScopedDirectory::temporary(home_ / "tmp"));
    if (!file_) file_.emplace(os::File::create(directory_->path() / "claims"));
    file_->write(entry.hex() + "\n");
    file_->flush();
  } catch (const std::exception&) {
    return;
  }
  await_collections(home_);
}

std::set<std::string> Claims::read_all(const fs::path& home) {
  std::set<std::string> entries;
  for (const fs::path& directory : os::list_directory(home / "tmp")) {
    if (!os::maker_of(directory) || os::is_orphaned(directory)) continue;
    for (std::string& entry : words(os::read_if_present(directory / "claims").value_or(""))) {
      entries.insert(std::move(entry));
    }
  }
  return entries;
}

}  // namespace gpuenv::store
