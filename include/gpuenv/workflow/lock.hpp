#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "gpuenv/resolve/plan_result.hpp"
#include "gpuenv/workflow/host.hpp"

namespace gpuenv::workflow {

struct LockOptions {
  bool check = false;    // A missing or stale lockfile throws Failure::stale_lock.
  bool refresh = false;  // The manifest is solved even if its lockfile is fresh.
  bool dry_run = false;
  MachineFlags machine;
  Strings unpinned;  // These packages may move as if they had not been locked.
  bool unpin_all = false;
  /// The lockfile is wanted for an installation. A fresh one that breaks a constraint, as those of earlier releases
  /// may, then stays as it is, with a warning.
  bool to_install = false;
  bool no_as_of = false;  // Another tool's file is solved without the date that its import would add.
  /// This solution is kept as far as it fits, in place of the one on disk, and for the same default target.
  const lock::Lockfile* starting_point = nullptr;
  /// A manifest without targets is solved for the machine that its lockfile was made for, instead of this one.
  bool keeps_machine = false;
};

struct LockResult {
  lock::Lockfile lock;
  fs::path file;
  bool changed = false;
  std::optional<std::string> replaced;  // These are the bytes that the file had when it was read, if it existed.
  resolve::Unchecked unchecked;         // Only `lock_project` fills this in.
};

/// Leaves a fresh lockfile alone. Otherwise it solves the manifest, keeping the pins that still fit, and writes the
/// result. It does not overwrite a lockfile that something else has written meanwhile.
LockResult lock_manifest(const manifest::Manifest& manifest, const LockOptions& options, const Settings& settings,
                         Reporter& reporter);

/// Writes an edited manifest, and the lockfile that a dry run has solved for it. If another command has changed either
/// since it was read, this writes nothing and returns false.
bool save_with_lockfile(const fs::path& file, const std::string& original, const std::string& edited,
                        const LockResult& locked);

/// Runs the command `lock` on a manifest's file. Flags that describe a machine make it solve again.
LockResult lock_project(const fs::path& file, LockOptions options, const Settings& settings, Reporter& reporter);

}  // namespace gpuenv::workflow
