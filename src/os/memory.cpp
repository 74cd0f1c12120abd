#include <algorithm>
#include <limits>

#include "gpuenv/base/text.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/os/system.hpp"

namespace gpuenv::os {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// The lowest that this control group or one above it has.
std::uint64_t limit_of(const fs::path& top, fs::path group, const char* file) {
  std::uint64_t lowest = unlimited;
  for (group = group.relative_path();; group = group.parent_path()) {
    lowest = std::min(lowest, parse_unsigned(trim(try_read_file(top / group / file).value_or(""))).value_or(unlimited));
    if (group.empty()) return lowest;
  }
}

}  // namespace

std::uint64_t available_memory() {
  const std::string info = try_read_file("/proc/meminfo").value_or("");
  const auto kibibytes = parse_unsigned(trim(cut(cut(info, "MemAvailable:").second, "kB").first));
  std::uint64_t bytes = kibibytes ? *kibibytes * 1024 : unlimited;
  for (const std::string& line : split(try_read_file("/proc/self/cgroup").value_or(""), '\n')) {
    const auto [controllers, group] = cut(cut(line, ":").second, ":");
    if (controllers.empty()) bytes = std::min(bytes, limit_of("/sys/fs/cgroup", group, "memory.max"));
    if (controllers != "memory") continue;
    bytes = std::min(bytes, limit_of("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
  }
  return bytes;
}

}  // namespace gpuenv::os
