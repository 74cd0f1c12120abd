// Each environment on each target is solved by itself. They still get the same versions where they can, because each
// solve is given the others' packages as pins, which it keeps as long as they fit.
#pragma once

#include <set>

#include "lock_solver.hpp"

namespace gpuenv::resolve {

/// Lists the pins for one of `targets`: its own from `previous`, which may be null, and then those of the others. A
/// target or an environment that has a stack of its own lends its older packages to none that has another.
std::vector<lock::Package> pins_for(const manifest::Target& target, const std::vector<manifest::Target>& targets,
                                    const lock::Lockfile& so_far, const lock::Lockfile* previous);

/// Pins alone would carry a version only from an earlier solve to a later one, and only into an environment that has no
/// pin yet. So the environments that differ only in their groups are first solved as one, on each target.
class SharedVersions {
 public:
  SharedVersions(const manifest::Manifest& manifest, const std::vector<manifest::Target>& targets,
                 const lock::Lockfile* previous, LockSolver& solver)
      : manifest_(manifest), targets_(targets), previous_(previous), solver_(solver) {}

  /// Puts that joint solution ahead of the request's pins, if the target's environment has a part in it. The targets
  /// must come in order, and `so_far` has the solutions of the earlier ones.
  void put_first(const manifest::Target& target, ResolveRequest& request, const lock::Lockfile& so_far);

 private:
  struct Joint {
    std::set<std::string> environments;
    std::vector<lock::Package> packages;  // This is empty if the first environment asks for all that the others do.
    std::string first;
  };

  [[nodiscard]] std::vector<const manifest::Target*> partners_of(const manifest::Target& target) const;
  [[nodiscard]] bool differs_only_in_groups(const manifest::Target& target) const;
  Joint solve_jointly(const manifest::Target& first, const ResolveRequest& request);

  const manifest::Manifest& manifest_;
  const std::vector<manifest::Target>& targets_;
  const lock::Lockfile* previous_;
  LockSolver& solver_;
  std::map<std::string, Joint> joints_;  // The keys are the names of targets.
};

}  // namespace gpuenv::resolve
