#include "gpuenv/store/store.hpp"

#include <algorithm>

#include "claims.hpp"
#include "partial_downloads.hpp"
#include "staging.hpp"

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

}  // namespace

const archive::Member* Entry::find(std::string_view path) const {
  const auto found =
      std::lower_bound(members.begin(), members.end(), path,
                       [](const archive::Member& member, std::string_view wanted) { return member.path < wanted; });
  return found != members.end() && found->path == path ? &*found : nullptr;
}

Strings Entry::paths() const {
  Strings paths;
  for (const archive::Member& member : members) paths.push_back(member.path);
  return paths;
}

Store::Store(fs::path home) : home_(std::move(home)), claims_(std::make_shared<Claims>(home_)) {}

Store Store::for_collection(fs::path home) {
  Store store(std::move(home));
  store.claims_.reset();
  return store;
}

void Store::claim(const Sha256& sha256) const {
  if (claims_) claims_->add(sha256);
}

bool Store::contains(const Sha256& sha256) const {
  claim(sha256);
  return fs::exists(entry_directory(home_, sha256));
}

Entry Store::open(const Sha256& sha256) const {
  claim(sha256);
  return read_entry(entry_directory(home_, sha256), sha256);
}

Sha256 Store::add_file(const fs::path& file) const {
  const os::File input = os::File::open(file);
  const os::ScopedDirectory directory = scratch();
  const Staged staged{directory.path() / "entry", os::hash_file(file)};
  stage(archive::Source::of(input), file.filename().string(), staged.directory);
  claim(staged.sha256);
  publish(home_, {staged});
  return staged.sha256;
}

void Store::drop_if_damaged(const Sha256& sha256) const {
  bool damaged = contains(sha256);
  try {
    damaged = damaged && !is_intact(open(sha256));
  } catch (const Error&) {
    damaged = true;  // its index does not read
  }
  if (damaged) drop(sha256);
}

void Store::drop(const Sha256& sha256) const {
  const fs::path directory = entry_directory(home_, sha256);
  // One of the two may be what is damaged.
  if (!is_entry(directory) && !fs::is_directory(directory / "files") && !fs::is_empty(directory)) {
    throw Error(Failure::other, directory.string() + " is in the way, and is not a store entry")
        .with_hint("move it away, or set GPUENV_HOME to a directory of its own");
  }
  fs::rename(directory, scratch().path() / "damaged");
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

}  // namespace gpuenv::store
