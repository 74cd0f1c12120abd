#include "procfs.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gpuenv/base/text.hpp"
#include "gpuenv/os/directories.hpp"
#include "gpuenv/os/reading.hpp"

namespace gpuenv::os::procfs {
namespace {

/// This is the kernel's PROC_PID_INIT_INO, the inode number of the host's own PID namespace.
constexpr std::uint64_t initial_pid_namespace = 0xEFFFFFFC;

std::optional<Status> read_status(const fs::path& file) {
  const auto line = try_read_file(file);
  if (!line) return std::nullopt;
  // The command's name stands in parentheses and may hold any character. proc(5) lists the fields that follow it.
  const Strings fields = words(std::string_view(*line).substr(line->rfind(')') + 1));
  if (fields.size() < 20) return std::nullopt;
  // A process whose first thread has ended shows as a zombie while its other threads run, so the threads are counted.
  return Status{parse_unsigned(fields[1]).value_or(0), parse_unsigned(fields[19]).value_or(0),
                fields[0] == "Z" && fields[17] == "1"};
}

}  // namespace

std::optional<Status> status_of(std::uint64_t pid) {
  return read_status(fmt::format("/proc/{}/stat", pid));
}

std::optional<Status> own_status() {
  return read_status("/proc/self/stat");
}

std::optional<std::uint64_t> inner_pid(std::uint64_t pid) {
  const std::string status = try_read_file(fmt::format("/proc/{}/status", pid)).value_or("");
  const Strings numbers = words(cut(cut(status, "\nNSpid:").second, "\n").first);
  return numbers.empty() ? std::nullopt : parse_unsigned(numbers.back());
}

std::vector<std::uint64_t> pids() {
  std::vector<std::uint64_t> found;
  for (const fs::path& entry : list_if_readable("/proc")) {
    if (const auto pid = parse_unsigned(entry.filename().native())) found.push_back(*pid);
  }
  return found;
}

std::uint64_t own_pid_namespace() {
  struct stat status {};
  return stat("/proc/self/ns/pid", &status) == 0 ? status.st_ino : 0;
}

bool is_of_this_namespace() {
  std::error_code unmounted;
  return fs::read_symlink("/proc/self", unmounted) == std::to_string(getpid());
}

bool lists_all_namespaces() {
  return own_pid_namespace() == initial_pid_namespace && is_of_this_namespace();
}

bool hides_other_users() {
  return !status_of(1);
}

}  // namespace gpuenv::os::procfs
