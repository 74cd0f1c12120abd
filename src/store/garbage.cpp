// What the store can do without.
#include "claims.hpp"
#include "gpuenv/store/store.hpp"
#include "partial_downloads.hpp"
#include "staging.hpp"

namespace gpuenv::store {

std::set<std::string> Store::claimed() const {
  return Claims::read_all(home_);
}

std::vector<fs::path> Store::entries_beside(const std::set<std::string>& kept) const {
  std::vector<fs::path> entries = os::list_if_readable(home_ / "store");
  std::erase_if(entries,
                [&](const fs::path& entry) { return kept.contains(entry.filename().native()) || !is_entry(entry); });
  return entries;
}

std::vector<fs::path> Store::stale_files() const {
  std::vector<fs::path> paths = partial_downloads(home_);
  for (const fs::path& parent : std::set{home_ / "tmp", temporary_directory(home_)}) {
    for (const fs::path& directory : os::list_if_readable(parent)) {
      if (os::is_orphaned(directory)) paths.push_back(directory);
    }
  }
  return paths;
}

void Store::sweep() const {
  for (const fs::path& parent : std::set{home_ / "tmp", temporary_directory(home_)}) {
    for (const fs::path& directory : os::list_if_readable(parent)) {
      if (!os::is_orphaned(directory)) continue;
      shelve_spools(home_, directory);
      os::remove_tree(directory);
    }
  }
  for (const fs::path& file : partial_downloads(home_)) {
    if (is_entry(home_ / "store" / file.filename())) os::remove_tree(file);
  }
  os::ScopedDirectory::sweep(home_ / "collecting");
  os::sweep_staged(home_ / "built");
}

void Store::forget_lost_builds() const {
  for (const fs::path& file : os::list_if_readable(home_ / "built")) {
    const auto wheel =
        os::is_digest_file(file) ? Sha256::parse(trim(os::try_read_file(file).value_or(""))) : std::nullopt;
    if (wheel && !contains(*wheel)) os::remove_tree(file);
  }
}

}  // namespace gpuenv::store
