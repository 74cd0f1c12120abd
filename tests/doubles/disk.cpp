// When this library is preloaded into gpuenv, it makes the filesystem misbehave as DOUBLE_DISK says. A step is a call
// that changes something on the disk.
//
//     count          prints the number of steps at the end
//     kill:N         the process is killed at step N
//     full:N         from step N on, there is no space
//     tight          there is no space until something is removed
//     small, quota   the disk shows 1 kB free; a reservation exceeds the quota
//     read-only, no-links, no-locks, slow-flush
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

std::string_view fault;
long limit = 0;
std::atomic<long> steps{0};
std::atomic<bool> has_freed{false};

[[gnu::constructor]] void read_fault() {
  const char* text = std::getenv("DOUBLE_DISK");
  if (text == nullptr) return;
  fault = std::string_view(text).substr(0, std::string_view(text).find(':'));
  if (text[fault.size()] == ':') limit = std::atol(text + fault.size() + 1);
  unsetenv("DOUBLE_DISK");  // The process's children get a working disk.
}

[[gnu::destructor]] void print_count() {
  if (fault == "count") std::fprintf(stderr, "steps: %ld\n", steps.load());
}

int failure(int code) {
  errno = code;
  return -1;
}

enum class Takes { space, nothing };

/// Does one step through the C library's function of that name.
template <class Result = int, class... Arguments>
Result step(const char* name, Takes takes, Arguments... arguments) {
  const long number = ++steps;
  if (fault == "kill" && number >= limit) kill(getpid(), SIGKILL);
  if (takes == Takes::nothing) has_freed = true;
  if (fault == "tight" && !has_freed) return failure(ENOSPC);
  if (fault == "read-only") return failure(EROFS);
  if (fault == "full" && number >= limit && takes == Takes::space) return failure(ENOSPC);
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

template <class Result = int, class... Arguments>
Result pass(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

// These take the C library's names only for the linker, so its own declarations do not get in the way.
int on_open(const char* path, int flags, mode_t mode) __asm__("open");
ssize_t on_write(int descriptor, const void* bytes, size_t size) __asm__("write");
int on_mkdir(const char* path, mode_t mode) __asm__("mkdir");
int on_rename(const char* from, const char* to) __asm__("rename");
int on_link(const char* from, const char* to) __asm__("link");
int on_linkat(int from_directory, const char* from, int to_directory, const char* to, int flags) __asm__("linkat");
int on_symlink(const char* target, const char* path) __asm__("symlink");
int on_unlink(const char* path) __asm__("unlink");
int on_unlinkat(int directory, const char* path, int flags) __asm__("unlinkat");
int on_remove(const char* path) __asm__("remove");
int on_fsync(int descriptor) __asm__("fsync");
int on_syncfs(int descriptor) __asm__("syncfs");
int on_fcntl(int descriptor, int command, void* argument) __asm__("fcntl");
int on_fallocate(int descriptor, int mode, off_t offset, off_t size) __asm__("fallocate");
int on_statvfs(const char* path, struct statvfs* space) __asm__("statvfs");

int on_open(const char* path, int flags, mode_t mode) {
  return (flags & O_CREAT) != 0 ? step("open", Takes::space, path, flags, mode) : pass("open", path, flags, mode);
}

ssize_t on_write(int descriptor, const void* bytes, size_t size) {
  const bool is_file = descriptor > STDERR_FILENO && lseek(descriptor, 0, SEEK_CUR) >= 0;
  return is_file ? step<ssize_t>("write", Takes::space, descriptor, bytes, size)
                 : pass<ssize_t>("write", descriptor, bytes, size);
}

int on_mkdir(const char* path, mode_t mode) {
  return access(path, F_OK) == 0 ? failure(EEXIST) : step("mkdir", Takes::space, path, mode);
}

int on_rename(const char* from, const char* to) {
  return step("rename", Takes::nothing, from, to);
}

int on_link(const char* from, const char* to) {
  return fault == "no-links" ? failure(EPERM) : step("link", Takes::space, from, to);
}

int on_linkat(int from_directory, const char* from, int to_directory, const char* to, int flags) {
  return fault == "no-links" ? failure(EPERM)
                             : step("linkat", Takes::space, from_directory, from, to_directory, to, flags);
}

int on_symlink(const char* target, const char* path) {
  return step("symlink", Takes::space, target, path);
}

int on_unlink(const char* path) {
  return step("unlink", Takes::nothing, path);
}

int on_unlinkat(int directory, const char* path, int flags) {
  return step("unlinkat", Takes::nothing, directory, path, flags);
}

int on_remove(const char* path) {
  return step("remove", Takes::nothing, path);
}

int on_fsync(int descriptor) {
  return step("fsync", Takes::space, descriptor);
}

// Flushing the test machine's whole disk some thousand times would show nothing.
int on_syncfs(int /*descriptor*/) {
  if (fault == "slow-flush") sleep(10);
  return 0;
}

int on_fcntl(int descriptor, int command, void* argument) {
  return fault == "no-locks" && command == F_OFD_SETLK ? failure(ENOLCK) : pass("fcntl", descriptor, command, argument);
}

int on_fallocate(int descriptor, int mode, off_t offset, off_t size) {
  return fault == "quota" ? failure(EDQUOT) : pass("fallocate", descriptor, mode, offset, size);
}

int on_statvfs(const char* path, struct statvfs* space) {
  const int result = pass("statvfs", path, space);
  if (fault == "small") {
    space->f_frsize = 1000;
    space->f_bavail = 1;
  }
  return result;
}
