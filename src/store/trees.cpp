// Entries that come from a directory instead of an archive.
#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/os/process.hpp"
#include "gpuenv/store/store.hpp"
#include "staging.hpp"

namespace gpuenv::store {
namespace {

using Type = archive::Member::Type;

constexpr const char* top_directory = "source";

Type type_of(const fs::path& path) {
  const fs::file_status status = fs::symlink_status(path);
  if (fs::is_symlink(status)) return Type::link;
  return (status.permissions() & fs::perms::owner_exec) != fs::perms::none ? Type::program : Type::file;
}

}  // namespace

Sha256 digest_of_tree(const fs::path& directory, Strings paths) {
  std::sort(paths.begin(), paths.end());
  Hasher hasher;
  for (const std::string& path : paths) {
    os::check_interrupt();
    const Type type = type_of(directory / path);
    const Sha256 content =
        type == Type::link ? Sha256::of(fs::read_symlink(directory / path).native()) : os::hash_file(directory / path);
    hasher.update(fmt::format("{} {} {}\n", static_cast<char>(type), content.hex(), path));
  }
  return hasher.finish();
}

Sha256 Store::add_tree(const fs::path& directory, Strings paths) const {
  if (Sha256 known = digest_of_tree(directory, paths); contains(known)) return known;
  std::sort(paths.begin(), paths.end());
  const os::ScopedDirectory temporary = scratch();
  const fs::path entry = temporary.path() / "entry";
  const fs::path root = entry / "files" / top_directory;
  std::vector<archive::Member> members;
  std::uint64_t total = 0;
  fs::create_directories(root);
  for (const std::string& path : paths) {
    os::check_interrupt();
    fs::create_directories((root / path).parent_path());
    archive::Member& member =
        members.emplace_back(archive::Member{top_directory + ("/" + path), type_of(directory / path)});
    if (member.type == Type::link) continue;
    const os::Access access = member.type == Type::program ? os::Access::read_only_program : os::Access::read_only;
    os::File::create(root / path, access).copy_from(os::File::open(directory / path));
    total += member.size = fs::file_size(root / path);
  }
  // Last, so that no write passes through one.
  for (const std::string& path : paths) {
    if (type_of(directory / path) == Type::link) fs::copy_symlink(directory / path, root / path);
  }
  write_index(entry, total, members);
  // Of the copy, since the directory may have changed meanwhile.
  const Staged staged{entry, digest_of_tree(root, paths)};
  claim(staged.sha256);
  publish(home_, {staged});
  return staged.sha256;
}

}  // namespace gpuenv::store
