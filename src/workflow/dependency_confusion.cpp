#include "dependency_confusion.hpp"

#include <fmt/core.h>

#include "gpuenv/fetch/url.hpp"
#include "gpuenv/interop/import.hpp"

namespace gpuenv::workflow {
namespace {

/// Lists the dependencies of a local project that are locked from PyPI although the project may mean private ones.
Strings doubtful_dependencies(const lock::Package& local, const lock::Target& target,
                              const manifest::Manifest& manifest) {
  interop::CustomSources origins;
  try {
    origins = interop::custom_sources(lock::local_location(local.location(), manifest.file) / local.build.subdirectory /
                                      "pyproject.toml");
  } catch (const Error&) {
    return {};  // There is no pyproject.toml, or the build backend will say what is wrong with it.
  }
  const bool asks_pypi_alone = manifest.indexes == Strings{"pypi"} && !manifest.sources.contains("pypi");
  Strings names;
  for (const std::string& text : local.depends) {
    const std::string name = python::Requirement::repair(text).value_or(python::Requirement()).project();
    const lock::Package* locked = lock::find_package(target.packages, lock::Ecosystem::pypi, name);
    if (locked != nullptr && locked->source() == "pypi" &&
        (contains(origins.projects, name) || (origins.has_indexes && asks_pypi_alone))) {
      names.push_back(name);
    }
  }
  return names;
}

}  // namespace

void warn_if_outranked(const manifest::Manifest& manifest, const registry::Sources& sources, Reporter& reporter) {
  const std::string declared = os::lookup(manifest.sources, "pypi");
  const auto used = declared.empty() ? std::nullopt : sources.find("pypi");
  if (!used || used->origin == manifest.file) return;
  const auto own = fetch::Url::from_setting(fetch::redacted(declared), manifest.file.parent_path());
  if (own && own->str() == fetch::redacted(used->url)) return;
  reporter.warn(fmt::format(
      "{} outranks the URL that {} gives for 'pypi', so packages come from {}; an index with private packages needs a "
      "name of its own, under 'sources' and 'indexes'",
      used->origin, manifest.file.string(), fetch::redacted(used->url)));
}

void warn_of_ignored_origins(const manifest::Manifest& manifest, const lock::Lockfile& lock, Reporter& reporter) {
  for (const lock::Target& target : lock.targets) {
    for (const lock::Package& package : target.packages) {
      const Strings names =
          package.kind() == lock::Kind::path ? doubtful_dependencies(package, target, manifest) : Strings();
      if (names.empty()) continue;
      reporter.warn(
          fmt::format("the pyproject.toml of {} has indexes or sources of its own, which the manifest lacks, so these "
                      "are locked from PyPI: {}; 'gpuenv import --dry-run' on that file shows the lines to add",
                      package.name, some_of(names)));
    }
  }
}

}  // namespace gpuenv::workflow
