#include "gpuenv/os/file.hpp"

#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <utility>

#include "gpuenv/os/interrupts.hpp"
#include "gpuenv/os/system_error.hpp"
#include "run_in_child.hpp"

namespace gpuenv::os {
namespace {

struct stat status_of(int descriptor, const fs::path& path) {
  struct stat status {};
  if (fstat(descriptor, &status) != 0) throw system_error("examine", path.native());
  return status;
}

}  // namespace

File File::open(const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw system_error("open", path.native());
  return {descriptor, path};
}

File File::duplicate(int descriptor, const fs::path& name) {
  const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  if (copy < 0) throw system_error("open", name.native());
  return {copy, name};
}

File File::create(const fs::path& path, Access access) {
  constexpr std::array<mode_t, 5> modes{0666, 0777, 0444, 0555, 0600};
  const int descriptor =
      ::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, modes.at(static_cast<std::size_t>(access)));
  if (descriptor < 0) throw system_error("create", path.native());
  return {descriptor, path};
}

File File::append(const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (descriptor < 0) throw system_error("create", path.native());
  return {descriptor, path};
}

File File::open_existing(const fs::path& path, bool at_end) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC | (at_end ? O_APPEND : 0));
  if (descriptor < 0) throw system_error("write", path.native());
  return {descriptor, path};
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::uint64_t File::size() const {
  return static_cast<std::uint64_t>(status_of(descriptor_, path_).st_size);
}

std::size_t File::read_at(std::uint64_t offset, std::span<char> buffer) const {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const ssize_t count =
        pread(descriptor_, buffer.data() + filled, buffer.size() - filled, static_cast<off_t>(offset + filled));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw system_error("read", path_.native());
    if (count > 0) filled += static_cast<std::size_t>(count);
  }
  return filled;
}

std::size_t File::read(std::span<char> buffer) {
  while (true) {
    const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size());
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno != EINTR) throw system_error("read", path_.native());
  }
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) throw system_error("write", path_.native());
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

void File::write_at(std::uint64_t offset, std::string_view bytes) {
  if (lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) < 0) throw system_error("write", path_.native());
  write(bytes);
}

void File::truncate(std::uint64_t length) {
  if (ftruncate(descriptor_, static_cast<off_t>(length)) != 0) throw system_error("write", path_.native());
}

bool File::take_permissions_of(const fs::path& original) {
  struct stat status {};
  if (stat(original.c_str(), &status) != 0) throw system_error("examine", original.native());
  const bool has_group = fchown(descriptor_, static_cast<uid_t>(-1), status.st_gid) == 0;
  // A filesystem without modes or access control lists rejects the next calls, and then there is nothing to preserve.
  fchmod(descriptor_, status.st_mode & ACCESSPERMS);
  constexpr const char* acl = "system.posix_acl_access";
  std::array<char, 4096> entries{};
  const ssize_t length = getxattr(original.c_str(), acl, entries.data(), entries.size());
  length > 0 ? fsetxattr(descriptor_, acl, entries.data(), static_cast<std::size_t>(length), 0)
             : fremovexattr(descriptor_, acl);
  return fchown(descriptor_, status.st_uid, static_cast<gid_t>(-1)) == 0 && has_group;
}

void File::set_modified(std::int64_t unix_seconds) {
  const std::array<timespec, 2> times{timespec{0, UTIME_OMIT}, timespec{unix_seconds, 0}};
  futimens(descriptor_, times.data());  // A failure only costs Python a recompilation.
}

void File::copy_times_of(const File& source) {
  set_modified(status_of(source.descriptor_, source.path_).st_mtim.tv_sec);
}

bool File::try_clone(const File& source) {
  if (ioctl(descriptor_, FICLONE, source.descriptor_) != 0) return false;
  copy_times_of(source);
  return true;
}

void File::flush() {
  // NFS sends the written data to the server whenever any descriptor of the file is closed.
  const int copy = fcntl(descriptor_, F_DUPFD_CLOEXEC, 0);
  if (copy < 0 || close(copy) != 0) throw system_error("write", path_.native());
}

void File::sync() {
  if (fsync(descriptor_) != 0 && errno != EINVAL) throw system_error("flush", path_.native());
}

void File::start_sync() {
  sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE);  // This is only a hint, so it may fail.
}

void File::release_cache(std::uint64_t offset, std::uint64_t length) {
  posix_fadvise(descriptor_, static_cast<off_t>(offset), static_cast<off_t>(length), POSIX_FADV_DONTNEED);
}

void File::sync_filesystem() {
  // syncfs can take seconds and no signal ends it, so it runs in a child that Ctrl-C need not wait for.
  const auto flush_all = [this] { return syncfs(descriptor_) == 0 ? 0 : errno; };
  const std::optional<int> answer = run_in_child(flush_all, descriptor_);
  if (!answer) check_interrupt();
  const int code = answer ? *answer : flush_all();
  if (code != 0 && code != ENOSYS) throw system_error("flush", path_.native(), code);
}

}  // namespace gpuenv::os
