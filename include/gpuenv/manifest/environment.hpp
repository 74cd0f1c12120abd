// What a manifest asks for in each of its environments, and on each machine.
#pragma once

#include "gpuenv/manifest/names.hpp"
#include "gpuenv/manifest/requirements.hpp"
#include "gpuenv/nvidia/host.hpp"

namespace gpuenv::manifest {

/// A machine that the lockfile must fit.
struct Target {
  std::string name;
  nvidia::TargetHost host;
  Requirements requirements;  // These are the manifest's, together with the target's additions.
  std::string environment = default_environment;
};

/// One of the manifest's `environments`: its top level, together with some groups and with keys of its own.
struct Environment {
  std::string name;
  Requirements requirements;
  std::vector<Target> targets;  // With none, the target is the machine that locks.
  Strings groups;               // These are the normalised names of its groups, and of those that they include.
  bool has_own_packages = false;
};

/// Returns the glibc that a target has unless it says otherwise: that of RHEL 8, Debian 10 and Ubuntu 18.10.
inline NumericVersion default_glibc() {
  return NumericVersion::of(2, 28);
}

}  // namespace gpuenv::manifest
