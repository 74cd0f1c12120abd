#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/lock/lockfile.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "gpuenv/workflow/settings.hpp"

namespace gpuenv::workflow {

struct LockOptions {
  bool check = false;    // a missing or stale lock is Failure::stale_lock
  bool refresh = false;  // solve even if the lock is fresh
  bool dry_run = false;
  MachineFlags machine;
  Strings unpinned;  // packages that are to move as if they had not been locked
  bool unpin_all = false;
  /// A fresh lockfile that breaks a constraint, as earlier releases' may, then stays as it is, with a warning.
  bool to_install = false;
};

struct LockResult {
  lock::Lockfile lock;
  fs::path file;
  bool changed = false;
  std::optional<std::string> replaced;  // the file's bytes when it was read, if it existed
};

/// Leaves a fresh lock alone; otherwise solves, keeping the pins that still fit, and writes it. It does not overwrite a
/// lockfile that something else has written meanwhile.
LockResult lock_manifest(const manifest::Manifest& manifest, const LockOptions& options, const Settings& settings,
                         Reporter& reporter);

}  // namespace gpuenv::workflow
