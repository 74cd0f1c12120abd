#pragma once

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/lock/lock.hpp"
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
};

struct LockResult {
  lock::Lock lock;
  fs::path file;
  bool changed = false;
};

/// Leaves a fresh lock alone; otherwise solves, keeping the pins that still fit, and writes it.
LockResult lock_manifest(const manifest::Manifest& manifest, const LockOptions& options, const Settings& settings,
                         Reporter& reporter);

}  // namespace gpuenv::workflow
