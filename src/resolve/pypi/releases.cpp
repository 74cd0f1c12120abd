#include "pypi/releases.hpp"

#include <algorithm>

#include "pypi/indexes.hpp"
#include "stack/builds.hpp"

namespace gpuenv::resolve {
namespace {

/// A yanked file may be used only by a request that pins its release exactly, or has it locked (PEP 592).
bool may_use_yanked(const ResolveRequest& request, const python::IndexFile& file) {
  const auto pins_it = [&](const std::string& name, const python::SpecifierSet& specifiers) {
    return name == file.parsed.project && specifiers.is_exact_pin() && specifiers.contains(file.parsed.version);
  };
  const lock::Package* pin = request.pin(lock::Ecosystem::pypi, file.parsed.project);
  const auto is_pin = [&](const auto& each) {
    return pins_it(each.requirement.project(), each.requirement.specifiers);
  };
  return (pin != nullptr && pin->file == file.file) || std::ranges::any_of(request.requirements.pip, is_pin) ||
         std::ranges::any_of(request.manifest.constraints, is_pin) ||
         std::ranges::any_of(request.requirements.frameworks,
                             [&](const auto& each) { return pins_it(each.project, each.version.range.specifiers); });
}

void add_index_releases(PypiContext& pypi, const std::string& name, const std::string& index, PypiReleases& releases) {
  const std::optional<std::int64_t>& last_day = pypi.request.manifest.exclude_newer;
  std::map<python::Version, PypiRelease> by_version;
  const python::IndexFile* previous = nullptr;
  std::optional<Day> day;
  for (const python::IndexFile& file : pypi.metadata.index_files(index, name)) {
    // The many files of a release follow each other, and mostly have one date.
    if (previous == nullptr || cut(previous->uploaded, "T").first != cut(file.uploaded, "T").first) day = day_of(file);
    previous = &file;
    if (lateness(day, last_day) > 0) {
      releases.excluded.push_back(&file);
      continue;
    }
    const python::Version& version = file.parsed.version;
    const auto [entry, added] = by_version.try_emplace(version);
    PypiRelease& release = entry->second;
    if (added) release = {.version = version, .index = index, .yanked = true};
    release.day = earlier(release.day, day);
    release.yanked = release.yanked && file.yanked;
    if (!file.yanked || may_use_yanked(pypi.request, file)) release.files.push_back(&file);
  }
  for (auto& [version, release] : by_version) releases.all.push_back(std::move(release));
}

void add_framework_releases(PypiContext& pypi, const std::string& name, const recipe::Recipe& framework,
                            PypiReleases& releases) {
  const ResolveRequest& request = pypi.request;
  std::set<std::string> opened;
  for (const recipe::Release& build : framework.releases) {
    const std::string index = index_in(request, build, name);
    if (index == releases.source || !has_package(build, name) || !suits(build, request.host)) continue;
    if (!pypi.provider.retry().opened_indexes.contains(index)) {
      const python::SpecifierSet versions = versions_in(build, name);
      const python::Version version =
          versions.clauses.empty() ? python::Version::of(build.series) : versions.clauses.front().version;
      releases.all.push_back({.version = version, .index = index, .placeholder_for = &build});
    } else if (opened.insert(index).second) {
      add_index_releases(pypi, name, index, releases);
    }
  }
  // Those indexes also hold other builds, nightlies and copies of PyPI's files, none of which are wanted from there.
  std::erase_if(releases.all, [&](const PypiRelease& each) {
    return opened.contains(each.index) && std::ranges::none_of(framework.releases, [&](const recipe::Release& build) {
             return suits(build, request.host) && holds(request, framework, build, {name, each.version, each.index});
           });
  });
  // They give no dates either, but a build comes out together with the same version on the package's own index.
  for (PypiRelease& each : releases.all) {
    if (each.day || !request.as_of) continue;
    for (const PypiRelease& other : releases.all) {
      if (std::is_eq(other.version.compare_public(each.version))) each.day = earlier(each.day, other.day);
    }
  }
}

/// The manifest may say where the package is or how to build it, and conda's framework is none of the recipe's builds.
bool takes_prebuilt(PypiContext& pypi, const recipe::Extension& extension, const PypiReleases& releases) {
  const ResolveRequest& request = pypi.request;
  const recipe::Recipe* framework =
      extension.wheels.empty() ? nullptr : request.recipes().framework(extension.framework);
  if (framework == nullptr || request.indexes.contains(extension.project) ||
      releases.source != request.index_of(extension.project) ||
      request.manifest.build_env.contains(extension.project)) {
    return false;
  }
  pypi.provider.retry().constrained.insert(framework->projects.front());
  return !pypi.stack.may_come_from_conda(framework->projects.front());
}

void add_prebuilt_releases(PypiContext& pypi, const recipe::Extension& extension, PypiReleases& releases) {
  RetryState& retry = pypi.provider.retry();
  const std::string source(cut(extension.wheels, "/").first);
  std::set<std::string> indexes;
  for (const recipe::Release& build : pypi.request.recipes().framework(extension.framework)->releases) {
    if (retry.opened_indexes.contains(prebuilt_index(extension, build))) {
      indexes.insert(prebuilt_index(extension, build));
    }
  }
  PypiReleases prebuilt;
  for (const std::string& index : indexes) {
    try {
      if (!retry.silent_sources.contains(source)) add_index_releases(pypi, extension.project, index, prebuilt);
    } catch (const Error& error) {
      if (error.failure() != Failure::download) throw;
      retry.silent_sources.emplace(source, error.what());
    }
  }
  if (!retry.silent_sources.contains(source)) prebuilt.all.emplace_back();
  for (PypiRelease& each : prebuilt.all) each.is_prebuilt = true;
  releases.all.insert(releases.all.begin(), prebuilt.all.begin(), prebuilt.all.end());
}

/// An entry for a source holds for any build of it, but one for a wheel holds only for the published file.
void find_entries(const ResolveRequest& request, const recipe::Extension& extension, PypiReleases& releases) {
  for (PypiRelease& each : releases.all) {
    each.is_own_build =
        each.direct != nullptr || !each.version.local.empty() || request.indexes.contains(extension.project);
    const recipe::Extension::Release* entry = each.is_placeholder() ? nullptr : extension.release_of(each.version);
    if (entry != nullptr && (entry->is_compiled() || !each.is_own_build)) each.entry = entry;
  }
}

PypiReleases direct_release(const ResolveRequest& request, const std::string& name, const recipe::Recipe* framework,
                            const Distribution& direct) {
  // A framework's wheel belongs to the build that its label names, wherever the file lies.
  const python::Version& version = direct.file->parsed.version;
  const recipe::Release* build =
      framework == nullptr ? nullptr : framework->build_of(version, name, std::nullopt, request.host.platform);
  const std::string index = build != nullptr ? index_in(request, *build, name) : request.index_of(name);
  return {{{.version = version, .files = {direct.file}, .index = index, .direct = direct.direct}}, direct.file->file};
}

void add_conda_releases(const CondaPackage& twin, PypiReleases& releases) {
  std::set<python::Version, std::greater<>> versions;
  for (std::size_t i = 0; i < twin.size(); ++i) {
    if (twin.installs_python_package(i)) versions.insert(twin.python_version(i));
  }
  for (const python::Version& version : versions) {
    PypiRelease release{.version = version, .index = releases.source, .from_conda = true};
    // conda's metadata has no extras, so those are read from the index's files of the same version.
    const auto published = std::ranges::find_if(releases.all, [&](const PypiRelease& each) {
      return each.version == version && each.index == releases.source;
    });
    if (published != releases.all.end()) release.files = published->files;
    releases.all.push_back(std::move(release));
  }
}

}  // namespace

std::string prebuilt_index(const recipe::Extension& extension, const recipe::Release& build) {
  const std::string series = NumericVersion::of(build.series.part(0), build.series.part(1)).str();
  return replace_all(replace_all(extension.wheels, "{series}", series), "{build}", build.cpu ? "cpu" : build.build);
}

PypiReleases list_releases(PypiContext& pypi, const std::string& name, const recipe::Recipe* framework) {
  const recipe::Extension* extension =
      pypi.request.is_isolated_build ? nullptr : pypi.request.recipes().extension(name);
  const RetryState& retry = pypi.provider.retry();
  PypiReleases releases;
  if (const auto direct = retry.direct.find(name); direct != retry.direct.end()) {
    releases = direct_release(pypi.request, name, framework, *direct->second);
  } else {
    releases.source = index_for(pypi, name);
    add_index_releases(pypi, name, releases.source, releases);
    if (const auto further = retry.fallback_indexes.find(name); further != retry.fallback_indexes.end()) {
      for (const std::string& index : further->second) add_index_releases(pypi, name, index, releases);
    }
    if (framework != nullptr) add_framework_releases(pypi, name, *framework, releases);
    if (extension != nullptr && takes_prebuilt(pypi, *extension, releases)) {
      add_prebuilt_releases(pypi, *extension, releases);
    }
  }
  if (extension != nullptr) find_entries(pypi.request, *extension, releases);
  std::stable_sort(releases.all.begin(), releases.all.end(),
                   [](const PypiRelease& a, const PypiRelease& b) { return a.version > b.version; });
  if (const auto twin = retry.from_conda.find(name);
      twin != retry.from_conda.end() && !retry.from_index.contains(twin->second)) {
    releases.conda_twin = &conda_package(pypi.conda, twin->second);
    add_conda_releases(*releases.conda_twin, releases);
  }
  return releases;
}

}  // namespace gpuenv::resolve
