#include "pypi/direct_packages.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/build/build_error.hpp"

namespace gpuenv::resolve {
namespace {

/// Returns the name under which a prefix's file manifest and the logs know the package. An archive keeps its
/// extension, which tells its format.
std::string file_name_of(const lock::Package& package) {
  if (package.kind() == lock::Kind::wheel) return package.file;
  if (package.kind() != lock::Kind::sdist) return package.name + "-" + package.version;
  return python::normalize_name(package.file).starts_with(package.name) ? package.file
                                                                        : package.name + "-" + package.file;
}

const lock::Package* pin_of(const ResolveRequest& request, const manifest::DirectRequirement& requested) {
  const auto pin = std::ranges::find_if(request.pins, [&](const lock::Package& each) {
    const auto* git = each.from<lock::GitOrigin>();
    return each.location() == lock::location_of(requested) && (git != nullptr ? git->ref : "") == requested.ref &&
           each.build.subdirectory == requested.subdirectory;
  });
  return pin != request.pins.end() ? &*pin : nullptr;
}

}  // namespace

const Distribution& DirectPackages::get(const ResolveRequest& request, const manifest::DirectRequirement& requested,
                                        const conda::Record& python) {
  const std::tuple key(requested.location, requested.ref, requested.subdirectory, requested.editable);
  if (const auto known = entries_.find(key); known != entries_.end()) return known->second.distribution;
  try {
    Entry& entry = entries_[key] = {metadata_.fetch_direct(requested, pin_of(request, requested), request.as_of)};
    entry.distribution = {.file = &entry.file, .direct = &entry.fetched};
    identify(entry, request, requested, python);
    return entry.distribution;
  } catch (const build::BuildError& error) {
    throw build::BuildError(error.at(requested.where), error.package, error.python);
  } catch (const Error& error) {
    throw error.location().file.empty() ? error.at(requested.where) : error;
  }
}

void DirectPackages::identify(Entry& entry, const ResolveRequest& request, const manifest::DirectRequirement& requested,
                              const conda::Record& python) {
  lock::Package& package = entry.fetched.package;
  python::FileName& name = entry.file.parsed;

  // The static files give a provisional name and version, by which the manifest's build settings are found.
  const python::Metadata stated = python::Metadata::parse(entry.fetched.info.metadata);
  package.name = stated.name.empty() ? requested.requirement.project() : python::normalize_name(stated.name);
  entry.file.file = package.file;
  name = python::FileName::parse_wheel(package.file).value_or(python::FileName{package.name});
  name.version = python::Version::parse(stated.version).value_or(name.version);

  const python::Metadata& metadata = distributions_.metadata(request, entry.distribution, python);
  const auto version = python::Version::parse(metadata.version);
  if (!version || !manifest::is_valid_name(metadata.name)) {
    throw Error(Failure::input, requested.location + " does not state a project's name and version");
  }
  package.name = name.project = python::normalize_name(metadata.name);
  if (package.kind() != lock::Kind::wheel) name.version = *version;
  package.version = name.version.str();
  package.file = entry.file.file = file_name_of(package);
  if (!requested.requirement.name.empty() && requested.requirement.project() != package.name) {
    throw Error(Failure::input,
                fmt::format("{} is {}, not {}", requested.location, package.name, requested.requirement.name));
  }
}

}  // namespace gpuenv::resolve
