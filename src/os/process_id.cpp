#include "gpuenv/os/process_id.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>

#include "gpuenv/base/text.hpp"
#include "gpuenv/os/files.hpp"

namespace gpuenv::os {
namespace {

constexpr std::chrono::days grace_for_other_hosts{30};

struct Status {
  std::uint64_t parent = 0;
  std::uint64_t started = 0;
};

std::optional<Status> status_of(std::uint64_t pid) {
  const auto line = try_read_file(fmt::format("/proc/{}/stat", pid));
  if (!line) return std::nullopt;
  // The command's name comes in parentheses and may hold anything; proc(5) lists the fields after it.
  const Strings fields = words(std::string_view(*line).substr(line->rfind(')') + 1));
  if (fields.size() < 20 || fields[0] == "Z") return std::nullopt;
  return Status{parse_unsigned(fields[1]).value_or(0), parse_unsigned(fields[19]).value_or(0)};
}

std::string host_name() {
  std::array<char, 256> buffer{};
  gethostname(buffer.data(), buffer.size() - 1);
  std::string name = buffer.data();
  for (char& c : name) c = is_alnum(c) || c == '.' ? c : '-';
  return name;
}

ProcessId identify(std::uint64_t pid) {
  return {host_name(), pid, status_of(pid).value_or(Status{}).started};
}

fs::path output_of(std::uint64_t pid) {
  std::error_code ignored;
  return fs::read_symlink(fmt::format("/proc/{}/fd/1", pid), ignored);
}

}  // namespace

ProcessId ProcessId::self() {
  return identify(static_cast<std::uint64_t>(getpid()));
}

ProcessId ProcessId::calling_shell() {
  auto pid = static_cast<std::uint64_t>(getppid());
  const fs::path output = output_of(static_cast<std::uint64_t>(getpid()));
  // Whoever writes to the same pipe as we do is on our side of the command substitution.
  while (output.native().starts_with("pipe:") && output_of(pid) == output) {
    const auto status = status_of(pid);
    if (!status || status->parent == 0) break;
    pid = status->parent;
  }
  return identify(pid);
}

std::optional<ProcessId> ProcessId::parse(std::string_view text) {
  const Strings parts = split(text, '_');
  if (parts.size() != 3) return std::nullopt;
  const auto pid = parse_unsigned(parts[1]);
  const auto started = parse_unsigned(parts[2]);
  if (!pid || !started) return std::nullopt;
  return ProcessId{parts[0], *pid, *started};
}

std::string ProcessId::str() const {
  return fmt::format("{}_{}_{}", host, pid, started);
}

std::string ProcessId::program() const {
  return std::string(trim(try_read_file(fmt::format("/proc/{}/comm", pid)).value_or("")));
}

bool ProcessId::may_be_running(const fs::path& trace) const {
  if (host == host_name()) {
    const auto status = status_of(pid);
    return status && status->started == started;
  }
  std::error_code problem;
  const auto written = fs::last_write_time(trace, problem);
  return !problem && fs::file_time_type::clock::now() - written < grace_for_other_hosts;
}

}  // namespace gpuenv::os
