#include "gpuenv/os/files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <random>
#include <utility>

#include "apart.hpp"
#include "gpuenv/base/text.hpp"
#include "gpuenv/os/process.hpp"
#include "gpuenv/os/process_id.hpp"
#include "system_error.hpp"

namespace gpuenv::os {
namespace {

constexpr std::string_view staged_mark = ".gpuenv-new-";

std::string temporary_name() {
  static const std::string process = ProcessId::self().str();
  return process + "_" + random_suffix();
}

fs::path sibling_of(const fs::path& path) {
  return path.parent_path() / fmt::format("{}{}", staged_mark, temporary_name());
}

void rename_or_discard(const fs::path& staged, const fs::path& path) {
  if (rename(staged.c_str(), path.c_str()) == 0) return;
  const int code = errno;
  unlink(staged.c_str());
  throw system_error("replace", path.native(), code);
}

void sync_folder_of(const fs::path& path) {
  File::open(fs::absolute(path).parent_path()).sync();
}

bool remove_now(const fs::path& path) noexcept {
  std::error_code problem;
  if (fs::remove_all(path, problem); !problem) return true;
  // Builds and package scripts may leave folders without write permission.
  if (!fs::is_directory(fs::symlink_status(path, problem))) return false;
  chmod(path.c_str(), S_IRWXU);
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
  const fs::path staged = sibling_of(path);
  try {
    File file = File::create(staged, access);
    write(file);
    if (durability == Durability::durable) file.sync();
  } catch (const Error& error) {
    unlink(staged.c_str());
    throw Error(error.failure(), replace_all(error.what(), staged.native(), path.native()))
        .with_hint(join(error.hints(), "; "));
  }
  rename_or_discard(staged, path);
  if (durability == Durability::durable) sync_folder_of(path);
}

void replace_symlink(const fs::path& link, const fs::path& target) {
  const fs::path staged = sibling_of(link);
  if (symlink(target.c_str(), staged.c_str()) != 0) throw system_error("create", link.native());
  rename_or_discard(staged, link);
  sync_folder_of(link);
}

void sweep_staged(const fs::path& folder) {
  for (const fs::path& path : list_folder(folder)) {
    if (path.filename().native().starts_with(staged_mark) && is_orphaned(path)) unlink(path.c_str());
  }
}

bool is_orphaned(const fs::path& path) {
  std::string name = path.filename().string();
  if (name.starts_with(staged_mark)) name.erase(0, staged_mark.size());
  const auto owner = ProcessId::parse(name.substr(0, name.rfind('_')));
  return owner && !owner->may_be_running(path);
}

bool overrides_permissions() {
  return geteuid() == 0;
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code gone;
  for (fs::directory_iterator entry(folder, gone); !gone && entry != fs::directory_iterator(); entry.increment(gone)) {
    paths.push_back(entry->path());
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

bool remove_tree(const fs::path& path) noexcept {
  // Freeing a gigabyte can take longer than Ctrl-C may.
  if (!is_interrupted()) return remove_now(path);
  return run_apart([&] { return remove_now(path) ? 0 : 1; }) == 0;
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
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

std::string random_suffix() {
  constexpr std::string_view alphabet = "0123456789abcdefghijklmnopqrstuvwxyz";
  std::random_device random;
  std::string suffix;
  while (suffix.size() < 6) suffix += alphabet[random() % alphabet.size()];
  return suffix;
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

ScopedFolder::ScopedFolder(fs::path path) : path_(std::move(path)) {
  // Another process may remove the parent while that is empty.
  for (int tries = 0; mkdir(path_.c_str(), 0777) != 0; ++tries) {
    if (errno != ENOENT || tries == 100) throw system_error("create", path_.native());
    fs::create_directories(path_.parent_path());
  }
}

ScopedFolder ScopedFolder::temporary(const fs::path& parent) {
  return ScopedFolder(parent / temporary_name());
}

void ScopedFolder::sweep(const fs::path& parent) {
  for (const fs::path& folder : list_folder(parent)) {
    if (is_orphaned(folder)) remove_tree(folder);
  }
}

ScopedFolder::ScopedFolder(ScopedFolder&& other) noexcept
    : path_(std::move(other.path_)), owned_(std::exchange(other.owned_, false)) {}

ScopedFolder::~ScopedFolder() {
  if (owned_) remove_tree(path_);
}

}  // namespace gpuenv::os
