#include "claims.hpp"

#include "gpuenv/base/text.hpp"
#include "gpuenv/store/collection.hpp"

namespace gpuenv::store {

void Claims::add(const Sha256& entry) {
  const std::lock_guard lock(mutex_);
  if (!made_.insert(entry.hex()).second) return;
  try {
    if (!folder_) folder_.emplace(os::ScopedFolder::temporary(home_ / "tmp"));
    if (!file_) file_.emplace(os::File::create(folder_->path() / "claims"));
    file_->write(entry.hex() + "\n");
    file_->flush();
  } catch (const std::exception&) {
    return;
  }
  await_collections(home_);
}

std::set<std::string> Claims::read_all(const fs::path& home) {
  std::set<std::string> entries;
  for (const fs::path& folder : os::list_folder(home / "tmp")) {
    if (!os::maker_of(folder) || os::is_orphaned(folder)) continue;
    for (std::string& entry : words(os::read_if_present(folder / "claims").value_or(""))) {
      entries.insert(std::move(entry));
    }
  }
  return entries;
}

}  // namespace gpuenv::store
