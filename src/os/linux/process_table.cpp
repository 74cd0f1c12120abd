#include "gpuenv/os/process_table.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "gpuenv/os/reading.hpp"
#include "procfs.hpp"

namespace gpuenv::os {
namespace {

constexpr int most_passes = 4;

std::optional<std::uint64_t> user_of(const fs::path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? std::optional<std::uint64_t>(status.st_uid) : std::nullopt;
}

}  // namespace

ProcessTable::ProcessTable() {
  std::set<std::uint64_t> seen{ProcessId::self().pid};
  // A process may start a child and end while the table is read, so the list is read again until nothing in it is new.
  for (int pass = 0; pass < most_passes; ++pass) {
    const std::size_t before = seen.size();
    for (const std::uint64_t pid : procfs::pids()) {
      if (seen.insert(pid).second) add(pid);
    }
    if (seen.size() == before) break;
  }
}

void ProcessTable::add(std::uint64_t pid) {
  const fs::path process = fmt::format("/proc/{}", pid);
  const auto variables = try_read_file(process / "environ");
  if (const auto user = variables ? std::nullopt : user_of(process)) unreadable_users_.insert(*user);
  for (const std::string& variable : split(variables.value_or(""), '\0')) {
    const auto [name, value] = cut(variable, "=");
    if (name != "PATH" && name != "CONDA_PREFIX") continue;
    for (const std::string& directory : split(value, ':')) paths_.insert(directory + "/");
  }
  // The variables are not enough, because some programs overwrite them to set their title, and others are started by
  // their path without activation.
  paths_.emplace(cut(try_read_file(process / "cmdline").value_or(""), {"\0", 1}).first);
  for (const std::string& mapping : split(try_read_file(process / "maps").value_or(""), '\n')) {
    if (const std::size_t path = mapping.find('/'); path != std::string::npos) paths_.insert(mapping.substr(path));
  }
}

bool ProcessTable::mentions(std::string_view part) const {
  return std::any_of(paths_.begin(), paths_.end(), [&](const std::string& path) { return contains(path, part); });
}

bool ProcessTable::may_lack_descendants_of(const ProcessId& ancestor, const fs::path& trace) const {
  if (!ancestor.is_on_this_host() || !is_recent(trace)) return false;
  if (!(ancestor.is_in_this_namespace() ? procfs::is_of_this_namespace() : procfs::lists_all_namespaces())) return true;
  // This user's own unreadable processes are ignored. They are programs such as sshd and ssh-agent, which every login
  // has.
  const auto user = user_of(trace);
  return user != geteuid() && (!user || procfs::hides_other_users() || unreadable_users_.contains(*user));
}

}  // namespace gpuenv::os
