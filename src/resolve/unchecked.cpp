#include "gpuenv/resolve/unchecked.hpp"

#include <algorithm>

#include "stack/builds.hpp"
#include "stack/component_wheels.hpp"

namespace gpuenv::resolve {
namespace {

bool is_in_stack(const lock::Target& locked, const std::string& name) {
  return std::ranges::any_of(locked.stack, [&](const lock::Part& part) { return contains(part.packages, name); });
}

/// The entry of a wheel describes the file that its makers publish, and not another build of the same version.
bool covers(const ResolveRequest& request, const recipe::Extension& extension, const lock::Package* package) {
  const auto version = python::Version::parse(package != nullptr ? package->version : "");
  const recipe::Extension::Release* entry = version ? extension.release_of(*version) : nullptr;
  return entry != nullptr &&
         (entry->is_compiled() || (version->local.empty() && !request.indexes.contains(extension.project)));
}

bool covers(const ResolveRequest& request, const recipe::Extension& extension, const python::SpecifierSet& wanted) {
  const auto has_label = [](const python::Specifier& clause) { return !clause.version.local.empty(); };
  const bool is_other_build =
      request.indexes.contains(extension.project) || std::ranges::any_of(wanted.clauses, has_label);
  return std::ranges::any_of(extension.releases, [&](const recipe::Extension::Release& entry) {
    return (entry.is_compiled() || !is_other_build) && (entry.versions.specifiers & wanted).is_satisfiable();
  });
}

bool is_checked(const ResolveRequest& request, const python::Requirement& requirement, const lock::Target* locked) {
  const std::string name = requirement.project();
  if (const recipe::Extension* extension = request.recipes().extension(name)) {
    return locked != nullptr
               ? covers(request, *extension, lock::find_package(locked->packages, lock::Ecosystem::pypi, name))
               : covers(request, *extension, requirement.specifiers);
  }
  if (locked != nullptr && is_in_stack(*locked, name)) return true;
  const recipe::Recipe* framework = framework_of(request, name);
  if (framework == nullptr) return component_wheels(request.recipes()).contains(name);
  return locked == nullptr || locked->part(framework->name) != nullptr;
}

}  // namespace

Unchecked unchecked_requirements(const manifest::Manifest& manifest, const manifest::Target& target,
                                 const lock::Target* locked) {
  const ResolveRequest request = ResolveRequest::of(manifest, target);
  Unchecked result;
  for (const manifest::PypiRequirement& requested : target.requirements.pip) {
    const std::string name = requested.requirement.project();
    const bool is_left_out = locked != nullptr && requested.requirement.marker &&
                             lock::find_package(locked->packages, lock::Ecosystem::pypi, name) == nullptr;
    if (!is_left_out && !is_checked(request, requested.requirement, locked)) result.uncovered.insert(name);
  }
  for (const manifest::CondaRequirement& requested : target.requirements.conda) {
    const std::string& name = requested.spec.name();
    if (name == "python" || name == "pip" || (locked != nullptr && is_in_stack(*locked, name))) continue;
    (locked != nullptr ? result.uncovered : result.conda).insert(name);
  }
  for (const manifest::DirectRequirement& requested : target.requirements.direct) {
    const bool is_named = !requested.requirement.name.empty();
    result.uncovered.insert(is_named ? requested.requirement.project() : lock::location_of(requested));
  }
  return result;
}

Unchecked unchecked_requirements(const manifest::Manifest& manifest, const lock::Lockfile& lockfile) {
  Unchecked result;
  for (manifest::Target& target : manifest::all_targets(manifest, {})) {
    for (const lock::Target& locked : lockfile.targets) {
      if (locked.environment != target.environment || (locked.name != target.name && !manifest.targets.empty())) {
        continue;
      }
      target.host = locked.host;
      result.uncovered.merge(unchecked_requirements(manifest, target, &locked).uncovered);
    }
  }
  return result;
}

}  // namespace gpuenv::resolve
