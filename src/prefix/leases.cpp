#include "gpuenv/prefix/leases.hpp"

#include <algorithm>

#include "gpuenv/os/files.hpp"
#include "gpuenv/prefix/generation.hpp"

namespace gpuenv::prefix {
namespace {

fs::path leases_directory(const fs::path& environment) {
  return environment / "leases";
}

fs::path lease_file(const fs::path& prefix, const os::ProcessId& holder) {
  return leases_directory(prefix.parent_path()) / (prefix.filename().string() + "@" + holder.str());
}

/// Merges this user's ended leases on this host into one for each generation, and drops the expired leases of other
/// hosts. That keeps the number of leases small where `gc` is seldom run.
void fold_ended_leases(const fs::path& environment) {
  const os::ProcessId ours = os::ProcessId::self().descendants();
  for (const fs::path& file : os::list_if_readable(leases_directory(environment))) {
    const std::string name = file.filename().string();
    const auto [generation, holder_name] = cut(name, "@");
    const auto holder = os::ProcessId::parse(holder_name);
    if (!holder || !generation_number(generation)) continue;
    const bool is_foldable = *holder != ours && holder->descendants() == ours;
    if ((!is_foldable && holder->is_on_this_host()) || holder->may_be_running(file)) continue;
    is_foldable ? pass_on_lease(environment / generation, *holder) : drop_lease(environment / generation, *holder);
  }
}

}  // namespace

Usage::Usage(const fs::path& environment) : name_(environment.filename().string()) {
  // A lease may be passed on while the list is taken, but its successor is written first.
  for (int pass = 0; pass < 2; ++pass) {
    std::vector<fs::path> files;
    try {
      files = os::list_directory(leases_directory(environment));
    } catch (const Error&) {
      is_readable_ = false;
    }
    for (const fs::path& file : files) {
      const std::string name = file.filename().string();
      const auto [generation, holder_name] = cut(name, "@");
      if (!generation_number(generation) || holder_name.empty() ||
          std::any_of(leases_.begin(), leases_.end(), [&](const Lease& known) { return known.file == file; })) {
        continue;
      }
      const auto holder = os::ProcessId::parse(holder_name);
      leases_.push_back({file, std::string(generation), holder, os::status_of(file).value_or(os::FileStatus{}).modified,
                         !holder || holder->may_be_running(file)});
    }
  }
}

const os::ProcessTable& Usage::processes() {
  if (!processes_) processes_.emplace();
  return *processes_;
}

/// Tells whether any process refers to the generation. Only the end of its path is matched, because a container may
/// have the home at another path. The random suffix makes that end unique.
bool Usage::has_process_in(const std::string& generation) {
  return processes().mentions("/" + name_ + "/" + generation + "/");
}

bool Usage::is_in_force(const Lease& lease) {
  return lease.is_running || has_process_in(lease.generation) ||
         processes().may_lack_descendants_of(lease.holder.value(), lease.file);
}

bool Usage::is_in_use(const fs::path& prefix) {
  const std::string generation = prefix.filename().string();
  return !is_readable_ || std::any_of(leases_.begin(), leases_.end(), [&](const Lease& lease) {
    return lease.generation == generation && is_in_force(lease);
  }) || has_process_in(generation);
}

void Usage::forget_ended() {
  for (const Lease& lease : leases_) {
    if (is_in_force(lease)) continue;
    const auto status = os::status_of(lease.file);
    std::error_code ignored;
    if (status && status->modified == lease.written) fs::remove(lease.file, ignored);  // Otherwise it has been renewed.
  }
}

void write_lease(const fs::path& prefix, const os::ProcessId& holder) {
  // A sweep removes these directories while they are empty.
  for (int tries = 0;; ++tries) {
    try {
      fs::create_directories(leases_directory(prefix.parent_path()));
      os::touch(lease_file(prefix, holder));
      return;
    } catch (const std::exception&) {
      if (tries == 20) throw;
    }
  }
}

void take_lease(const fs::path& prefix, const os::ProcessId& holder) {
  try {
    write_lease(prefix, holder);
    fold_ended_leases(prefix.parent_path());
  } catch (const std::exception&) {
    return;  // The home is read-only.
  }
}

void drop_lease(const fs::path& prefix, const os::ProcessId& holder) {
  std::error_code ignored;
  fs::remove(lease_file(prefix, holder), ignored);
}

void pass_on_lease(const fs::path& prefix, const os::ProcessId& holder) {
  try {
    if (holder == holder.descendants() || !fs::exists(lease_file(prefix, holder))) return;
    os::touch(lease_file(prefix, holder.descendants()));
    drop_lease(prefix, holder);
  } catch (const std::exception&) {
    return;  // The lease stays, and is passed on once its holder has ended.
  }
}

void remove_if_empty(const fs::path& environment) {
  if (os::list_if_readable(environment) != std::vector{leases_directory(environment)}) return;
  Usage(environment).forget_ended();
  std::error_code not_empty;
  if (fs::is_directory(fs::symlink_status(leases_directory(environment), not_empty)) &&
      fs::remove(leases_directory(environment), not_empty) && !fs::is_symlink(environment, not_empty)) {
    fs::remove(environment, not_empty);
  }
}

}  // namespace gpuenv::prefix
