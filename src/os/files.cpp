#include "gpuenv/os/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "gpuenv/base/text.hpp"
#include "gpuenv/os/process.hpp"
#include "run_in_child.hpp"
#include "system_error.hpp"

namespace gpuenv::os {
namespace {

void rename_or_discard(const fs::path& staged, const fs::path& path) {
  if (rename(staged.c_str(), path.c_str()) == 0) return;
  const int code = errno;
  unlink(staged.c_str());
  throw system_error("replace", path.native(), code);
}

void sync_directory_of(const fs::path& path) {
  File::open(fs::absolute(path).parent_path()).sync();
}

std::vector<fs::path> list_into(const fs::path& directory, std::error_code& problem) {
  std::vector<fs::path> paths;
  for (fs::directory_iterator entry(directory, problem); !problem && entry != fs::directory_iterator();
       entry.increment(problem)) {
    paths.push_back(entry->path());
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

bool remove_now(const fs::path& path) noexcept {
  std::error_code problem;
  if (fs::remove_all(path, problem); !problem) return true;
  // Builds and package scripts may leave directories without write permission.
  if (!fs::is_directory(fs::symlink_status(path, problem))) return false;
  fs::permissions(path, fs::perms::owner_all, fs::perm_options::add, problem);
  for (fs::directory_iterator child(path, problem); !problem && child != fs::directory_iterator();
       child.increment(problem)) {
    remove_now(child->path());
  }
  return fs::remove(path, problem);
}

}  // namespace

std::string read_file(const fs::path& path) {
  const File file = File::open(path);
  std::string bytes = file.read_at(0, file.size());
  // Files under /proc have no size.
  std::array<char, 4096> buffer{};
  while (const std::size_t count = file.read_at(bytes.size(), buffer)) bytes.append(buffer.data(), count);
  return bytes;
}

std::optional<std::string> try_read_file(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored) || access(path.c_str(), R_OK) != 0) return std::nullopt;
  try {
    return read_file(path);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<std::string> read_if_present(const fs::path& path) {
  const auto is_missing = [&] { return access(path.c_str(), F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR); };
  try {
    return is_missing() ? std::nullopt : std::optional(read_file(path));
  } catch (const Error&) {
    if (is_missing()) return std::nullopt;  // it was removed meanwhile
    throw;
  }
}

std::string read_input_file(const fs::path& path, std::uint64_t limit) {
  try {
    if (File::open(path).size() > limit) {
      throw Error(Failure::input, "the file is larger than " + format_bytes(limit)).at({path.string()});
    }
    if (!fs::is_regular_file(path)) throw Error(Failure::input, "this is not a regular file").at({path.string()});
    return read_file(path);
  } catch (const Error& error) {
    throw error.as(Failure::input);
  }
}

Sha256 hash_file(const fs::path& path) {
  File file = File::open(path);
  constexpr std::uint64_t chunk = 256U << 10U;
  std::string buffer(std::min(file.size() + 1, chunk), '\0');
  Hasher hasher;
  while (const std::size_t count = file.read(buffer)) hasher.update({buffer.data(), count});
  return hasher.finish();
}

void write_file(const fs::path& path, std::string_view bytes, Access access) {
  unlink(path.c_str());
  File::create(path, access).write(bytes);
}

void replace_file(const fs::path& path, std::string_view bytes, Durability durability) {
  replace_file_by(
      path, [&](File& file) { file.write(bytes); }, Access::writable, durability);
}

void replace_file_by(const fs::path& path, const std::function<void(File&)>& write, Access access,
                     Durability durability) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  const fs::path staged = staged_sibling(path);
  try {
    File file = File::create(staged, access);
    write(file);
    if (durability == Durability::durable) file.sync();
  } catch (const Error& error) {
    unlink(staged.c_str());
    throw naming_destination(error, staged, path);
  }
  rename_or_discard(staged, path);
  if (durability == Durability::durable) sync_directory_of(path);
}

void replace_symlink(const fs::path& link, const fs::path& target) {
  const fs::path staged = staged_sibling(link);
  if (symlink(target.c_str(), staged.c_str()) != 0) throw system_error("create", link.native());
  rename_or_discard(staged, link);
  sync_directory_of(link);
}

bool overrides_permissions() {
  return geteuid() == 0;
}

std::vector<fs::path> list_directory(const fs::path& directory) {
  std::error_code problem;
  std::vector<fs::path> paths = list_into(directory, problem);
  if (problem && problem != std::errc::no_such_file_or_directory && problem != std::errc::not_a_directory) {
    throw system_error("list", directory.native(), problem.value());
  }
  return paths;
}

std::vector<fs::path> list_if_readable(const fs::path& directory) {
  std::error_code ignored;
  return list_into(directory, ignored);
}

std::optional<FileStatus> status_of(const fs::path& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return std::nullopt;
  const auto since_1970 = [](const timespec& time) {
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  };
  return FileStatus{S_ISDIR(status.st_mode), S_ISLNK(status.st_mode),    static_cast<std::uint64_t>(status.st_size),
                    status.st_nlink,         since_1970(status.st_mtim), since_1970(status.st_ctim)};
}

void touch(const fs::path& path) {
  File::append(path);
  if (utimensat(AT_FDCWD, path.c_str(), nullptr, AT_SYMLINK_NOFOLLOW) != 0) throw system_error("write", path.native());
}

bool remove_tree(const fs::path& path) noexcept {
  // Freeing a gigabyte can take longer than Ctrl-C may.
  if (!is_interrupted()) return remove_now(path);
  return run_in_child([&] { return remove_now(path) ? 0 : 1; }) == 0;
}

bool is_within(const fs::path& path, const fs::path& directory) {
  return std::mismatch(directory.begin(), directory.end(), path.begin(), path.end()).first == directory.end();
}

bool is_digest_file(const fs::path& path) {
  std::error_code unreadable;
  const auto digest = Sha256::parse(path.filename().native());
  return digest && digest->hex() == path.filename().native() &&
         fs::is_regular_file(fs::symlink_status(path, unreadable));
}

bool is_contained_path(std::string_view path) {
  if (path.ends_with('/') || std::any_of(path.begin(), path.end(), is_control)) return false;
  do {
    const auto [part, rest] = cut(path, "/");
    if (part.empty() || part == "." || part == "..") return false;
    path = rest;
  } while (!path.empty());
  return true;
}

void FileSharer::share(const fs::path& source, const fs::path& destination, bool program) {
  const Access access = program ? Access::writable_program : Access::writable;
  if (can_clone_) {
    if (File::create(destination, access).try_clone(File::open(source))) return;
    can_clone_ = false;
    unlink(destination.c_str());
  }
  if (link(source.c_str(), destination.c_str()) != 0) copy(source, destination, program);
}

void FileSharer::copy(const fs::path& source, const fs::path& destination, bool program) {
  const File original = File::open(source);
  File copied = File::create(destination, program ? Access::writable_program : Access::writable);
  if (can_clone_ && copied.try_clone(original)) return;
  can_clone_ = false;
  copied.copy_from(original);
}

}  // namespace gpuenv::os
