#include "gpuenv/resolve/resolve.hpp"

#include <algorithm>

#include "distributions.hpp"

namespace gpuenv::resolve {
namespace {

/// The target's own pins come first; then targets share versions where they can.
std::vector<lock::Package> pins_for(const std::string& name, const lock::Lock& so_far, const lock::Lock* previous) {
  std::vector<lock::Package> own;
  std::vector<lock::Package> others;
  for (const lock::Lock* lock : {&so_far, previous}) {
    if (lock == nullptr) continue;
    for (const lock::Target& target : lock->targets) {
      auto& pins = target.name == name ? own : others;
      pins.insert(pins.end(), target.packages.begin(), target.packages.end());
    }
  }
  own.insert(own.end(), others.begin(), others.end());
  return own;
}

}  // namespace

lock::Lock resolve(const manifest::Manifest& manifest, const std::vector<manifest::Target>& targets,
                   const lock::Lock* previous, const Services& services) {
  // What the recipes alone rule out is refused before any source is contacted.
  for (const manifest::Target& target : targets) {
    if (const Plan planned = plan(manifest, target); planned.refusal) throw Error(*planned.refusal);
  }
  Distributions distributions(services);
  lock::Lock lock{manifest.name, manifest.fingerprint};
  for (const manifest::Target& target : targets) {
    Problem problem = problem_of(manifest, target);
    problem.pins = pins_for(target.name, lock, previous);
    lock.targets.push_back(solve(problem, distributions));
    lock.targets.back().name = target.name;
  }
  return lock;
}

}  // namespace gpuenv::resolve
