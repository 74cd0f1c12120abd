#include "gpuenv/resolve/resolve.hpp"

#include <fmt/core.h>

#include "as_of.hpp"
#include "gpuenv/resolve/plan.hpp"
#include "lock_solver.hpp"
#include "shared_versions.hpp"

namespace gpuenv::resolve {
namespace {

/// An archive's headers outrank its name, so the target's requirement becomes the version that they state.
lock::Package read_local_archive(const std::string& component, manifest::Target& target, const lock::Lockfile* previous,
                                 distribution::MetadataProvider& metadata) {
  manifest::ComponentRequirement& requested = target.requirements.components.at(component);
  const std::vector<lock::Package> pins = pins_for(target, {}, {}, previous);
  const lock::Package* pin = lock::find_package(pins, lock::Ecosystem::vendor, component);
  if (pin != nullptr && pin->location() != requested.file) pin = nullptr;
  try {
    distribution::LocalArchive archive = metadata.read_local_archive(component, requested.file, pin);
    const std::string platform = to_string(target.host.platform);
    if (!archive.platform.empty() && archive.platform != platform) {
      throw Error(Failure::no_solution,
                  fmt::format("{} is for {}, not for {}", archive.package.file, archive.platform, platform))
          .with_cause(Cause::platform_unsupported);
    }
    requested.version.range = python::Range::parse(archive.package.version).value_or(python::Range{});
    requested.built_for = archive.built_for;
    return std::move(archive.package);
  } catch (const Error& error) {
    throw error.at(requested.version.where);
  }
}

/// Throws the conflict of a target that the recipes alone rule out.
ResolveRequest checked_request(const manifest::Manifest& manifest, manifest::Target target,
                               const lock::Lockfile* previous, distribution::MetadataProvider& metadata,
                               Reporter& reporter) {
  std::map<std::string, lock::Package> archives;
  for (const auto& [component, requested] : target.requirements.components) {
    if (requested.file.empty() || target.host.cpu_only) continue;
    archives[component] = read_local_archive(component, target, previous, metadata);
  }
  const Plan planned = plan(manifest, target);
  if (planned.conflict) throw Error(*planned.conflict);
  for (const std::string& warning : planned.early_warnings) reporter.warn(warning);
  ResolveRequest request = ResolveRequest::of(manifest, target);
  request.local_archives = std::move(archives);
  return request;
}

}  // namespace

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
      SharedVersions shared(manifest, targets, solver);
      lock::Lockfile lockfile{manifest.name, manifest.fingerprint};
      for (std::size_t i = 0; i < targets.size(); ++i) {
        requests[i].as_of = find_as_of(requests[i], metadata, reporter);
        requests[i].pins = pins_for(targets[i], targets, lockfile, previous);
        shared.put_first(targets[i], requests[i], lockfile);
        Resolution resolution = solver.solve(requests[i]);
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
