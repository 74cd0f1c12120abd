#include "gpuenv/resolve/resolve.hpp"

#include "as_of.hpp"
#include "checked_request.hpp"
#include "lock_solver.hpp"
#include "shared_versions.hpp"

namespace gpuenv::resolve {

lock::Lockfile resolve(const manifest::Manifest& manifest, const std::vector<manifest::Target>& targets,
                       const lock::Lockfile* previous, distribution::MetadataProvider& metadata, Reporter& reporter) {
  // All targets are planned before any source is contacted.
  std::vector<ResolveRequest> requests;
  for (const manifest::Target& target : targets) {
    requests.push_back(checked_request(manifest, target, previous, metadata, reporter));
  }

  while (true) {
    try {
      LockSolver solver(metadata, reporter);
      SharedVersions shared(manifest, targets, previous, solver);
      lock::Lockfile lockfile{manifest.name, manifest.fingerprint};
      for (std::size_t i = 0; i < targets.size(); ++i) {
        ResolveRequest request = requests[i];
        request.as_of = find_as_of(request, metadata, reporter);
        request.pins = pins_for(targets[i], targets, lockfile, previous);
        shared.put_first(targets[i], request, lockfile);
        Resolution resolution = solver.solve(request);
        for (const std::string& warning : resolution.warnings) reporter.warn(warning);
        resolution.target.name = targets[i].name;
        resolution.target.environment = targets[i].environment;
        lockfile.targets.push_back(std::move(resolution.target));
      }
      return lockfile;
    } catch (const distribution::CandidatesChanged&) {
      continue;
    }
  }
}

}  // namespace gpuenv::resolve
