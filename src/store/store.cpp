#include "gpuenv/store/store.hpp"

#include <algorithm>

#include "claims.hpp"
#include "fetching.hpp"
#include "partial_downloads.hpp"
#include "slices.hpp"
#include "staging.hpp"
#include "trees.hpp"

namespace gpuenv::store {
namespace {

bool is_intact(const Entry& entry) {
  return std::all_of(entry.members.begin(), entry.members.end(), [&](const archive::Member& member) {
    std::error_code problem;
    const fs::path path = entry.root / member.path;
    return member.is_file() ? fs::file_size(path, problem) == member.size
                            : fs::exists(fs::symlink_status(path, problem));
  });
}

/// Lists the temporary directories whose processes have ended.
std::vector<fs::path> orphaned_directories(const fs::path& home) {
  std::vector<fs::path> orphans;
  for (const fs::path& parent : std::set{home / "tmp", temporary_directory(home)}) {
    for (const fs::path& directory : os::list_if_readable(parent)) {
      if (os::is_orphaned(directory)) orphans.push_back(directory);
    }
  }
  return orphans;
}

}  // namespace

Store::Store(fs::path home) : home_(std::move(home)), claims_(std::make_shared<Claims>(home_, true)) {}

Store Store::for_collection(fs::path home) {
  Store store(std::move(home));
  store.claims_ = std::make_shared<Claims>(store.home_, false);
  return store;
}

bool Store::contains(const Sha256& sha256) const {
  claims_->add(sha256);
  return fs::exists(entry_directory(home_, sha256));
}

Entry Store::open(const Sha256& sha256) const {
  claims_->add(sha256);
  return read_entry(entry_directory(home_, sha256), sha256);
}

std::vector<Sha256> Store::fetch(const std::vector<Artifact>& artifacts, fetch::Fetcher& fetcher,
                                 Reporter& reporter) const {
  return fetch_artifacts(artifacts, home_, *claims_, fetcher, reporter);
}

Sha256 Store::add_file(const fs::path& file) const {
  const os::File input = os::File::open(file);
  const os::ScopedDirectory directory = scratch();
  const Staged staged{directory.path() / "entry", os::hash_file(file)};
  stage(archive::Source::of(input), file.filename().string(), staged.directory);
  claims_->add(staged.sha256);
  publish(home_, {staged});
  return staged.sha256;
}

void Store::add_slices(const fs::path& file, std::vector<Slice> slices) const {
  if (slices.empty()) return;
  const os::ScopedDirectory directory = scratch();
  for (const Slice& slice : slices) claims_->add(slice.sha256);
  publish(home_, stage_slices(file, std::move(slices), directory.path()));
}

Sha256 Store::add_tree(const fs::path& directory, Strings paths, const RecordedTypes& recorded) const {
  if (Sha256 known = digest_of_tree(directory, paths, recorded); contains(known)) return known;
  const os::ScopedDirectory temporary = scratch();
  const Staged staged = stage_tree(directory, std::move(paths), recorded, temporary.path() / "entry");
  claims_->add(staged.sha256);
  publish(home_, {staged});
  return staged.sha256;
}

bool Store::is_damaged(const Sha256& sha256) const {
  if (!contains(sha256)) return false;
  try {
    return !is_intact(open(sha256));
  } catch (const Error&) {
    return true;  // The entry's index cannot be read.
  }
}

void Store::drop(const Sha256& sha256) const {
  const fs::path directory = entry_directory(home_, sha256);
  // Either the index or the files may be what is damaged, so one of the two is enough to show that this is an entry.
  if (!is_entry(directory) && !fs::is_directory(directory / "files") && !fs::is_empty(directory)) {
    throw Error(Failure::other, directory.string() + " is in the way, and is not a store entry")
        .with_hint("move it away, or set GPUENV_HOME to a directory of its own");
  }
  fs::rename(directory, scratch().path() / "damaged");
}

fs::path Store::bytecode_directory(const Sha256& sha256) const {
  return entry_directory(home_, sha256) / "bytecode";
}

std::optional<Sha256> Store::find_built(const Sha256& key) const {
  auto wheel = Sha256::parse(trim(os::try_read_file(home_ / "built" / key.hex()).value_or("")));
  return wheel && contains(*wheel) ? wheel : std::nullopt;
}

void Store::note_built(const Sha256& key, const Sha256& wheel) const {
  os::replace_file(home_ / "built" / key.hex(), wheel.hex() + "\n", os::Durability::cache);
}

os::ScopedDirectory Store::scratch() const {
  return os::ScopedDirectory::temporary(temporary_directory(home_));
}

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
  for (fs::path& directory : orphaned_directories(home_)) paths.push_back(std::move(directory));
  return paths;
}

void Store::sweep() const {
  for (const fs::path& directory : orphaned_directories(home_)) {
    keep_partial_downloads(home_, directory);
    os::remove_tree(directory);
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
